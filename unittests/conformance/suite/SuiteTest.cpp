#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/detail/Testing.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <map>

namespace streamexecutor::test {

Words makeWords(std::size_t count, Word seed) {
  Words words(count);
  for (std::size_t i = 0; i < count; ++i)
    words[i] = static_cast<Word>(i + 1) * 2654435761U + seed * 40503U;
  return words;
}

Words applyAffine(Words words, Word factor, Word addend) {
  for (Word &word : words)
    word = word * factor + addend;
  return words;
}

testing::AssertionResult sameWords(std::span<const Word> actual, std::span<const Word> expected) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << actual.size() << " words, not " << expected.size();
  const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin());
  if (got == actual.end())
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "word " << got - actual.begin() << " of " << actual.size()
                                     << " is " << *got << ", not " << *wanted;
}

bool isPooling() {
  const char *setting = std::getenv("SE_POOL");
  return !setting || std::string_view(setting) != "0";
}

bool isSanitized() { return SE_SANITIZED; }

Stream &thenAffine(Stream &stream, const Affine &affine, const WordSlice &out, const WordSlice &in,
                   Word factor, Word addend) {
  // One block size, since some drivers compile the kernel again for each.
  const std::size_t block = std::min<std::size_t>(32, stream.getDevice().getInfo().maxBlock.X);
  const std::size_t count = out.getElementCount();
  return stream.thenLaunch(block, (count + block - 1) / block, affine, out, in, factor, addend,
                           count);
}

Words toWords(const RegisteredHostMemory<Word> &memory) {
  return {memory.getPointer(), memory.getPointer() + memory.getElementCount()};
}

Reference refer(const GlobalDeviceMemory<Word> &memory) {
  return {reinterpret_cast<std::uintptr_t>(take(memory.getDevicePointer())),
          memory.getElementCount()};
}

void expectWaitsFor(Gate &gate, const std::function<void()> &call) {
  std::future<void> result = std::async(std::launch::async, call);
  EXPECT_TRUE(result.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout)
      << "the call returned while its stream was held";
  gate.open();
  result.get();
}

void SuiteTest::trample(std::size_t count) const {
  Stream other = take(device.createStream());
  std::vector<GlobalDeviceMemory<Word>> blocks;
  for (int i = 0; i < 2; ++i) {
    other.thenFill(blocks.emplace_back(allocate<Word>(count)), 0xdead);
    other.thenFill(blocks.emplace_back(take(other.allocate<Word>(count))), 0xdead);
  }
  require(other.blockHostUntilDone());
}

const Affine &SuiteTest::getAffine() const {
  static std::map<std::string, Affine> kernels;
  auto found = kernels.find(info().id);
  if (found == kernels.end())
    found = kernels.emplace(info().id, load<Affine>("affine")).first;
  return found->second;
}

Stream &SuiteTest::thenUpdate(Stream &on, const GlobalDeviceMemory<Word> &memory, Word factor,
                              Word addend) const {
  return thenAffine(on, getAffine(), memory.asSlice(), memory.asSlice(), factor, addend);
}

RegisteredHostMemory<Word> pinWords(const Device &device, const Words &words) {
  RegisteredHostMemory<Word> memory = take(device.allocateHostMemory<Word>(words.size()));
  std::copy(words.begin(), words.end(), memory.getPointer());
  return memory;
}

void HeldTest::SetUp() {
  SuiteTest::SetUp();
  stream = createStream();
  bystander_ = take(device.createStream());
  scratch_ = allocate<Word>(4);
  // Whatever the library and the driver set up on first use must exist before a stream is held.
  Words words = makeWords(4);
  stream.thenCopyH2D(words, scratch_).thenCallback([] {});
  require(thenUpdate(stream, scratch_, 1, 0).thenCopyD2H(scratch_, words).blockHostUntilDone());
  require(device.trimMemory());
}

bool HeldTest::isHeldInPlugin() {
  const testing::TestInfo *test = testing::UnitTest::GetInstance()->current_test_info();
  return std::string_view(test->test_suite_name()).starts_with("HeldInPlugin");
}

Stream HeldTest::createStream() const {
  Stream created = take(device.createStream());
  if (isHeldInPlugin())
    detail::holdInPlugin(created);
  return created;
}

void HeldTest::letOtherWorkRun() const {
  Stream other = bystander_;
  for (int round = 0; round < 8; ++round)
    require(thenUpdate(other, scratch_, 3, 1).blockHostUntilDone());
}

} // namespace streamexecutor::test
