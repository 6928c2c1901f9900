/// \file
/// Replaces one asm statement with the code for its instructions.
#pragma once

#include "compiler/assembly/Library.h"
#include "compiler/assembly/Registers.h"

namespace streamexecutor::compiler::assembly {

/// If it throws a Refusal, the call is still there and does what it did.
void translate(CallInst &call, Registers &registers, Library &library);

} // namespace streamexecutor::compiler::assembly
