/// \file
/// The driver's compiler and linker. The caller holds the driver's lock.
#pragma once

#include "opencl/runtime/Context.h"

#include <span>
#include <vector>

namespace streamexecutor::opencl {

/// A kernel's parameter as the driver reports it.
struct ArgumentInfo {
  std::string typeName; ///< Typedefs are not resolved.
  cl_kernel_arg_address_qualifier space = 0;
  cl_kernel_arg_type_qualifier qualifiers = 0; ///< For a pointer, const is that of its elements.
};

class Program {
public:
  enum class Kind { Executable, Object };

  /// A failure has the compiler's log, with the files and lines that #line directives give.
  static Expected<Program> compile(const Context &context, const std::string &text,
                                   const std::string &options, Kind kind);
  /// From what getBinary gave.
  static Expected<Program> load(const Context &context, std::string_view binary, Kind kind);
  static Expected<Program> link(const Context &context, std::span<const Program> objects);

  cl_program get() const { return handle_.get(); }
  Expected<std::string> getBinary() const;
  std::vector<std::string> getKernelNames() const;
  /// Drivers know this only of an executable that was built from source, with -cl-kernel-arg-info.
  Expected<std::vector<ArgumentInfo>> getArguments(const std::string &kernel) const;

private:
  explicit Program(Owned<cl_program> handle) : handle_(std::move(handle)) {}

  Owned<cl_program> handle_;
};

} // namespace streamexecutor::opencl
