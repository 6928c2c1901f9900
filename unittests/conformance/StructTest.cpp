// Structs that SE_STRUCT describes: their declarations, and the check of their layout.
#include "CompileFixture.h"

namespace layouts {

enum class Kind : std::uint8_t { Light = 3 };
struct Body {
  se::float3 position;
  float mass;
  bool operator==(const Body &) const = default;
};
struct World {
  char tag;
  Body bodies[2];
  se::float4 gravity;
  bool open;
  alignas(64) std::int64_t seed;
  Kind kind;
  int hidden;
  std::array<short, 3> sides;
  float grid[2][3];
  se::long4 wide;
};
#pragma pack(push, 1)
struct Packed {
  char tag;
  int value;
};
#pragma pack(pop)

struct Sample {
  float weight;
  int count;
};
struct Vector {
  float a, b, c, d;
};
struct alignas(16) Outer {
  Vector vector;
  Sample samples[2];
};
struct Node {
  const float *values;
  Node *next;
};
struct Buffer {
  std::uint64_t data;
  float scale;
};
struct Rectangle {
  float x, y, w, h;
};
struct alignas(16) Sprite {
  Rectangle bounds;
  int frames[4];
};
struct Particle {
  se::float4 p;
};
struct Point {
  se::float3 p;
};

} // namespace layouts

SE_STRUCT(layouts::World, tag, bodies, gravity, open, seed, kind, sides, grid, wide);
SE_STRUCT(layouts::Body, mass, position);
SE_STRUCT(layouts::Packed, tag, value);
SE_STRUCT(layouts::Sample, weight, count);
SE_STRUCT(layouts::Vector, a, b, c, d);
SE_STRUCT(layouts::Outer, vector, samples);
SE_STRUCT(layouts::Node, values, next);
SE_STRUCT(layouts::Buffer, data, scale);
SE_STRUCT(layouts::Rectangle, x, y, w, h);
SE_STRUCT(layouts::Sprite, bounds, frames);
SE_STRUCT(layouts::Particle, p);
SE_STRUCT(layouts::Point, p);

