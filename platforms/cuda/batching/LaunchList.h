/// \file
/// Launches with copies of their arguments, to be given to the driver later.
#pragma once

#include "cuda/runtime/Kernel.h"

#include <array>
#include <span>
#include <vector>

namespace streamexecutor::cuda {

/// All of a launch but its arguments.
struct LaunchConfig {
  const Kernel *kernel = nullptr;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t sharedBytes = 0;
  std::uint32_t flags = 0; ///< SE_LAUNCH_DEPENDENT, or none.

  bool operator==(const LaunchConfig &) const = default;
};

/// One launch of a LaunchList. It is valid until the list changes.
struct StoredLaunch {
  /// The most words that one launch's arguments may take.
  static constexpr std::size_t maxWords = 192;
  using Parameters = std::array<void *, maxWords / 2>;

  const LaunchConfig &config;
  /// For each parameter: its length in words, then its bytes, padded with zeros.
  std::span<const std::uint64_t> words;

  bool isDependent() const { return config.flags != 0; }
  bool operator==(const StoredLaunch &other) const;
  /// Fills `storage` with the address of each parameter, as the driver takes them.
  void **getParameters(Parameters &storage) const;
};

class LaunchRange;

/// It keeps its capacity when it is cleared, so a list that is reused stops allocating.
class LaunchList {
public:
  /// False, with nothing added, if the arguments are too large.
  bool add(const SeLaunch &launch);
  void assign(const LaunchRange &launches);
  void clear() noexcept;

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  StoredLaunch operator[](std::size_t index) const {
    const Entry &entry = entries_[index];
    return {entry.config, {words_.data() + entry.firstWord, entry.wordCount}};
  }

private:
  struct Entry {
    LaunchConfig config;
    std::uint32_t firstWord = 0;
    std::uint32_t wordCount = 0;
  };

  std::uint64_t *append(const LaunchConfig &config, std::size_t wordCount);

  std::vector<Entry> entries_;
  std::vector<std::uint64_t> words_; ///< Only the first `usedWords_` belong to a launch.
  std::size_t usedWords_ = 0;
};

/// Consecutive launches of a list.
class LaunchRange {
public:
  LaunchRange(const LaunchList &list) : LaunchRange(list, 0, list.size()) {}

  std::size_t size() const { return size_; }
  StoredLaunch operator[](std::size_t index) const { return (*list_)[first_ + index]; }
  LaunchRange getPart(std::size_t first, std::size_t size) const {
    return {*list_, first_ + first, size};
  }

private:
  LaunchRange(const LaunchList &list, std::size_t first, std::size_t size)
      : list_(&list), first_(first), size_(size) {}

  const LaunchList *list_;
  std::size_t first_;
  std::size_t size_;
};

} // namespace streamexecutor::cuda
