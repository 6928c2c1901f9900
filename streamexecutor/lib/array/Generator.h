/// \file
/// Writes an ArrayProgram as device code: macros that say what it computes, and then one of the
/// kernels in device/, which say how.
#pragma once

#include <streamexecutor/DeviceInfo.h>
#include <streamexecutor/Source.h>
#include <streamexecutor/array/detail/ArrayProgram.h>

#include <string>

namespace streamexecutor::detail {

enum class Dialect { CUDA, OpenCL };

/// "sum", for messages.
std::string_view getOperationName(ProgramKind kind) noexcept;

/// Defines SE_RELEASE_LATER_WORK(), which starts each generated kernel, and
/// SE_AWAIT_EARLIER_WORK(), which must come before it touches memory.
std::string_view getOrderingMacros(const DeviceInfo &device) noexcept;

class Generator {
public:
  explicit Generator(const ArrayProgram &program);

  /// The kernel's name: what kind it is, and its first few operations.
  const std::string &getName() const noexcept { return name_; }
  /// How many neighbouring elements a GPU thread takes at once: 16 bytes of the widest array.
  std::uint64_t getLanes() const noexcept { return 16 / widestBytes_; }
  bool dividesOrTakesRoots() const noexcept { return dividesOrTakesRoots_; }

  /// Unsupported if the program needs doubles and the device has none.
  Expected<Source> makeSource(const DeviceInfo &device, Dialect dialect, std::size_t slots,
                              std::uint64_t threads) const;

private:
  /// Adds the statements for `node`, and gives the name of its value.
  std::string visit(const NodeInfo &node);
  std::string declare(NumberType type, const std::string &value, bool varies);
  std::string spell(const NodeInfo &node);
  std::string spellConversion(const NodeInfo &operand, NumberType to);
  std::string spellCall(const NodeInfo &node);

  const ArrayProgram &program_;
  std::string name_;
  std::string arrays_;     ///< X(type, slot) for each array that has elements.
  std::string invariants_; ///< Declares the constants and the broadcast values.
  std::string statements_;
  std::string result_;
  unsigned lastSlot_ = 0;
  unsigned constants_ = 0;
  unsigned values_ = 0;
  unsigned widestBytes_ = 1;
  bool usesDouble_ = false;
  bool usesShortFloats_ = false;
  bool dividesOrTakesRoots_ = false;
};

} // namespace streamexecutor::detail
