#include "cuda/batching/LaunchList.h"

#include "cuda/runtime/Launch.h"

#include <algorithm>
#include <cstring>

namespace streamexecutor::cuda {
namespace {

constexpr std::size_t toWords(std::size_t bytes) {
  return (bytes + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t);
}

std::size_t countWords(const SeLaunch &launch) {
  std::size_t words = 0;
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
    if (launch.kinds[i] == SE_ARGUMENT_MEMORY)
      words += 2;
    else if (launch.kinds[i] == SE_ARGUMENT_VALUE)
      words += 1 + toWords(launch.sizes[i]);
  }
  return words;
}

} // namespace

bool StoredLaunch::operator==(const StoredLaunch &other) const {
  return config == other.config && std::ranges::equal(words, other.words);
}

void **StoredLaunch::getParameters(Parameters &storage) const {
  std::size_t count = 0;
  for (std::size_t at = 0; at < words.size(); at += 1 + words[at])
    storage[count++] = const_cast<std::uint64_t *>(&words[at + 1]);
  return storage.data();
}

std::uint64_t *LaunchList::append(const LaunchConfig &config, std::size_t wordCount) {
  if (usedWords_ + wordCount > words_.size())
    words_.resize(2 * (usedWords_ + wordCount));
  entries_.push_back(
      {config, static_cast<std::uint32_t>(usedWords_), static_cast<std::uint32_t>(wordCount)});
  return words_.data() + std::exchange(usedWords_, usedWords_ + wordCount);
}

bool LaunchList::add(const SeLaunch &launch) {
  const std::size_t wordCount = countWords(launch);
  if (wordCount > StoredLaunch::maxWords)
    return false;
  std::uint64_t *next =
      append({&plugin::getLaunchedKernel<Kernel>(launch), std::to_array(launch.grid),
              std::to_array(launch.block), static_cast<std::uint32_t>(launch.sharedBytes),
              launch.flags & SE_LAUNCH_DEPENDENT},
             wordCount);
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
    if (launch.kinds[i] == SE_ARGUMENT_MEMORY) {
      *next++ = 1;
      *next++ = getMemoryArgument(launch, i);
    } else if (launch.kinds[i] == SE_ARGUMENT_VALUE) {
      const std::size_t length = toWords(launch.sizes[i]);
      next[0] = length;
      next[length] = 0;
      std::memcpy(next + 1, launch.addresses[i], launch.sizes[i]);
      next += 1 + length;
    }
  }
  return true;
}

void LaunchList::assign(const LaunchRange &launches) {
  clear();
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const StoredLaunch launch = launches[i];
    std::ranges::copy(launch.words, append(launch.config, launch.words.size()));
  }
}

void LaunchList::clear() noexcept {
  entries_.clear();
  usedWords_ = 0;
}

} // namespace streamexecutor::cuda
