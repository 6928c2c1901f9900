// Recording work once, replaying it, and changing its arguments.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <thread>

namespace streamexecutor::test {
namespace {

using Recorder = std::function<void(Stream &)>;

/// Replays are ordered like any other work, and keep what they need.
class GraphReplays : public HeldTest {
protected:
  /// A graph of memory = memory * factor + addend.
  Recorder updating(const GlobalDeviceMemory<Word> &memory, Word factor, Word addend) const {
    return [=, this, &memory](Stream &s) { thenUpdate(s, memory, factor, addend); };
  }
};
SE_INSTANTIATE_HELD(GraphReplays);

TEST_P(GraphReplays, KeepTheirPlaceInTheStream) {
  const auto memory = upload(Words{1});
  const Graph graph = take(device.createGraph(updating(memory, 10, 1)));
  Gate gate(stream);
  thenUpdate(stream, memory, 2, 0).thenLaunchGraph(graph).thenLaunchGraph(graph);
  thenUpdate(stream, memory, 10, 5);
  gate.open();
  EXPECT_EQ(download(memory), Words{2115});
}

TEST_P(GraphReplays, ThatAreQueuedIgnoreALaterUpdate) {
  const auto first = upload(Words{1});
  const auto second = upload(Words(40, 1));
  const Graph graph = take(device.createGraph(updating(first, 10, 2)));
  Gate gate(stream);
  stream.thenLaunchGraph(graph);
  SE_EXPECT_OK(graph.update(updating(first, 10, 3)));
  stream.thenLaunchGraph(graph);
  SE_EXPECT_OK(graph.update(updating(second, 10, 4)));
  stream.thenLaunchGraph(graph);
  gate.open();
  EXPECT_EQ(download(first), Words{123});
  EXPECT_EQ(download(second), Words(40, 14));
}

TEST_P(GraphReplays, OutliveTheGraphAndAllThatItUses) {
  const auto result = pin(Words(200));
  Graph graph = take(device.createGraph([&](Stream &s) {
    const auto memory = upload(makeWords(200));
    const auto temporary = take(s.allocate<Word>(200));
    thenAffine(s, load<Affine>("affine"), temporary.asSlice(), memory.asSlice(), 3, 1);
    s.thenCopyD2H(temporary, result);
  }));
  trample(200);
  Gate gate(stream);
  stream.thenLaunchGraph(graph);
  graph = {};
  trample(200);
  gate.open();
  SE_ASSERT_OK(stream.blockHostUntilDone());
  SE_EXPECT_WORDS(toWords(result), applyAffine(makeWords(200), 3, 1));
}

TEST_P(GraphReplays, KeepWhatIsUsedOnlyBetweenTwoCallbacks) {
  const auto result = upload(Words(64));
  Word seen = 0;
  Graph graph = take(device.createGraph([&](Stream &s) {
    const auto temporary = take(s.allocate<Word>(64));
    const auto host = pin(Words(64));
    s.thenCallback([] {}).thenFill(temporary, 7).thenCallback([] {});
    s.thenCopyD2H(temporary, host).thenCopyD2D(temporary, result).thenCallback([] {});
    s.thenCallback([&seen, words = host.getPointer()] { seen = words[63]; }).thenCallback([] {});
  }));
  Gate gate(stream);
  stream.thenLaunchGraph(graph);
  graph = {};
  Words words(64);
  expectWaitsFor(gate, [&] { SE_EXPECT_OK(device.synchronousCopyD2H(result, words)); });
  SE_EXPECT_WORDS(words, Words(64, 7));
  EXPECT_EQ(seen, 7U);
}

TEST_P(GraphReplays, KeepMemoryThatAnUpdateReplaced) {
  const auto out = allocate<Word>(200);
  const auto copying = [&](Word seed) {
    return [&, seed](Stream &s) { s.thenCopyD2D(upload(makeWords(200, seed)), out); };
  };
  const Graph graph = take(device.createGraph(copying(1)));
  Gate gate(stream);
  stream.thenLaunchGraph(graph);
  SE_EXPECT_OK(graph.update(copying(2)));
  trample(200);
  gate.open();
  SE_EXPECT_WORDS(download(out), makeWords(200, 1));
}

TEST_P(GraphReplays, MakeSynchronousCopiesAndRegistrationsWait) {
  Words mine{0};
  auto registration = take(device.registerHostMemory(mine));
  const auto memory = upload(Words{1});
  const Graph graph = take(device.createGraph(
      [&](Stream &s) { thenUpdate(s, memory, 1, 1).thenCopyD2H(memory, registration); }));
  {
    Words result{0};
    Gate gate(stream);
    stream.thenLaunchGraph(graph);
    expectWaitsFor(gate, [&] { SE_EXPECT_OK(device.synchronousCopyD2H(memory, result)); });
    EXPECT_EQ(result, Words{2});
  }
  Gate gate(stream);
  stream.thenLaunchGraph(graph);
  expectWaitsFor(gate, [&] { registration = {}; });
  EXPECT_EQ(mine, Words{3});
  SE_EXPECT_ERROR(stream.thenLaunchGraph(graph).reset(), InvalidArgument, "regist");
  EXPECT_EQ(download(memory), Words{3});
}

class Graphs : public SuiteTest {
protected:
  void SetUp() override {
    SuiteTest::SetUp();
    a = upload(Words(4, 1));
    b = upload(Words(4, 1));
  }
  Graph record(const Recorder &recorder) const { return take(device.createGraph(recorder)); }
  void replay(const Graph &graph) { require(stream.thenLaunchGraph(graph).blockHostUntilDone()); }

