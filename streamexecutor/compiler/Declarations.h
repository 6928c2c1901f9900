/// \file
/// A source's kernels and variables in the terms of a host program, from which --embed writes a
/// header. Types are spelled for a scope in which `se` is the library's namespace.
#pragma once

#include <string>
#include <vector>

namespace streamexecutor::compiler {

struct HostParameter {
  std::string type; ///< Such as "se::GlobalDeviceMemory<const float>".
  std::string name;
};

/// A kernel or a variable.
struct Member {
  std::string name;       ///< In the generated struct. The front end leaves it empty.
  std::string sourceName; ///< With its namespaces, or as the command line lists it.
  std::string mangledName;
  std::string place; ///< "file:line"
  /// For a variable, its element alone.
  std::vector<HostParameter> parameters;
  std::string deviceTypes; ///< Those parameters as the source has them: "float *, int".
  /// The element of a kernel's `extern __shared__` array. It has no type if there is none.
  HostParameter shared;
};

/// What the host's compiler must find true of one type, which the conditions call `T`.
struct TypeLayout {
  struct Check {
    std::string condition;
    std::string message;
    bool operator==(const Check &) const = default;
  };
  std::string type;
  std::vector<Check> checks;
};

struct Declarations {
  std::vector<Member> kernels, variables; ///< In the order of the unit's bundle.
  std::vector<std::string> includes;      ///< Whole directives.
  std::vector<TypeLayout> layouts;
  std::vector<std::string> filesRead;
  std::string errors; ///< About parameters that a host program cannot name.
};

} // namespace streamexecutor::compiler
