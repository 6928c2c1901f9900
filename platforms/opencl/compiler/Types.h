/// \file
/// The class and size behind each type name of one source.
#pragma once

#include "opencl/compiler/Declarations.h"
#include "opencl/compiler/Probes.h"

#include <map>

namespace streamexecutor::opencl {

class Types {
public:
  explicit Types(std::span<const Declaration> functionTypes);

  /// Notes a name for the next round of questions, unless it is built in or has been asked about.
  void need(const std::string &name);
  void need(const Declaration &function);
  /// Hands over the names that have been noted.
  std::vector<std::string> takeNeeded() { return std::exchange(needed_, {}); }

  static std::string ask(std::span<const std::string> names);
  /// `program` was built with the text that `ask` gave for `names`.
  Error learn(std::span<const std::string> names, const Program &program);

  /// A value of that type. The class is unknown, and the size zero, if they have not been learnt.
  plugin::Parameter describe(const std::string &name) const;
  /// A parameter as the core expects it: a pointer is memory, with its element's type.
  plugin::Parameter describe(const DeclaredType &type) const;

private:
  std::map<std::string, plugin::Parameter> known_;
  std::vector<std::string> needed_;
};

/// A kernel's parameter, from the driver's report.
DeclaredType toDeclaredType(const ArgumentInfo &argument);

} // namespace streamexecutor::opencl