  GlobalDeviceMemory<Word> a;
  GlobalDeviceMemory<Word> b;
};
SE_INSTANTIATE_ON_DEVICES(Graphs);

TEST_P(Graphs, RunNothingUntilTheyAreReplayed) {
  Word addend = 2;
  int calls = 0;
  const Graph graph = record([&](Stream &s) {
    EXPECT_TRUE(s.isRecording());
    EXPECT_TRUE(s.getDevice() == device);
    s.thenLaunch(32, 1, getAffine(), a, a, 10, addend, 4).thenFill(b, addend);
    s.thenCallback([&] { ++calls; });
    addend = 0;
  });
  EXPECT_FALSE(stream.isRecording());
  EXPECT_EQ(download(a), Words(4, 1));
  EXPECT_EQ(calls, 0);
  replay(graph);
  replay(graph);
  EXPECT_EQ(download(a), Words(4, 122));
  EXPECT_EQ(download(b), Words(4, 2));
  EXPECT_EQ(calls, 2);
}

TEST_P(Graphs, ReplayEveryKindOfStepInOrder) {
  using Triple = std::array<Word, 3>;
  const auto triples = allocate<Triple>(5);
  const auto host = pin({1, 2, 3, 4});
  const Graph graph = record([&](Stream &s) {
    s.thenCopyH2D(host, a).thenLaunchFor(4, getAffine(), a, a, 10, 0, 4).thenFill(b, 7);
    s.thenCopyD2D(a, b, CopyRegion{1, 2, 1, {3}, {2}}).thenCopyD2H(b, host);
    s.thenCallback([&] { host.getPointer()[0] += 1; });
    s.thenCopyH2D(host.asSlice().slice(0, 2), a.asSlice().slice(2)).thenFill(triples, {1, 2, 3});
    s.thenLaunchFor(0, getAffine(), a, a, 0, 0, 4).thenCopyD2D(a, b, 0);
  });
  replay(graph);
  EXPECT_EQ(toWords(host), (Words{11, 7, 40, 7}));
  replay(graph);
  EXPECT_EQ(download(a), (Words{110, 70, 111, 7}));
  EXPECT_EQ(download(triples), std::vector<Triple>(5, {1, 2, 3}));
}

TEST_P(Graphs, MayBeEmptyOrNested) {
  const Graph empty = record([](Stream &) {});
  const Graph inner = record([&](Stream &s) { thenUpdate(s, a, 10, 2); });
  const Graph outer = record([&](Stream &s) {
    thenUpdate(s.thenLaunchGraph(inner).thenLaunchGraph(empty), a, 10, 3).thenLaunchGraph(inner);
  });
  // The outer graph has copied the inner one's arguments.
  SE_EXPECT_OK(inner.update([&](Stream &s) { thenUpdate(s, a, 0, 0); }));
  replay(empty);
  replay(outer);
  EXPECT_EQ(download(a), Words(4, 1232));
}

TEST_P(Graphs, OrderBranchesAfterTheirForkAndBeforeTheirJoin) {
  const auto out = allocate<Word>(8);
  const Graph graph = record([&](Stream &s) {
    s.thenFill(a, 2).thenFill(b, 3);
    Stream branch = s.fork();
    for (int i = 0; i < 3; ++i) {
      thenUpdate(branch, a, 10, 1);
      thenUpdate(s, b, 10, 5);
    }
    s.thenJoin(branch).thenCopyD2D(a, out, 4).thenCopyD2D(b, out.asSlice().slice(4));
    // A branch that is never joined still ends before the replay does.
    Stream loose = s.fork();
    loose.thenFill(a, 9);
  });
  replay(graph);
  EXPECT_EQ(download(out), (Words{2111, 2111, 2111, 2111, 3555, 3555, 3555, 3555}));
  EXPECT_EQ(download(a), Words(4, 9));
}

TEST_P(Graphs, OrderLayersOfManyBranchesAndTakeAnUpdate) {
  const std::size_t width = scaled(100, 40);
  const GlobalDeviceMemory<Word> layers[] = {upload(Words(width)), upload(Words(width))};
  const auto steps = [&](Word seed, bool joinsAll) {
    return [&, seed, joinsAll](Stream &s) {
      std::vector<Stream> branches(width);
      for (std::size_t layer = 0; layer < 3; ++layer) {
        const WordSlice to = layers[layer % 2].asSlice();
        const WordSlice from = layers[1 - layer % 2].asSlice();
        for (std::size_t i = 0; i < width; ++i) {
          branches[i] = s.fork();
          if (layer == 0)
            branches[i].thenFill(to.slice(i, 1), seed + i);
          else
            branches[i].thenCopyD2D(from.slice((i + width - 1) % width, 1), to.slice(i, 1));
        }
        for (std::size_t i = joinsAll ? 0 : 1; i < width; ++i)
          s.thenJoin(branches[i]);
      }
    };
  };
  const Graph graph = record(steps(0, true));
  SE_ASSERT_OK(graph.update(steps(1000, true)));
  SE_EXPECT_ERROR(graph.update(steps(0, false)), InvalidArgument,
                  "step " + std::to_string(width + 1) + ", ", "followed step 1, step 2,",
                  "now follows step 2,");
  replay(graph);
  Words expected(width);
  for (std::size_t i = 0; i < width; ++i)
    expected[(i + 2) % width] = 1000 + i;
  SE_EXPECT_WORDS(download(layers[0]), expected);
  EXPECT_LT(std::ranges::count(take(graph.toGraphviz()), '>'), 2 * 3 * width);
}

TEST_P(Graphs, TakeAnUpdateThatDiffersOnlyInAnIdleBranch) {
  const auto steps = [&](Word value, bool withIdleBranch) {
    return [&, value, withIdleBranch](Stream &s) {
      const Stream branch = s.fork().thenFill(b, value);
      s.thenFill(a, 1).thenJoin(branch);
      if (withIdleBranch)
        s.thenJoin(s.fork());
      s.thenCopyD2D(b, a);
    };
  };
  const Graph graph = record(steps(2, false));
  SE_ASSERT_OK(graph.update(steps(3, true)));
  replay(graph);
  EXPECT_EQ(download(a), Words(4, 3));
}

TEST_P(Graphs, DoNotShareATemporaryBetweenBranches) {
  const Graph graph = record([&](Stream &s) {
    const auto throughTemporary = [&](Stream &on, const GlobalDeviceMemory<Word> &out, Word value) {
      const auto temporary = take(on.allocate<Word>(4));
      on.thenFill(temporary, value).thenCopyD2D(temporary, out);
      return temporary.getHandle();
    };
    Stream branch = s.fork();
    EXPECT_NE(throughTemporary(branch, a, 5), throughTemporary(s, b, 6));
    s.thenJoin(branch);
  });
  replay(graph);
  EXPECT_EQ(download(a), Words(4, 5));
  EXPECT_EQ(download(b), Words(4, 6));
}

TEST_P(Graphs, KeepRetainedMemoryUntilTheyAreDropped) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const std::uint64_t before = device.getStats().bytesInUse;
  Graph graph = record([&](Stream &s) {
    const auto hidden = upload(makeWords(4));
    s.retain(hidden).thenLaunch(32, 1, load<Gather>("gather"), a, refer(hidden));
  });
  trample(4);
  replay(graph);
  SE_EXPECT_WORDS(download(a), makeWords(4));
  graph = {};
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_EQ(device.getStats().bytesInUse, before);
}

TEST_P(Graphs, ReplayALongChainWithoutAllocating) {
  const auto steps = static_cast<Word>(scaled(1000, 30));
  const Graph graph = record([&](Stream &s) {
    for (Word step = 0; step < steps; step += 2) {
      const auto temporary = take(s.allocate<Word>(4));
      thenAffine(s, getAffine(), temporary.asSlice(), a.asSlice(), 1, 1);
      thenAffine(s, getAffine(), a.asSlice(), temporary.asSlice(), 1, 1);
    }
  });
  const DeviceStats before = device.getStats();
  stream.thenLaunchGraph(graph).thenLaunchGraph(graph).thenLaunchGraph(graph);
  const DeviceStats after = device.getStats();
  EXPECT_EQ(download(a), Words(4, 1 + 3 * steps));
  EXPECT_LE(after.bytesReserved, before.bytesReserved);
  EXPECT_EQ(after.launches - before.launches, 3 * steps);
}

TEST_P(Graphs, TakeNewMemorySizesAndValuesInAnUpdate) {
  const auto host = pin({5, 6, 7, 8});
  int calls = 0;
  const auto steps = [&](const GlobalDeviceMemory<Word> &memory, Word count) {
    return [&, count](Stream &s) {
      s.thenFill(memory, count).thenCopyH2D(host, memory, count);
      s.thenLaunch(32, count, getAffine(), memory, memory, 10, count, count);
      s.thenCallback([&, count] { calls += static_cast<int>(count); });
    };
  };
  const Graph graph = record(steps(a, 1));
  replay(graph);
  SE_ASSERT_OK(graph.update(steps(b, 3)));
  replay(graph);
  EXPECT_EQ(download(a), (Words{51, 1, 1, 1}));
  EXPECT_EQ(download(b), (Words{53, 63, 73, 3}));
  EXPECT_EQ(calls, 4);
}

TEST_P(Graphs, TakeAnUpdateToOrFromASizeOfZero) {
  const auto steps = [&](std::size_t count) {
    return [&, count](Stream &s) {
      s.thenLaunchFor(count, getAffine(), a, a, 10, 0, count).thenCopyD2D(a, b, count);
      s.thenFill(a.asSlice().slice(0, count), 2);
    };
  };
  const Graph graph = record(steps(0));
  for (const std::size_t count : {3, 0}) {
    SE_ASSERT_OK(graph.update(steps(count)));
    replay(graph);
    EXPECT_EQ(download(a), (Words{2, 2, 2, 1}));
    EXPECT_EQ(download(b), (Words{10, 10, 10, 1}));
  }
}

TEST_P(Graphs, RefuseAnUpdateWithOtherStepsAndStayUnchanged) {
  const Graph graph = record([&](Stream &s) { thenUpdate(s.thenFill(a, 2), a, 10, 1); });
  const auto locate = load<Locate>("locate");
  SE_EXPECT_ERROR(graph.update([&](Stream &s) { s.thenFill(a, 3).thenCopyD2D(a, b); }),
                  InvalidArgument, "step 2", "affine", "copy");
  SE_EXPECT_ERROR(graph.update([&](Stream &s) { s.thenFill(a, 3).thenLaunch(1, 1, locate, a); }),
                  InvalidArgument, "step 2", "affine", "locate");
  SE_EXPECT_ERROR(graph.update([&](Stream &s) { s.thenFill(a, 3); }), InvalidArgument, "affine");
  SE_EXPECT_ERROR(
      graph.update([&](Stream &s) { thenUpdate(s.thenFill(a, 3), a, 1, 1).thenFill(b, 0); }),
      InvalidArgument, "fill");
  SE_EXPECT_ERROR(graph.update([&](Stream &s) {
    Stream branch = s.fork();
    thenUpdate(s.thenFill(b, 3), b, 1, 1).thenJoin(branch.thenFill(a, 3));
  }),
                  InvalidArgument);
  SE_EXPECT_ERROR(graph.update([&](Stream &s) {
    Stream branch = s.fork();
    s.thenFill(b, 3).thenJoin(thenUpdate(branch, a, 1, 1));
  }),
                  InvalidArgument, "step 2");
  replay(graph);
  EXPECT_EQ(download(a), Words(4, 21));
  EXPECT_EQ(download(b), Words(4, 1));
}

TEST_P(Graphs, CannotRecordWhatCouldNotBeReplayed) {
  Words plain(4);
  const auto errorFrom = [&](const Recorder &recorder) { return device.createGraph(recorder); };
  SE_EXPECT_ERROR(errorFrom([&](Stream &s) { s.thenCopyD2H(a, plain); }), InvalidArgument,
                  "regist");
  SE_EXPECT_ERROR(errorFrom([&](Stream &s) { s.thenCopyH2D(plain, a); }), InvalidArgument,
                  "regist");
  SE_EXPECT_ERROR(errorFrom([&](Stream &s) { s.thenLaunch(0, 1, getAffine(), a, a, 0, 0, 0); }),
                  InvalidArgument, "block");
  SE_EXPECT_ERROR(errorFrom([&](Stream &s) { s.fork().thenFill(a.asSlice().slice(5), 0); }),
                  InvalidArgument, "5", "4");
  SE_EXPECT_ERROR(errorFrom([&](Stream &s) { s.thenJoin(stream); }), InvalidArgument, "fork");
  SE_EXPECT_ERROR(errorFrom([](Stream &) { throw std::runtime_error("thrown"); }), Internal,
                  "thrown");
  SE_EXPECT_ERROR(errorFrom(nullptr), InvalidArgument);
  consumeError(errorFrom([&](Stream &s) {
                 SE_EXPECT_ERROR(s.blockHostUntilDone(), InvalidArgument, "record");
                 SE_EXPECT_ERROR(s.query(), InvalidArgument, "record");
               }).takeError());
  stream.fork();
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "record");
}

