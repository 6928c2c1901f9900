// Which streams an error reaches through the arrays that they share.
#include "ArrayTest.h"

#include <streamexecutor/Module.h>
#include <streamexecutor/Source.h>
#include <streamexecutor/detail/Testing.h>

namespace streamexecutor::test {
namespace {

class SharedErrors : public ArrayTest {
protected:
  static Error makeFailure() { return make_error(ErrorCode::NotFound, "planned"); }
  Stream newStream() const { return take(device.createStream()); }
  /// As if its native handle were out, so that the plugin takes the work behind a callback.
  Stream newSharedStream() const {
    Stream shared = newStream();
    detail::holdInPlugin(shared);
    return shared;
  }
};
SE_INSTANTIATE_ON_DEVICES(SharedErrors);

TEST_P(SharedErrors, OfAReaderReachNoWriter) {
  const Ints weights = ints({1, 2});
  for (const bool failsLate : {false, true}) {
    Stream request = newStream();
    const Ints sum = take(Ints::zeros(request, 2));
    Gate gate(request);
    sum += weights;
    if (!failsLate)
      request.setError(makeFailure());
    weights += weights;
    gate.open(failsLate ? makeFailure() : Error::success());
    SE_EXPECT_OK(stream.blockHostUntilDone());
  }
  EXPECT_EQ(valuesOf(weights), (std::vector{4, 8}));
}

TEST_P(SharedErrors, ThatComeAfterAWriteReachNoReader) {
  const Ints x = ints({1, 2});
  Stream writer = newStream();
  const Ints alias = take(x.to(writer));
  Gate gate(writer);
  alias += alias;
  writer.thenCallback(makeFailure);
  const Ints copy = take(x.clone());
  gate.open();
  EXPECT_EQ(valuesOf(copy), (std::vector{2, 4}));
}

TEST_P(SharedErrors, OfAWriterReachReadersUntilTheElementsAreWrittenAgain) {
  const Ints x = ints({1, 2, 3, 4});
  {
    Stream writer = newStream();
    const Ints middle = take(x.slice(1, 2).to(writer));
    Gate gate(writer);
    middle += middle;
    const Ints copy = take(x.clone());
    gate.open(makeFailure());
    SE_EXPECT_ERROR(copy.toHost(), NotFound, "planned");
    SE_EXPECT_ERROR(stream.reset(), NotFound, "planned");
    SE_EXPECT_ERROR(writer.reset(), NotFound);
  }
  EXPECT_EQ(valuesOf(x.slice(3)), std::vector{4});
  for (int attempt = 0; attempt < 2; ++attempt) {
    x += x;
    SE_EXPECT_ERROR(stream.reset(), NotFound, "planned");
  }
  stream.thenFill(x.slice(1, 1), 5);
  EXPECT_EQ(valuesOf(x.slice(0, 2)), (std::vector{1, 5}));
  SE_EXPECT_ERROR(x.toHost(), NotFound, "planned");
  SE_EXPECT_ERROR(stream.reset(), NotFound);
  stream.thenFill(x.slice(2, 1), 6);
  EXPECT_EQ(valuesOf(x), (std::vector{1, 5, 6, 4}));
}

TEST_P(SharedErrors, OfARefusedAssignmentReachReaders) {
  const Ints x = ints({1, 2});
  x += ints({1, 2, 3});
  SE_EXPECT_ERROR(take(x.to(newStream())).toHost(), InvalidArgument, "3");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument);
  EXPECT_EQ(valuesOf(x), (std::vector{1, 2}));
}

TEST_P(SharedErrors, LeaveTheInputsOfSkippedWorkReadable) {
  const Ints input = ints({1, 2}), output = ints({0, 0});
  stream.setError(makeFailure());
  output += input;
  std::vector<int> values(2);
  SE_EXPECT_OK(device.synchronousCopyD2H(input, values));
  SE_EXPECT_ERROR(device.synchronousCopyD2H(output, values), NotFound, "planned");
  EXPECT_EQ(valuesOf(take(input.to(newStream()))), (std::vector{1, 2}));
  SE_EXPECT_ERROR(stream.reset(), NotFound);
}

TEST_P(SharedErrors, DoNotBreakTheOrderOfStreamsOnEitherSide) {
  const Ints x = ints({1});
  Stream reader = newStream(), failing = newStream();
  const Ints copy = take(Ints::zeros(reader, 1));
  Gate slow(reader);
  copy += x;
  Gate gate(failing);
  failing.thenFill(x, 2);
  stream.thenFill(x, 3);
  gate.open(makeFailure());
  SE_EXPECT_ERROR(stream.blockHostUntilDone(std::chrono::milliseconds(20)), TimedOut);
  slow.open();
  EXPECT_EQ(valuesOf(copy), std::vector{1});
  EXPECT_EQ(valuesOf(x), std::vector{3});
}

TEST_P(SharedErrors, OfARefusedAssignmentReachTheArraysOwnStream) {
  const Ints x = ints({1, 2});
  Stream writer = newStream();
  take(x.to(writer)).assign(take(Ints::zeros(writer, 3)) + 1);
  SE_EXPECT_ERROR(x.toHost(), InvalidArgument, "3");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument);
}

