#include "compiler/opencl/waits/Regions.h"

#include "compiler/opencl/waits/Blocks.h"

#include <llvm/ADT/DepthFirstIterator.h>

namespace streamexecutor::compiler::opencl {
namespace {

using BlockSet = df_iterator_default_set<BasicBlock *>;

/// Places in the order of the blocks. `end` is the first that is not within.
struct Span {
  unsigned head, end;
};

/// Until all threads are at its head, and no branch enters or leaves it except at its two ends.
Span widen(Span span, const Frontiers &frontiers) {
  const ArrayRef<BasicBlock *> blocks = frontiers.getBlocks();
  for (Span old{}; old.head != span.head || old.end != span.end;) {
    old = span;
    while (!frontiers.isEmpty(blocks[span.head]))
      --span.head;
    for (unsigned place = span.head; place < span.end; ++place) {
      for (const BasicBlock *to : successors(blocks[place]))
        span = {std::min(span.head, frontiers.getPlace(to) - 1),
                std::max(span.end, frontiers.getPlace(to))};
      if (place > span.head)
        for (const BasicBlock *from : predecessors(blocks[place]))
          span = {std::min(span.head, frontiers.getPlace(from)),
                  std::max(span.end, frontiers.getPlace(from) + 1)};
    }
  }
  return span;
}

class RegionFinder {
public:
  explicit RegionFinder(const Divergence &divergence)
      : loops_(divergence.loops), frontiers_(divergence.frontiers),
        blocks_(frontiers_.getBlocks()) {
    for (BasicBlock *block : blocks_) {
      if (!getWait(*block))
        continue;
      for (const Loop *loop = loops_.getLoopFor(block); loop; loop = loop->getParentLoop())
        waitingLoops_.insert(loop);
      for ([[maybe_unused]] const BasicBlock *earlier : inverse_depth_first_ext(block, beforeWait_))
        ;
    }
  }

  std::vector<Region> run() const {
    std::vector<Span> spans;
    for (unsigned place = 0; place < blocks_.size(); ++place) {
      const CallInst *wait = getWait(*blocks_[place]);
      if (!wait || frontiers_.isEmpty(blocks_[place]))
        continue;
      Span span{place - 1, place + 1};
      if (spans.empty() || place >= spans.back().end)
        spans.push_back(widen(span, frontiers_));
      // Threads that leave a loop for good must finish before the others pass its barrier again.
      if (getPrimitive(wait) == Primitive::Barrier && loops_.getLoopFor(blocks_[place]) &&
          !beforeWait_.contains(blocks_[spans.back().end]))
        spans.back() =
            widen({spans.back().head, frontiers_.getPlace(frontiers_.getExit())}, frontiers_);
      for (span = spans.back(), spans.pop_back(); !spans.empty() && spans.back().end > span.head;
           spans.pop_back())
        span = widen({std::min(spans.back().head, span.head), span.end}, frontiers_);
      spans.push_back(span);
    }
    std::vector<Region> regions;
    regions.reserve(spans.size());
    for (const Span span : spans)
      regions.push_back({cut(span), blocks_[span.end]});
    return regions;
  }

private:
  using SegmentNumbers = DenseMap<const BasicBlock *, std::size_t>;

  /// A thread with no wait left runs on at once, if the block can be reached from only one segment.
  /// As on a GPU, it has then finished before the next barrier opens.
  std::optional<std::size_t> findSegmentToJoin(BasicBlock *block,
                                               const SegmentNumbers &numbers) const {
    if (beforeWait_.contains(block))
      return std::nullopt;
    std::optional<std::size_t> joined;
    for (const BasicBlock *from : predecessors(block)) {
      if (!numbers.contains(from)) // A latch.
        continue;
      if (getWait(*from) || (joined && joined != numbers.at(from)))
        return std::nullopt;
      joined = numbers.at(from);
    }
    return joined;
  }

  std::vector<Segment> cut(Span span) const {
    std::vector<Segment> segments{{{blocks_[span.head]}}};
    SegmentNumbers numbers{{blocks_[span.head], 0}};
    bool isOpen = false;
    for (BasicBlock *block : blocks_.slice(span.head + 1, span.end - span.head - 1)) {
      std::optional<std::size_t> number = findSegmentToJoin(block, numbers);
      if (!number) {
        const Loop *loop = loops_.getLoopFor(block);
        const bool loopWaits = waitingLoops_.contains(loop), isWait = getWait(*block) != nullptr;
        if (!isOpen || isWait || (loopWaits && loop->getHeader() == block))
          segments.emplace_back();
        if (loopWaits && loop->isLoopLatch(block))
          segments.back().endedLoop = loop;
        isOpen = !isWait && !segments.back().endedLoop;
        number = segments.size() - 1;
      }
      numbers[block] = *number;
      segments[*number].blocks.push_back(block);
    }
    return segments;
  }

  const LoopInfo &loops_;
  const Frontiers &frontiers_;
  const ArrayRef<BasicBlock *> blocks_;
  DenseSet<const Loop *> waitingLoops_;
  BlockSet beforeWait_; ///< The blocks from which a wait can be reached.
};

} // namespace

std::vector<Region> findRegions(const Divergence &divergence) {
  return RegionFinder(divergence).run();
}

} // namespace streamexecutor::compiler::opencl
