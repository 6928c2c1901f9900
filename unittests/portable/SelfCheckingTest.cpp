// The kernels of kernels/Flow.cu and kernels/Objects.cu, which check themselves.
#include "SelfChecking.h"

namespace streamexecutor::test {
namespace {

class Flow : public SelfChecking {
  Source getSource() const override {
    return addChecks(
#include "Flow.cu.inc"
        , "Flow.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Flow);

TEST_P(Flow, WhatAThreadWroteBeforeReturningIsSeenAfterTheBarrier) {
  expectChecksHold("returnBeforeABarrier");
}
TEST_P(Flow, ThreadsMayReturnFromALoopWithBarriers) {
  expectChecksHold("returnFromALoopWithBarriers");
}
TEST_P(Flow, BarriersMayDependOnAFlagInSharedMemory) {
  expectChecksHold("barriersUnderAFlagInSharedMemory");
}
TEST_P(Flow, OneWarpMayShuffleAlone) {
  expectChecksHold("shufflesInTheFirstWarp", {{33, 1}, {16, 4}, {64, 1}});
}
TEST_P(Flow, WarpsMayGoRoundDifferentNumbersOfTimes) {
  expectChecksHold("warpsGoRoundDifferentNumbersOfTimes");
}
TEST_P(Flow, LanesMayMeetAcrossABranch) {
  if (GetParam().starts_with("example"))
    GTEST_SKIP() << "this needs the host platform's fibers";
  expectChecksHold("lanesMeetAcrossABranch");
}
TEST_P(Flow, LanesMayMeetInDifferentTurnsOfALoop) {
  if (GetParam().starts_with("example"))
    GTEST_SKIP() << "this needs the host platform's fibers";
  expectChecksHold("lanesMeetInDifferentTurns");
}
TEST_P(Flow, WarpsHaveReadAResultBeforeTheNextReductionOverwritesIt) {
  if (!takes("host-function") && info().kind != DeviceKind::CPU)
    GTEST_SKIP() << "only se-compile's code for a CPU promises this";
  expectChecksHold("reductionsShareTheirArray", {{33, 1}, {16, 4}, {32, 2}});
}
TEST_P(Flow, AWarpIsTheSameWhetherOrNotItLiesInOneRow) {
  expectChecksHold("shufflesAtFixedDistances", {{64, 1}, {32, 2}, {16, 4}});
}
TEST_P(Flow, OnlyTheFirstThreadsOfARowMayHaveWork) { expectChecksHold("onlyTheFirstThreadsWork"); }
TEST_P(Flow, SomeLanesMayVoteAlone) { expectChecksHold("votesOfSomeLanes"); }
TEST_P(Flow, AValueOutlivesTheMemoryThatItCameFrom) { expectChecksHold("valueOutlivesItsMemory"); }
TEST_P(Flow, EachThreadKeepsItsOwnNegatedValue) { expectChecksHold("negationOutlivesABarrier"); }
TEST_P(Flow, BuffersMaySwapAtEachBarrier) { expectChecksHold("buffersSwapAtEachBarrier"); }
TEST_P(Flow, EachThreadKeepsItsOwnLocalArray) { expectChecksHold("localArrayOutlivesABarrier"); }
TEST_P(Flow, EachThreadKeepsItsOwnPointers) { expectChecksHold("pointersOutliveABarrier"); }
TEST_P(Flow, ALoopOfOneLengthMayBeSkippedBySomeThreads) {
  expectChecksHold("someThreadsRunALoopOfOneLength");
}
TEST_P(Flow, ThreadsMayJumpOutOfNestedLoops) { expectChecksHold("threadsJumpOutOfNestedLoops"); }
TEST_P(Flow, ASwitchMayCoverEveryValue) {
  expectChecksHold("valuesOutliveABarrierBesideAFullSwitch");
}

class Objects : public SelfChecking {
  Source getSource() const override {
    return addChecks(
#include "Objects.cu.inc"
               , "Objects.cu")
        .addOption("cuda", "--device-int128");
  }
};
SE_INSTANTIATE_ON_DEVICES(Objects);

TEST_P(Objects, OnePointerMayLeadIntoAnyMemory) { expectChecksHold("pointerIntoAnyMemory"); }
TEST_P(Objects, TheStartOfSharedMemoryIsNotNull) { expectChecksHold("nullBesideSharedMemory"); }
TEST_P(Objects, APointerIntoSharedMemoryMayHaveABias) {
  expectChecksHold("biasedPointerIntoSharedMemory");
}
TEST_P(Objects, VirtualFunctionsAndFunctionPointersAreCalled) {
  expectChecksHold("callsThroughPointers");
}
TEST_P(Objects, AFunctionMayHaveSharedMemory) { expectChecksHold("sharedMemoryOfFunctions"); }
TEST_P(Objects, PackedStructsAndBitFieldsKeepTheirValues) {
  expectChecksHold("packedStructsAndBitFields");
}
TEST_P(Objects, IntegersMayHave128Bits) { expectChecksHold("wideIntegers"); }
TEST_P(Objects, CopiesMayHaveAnyLength) { expectChecksHold("copiesOfAnyLength"); }
TEST_P(Objects, AtomicsSwapShortsAndWrapCounts) { expectChecksHold("atomicsThatOpenCLLacks"); }
TEST_P(Objects, SharedMemoryHasTheAlignmentThatItAsksFor) { expectChecksHold("largeAlignments"); }
TEST_P(Objects, FastMathIsAsExactAsCudas) { expectChecksHold("fastMathIsAsExactAsCudas"); }

} // namespace
} // namespace streamexecutor::test
