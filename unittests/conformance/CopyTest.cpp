// Copies and fills move the right bytes, and no others.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace streamexecutor::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes makeBytes(std::size_t count, std::uint8_t first) {
  Bytes bytes(count);
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

/// What a copy of `region` does.
void copyRegion(const Word *source, Word *destination, const CopyRegion &region) {
  const auto rowStart = [&](const Pitch &pitch, std::size_t y, std::size_t z) {
    const std::size_t row = pitch.row ? pitch.row : region.width;
    return z * (pitch.slice ? pitch.slice : row * region.height) + y * row;
  };
  for (std::size_t z = 0; z < region.depth; ++z) {
    for (std::size_t y = 0; y < region.height; ++y)
      std::copy_n(source + rowStart(region.source, y, z), region.width,
                  destination + rowStart(region.destination, y, z));
  }
}

const std::array<CopyRegion, 7> regions{{
    {.width = 9},
    {.width = 5, .height = 4, .source = {11}},
    {.width = 5, .height = 4, .destination = {7}},
    {.width = 1, .height = 30, .source = {3}, .destination = {2}},
    {.width = 3, .height = 2, .depth = 4, .source = {5, 20}, .destination = {4, 12}},
    {.width = 4, .height = 1, .depth = 3, .source = {4, 8}, .destination = {6}},
    {.width = 4, .height = 0, .source = {9}},
}};

class Copies : public SuiteTest {
protected:
  /// Fills part of an array whose elements have `size` bytes.
  template <std::size_t size> void expectFill(std::size_t count) {
    using Element = std::array<std::uint8_t, size>;
    Element value;
    std::iota(value.begin(), value.end(), 1);
    std::vector<Element> expected(count + 3);
    const auto memory = upload(expected);
    stream.thenFill(memory.asSlice().slice(1, count), value);
    std::fill_n(expected.begin() + 1, count, value);
    EXPECT_EQ(std::memcmp(download(memory).data(), expected.data(), expected.size() * size), 0)
        << count << " elements of " << size << " bytes";
  }
};
SE_INSTANTIATE_ON_DEVICES(Copies);

