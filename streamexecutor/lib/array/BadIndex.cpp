#include <streamexecutor/array/detail/AlgorithmNodes.h>

namespace streamexecutor::detail {

void reportBadIndex(void *record, IndexUse use, bool isSigned, std::uint64_t position,
                    std::uint64_t index, std::uint64_t size) noexcept {
  BadIndex &bad = *static_cast<BadIndex *>(record);
  const std::atomic_ref claim(bad.use);
  if (IndexUse none{}; claim.load() != none || !claim.compare_exchange_strong(none, use))
    return;
  bad.isSigned = isSigned;
  bad.position = position;
  bad.index = index;
  bad.size = size;
}

} // namespace streamexecutor::detail
