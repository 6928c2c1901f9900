#pragma once

#include "support/ByteRun.h"

#include <map>

namespace streamexecutor::detail {

/// A value for each of some runs of bytes, which do not overlap.
template <typename Value> class RangeMap {
public:
  bool empty() const noexcept { return runs_.empty(); }
  void clear() noexcept { runs_.clear(); }

  /// Calls `visit(value)` for each run that overlaps `bytes`.
  template <typename Visit> void forEach(ByteRun bytes, Visit visit) const {
    for (auto run = runs_.upper_bound(bytes.begin);
         run != runs_.end() && bytes.overlaps({run->second.begin, run->first}); ++run)
      visit(run->second.value);
  }

  /// Gives all of `bytes` this one value.
  void assign(ByteRun bytes, const Value &value) {
    const auto last = splitAt(bytes.end);
    runs_.emplace_hint(runs_.erase(splitAt(bytes.begin), last), bytes.end, Run{bytes.begin, value});
  }

  /// Calls `change(value)` for every part of `bytes`, with a new value where there was none. The
  /// part loses its value if that returns false.
  template <typename Change> void update(ByteRun bytes, Change change) {
    splitAt(bytes.end);
    for (auto run = splitAt(bytes.begin); bytes.begin < bytes.end;) {
      const std::size_t next = run == runs_.end() ? bytes.end : run->second.begin;
      if (next > bytes.begin)
        run = runs_.emplace_hint(run, std::min(next, bytes.end), Run{bytes.begin, {}});
      bytes.begin = run->first;
      run = change(run->second.value) ? std::next(run) : runs_.erase(run);
    }
  }

private:
  struct Run {
    std::size_t begin;
    Value value;
  };

  /// Cuts in two the run that `byte` lies inside, and gives the first run from `byte` on.
  typename std::map<std::size_t, Run>::iterator splitAt(std::size_t byte) {
    const auto run = runs_.upper_bound(byte);
    if (run != runs_.end() && run->second.begin < byte) {
      runs_.emplace_hint(run, byte, run->second);
      run->second.begin = byte;
    }
    return run;
  }

  std::map<std::size_t, Run> runs_; ///< By where they end.
};

} // namespace streamexecutor::detail
