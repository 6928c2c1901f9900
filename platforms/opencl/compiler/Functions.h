/// \file
/// Function values. OpenCL has no function pointers, so a value is an index, and a call is:
///
///     SE_CALL -> caller -> dispatcher -> thunk -> function
///
/// Each function type has one dispatcher: a switch over the exported functions of its signature.
/// Arguments cross it by address, so a link can generate it without knowing the user's types. The
/// driver inlines all three steps.
#pragma once

#include "opencl/compiler/Types.h"
#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::opencl {

/// Regroups the arguments of SE_FUNCTION_TYPE and SE_CALL for Prelude.cl. Lines keep their numbers.
std::string regroupFunctionMacros(std::string_view text);

std::string getDispatcherName(std::string_view functionType);

/// The function that SE_CALL names. It takes a value of `type`, then that type's parameters.
std::string writeCaller(const Declaration &type);
std::string writeThunk(std::string_view name, const Declaration &function);
/// A definition that does nothing, so that a source builds without the objects that it needs.
std::string writeStub(const Declaration &function);

/// A signature reduced to what a call depends on. A pointer's type name is its address space.
using Shape = std::vector<plugin::Parameter>;
Shape getShape(const Declaration &function, const Types &types);

enum class ShapeMatch {
  Same,
  Undecided,  ///< It depends on a type that has not been learnt.
  OtherSpace, ///< Only the address space of a pointer differs.
  Different,
};
ShapeMatch compareShapes(const Shape &a, const Shape &b);

struct DispatchTarget {
  std::uint64_t value;
  std::string thunk;
};
/// For any other value the dispatcher calls nothing, and the caller returns zero.
std::string writeDispatcher(std::string_view name, std::span<const DispatchTarget> targets);

} // namespace streamexecutor::opencl
