#include "memory/FailedWrites.h"

#include "support/Errors.h"

#include <bit>

namespace streamexecutor::detail {

FailedWrites::Moment FailedWrites::now() noexcept {
  static std::atomic<Moment> last{0};
  return ++last;
}

/// Any number of requests may fail to write one buffer. So a loss is folded into an earlier one
/// that already gives every reader whom it concerns an error.
void FailedWrites::merge(Losses &losses, const Loss &added) {
  const auto covers = [&](const Loss &earlier, const Loss &later) {
    const Failure &a = *earlier.failure;
    const Failure &b = *later.failure;
    if (&a == &b || a.getState() == Failure::State::Dropped)
      return true;
    // Two streams' losses concern every reader of an array, and a reset one concerns nobody else.
    return b.getState() == Failure::State::Reset &&
           (a.stream == b.stream || a.stream != losses.front().failure->stream);
  };
  losses.push_back(added);
  // Earlier losses may have come to cover each other, which is looked for as the list doubles.
  const bool foldsAll = std::has_single_bit(losses.size() - 1);
  for (auto later = foldsAll ? losses.begin() + 1 : losses.end() - 1; later != losses.end();) {
    const auto earlier =
        std::find_if(losses.begin(), later, [&](const Loss &loss) { return covers(loss, *later); });
    if (earlier == later) {
      ++later;
      continue;
    }
    earlier->first = std::min(earlier->first, later->first);
    earlier->last = std::max(earlier->last, later->last);
    later = losses.erase(later);
  }
}

void FailedWrites::add(const Rows &rows, const std::shared_ptr<const Failure> &failure,
                       Moment queued) noexcept {
  runWithReserve([&] {
    const Lock lock(lock_);
    empty_ = false;
    for (std::size_t row = 0; row < rows.getCount(); ++row)
      losses_.update(rows.getRow(row), [&](Losses &losses) {
        merge(losses, {failure, queued, queued});
        return true;
      });
  });
}

void FailedWrites::remove(const Rows &rows, Moment queued) noexcept {
  runWithReserve([&] {
    const Lock lock(lock_);
    for (std::size_t row = 0; row < rows.getCount(); ++row)
      losses_.update(rows.getRow(row), [&](Losses &losses) {
        std::erase_if(losses, [&](const Loss &loss) { return loss.last < queued; });
        return !losses.empty();
      });
    empty_ = losses_.empty();
  });
}

void FailedWrites::clear() noexcept {
  const Lock lock(lock_);
  losses_.clear();
  empty_ = true;
}

template <typename Test> Error FailedWrites::find(const Rows &rows, Test concerns) const noexcept {
  Error error;
  if (isEmpty())
    return error;
  const Lock lock(lock_);
  for (std::size_t row = 0; row < rows.getCount() && !error; ++row)
    losses_.forEach(rows.getRow(row), [&](const Losses &losses) {
      if (const auto loss = std::ranges::find_if(losses, concerns); !error && loss != losses.end())
        error = loss->failure->get();
    });
  return error;
}

Error FailedWrites::findUnreset(const Rows &rows) const noexcept {
  return find(rows,
              [](const Loss &loss) { return loss.failure->getState() != Failure::State::Reset; });
}

Error FailedWrites::findOfOtherStream(const Rows &rows, std::uint64_t reader,
                                      Moment queued) const noexcept {
  return find(rows, [&](const Loss &loss) {
    return loss.failure->stream != reader && loss.first < queued;
  });
}

} // namespace streamexecutor::detail
