#include "opencl/runtime/Slabs.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace streamexecutor::opencl {
namespace {

class OpenCLSlabs : public testing::Test {
protected:
  Expected<SvmStorage> allocate(std::size_t bytes) {
    if (full)
      return make_error(ErrorCode::OutOfMemory, "full");
    taken += bytes;
    return SvmStorage(static_cast<std::byte *>(std::malloc(bytes)), [=, this](std::byte *memory) {
      taken -= bytes;
      std::free(memory);
    });
  }

  std::size_t taken = 0;
  bool full = false;
  Slabs slabs{[this](std::size_t bytes) { return allocate(bytes); }};
};

TEST_F(OpenCLSlabs, SmallAllocationsShareOneSlabThatGoesWithTheLast) {
  std::vector<SvmStorage> slots;
  while (slots.size() < Slabs::slabBytes / Slabs::smallestSlot)
    slots.push_back(getOrDie(slabs.take(4)));
  EXPECT_EQ(taken, Slabs::slabBytes);
  slots.resize(1);
  EXPECT_EQ(taken, Slabs::slabBytes);
  slots.clear();
  EXPECT_EQ(taken, 0U);
}

TEST_F(OpenCLSlabs, ALargeAllocationIsItsOwn) {
  const SvmStorage large = getOrDie(slabs.take(Slabs::largestSlot + 1));
  EXPECT_EQ(taken, Slabs::largestSlot + 1);
}

TEST_F(OpenCLSlabs, AFullDeviceStillGivesFreeSlots) {
  std::vector<SvmStorage> slots;
  while (slots.size() < 4)
    slots.push_back(getOrDie(slabs.take(Slabs::largestSlot)));
  full = true;
  EXPECT_EQ(slabs.take(Slabs::largestSlot).takeError().getCode(), ErrorCode::OutOfMemory);
  const std::byte *const freed = slots.back().get();
  slots.pop_back();
  EXPECT_EQ(getOrDie(slabs.take(Slabs::largestSlot)).get(), freed);
}

TEST_F(OpenCLSlabs, RandomSlotsNeverOverlap) {
  std::mt19937 random(1);
  std::map<std::byte *, std::pair<SvmStorage, std::size_t>> live;
  for (int step = 0; step < 5000; ++step) {
    if (live.size() > 50 + random() % 100) {
      live.erase(std::next(live.begin(), static_cast<long>(random() % live.size())));
      continue;
    }
    const std::size_t bytes = 1 + random() % (Slabs::slabBytes >> random() % 14);
    const SvmStorage slot = getOrDie(slabs.take(bytes));
    const auto [entry, isNew] = live.insert({slot.get(), {slot, bytes}});
    ASSERT_TRUE(isNew);
    if (const auto next = std::next(entry); next != live.end()) {
      ASSERT_LE(entry->first + bytes, next->first);
    }
    if (entry != live.begin()) {
      ASSERT_LE(std::prev(entry)->first + std::prev(entry)->second.second, entry->first);
    }
  }
  live.clear();
  EXPECT_EQ(taken, 0U);
}

} // namespace
} // namespace streamexecutor::opencl