TEST_P(Copies, TakeEveryKindOfHostRange) {
  const auto memory = allocate<Word>(8);
  const WordSlice all = memory.asSlice();
  const Word plain[] = {1, 2};
  const std::array<Word, 2> array{3, 4};
  const Words vector{5, 6, 7, 8};
  SE_EXPECT_OK(device.synchronousCopyH2D(plain, all.slice(0, 2)));
  SE_EXPECT_OK(device.synchronousCopyH2D<Word>(array, all.slice(2), 2));
  stream.thenCopyH2D(std::span(vector).first(2), all.slice(4).drop_back(2));
  stream.thenCopyH2D(&vector[2], all.slice(6), 2);
  EXPECT_EQ(download(memory), (Words{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_P(Copies, HonourOffsetsAndCountsToTheByte) {
  const Bytes source = makeBytes(50, 100);
  Bytes expected = makeBytes(40, 0);
  const auto first = upload(expected);
  const auto second = upload(expected);
  Bytes result(40, 255);
  stream.thenCopyH2D(&source[3], first.asSlice().slice(5), 21);
  stream.thenCopyD2D(first.asSlice().slice(7), second.asSlice().slice(11), 13);
  stream.thenCopyD2H(second.asSlice().slice(9), &result[1], 17);

  std::copy_n(&source[5], 13, &expected[11]);
  EXPECT_EQ(download(second), expected);
  Bytes window(40, 255);
  std::copy_n(&expected[9], 17, &window[1]);
  EXPECT_EQ(result, window);
}

TEST_P(Copies, MoveNeighboursWithinOneAllocation) {
  const auto memory = upload(Words{1, 2, 3, 4, 5, 6});
  const WordSlice all = memory.asSlice();
  SE_EXPECT_OK(device.synchronousCopyD2D(all.slice(0, 2), all.slice(2, 2)));
  stream.thenCopyD2D(all.slice(4), all, 1);
  EXPECT_EQ(download(memory), (Words{5, 2, 1, 2, 5, 6}));
}

TEST_P(Copies, UseRegisteredAndAllocatedMemoryAndTheirSlices) {
  Words mine = makeWords(3000);
  const auto registered = take(device.registerHostMemory(mine));
  EXPECT_EQ(registered.getPointer(), mine.data());
  EXPECT_EQ(registered.getElementCount(), 3000U);
  const auto allocated = pin(Words(6, 0));
  const auto memory = allocate<Word>(4);
  stream.thenCopyH2D(registered.asSlice().slice(2001, 4), memory);
  stream.thenCopyD2H(memory, allocated.asSlice().slice(1).drop_back(1));
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(toWords(allocated), (Words{0, mine[2001], mine[2002], mine[2003], mine[2004], 0}));
  SE_ASSERT_OK(device.synchronousCopyD2H(memory, registered, 1));
  EXPECT_EQ(mine[0], mine[2001]);
}

TEST_P(Copies, ReadRegisteredMemoryThatIsReadOnly) {
  static constexpr std::array<Word, 2> constant{1, 2};
  const auto memory = allocate<Word>(2);
  stream.thenCopyH2D(take(device.registerHostMemory(constant)), memory);
  EXPECT_EQ(download(memory), (Words{1, 2}));
}

TEST_P(Copies, MaySpanRegisteredAndOrdinaryMemory) {
  Words mine = makeWords(mebibyte / 4);
  // Two neighbours that share a page.
  const auto left = take(device.registerHostMemory(&mine[5000], 3001));
  const auto right = take(device.registerHostMemory(&mine[8001], 3001));
  const auto memory = upload(mine);
  thenUpdate(stream, memory, 1, 1).thenCopyD2H(memory, mine);
  stream.thenCopyH2D(right, memory, 3001).thenCopyD2H(memory, left, 3001);
  SE_ASSERT_OK(stream.blockHostUntilDone());
  Words expected = applyAffine(makeWords(mine.size()), 1, 1);
  std::copy_n(&expected[8001], 3001, &expected[5000]);
  SE_EXPECT_WORDS(mine, expected);
}

TEST_P(Copies, OfNothingSucceed) {
  const auto empty = allocate<Word>(0);
  EXPECT_EQ(empty.getByteCount(), 0U);
  const auto memory = upload(Words{7});
  const WordSlice end = memory.asSlice().slice(1);
  Words none;
  SE_EXPECT_OK(device.synchronousCopyH2D(none, empty));
  SE_EXPECT_OK(device.synchronousCopyD2H(end, none));
  SE_EXPECT_OK(device.synchronousCopyD2D(memory, memory, 0));
  stream.thenCopyH2D(none.data(), memory, 0).thenCopyD2D(empty, take(stream.allocate<Word>(0)));
  stream.thenCopyH2D(take(device.registerHostMemory(none)), end).thenCopyD2H(empty, pin({}));
  stream.thenFill(empty, 1).thenFill(end, 1);
  EXPECT_EQ(download(memory), Words{7});
}

TEST_P(Copies, OfPageableMemoryAreWholeAtEverySize) {
  const Words source = makeWords(16 * mebibyte / 4 + 64);
  const auto memory = allocate<Word>(source.size());
  Words result = source;
  std::size_t shift = 0;
  for (const std::size_t edge : {4 * kibibyte, 256 * kibibyte, 2 * mebibyte, 16 * mebibyte}) {
    for (const std::size_t count : {edge / 4 - 1, edge / 4, edge / 4 + 1}) {
      SCOPED_TRACE(std::to_string(count) + " words");
      const std::span part = std::span(source).subspan(++shift, count);
      const WordSlice slice = memory.asSlice().slice(3, count);
      const std::span landed = std::span(result).subspan(1, count);
      result[0] = result[count + 1] = 0;
      // Each size goes one way on the stream and the other way synchronously, in turns.
      if (shift % 2) {
        stream.thenCopyH2D(part, slice);
        SE_ASSERT_OK(device.synchronousCopyD2H(slice, landed));
      } else {
        SE_ASSERT_OK(device.synchronousCopyH2D(part, slice));
        SE_ASSERT_OK(stream.thenCopyD2H(slice, landed).blockHostUntilDone());
      }
      SE_EXPECT_WORDS(landed, part);
      EXPECT_EQ(result[0] | result[count + 1], 0U) << "the copy wrote outside its range";
    }
  }
}

TEST_P(Copies, OfRegionsSkipTheGaps) {
  const Words source = makeWords(100);
  const Words background = makeWords(100, 2);
  const auto from = upload(source);
  for (const CopyRegion &region : regions) {
    SCOPED_TRACE("region " + std::to_string(&region - regions.data()));
    Words expected = background;
    copyRegion(&source[2], &expected[3], region);
    const auto fromPlain = upload(background);
    const auto fromPinned = upload(background);
    const auto fromDevice = upload(background);
    Words toPlain = background;
    const auto toPinned = pin(background);

    stream.thenCopyH2D(&source[2], fromPlain.asSlice().slice(3), region);
    stream.thenCopyH2D(pin(source).asSlice().slice(2), fromPinned.asSlice().slice(3), region);
    stream.thenCopyD2D(from.asSlice().slice(2), fromDevice.asSlice().slice(3), region);
    stream.thenCopyD2H(from.asSlice().slice(2), toPinned.asSlice().slice(3), region);
    SE_EXPECT_OK(device.synchronousCopyD2H(from.asSlice().slice(2), &toPlain[3], region));

    SE_EXPECT_WORDS(download(fromPlain), expected);
    SE_EXPECT_WORDS(download(fromPinned), expected);
    SE_EXPECT_WORDS(download(fromDevice), expected);
    SE_EXPECT_WORDS(toWords(toPinned), expected);
    SE_EXPECT_WORDS(toPlain, expected);
  }
}

TEST_P(Copies, OfARegionMayEndAtTheLastElement) {
  const auto memory = upload(Words{1, 2, 3, 4, 5, 6, 7});
  Words corner(4);
  stream.thenCopyD2H(memory.asSlice().slice(1), corner,
                     CopyRegion{.width = 2, .height = 2, .source = {4}});
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(corner, (Words{2, 3, 6, 7}));
}

TEST_P(Copies, OfALargePageableRegionSkipTheGaps) {
  const CopyRegion region{701, 500, 3, {703, 703 * 501}, {703, 703 * 501}};
  const Words source = makeWords(703 * 501 * 3);
  Words expected(source.size());
  copyRegion(source.data(), expected.data(), region);
  const auto memory = upload(Words(source.size()));
  Words result(source.size());
  stream.thenCopyH2D(source, memory, region).thenCopyD2H(upload(source), result, region);
  SE_EXPECT_WORDS(download(memory), expected);
  SE_EXPECT_WORDS(result, expected);
}

TEST_P(Copies, CrossToOtherDevicesAndBack) {
  const std::vector<Device> others = getOtherDevices();
  if (others.empty())
    GTEST_SKIP() << "there is no other device";
  for (const Device &other : others) {
    for (const std::size_t count : {std::size_t{3}, 5 * mebibyte / 4 + 1}) {
      SCOPED_TRACE(std::to_string(count) + " words through " + other.getInfo().id);
      const auto start = upload(makeWords(count));
      const auto far = take(other.allocateDeviceMemory<Word>(2 * count + 1));
      const auto end = allocate<Word>(count);
      const WordSlice first = far.asSlice().slice(1, count);
      const WordSlice second = far.asSlice().slice(count + 1);
      stream.thenCopyD2D(start, first).thenCopyD2D(first, end);
      SE_EXPECT_WORDS(download(end), makeWords(count));

      stream.thenFill(end, 0);
      SE_EXPECT_OK(device.synchronousCopyD2D(start, second));
      SE_EXPECT_OK(other.synchronousCopyD2D(second, end));
      SE_EXPECT_WORDS(download(end), makeWords(count));
    }
    const auto far = take(other.allocateDeviceMemory<Word>(5));
    SE_EXPECT_OK(other.synchronousCopyH2D(Words(5, 9), far));
    const auto back = allocate<Word>(5);
    stream.thenCopyD2D(upload(Words{1, 2, 3, 4, 5, 6}), far, CopyRegion{2, 2, 1, {4}, {3}});
    stream.thenCopyD2D(far, back);
    EXPECT_EQ(download(back), (Words{1, 2, 9, 5, 6}));
  }
}

TEST_P(Copies, FillWithPatternsOfAnySize) {
  for (const std::size_t count : {1, 2, 1001}) {
    expectFill<1>(count);
    expectFill<2>(count);
    expectFill<3>(count);
    expectFill<4>(count);
    expectFill<8>(count);
    expectFill<12>(count);
    expectFill<16>(count);
    expectFill<128>(count);
    expectFill<257>(count);
  }
  expectFill<12>(scaled(300'001, 30'001));
  expectFill<5000>(70);
}

TEST_P(Copies, ReadAPendingDestinationInStreamOrderAmongManyOthers) {
  constexpr std::size_t count = 200;
  const auto source = upload(makeWords(2 * count));
  const auto target = allocate<Word>(3 * count);
  Words host(3 * count, 5);
  Words expected = host;
  Gate gate(stream);
  // Of each three words, two come from the device, as two rows of a region.
  for (std::size_t i = 0; i < count; ++i) {
    stream.thenCopyD2H(source.asSlice().slice(2 * i), &host[3 * i],
                       CopyRegion{.width = 1, .height = 2, .destination = {.row = 2}});
    expected[3 * i] = makeWords(2 * count)[2 * i];
    expected[3 * i + 2] = makeWords(2 * count)[2 * i + 1];
  }
  for (std::size_t i = 0; i < host.size(); ++i) {
    stream.thenCopyH2D(&host[i], target.asSlice().slice(i), 1);
    if (i % 3 == 1)
      host[i] = 0; // No download writes it, so it has been read.
  }
  gate.open();
  SE_EXPECT_WORDS(download(target), expected);
}

} // namespace
} // namespace streamexecutor::test
