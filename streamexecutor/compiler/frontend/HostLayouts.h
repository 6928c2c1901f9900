/// \file
/// Writes down how the device lays out the user's types, as conditions for the host's compiler.
///
///     struct Body { float3 at; float mass; };     offsetof(T, mass) == 12 && sizeof(T::mass) == 4
#pragma once

#include "compiler/Declarations.h"
#include "compiler/frontend/HostTypes.h"

namespace streamexecutor::compiler {

/// For those of `types` that come from a header, and for the types that they hold or point to.
std::vector<TypeLayout> describeLayouts(llvm::ArrayRef<clang::QualType> types,
                                        const clang::ASTContext &context, HostTypes &host);

} // namespace streamexecutor::compiler
