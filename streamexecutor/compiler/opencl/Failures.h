/// \file
/// An OpenCL kernel cannot stop its launch. So a thread that fails writes the number of the place
/// to the FailureRecord of OpenClAbi.h, and returns.
///
///     assert(i < n);      if (!(i < n)) { se_fail(se_failure, 1); return; }
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

struct FailureSite {
  std::string place;
  std::string what;
};

/// A site's number is its place here, counted from 1.
using FailureSites = std::vector<FailureSite>;

void lowerFailures(Function &kernel, FailureSites &sites);

/// `overrun` is the byte of Primitive::Overrun.
void emitFailure(Builder &ir, Value *siteNumber, Value *overrun = nullptr);
/// Whether the kernel needs the parameter `se_failure`.
bool mayFail(Function &kernel);

} // namespace streamexecutor::compiler::opencl
