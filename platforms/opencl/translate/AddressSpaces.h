/// \file
/// CUDA's pointers are generic, and OpenCL's each name one kind of memory. This infers the kind:
/// every pointer declaration gets a variable, and an assignment or a call makes two of them equal.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace streamexecutor::opencl::translate {

/// A known space, or a variable from AddressSpaces::add.
enum class Space : std::uint32_t { None, Private, Global, Shared, Constant };

class AddressSpaces {
public:
  Space add();
  /// False if they are already known to differ.
  bool unify(Space a, Space b);
  /// OpenCL's word for it. A pointer about which nothing is known is private, which needs none.
  std::string_view getQualifier(Space space);
  /// CUDA's word for it.
  std::string_view describe(Space space);

private:
  static constexpr std::uint32_t firstVariable = 5;
  std::uint32_t findRoot(Space space);

  std::vector<std::uint32_t> parents_{0, 1, 2, 3, 4};
};

} // namespace streamexecutor::opencl::translate