TEST_P(Graphs, IgnoreAStreamThatOutlivesItsRecording) {
  Stream escaped;
  const Graph graph = record([&](Stream &s) { escaped = thenUpdate(s, a, 1, 1); });
  SE_EXPECT_ERROR(escaped.thenFill(a, 0).getStatus(), InvalidArgument, "record");
  replay(graph);
  EXPECT_EQ(download(a), Words(4, 2));
}

TEST_P(Graphs, BelongToOneDevice) {
  const std::vector<Device> others = getOtherDevices();
  if (others.empty())
    GTEST_SKIP() << "there is no other device";
  const Graph graph = record([&](Stream &s) { s.thenFill(a, 0); });
  SE_EXPECT_ERROR(take(others[0].createStream()).thenLaunchGraph(graph).reset(), InvalidArgument,
                  info().id, others[0].getInfo().id);
}

TEST_P(Graphs, StopAtACallbackThatFails) {
  const Graph graph = record([&](Stream &s) {
    thenUpdate(s, a, 1, 1).thenCallback([] { return make_error(ErrorCode::NotFound, "no luck"); });
    s.thenFill(a, 0);
  });
  SE_EXPECT_ERROR(stream.thenLaunchGraph(graph).thenLaunchGraph(graph).reset(), NotFound,
                  "no luck");
  EXPECT_EQ(download(a), Words(4, 2));
}

