/// \file
/// The CPU that code is made for.
#pragma once

#include "compiler/passes/Ir.h"
#include "compiler/passes/Pipeline.h"

#include <llvm/ADT/StringSet.h>

namespace streamexecutor::compiler {

class Target {
public:
  /// `cpu` is a name that LLVM knows for this machine's architecture, or "native".
  static llvm::Expected<Target> create(StringRef cpu);

  TargetMachine &getMachine() const { return *machine_; }
  /// `feature` is LLVM's name for it, such as "avx2". One of another architecture is absent.
  bool has(StringRef feature) const { return features_.contains(feature); }
  bool hasFma() const { return has("fma") || has("neon"); }
  unsigned getVectorBytes() const { return has("avx512f") ? 64 : has("avx2") ? 32 : 16; }

  /// Whether there are instructions for these, on elements of this size.
  bool hasMaskedAccess(unsigned bytes) const { return has(bytes < 4 ? "avx512bw" : "avx"); }
  bool hasMaskedGather(unsigned bytes) const { return bytes >= 4 && has("avx512f"); }

  /// Has the function compiled for this CPU.
  void configure(Function &function) const;

  /// The module as a relocatable object file.
  std::string emitObject(Module &module) const;

private:
  std::shared_ptr<TargetMachine> machine_;
  StringSet<> features_;
};

} // namespace streamexecutor::compiler