namespace streamexecutor::test {
namespace {

using namespace layouts;

class DescribedStructs : public CompilingDeviceTest {};
SE_INSTANTIATE_ON_DEVICES(DescribedStructs);

TEST_P(DescribedStructs, DeclarationsHaveTheHostsLayout) {
  const World world{'t',
                    {{{1, 2, 3}, 4}, {{5, 6, 7}, 8}},
                    {9, 10, 11, 12},
                    true,
                    13,
                    Kind::Light,
                    -1,
                    {14, 15, -16},
                    {{}, {0, 0, 17}},
                    {0, 0, 0, 18}};
  for (Source &source : makeSources(R"(
    KERNEL gather(SE_GLOBAL float *x, char before, World w, SE_GLOBAL const Packed *p,
                  SE_GLOBAL Body *bodies) {
      x[0] = w.tag + before; x[1] = w.bodies[1].position.z; x[2] = w.gravity.w; x[3] = w.open;
      x[4] = w.seed; x[5] = w.kind; x[6] = w.sides[2]; x[7] = w.grid[1][2]; x[8] = w.wide.w;
      x[9] = p[1].value;
      bodies[1] = w.bodies[0];
    })")) {
    const Module module = take(device.compile(source.declare<World>().declare<Packed>()));
    using Gather = Kernel<Memory<float>, char, World, Memory<const Packed>, Memory<Body>>;
    const std::uint64_t before = device.getStats().compilations;
    const Gather gather = take(module.getKernel<Gather>("gather"));
    SE_EXPECT_OK(module.getKernel<Gather>("gather"));
    EXPECT_LE(device.getStats().compilations, before + 1);

    const auto packed = upload(std::vector<Packed>{{'a', 0}, {'b', 19}});
    const auto bodies = upload(std::vector<Body>(2));
    EXPECT_EQ(run(gather, 10, 1, world, packed, bodies),
              (std::vector<float>{'u', 7, 12, 1, 13, 3, -16, 17, 18, 19}));
    EXPECT_EQ(download(bodies)[1], world.bodies[0]);
  }
}

TEST_P(DescribedStructs, FirstFieldThatDiffersIsNamed) {
  const Module module = take(device.compile(makeSource(R"(
    typedef struct { int count; float weight; } Swapped;
    typedef struct { float weight; float count; } Retyped;
    typedef struct { float weight; long count; } Widened;
    typedef struct { float weight; int number; } Renamed;
    typedef struct { float4 vector; Swapped samples[2]; } Nested;
    KERNEL swapped(int first, SE_GLOBAL Swapped *s) {}
    KERNEL retyped(Retyped s) {}
    KERNEL widened(Widened s) {}
    KERNEL renamed(Renamed s) {}
    KERNEL nested(Nested s) {})")));
  SE_EXPECT_ERROR((module.getKernel<Kernel<int, Memory<Sample>>>("swapped")), SignatureMismatch,
                  "'swapped', parameter 2", "'weight'", "offset 0", "offset 4");
  SE_EXPECT_ERROR(module.getKernel<Kernel<Sample>>("retyped"), SignatureMismatch, "'count'",
                  "floating-point");
  SE_EXPECT_ERROR(module.getKernel<Kernel<Sample>>("widened"), SignatureMismatch, "'count'",
                  "8 bytes at offset 8");
  SE_EXPECT_ERROR(module.getKernel<Kernel<Sample>>("renamed"), SignatureMismatch, "'count'",
                  "no public field");
  SE_EXPECT_ERROR(module.getKernel<Kernel<Outer>>("nested"), SignatureMismatch,
                  "'samples[0].weight'");
}

TEST_P(DescribedStructs, UsersOwnDeclarationIsAccepted) {
  const Module module = take(device.compile(makeSource(R"(
    struct Reading { float weight; unsigned count; };
    typedef struct { float4 vector; struct Reading samples[2]; } Batch;
    KERNEL total(SE_GLOBAL float *x, Batch b) { *x = b.vector.w + b.samples[1].count; })")));
  const auto total = take(module.getKernel<Kernel<Memory<float>, Outer>>("total"));
  EXPECT_EQ(run(total, 1, Outer{{0, 0, 0, 2}, {{}, {0, 5}}})[0], 7);
  SE_EXPECT_ERROR((module.getKernel<Kernel<Memory<float>, std::array<float, 9>>>("total")),
                  SignatureMismatch, "36 bytes", "32 bytes");
}

TEST_P(DescribedStructs, FieldThatCannotBeComparedHidesNoOther) {
  const Module module = take(device.compile(makeSource(R"(
    typedef struct { SE_GLOBAL float *data; float scale; } Scaled;
    typedef struct { SE_GLOBAL float *data; int scale; } Counted;
    typedef struct { float4 bounds; int frames[4]; } Whole;
    typedef struct { float4 bounds; float frames[4]; } Fractional;
    KERNEL scaled(SE_GLOBAL Scaled *s) {}
    KERNEL counted(SE_GLOBAL Counted *s) {}
    KERNEL whole(Whole s) {}
    KERNEL fractional(Fractional s) {})")));
  SE_EXPECT_OK(module.getKernel<Kernel<Memory<Buffer>>>("scaled"));
  SE_EXPECT_ERROR(module.getKernel<Kernel<Memory<Buffer>>>("counted"), SignatureMismatch, "'scale'",
                  "an integer");
  SE_EXPECT_OK(module.getKernel<Kernel<Sprite>>("whole"));
  SE_EXPECT_ERROR(module.getKernel<Kernel<Sprite>>("fractional"), SignatureMismatch, "'frames[0]'",
                  "floating-point");
}

TEST_P(DescribedStructs, VectorOfIntegersIsNotOneOfFloats) {
  for (const Source &source : makeSources(R"(
    typedef struct { int4 p; } Cell;
    typedef struct { int3 p; } Corner;
    typedef struct { float p[4]; } Plain;
    KERNEL cell(Cell s) {}
    KERNEL corner(Corner s) {}
    KERNEL plain(Plain s) {})")) {
    const Module module = take(device.compile(source));
    SE_EXPECT_ERROR(module.getKernel<Kernel<Particle>>("cell"), SignatureMismatch, "'p'",
                    "an integer vector");
    SE_EXPECT_ERROR(module.getKernel<Kernel<Point>>("corner"), SignatureMismatch, "'p'");
    SE_EXPECT_OK(module.getKernel<Kernel<Particle>>("plain"));
  }
}

TEST_P(DescribedStructs, LinkedCodeIsMeasuredInItsOwnObject) {
  SE_REQUIRE_CAPABILITY(Link);
  SE_REQUIRE_CAPABILITY(DeviceFunctions);
  const Object swapped = take(device.compileObject(makeSource(R"(
    typedef struct { int count; float weight; } Item; // Not that of add or weigh.
    KERNEL add_all(Item item) {})")));
  using Weigh = float(const Sample *);
  const Object same = take(device.compileObject(makeSource(R"(
    typedef struct { float weight; int count; } Item; // Not that of add_all.
    DEVICE float weigh(SE_GLOBAL const Item *item) { return item->weight; }
    KERNEL add(Item item) {})")
                                                    .exportFunction<Weigh>("weigh")));
  for (const auto &objects : {std::array{swapped, same}, std::array{same, swapped}}) {
    const Module module = take(device.link(objects));
    SE_EXPECT_OK(module.getKernel<Kernel<Sample>>("add"));
    SE_EXPECT_OK(module.getFunction<Weigh>("weigh"));
    SE_EXPECT_ERROR(module.getKernel<Kernel<Sample>>("add_all"), SignatureMismatch, "'weight'");
  }
}

TEST_P(DescribedStructs, PointerFieldsReachDeviceMemory) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const Source source = makeSource(R"(
    KERNEL second(SE_GLOBAL float *x, Node n, SE_GLOBAL const float *direct) {
      *x = ((SE_GLOBAL const float *)((SE_GLOBAL Node *)n.next)->values)[1] + direct[0];
    })");
  const auto second = take(take(device.compile(Source(source).declare<Node>()))
                               .getKernel<Kernel<Memory<float>, Node, const float *>>("second"));
  const auto values = upload<float>({1, 20});
  const auto last = upload<Node>({{take(values.getDevicePointer()), nullptr}});
  EXPECT_EQ(run(second, 1, Node{nullptr, take(last.getDevicePointer())},
                take(values.getDevicePointer()))[0],
            21);
}

} // namespace
} // namespace streamexecutor::test
