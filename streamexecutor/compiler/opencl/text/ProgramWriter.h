/// \file
/// Writes a program's tables, functions and kernels, with the parameters of OpenClAbi.h.
#pragma once

#include "compiler/opencl/Prepare.h"

#include <set>

namespace streamexecutor::compiler::opencl {

/// What a kernel takes after the source's own parameters.
struct HiddenParameters {
  std::vector<std::size_t> variables; ///< Places among the program's allocations.
  bool mayFail = false;
  bool hasDynamicShared = false;
};

class ProgramWriter {
public:
  explicit ProgramWriter(Program &program);

  /// These are all the functions that kernels call.
  void addFunctions(ArrayRef<Function *> functions);
  /// `forNvidia` is a second form of the kernel, or null. The first needs all that it does.
  HiddenParameters addKernel(const kit::Symbol &symbol, Function &kernel, Function *forNvidia);

  const std::string &getText() const { return text_; }

private:
  std::string declareParameter(const Argument &parameter, const plugin::Parameter &described);
  std::string writeBodyOf(Function &function);

  Program &program_;
  DenseMap<const Value *, std::string> variableNames_;
  std::set<std::string> structNames_;
  std::string text_;
};

} // namespace streamexecutor::compiler::opencl
