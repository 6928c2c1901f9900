#include "code/cache/Hash.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace streamexecutor::detail {

Hash Hash::with(std::initializer_list<std::string_view> parts) const noexcept {
  Hash result = *this;
  for (const std::string_view part : parts) {
    const XXH128_hash_t digest = XXH3_128bits(part.data(), part.size());
    const std::uint64_t both[] = {result.low, result.high, digest.low64, digest.high64};
    const XXH128_hash_t chained = XXH3_128bits(both, sizeof both);
    result = {chained.low64, chained.high64};
  }
  return result;
}

Hash Hash::withList(std::span<const std::string> list) const {
  Hash result = with({std::to_string(list.size())});
  for (const std::string &item : list)
    result = result.with({item});
  return result;
}

std::string Hash::toString() const { return fmt::format("{:016x}{:016x}", high, low); }

} // namespace streamexecutor::detail
