/// \file
/// Writes a program's tables, functions and kernels, with the parameters of OpenClAbi.h.
#pragma once

#include "compiler/opencl/Prepare.h"
#include "compiler/opencl/blocks/WholeBlock.h"
#include "compiler/opencl/text/Body.h"

#include <set>

namespace streamexecutor::compiler::opencl {

/// What a kernel takes after the source's own parameters.
struct HiddenParameters {
  std::vector<std::size_t> variables; ///< Places among the program's allocations.
  bool mayFail = false;
  bool hasDynamicShared = false;
  bool readsSharedSize = false;
};

/// The bodies of one kernel, of which the driver's preprocessor picks one. That for sub-groups is
/// a second kernel.
struct KernelForms {
  Function *general;
  Function *forNvidia = nullptr;    ///< See waits/Ptx.h.
  Function *forSubGroups = nullptr; ///< See waits/SubGroups.h.
  Function *wholeBlock = nullptr;   ///< See blocks/WholeBlock.h.
  Risk risk = Risk::None;           ///< It decides which drivers take that one.

  SmallVector<Function *> getAll() const;
};

class ProgramWriter {
public:
  explicit ProgramWriter(Program &program);

  /// These are all the functions that kernels call.
  void addFunctions(ArrayRef<Function *> functions);
  HiddenParameters addKernel(const kit::Symbol &symbol, const KernelForms &forms);

  const std::string &getText() const { return text_; }

private:
  std::string declareParameter(const Argument &parameter, const plugin::Parameter &described);
  Names getNames(Function &function) const;
  std::string writeBodyOf(Function &function);
  std::string writeWholeBlock(Function &function, const std::string &name,
                              ArrayRef<std::string> parameters);

  Program &program_;
  Names variableNames_;
  std::set<std::string> structNames_;
  std::string text_;
};

} // namespace streamexecutor::compiler::opencl
