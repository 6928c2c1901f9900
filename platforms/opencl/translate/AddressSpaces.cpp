#include "opencl/translate/AddressSpaces.h"

#include <algorithm>

namespace streamexecutor::opencl::translate {

Space AddressSpaces::add() {
  parents_.push_back(static_cast<std::uint32_t>(parents_.size()));
  return static_cast<Space>(parents_.back());
}

std::uint32_t AddressSpaces::findRoot(Space space) {
  auto index = static_cast<std::uint32_t>(space);
  while (parents_[index] != index)
    index = parents_[index] = parents_[parents_[index]];
  return index;
}

bool AddressSpaces::unify(Space a, Space b) {
  if (a == Space::None || b == Space::None)
    return true;
  const auto [low, high] = std::minmax({findRoot(a), findRoot(b)});
  if (high < firstVariable)
    return low == high;
  parents_[high] = low;
  return true;
}

std::string_view AddressSpaces::getQualifier(Space space) {
  static constexpr std::string_view words[] = {"", "", "__global", "__local", "__constant", ""};
  return words[std::min(findRoot(space), firstVariable)];
}

std::string_view AddressSpaces::describe(Space space) {
  static constexpr std::string_view words[] = {"",       "a thread's own", "global",
                                               "shared", "constant",       "a thread's own"};
  return words[std::min(findRoot(space), firstVariable)];
}

} // namespace streamexecutor::opencl::translate
