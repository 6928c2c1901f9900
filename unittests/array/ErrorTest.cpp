// Which streams an error reaches through the arrays that they share.
#include "ArrayTest.h"

namespace streamexecutor::test {
namespace {

class SharedErrors : public ArrayTest {
protected:
  static Error makeFailure() { return make_error(ErrorCode::NotFound, "planned"); }
  Stream newStream() const { return take(device.createStream()); }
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

} // namespace
} // namespace streamexecutor::test
