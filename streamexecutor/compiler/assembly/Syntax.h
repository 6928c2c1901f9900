/// \file
/// The text of one asm statement, parsed. The asm's own operands are registers named %0, %1...
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::assembly {

/// Thrown for PTX that is malformed or cannot be lowered. It never leaves this folder.
struct Refusal {
  std::string reason; ///< May be empty.
  std::string instruction = {};
};

struct Operand {
  enum class Kind {
    Name,    ///< `r`, `!p`, `%tid.x`, `r.b0`, a label, or `_` for a result that is not wanted
    Integer, ///< `bits` is its value.
    Float,   ///< `bits` are those of a float.
    Double,
    Vector,  ///< `{a, b}`
    Address, ///< `[a + 4]`, the sum of its parts
    Pair,    ///< `d|p`
  };

  Kind kind = Kind::Integer;
  std::uint64_t bits = 0;
  std::string name = {};
  std::string field = {}; ///< What follows the name's dot.
  bool isInverted = false;
  std::vector<Operand> parts = {};
};

struct Statement {
  enum class Kind { Open, Close, Label, Registers, Instruction };

  Kind kind = Kind::Instruction;
  std::string name = {};                   ///< `add`, or the label.
  std::vector<std::string> modifiers = {}; ///< `sat` and `s32`.
  std::vector<Operand> operands = {};      ///< For Registers, their names.
  std::optional<Operand> guard = {};

  /// `add.sat.s32`
  std::string spell() const;
};

std::vector<Statement> parse(StringRef text);

} // namespace streamexecutor::compiler::assembly