TEST_P(Graphs, AreRecordedReplayedAndUpdatedWhileOtherThreadsWork) {
  const std::size_t rounds = scaled(100, 5);
  const Graph shared = record([&](Stream &s) { thenUpdate(s, b, 1, 1); });
  std::vector<std::jthread> threads;
  for (Word id = 1; id <= 4; ++id) {
    threads.emplace_back([&, id, own = take(device.createStream())]() mutable {
      const auto memory = upload(Words{0});
      for (std::size_t round = 0; round < rounds; ++round) {
        own.thenLaunchGraph(record([&](Stream &s) {
          thenUpdate(s, memory, 1, id);
          SE_EXPECT_OK(own.blockHostUntilDone());
        }));
        stream.thenLaunchGraph(shared);
        SE_EXPECT_OK(shared.update([&](Stream &s) { thenUpdate(s, b, 1, 1); }));
      }
      EXPECT_EQ(download(memory), Words{static_cast<Word>(id * rounds)});
    });
  }
  threads.clear();
  EXPECT_EQ(download(b), Words(4, 1 + 4 * rounds));
}

TEST_P(Graphs, AreWrittenAsGraphviz) {
  const Graph graph = record([&](Stream &s) {
    Stream branch = s.thenFill(a, 0).fork();
    thenUpdate(s, a, 1, 1).thenJoin(branch.thenFill(b, 0)).thenCopyD2D(a, b);
  });
  const std::string text = take(graph.toGraphviz());
  EXPECT_TRUE(text.starts_with("digraph")) << text;
  EXPECT_NE(text.find("affine"), std::string::npos) << text;
  std::size_t edges = 0;
  for (std::size_t at = text.find("->"); at != std::string::npos; at = text.find("->", at + 1))
    ++edges;
  EXPECT_EQ(edges, 4U) << text;
}

} // namespace
} // namespace streamexecutor::test
