/// \file
/// Writes an ArrayProgram as device code: macros that say what it computes, and then one of the
/// kernels in device/, which say how.
#pragma once

#include "array/KernelText.h"

#include <streamexecutor/DeviceInfo.h>
#include <streamexecutor/Source.h>
#include <streamexecutor/array/detail/ArrayProgram.h>

#include <string>
#include <vector>

namespace streamexecutor::detail {

/// Defines SE_RELEASE_LATER_WORK(), which starts each generated kernel, and
/// SE_AWAIT_EARLIER_WORK(), which must come before it touches memory.
std::string_view getOrderingMacros(const DeviceInfo &device) noexcept;

/// A random operand of a program.
struct DrawOperand {
  /// Whether the two are the same numbers when their constants are.
  bool isLike(const DrawOperand &other) const noexcept {
    return node->kind == other.node->kind && node->type.kind == other.node->type.kind &&
           node->type.bytes == other.node->type.bytes;
  }

  const NodeInfo *node;
  unsigned operand;  ///< Among the arrays.
  unsigned constant; ///< Its seed. The next is its first element's place in the sequence.
  std::string value; ///< Its name in generated code.
};

class Generator {
public:
  explicit Generator(const ArrayProgram &program);

  /// The kernel's name: what kind it is, and its first few operations.
  const std::string &getName() const noexcept { return name_; }
  /// How many neighbouring elements a GPU thread takes at once: 16 bytes of the widest array.
  std::uint64_t getLanes() const noexcept { return 16 / widestBytes_; }
  bool dividesOrTakesRoots() const noexcept { return dividesOrTakesRoots_; }
  const std::vector<DrawOperand> &getDraws() const noexcept { return draws_; }
  /// If so, the slot after the operands is the stream's BadIndex.
  bool checksIndices() const noexcept { return checksIndices_; }
  /// The output, the operands, and those that follow them.
  std::size_t getSlotCount() const noexcept;

  /// Unsupported if the program needs doubles and the device has none.
  Expected<Source> makeSource(const DeviceInfo &device, Dialect dialect, std::size_t slots,
                              std::uint64_t threads) const;

private:
  /// Adds the statements for `node`, and gives the name of its value.
  std::string visit(const NodeInfo &node);
  std::string getNextName() const;
  std::string declare(NumberType type, const std::string &value, bool varies);
  std::string spell(const NodeInfo &node);
  std::string spellConversion(const NodeInfo &operand, NumberType to);
  std::string spellCall(const NodeInfo &node);
  std::string spellDraw(const NodeInfo &node);
  std::string spellCheck(const NodeInfo &node);
  std::string spellLookup(const NodeInfo &node);

  const ArrayProgram &program_;
  std::string name_;
  std::string arrays_;     ///< X(type, slot) for each array that has elements.
  std::string invariants_; ///< Declares the constants and the broadcast values.
  std::string statements_;
  std::string result_;
  std::vector<DrawOperand> draws_;
  std::string drawRuns_;        ///< Draws each of those for a run.
  unsigned placesConstant_ = 0; ///< The size of a scatter's output.
  bool checksIndices_ = false;
  unsigned lastSlot_ = 0;
  unsigned constants_ = 0;
  unsigned values_ = 0;
  unsigned widestBytes_ = 1;
  bool usesDouble_ = false;
  bool usesShortFloats_ = false;
  bool dividesOrTakesRoots_ = false;
};

} // namespace streamexecutor::detail