TEST_P(SharedErrors, ReachAKernelWhoseInputIsConstOnOneSide) {
  using Plain = GlobalDeviceMemory<int>;
  const Module module = take(device.compile(Source::cuda(R"(
    __global__ void constInCode(const int *in, int *out) { *out = *in; }
    __global__ void plainInCode(int *in, int *out) { *out = *in; })")));
  const auto check = [&](const auto &kernel) {
    const Ints x = ints({1}), y = ints({0});
    newStream().setError(makeFailure()).thenFill(x, 2);
    SE_EXPECT_ERROR(newStream().thenLaunch(1, 1, kernel, x, y).blockHostUntilDone(), NotFound);
    SE_EXPECT_ERROR(take(x.to(newStream())).toHost(), NotFound, "planned");
  };
  const auto constInCode = take(module.getKernel<Kernel<Plain, Plain>>("constInCode"));
  check(constInCode);
  check(take(module.getKernel<Kernel<GlobalDeviceMemory<const int>, Plain>>("plainInCode")));

  const Ints input = ints({1});
  newStream().setError(makeFailure()).thenLaunch(1, 1, constInCode, input, ints({0}));
  EXPECT_EQ(valuesOf(input), std::vector{1});
}

TEST_P(SharedErrors, AreNotErasedByAnUpdateInPlaceOnASharedStream) {
  const Ints x = ints({1});
  x += x;
  newStream().setError(makeFailure()).thenFill(x, 2);
  Stream reader = newSharedStream();
  const Ints alias = take(x.to(reader));
  Gate gate(reader);
  alias += alias;
  gate.open();
  SE_EXPECT_ERROR(alias.toHost(), NotFound, "planned");
}

TEST_P(SharedErrors, SpoilWhatASharedStreamMakesOfThem) {
  const Ints x = ints({1}), y = ints({0});
  y += x;
  Stream writer = newStream(), reader = newSharedStream();
  Gate gate(writer);
  writer.thenFill(x, 2);
  take(y.to(reader)) += x;
  gate.open(makeFailure());
  SE_EXPECT_ERROR(reader.blockHostUntilDone(), NotFound, "planned");
  SE_EXPECT_ERROR(take(y.to(newStream())).toHost(), NotFound, "planned");
}

TEST_P(SharedErrors, ThatComeLateDoNotSpoilALaterWriteOnASharedStream) {
  const Ints x = ints({1});
  Stream failing = newStream(), writer = newSharedStream();
  Gate gate(failing);
  failing.thenFill(x, 2);
  writer.thenFill(x, 3);
  gate.open(makeFailure());
  SE_EXPECT_OK(writer.blockHostUntilDone());
  EXPECT_EQ(valuesOf(x), std::vector{3});
}

} // namespace
} // namespace streamexecutor::test
