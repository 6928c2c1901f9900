// The edges that a plugin is given: enough for the recorded order, and few.
#include "EdgesPlatform.h"
#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

#include <bitset>
#include <random>

namespace streamexecutor::test {
namespace {

using NodeSet = std::bitset<4096>;

/// A recording stream, and the nodes that its next one must follow.
struct Branch {
  Branch fork() { return {stream.fork(), done}; }
  void join(const Branch &other) {
    stream.thenJoin(other.stream);
    done |= other.done;
  }

  Stream stream;
  NodeSet done;
};

class GraphEdges : public testing::Test {
protected:
  void addNode(Branch &branch) {
    branch.stream.thenFill(memory_, 0);
    required_.push_back(branch.done);
    branch.done.set(required_.size() - 1);
  }
  void addEmptyCall(Branch &branch) const {
    branch.stream.thenFill(memory_.asSlice().slice(0, 0), 0);
  }
  void addLayer(Branch &trunk, std::size_t width, bool startsEmpty = false) {
    std::vector<Branch> branches(width);
    for (Branch &branch : branches) {
      branch = trunk.fork();
      if (startsEmpty)
        addEmptyCall(branch);
      addNode(branch);
    }
    for (const Branch &branch : branches)
      trunk.join(branch);
  }
  /// Records `steps` as a graph of its own, and adds that.
  void addNested(Branch &branch, const std::function<void(Branch &)> &steps) {
    const std::size_t first = required_.size();
    branch.stream.thenLaunchGraph(take(device_.createGraph([&](Stream &s) {
      Branch inner{s, branch.done};
      steps(inner);
    })));
    for (std::size_t node = first; node < required_.size(); ++node)
      branch.done.set(node);
  }

  struct Outcome {
    std::size_t edges = 0;
    std::size_t overOrdered = 0; ///< Nodes that wait for more than they must.
  };
  /// Records a graph, and expects its edges to give the recorded order.
  Outcome check(const std::function<void(Branch &)> &steps) {
    required_.clear();
    take(device_.createGraph([&](Stream &s) {
      Branch trunk{s, {}};
      steps(trunk);
      addNode(trunk);
    }));
    const Edges &edges = getLatestEdges();
    EXPECT_EQ(edges.size(), required_.size());
    Outcome outcome;
    std::vector<NodeSet> reached;
    for (const std::vector<std::uint32_t> &dependencies : edges) {
      NodeSet all;
      for (const std::uint32_t earlier : dependencies)
        all |= NodeSet(reached.at(earlier)).set(earlier);
      const NodeSet &required = required_.at(reached.size());
      EXPECT_EQ((required & ~all).count(), 0U) << "node " << reached.size();
      outcome.edges += dependencies.size();
      outcome.overOrdered += all != required;
      reached.push_back(all);
    }
    return outcome;
  }

  /// Forks, joins and work on any open branch. Each layer has up to `maxWidth` branches.
  void addRandom(Branch &trunk, std::mt19937 &random, int count, std::size_t maxWidth) {
    std::vector<Branch> open{trunk};
    for (int i = 0; i < count; ++i) {
      const std::size_t chosen = random() % open.size();
      Branch &branch = open[chosen];
      const std::size_t other = random() % open.size();
      const std::size_t action = random() % 12;
      if (action < 3) {
        open.push_back(branch.fork());
      } else if (action < 6 && other != chosen && other != 0) {
        branch.join(open[other]);
        open.erase(open.begin() + static_cast<std::ptrdiff_t>(other));
      } else if (action < 8) {
        addEmptyCall(branch);
      } else if (action == 8) {
        const std::size_t width = random() % maxWidth;
        addLayer(branch, width, random() % 2 == 0);
      } else if (action == 9) {
        addNested(branch, [&](Branch &inner) { addRandom(inner, random, count / 8, maxWidth); });
      } else {
        addNode(branch);
      }
    }
    trunk = open[0];
  }

private:
  static Device openDevice() {
    static const Platform *const platform = take(PlatformManager::loadPlugin(SE_EDGES_PLUGIN));
    return take(platform->getDevice(0));
  }

  const Device device_ = openDevice();
  const GlobalDeviceMemory<int> memory_ = take(device_.allocateDeviceMemory<int>(1));
  std::vector<NodeSet> required_;
};

TEST_F(GraphEdges, OfASmallGraphAreExactlyItsOrder) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    EXPECT_EQ(check([&](Branch &trunk) { addRandom(trunk, random, 16, 4); }).overOrdered, 0U)
        << "seed " << seed;
  }
}

TEST_F(GraphEdges, OfALargeGraphKeepItsOrder) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    check([&](Branch &trunk) { addRandom(trunk, random, 150, 60); });
  }
}

TEST_F(GraphEdges, BetweenWideLayersAreAFewForEachNode) {
  for (const bool startsEmpty : {false, true}) {
    const Outcome outcome = check([&](Branch &trunk) {
      for (int layer = 0; layer < 4; ++layer)
        addLayer(trunk, 500, startsEmpty);
    });
    EXPECT_LT(outcome.edges, 10U * 2000);
  }
}

TEST_F(GraphEdges, OfALoopOfForksAndJoinsReachBackOneLayerAndKeepAllOverlap) {
  const Outcome outcome = check([&](Branch &trunk) {
    for (int layer = 0; layer < 300; ++layer)
      addLayer(trunk, 3);
  });
  EXPECT_EQ(outcome.edges, 299U * 3 * 3 + 3);
  EXPECT_EQ(outcome.overOrdered, 0U);
}

TEST_F(GraphEdges, OfAPipelineStayFewAndKeepAllOverlap) {
  const Outcome outcome = check([&](Branch &trunk) {
    Branch previous = trunk.fork();
    for (int i = 0; i < 1000; ++i) {
      Branch next = trunk.fork();
      addNode(next);
      trunk.join(std::exchange(previous, next));
    }
  });
  EXPECT_LT(outcome.edges, 3U * 1000);
  EXPECT_EQ(outcome.overOrdered, 0U);
}

} // namespace
} // namespace streamexecutor::test
