// Uses the forms of the public API that programs rely on. .ci/headers compiles it and nothing runs
// it. Add to it freely; having to change a line means that someone's program no longer compiles.
#include <streamexecutor/Algorithms.h>
#include <streamexecutor/Array.h>
#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <numeric>
#include <ostream>

namespace se = streamexecutor;

struct Particle {
  se::float3 position;
  se::FunctionPointer<float(float)> force;
};
SE_STRUCT(Particle, position, force);

struct Image {
  se::GlobalDeviceMemory<float> pixels;
};
template <> struct se::KernelArgumentTraits<Image> {
  static Expected<GlobalDeviceMemorySlice<float>> beforeLaunch(const ArgumentUse &,
                                                               const Image &image) {
    return image.pixels.asSlice();
  }
  static void afterLaunch(const ArgumentUse &, const Image &,
                          const GlobalDeviceMemorySlice<float> &) {}
};

using Memory = se::GlobalDeviceMemory<float>;
using Slice = se::GlobalDeviceMemorySlice<float>;
using Pinned = se::RegisteredHostMemory<float>;
using Shared = se::SharedDeviceMemory<float>;
using Array = se::DeviceArray<float>;
using Scale = se::Kernel<float, se::GlobalDeviceMemory<const float>, Memory, int>;
template <typename T> using Or = se::Expected<T>;

/// Compiles if each value converts to T.
template <typename T, typename... Values> void is(Values &&...) {
  static_assert((std::is_convertible_v<Values, T> && ...));
}

template <typename... T>
constexpr bool areHandles = ((std::is_default_constructible_v<T> && std::copyable<T>)&&...);
template <typename... T>
constexpr bool areOwners = ((std::default_initializable<T> && std::movable<T> &&
                             !std::copyable<T>)&&...);
static_assert(areHandles<se::Device, se::Stream, se::Event, Scale, se::Module, se::Graph, Array>);
static_assert(areHandles<se::Object, se::Source, se::MultiKernelLoaderSpec, Slice, Shared>);
static_assert(areOwners<Memory, Pinned>);
template <typename... T>
constexpr bool areTestable = ((std::is_constructible_v<bool, T> &&
                               !std::is_convertible_v<T, bool>)&&...);
static_assert(
    areTestable<se::Device, se::Stream, se::Event, Scale, se::Module, se::Object, se::Graph>);
static_assert(areTestable<Memory, Slice, Pinned, se::RegisteredHostMemorySlice<float>>);
static_assert(areTestable<se::DeviceFunction<void()>, se::FunctionTable<void()>>);
static_assert(areTestable<se::ElementwiseKernel<float *>, se::ReductionKernel<float, float *>>);

/// As LLVM's MutableArrayRef, which is not marked as a borrowed range.
struct View {
  float *begin() const;
  float *end() const;
};

void temporaryViews(se::Device device, se::Stream s, Scale scale, Memory &x) {
  is<Or<Pinned>>(device.registerHostMemory(View()), device.registerHostMemory<float>(View()));
  is<se::Error>(device.synchronousCopyD2H(x, View()));
  s.thenCopyD2H(x, View()).thenLaunchFor(1, scale, 2.0f, se::inOut(View()), se::out(View()), 1);
}

void printing(std::ostream &out, const se::Error &error) {
  out << error << error.getCode() << se::ErrorCode::TimedOut;
}

void errors(se::Error error, Or<std::string> text) {
  using enum se::ErrorCode;
  is<se::ErrorCode>(error.getCode(), InvalidArgument, NotFound, Unavailable, Unsupported,
                    OutOfMemory, CompileFailed, SignatureMismatch, DeviceFault, Internal);
  is<se::Error>(se::Error::success(), se::make_error("m"), se::make_error(NotFound, *text),
                text.takeError());
  is<bool>(!error, !text, text->empty());
  is<std::string>(error.getMessage(), se::consumeAndGetMessage(error), se::getOrDie(text));
  se::dieIfError(error);
  se::consumeError(std::move(error));
}

void devices(se::Platform &platform, se::Device device, se::Stream stream) {
  using Manager = se::PlatformManager;
  is<Or<se::Platform *>>(Manager::getPlatformByName("CUDA"), Manager::loadPlugin("path"),
                         Manager::loadPlugin(std::filesystem::path()));
  is<std::vector<se::Platform *>>(Manager::getPlatforms());
  is<Or<se::Device>>(Manager::getDevice("opencl:1"), Manager::getDefaultDevice(),
                     platform.getDevice(0));
  is<std::string>(platform.getName(), device.getName(), device.getInfo().id);
  const se::DeviceStats s = device.getStats();
  is<std::size_t>(platform.getDeviceCount(), s.launches, s.bytesH2D, s.bytesD2H, s.bytesInUse,
                  s.bytesReserved, s.compilations, s.cacheHits);
  is<Or<se::Stream>>(device.createStream(), device.createStream({.priority = 1}),
                     device.createStream({.batching = se::Batching::On}));
  is<Or<se::Event>>(device.createEvent());
  is<Or<Memory>>(device.allocateDeviceMemory<float>(1), stream.allocate<float>(1));
  is<se::Error>(device.trimMemory());
}

void memory(se::Device device, Memory &owner, Slice slice, Pinned &pinned) {
  std::vector<float> vector;
  std::array<float, 2> array{};
  float plain[2] = {};
  is<Or<Pinned>>(device.allocateHostMemory<float>(1), device.registerHostMemory(vector),
                 device.registerHostMemory<float>(vector), device.registerHostMemory<float>(array),
                 device.registerHostMemory<float>(plain), device.registerHostMemory(plain, 2),
                 device.registerHostMemory<float>(std::span(vector)));
  const se::GlobalDeviceMemoryBase &base = owner;
  const Shared shared = Shared::makeFromElementCount(1);
  is<const void *>(base.getHandle(), base.getHandleAddress());
  is<Or<float *>>(owner.getDevicePointer(), slice.getDevicePointer());
  is<Slice>(owner.asSlice(), slice.slice(1), slice.slice(1, 1), slice.drop_back(1));
  is<float *>(pinned.getPointer(), pinned.asSlice().slice(1).slice(1, 1).drop_back(1).getPointer());
  is<std::size_t>(owner.getElementCount(), base.getByteCount(), slice.getElementOffset(),
                  slice.getElementCount(), pinned.getElementCount(), shared.getElementCount(),
                  shared.getByteCount(), pinned.asSlice().getElementOffset());
}

template <typename Host, typename OnDevice>
void copy(se::Device device, se::Stream s, Host &&host, OnDevice &&range) {
  is<se::Error>(device.synchronousCopyH2D(host, range), device.synchronousCopyD2H(range, host),
                device.synchronousCopyD2D(range, range),
                device.synchronousCopyH2D<float>(host, range, 1),
                device.synchronousCopyD2H<float>(range, host, 1U),
                device.synchronousCopyD2D<float>(range, range, 1UL));
  s.thenCopyH2D(host, range).thenCopyD2H(range, host).thenCopyD2D(range, range);
  s.thenCopyH2D<float>(host, range, 1);
  s.thenCopyD2H<float>(range, host, se::CopyRegion{.width = 1, .source = {.row = 2}});
  s.thenCopyD2D<float>(range, range, 1).thenFill(range, 0).retain(range);
  is<Or<Array>>(Array::fromHost(s, host));
}

void copies(se::Device device, se::Stream s, Memory &owner, Pinned &pinned, float *pointer) {
  std::vector<float> vector;
  std::array<float, 2> array{};
  float plain[2] = {};
  copy(device, s, vector, owner);
  copy(device, s, array, owner.asSlice());
  copy(device, s, plain, Array());
  copy(device, s, std::span(vector), std::as_const(owner));
  copy(device, s, pinned, owner);
  copy(device, s, pinned.asSlice(), owner);
  s.thenCopyH2D(std::vector<float>(1), owner).thenCopyD2H(owner.asSlice(), pointer, 1);
  s.thenCopyH2D(vector.data(), owner, 1).thenCopyD2H(owner, pinned.asSlice().slice(1));
}

void hostFunction(const void *const *);
void hostKernel(const se::HostThread &, float, const float *, float *, int);

void specs(se::Device device, const std::string &text, std::span<const std::byte> bytes) {
  se::MultiKernelLoaderSpec spec;
  spec.addCUDAPTXInMemory("k", {{{7, 0}, "ptx"}, {{9, 0}, text}})
      .addCUDAPTXInMemory("k", {{{7, 0}, text.c_str()}})
      .addCUDAFatbinInMemory("k", bytes)
      .addCUDAFatbinInMemory("k", bytes.data())
      .addCUDACubinInMemory("k", bytes)
      .addOpenCLTextInMemory(text, text)
      .addSource("k", se::Source::cuda(text))
      .addHostFunction("k", hostFunction)
      .addHostFunction("k", [](const void *const *) {})
      .addHostKernel("k", hostKernel)
      .addHostKernel("k",
                     [](const se::HostThread &t, float *) {
                       is<std::size_t>(t.threadIdx.x, t.blockIdx.y, t.blockDim.z, t.gridDim.x,
                                       t.globalX(), t.globalY(), t.globalZ());
                       t.barrier();
                     })
      .addImage("k", "isa", bytes)
      .addImage("k", "isa", text)
      .addImage("k", "isa", "text");
  is<Or<Scale>>(device.createKernel<Scale>(spec));
}

void packs(Memory &owner, const Slice &slice, Shared shared, int value) {
  const auto pack = se::make_kernel_argument_pack(value, owner, slice, shared, &owner, &shared);
  const se::PackedKernelArgumentArrayBase &base = pack;
  using enum se::KernelArgumentType;
  is<const se::PackedKernelArgumentArray<int> &>(se::make_kernel_argument_pack(value));
  is<std::size_t>(base.getArgumentCount(), base.getSharedCount(), base.getSize(0),
                  base.getOffset(0), *base.getSizes());
  is<const void *>(base.getAddress(0), *base.getAddresses());
  is<se::KernelArgumentType>(base.getType(0), *base.getTypes(), VALUE, GLOBAL_DEVICE_MEMORY,
                             SHARED_DEVICE_MEMORY);
}

void streams(se::Stream s, se::Event event, Scale scale, Memory &x, const Image &image) {
  const se::BlockDimensions block = 1;
  const se::GridDimensions grid = {1, 2U, 3UL};
  is<std::size_t>(block.X, block.Y, grid.Z, scale.getAttributes().maxThreadsPerBlock);
  s.thenLaunch(block, grid, scale, 2, x, x.asSlice(), x.getElementCount())
      .thenLaunch({1, 2, 3}, {1, 2}, scale, 2.0f, &x, image, 1)
      .thenLaunch(1, 1, se::Kernel<Shared, Particle>(), Shared(), Particle())
      .thenLaunchFor(1, se::Kernel<>())
      .thenCallback([] {})
      .thenCallback([moved = Memory()] { return se::Error::success(); })
      .thenRecordEvent(event)
      .thenWaitEvent(event)
      .thenWaitFor(s)
      .thenLaunch(1, 1, scale, 2, nullptr, nullptr, 0);
  const std::chrono::duration<double> timeout{0.5};
  is<se::Error>(s.blockHostUntilDone(timeout), event.blockHostUntilDone(std::chrono::hours(1)));
  is<bool>(s.isDone(), event.isDone());
  se::PlatformManager::setExitTimeout(timeout);
  is<se::Error>(s.blockHostUntilDone(), s.getStatus(), s.reset(), event.blockHostUntilDone());
  is<se::Error>(s.flush());
  is<Or<bool>>(s.query(), event.query());
  is<bool>(s.isOK());
  is<std::string>(scale.getName(), s.getDevice().getName());
  is<std::chrono::duration<double>>(*event.elapsedSince(event));
  is<Or<Scale>>(scale.withOptions({.cooperative = true, .cluster = se::GridDimensions{2}}));
}

void modules(se::Device device, se::Stream s, se::Module module, se::Object object) {
  using Step = float(float);
  se::Source source = se::Source::openCL("text")
                          .define("A", 1)
                          .define("B", 0.5f)
                          .define("C", "text")
                          .define("D", std::string())
                          .addIncludeDirectory("path")
                          .addOption("-g")
                          .addOption("cuda", "-G")
                          .declare<Particle>()
                          .exportKernel("fill<float3>")
                          .keepOnlyExports()
                          .exportGlobal("weights")
                          .exportFunction<Step>("twice");
  is<Or<se::Source>>(se::Source::fromFile("path"));
  is<Or<se::Module>>(device.compile(source), device.link({object}), device.link({object, object}),
                     device.link(std::vector{object}));
  is<Or<se::Object>>(device.compileObject(source));
  is<Or<Scale>>(module.getKernel<Scale>("scale"));
  is<Or<Slice>>(module.getGlobal<float>("weights"));
  const se::DeviceFunction<Step> function = *module.getFunction<Step>("twice");
  const se::FunctionTable<Step> table = *module.createFunctionTable<Step>({"a", "b"});
  using Pointer = se::FunctionPointer<Step>;
  static_assert(sizeof(Pointer) == 8);
  s.thenLaunch(1, 1, se::Kernel<Pointer, Pointer, se::GlobalDeviceMemory<const Pointer>>(),
               function, function.value(), table);
  s.thenLaunch(1, 1, se::Kernel<se::DeviceFunction<Step>, se::FunctionTable<Step>>(), function,
               table);
}

template <typename A> constexpr bool rebindsTemporary = requires(A a) { a.slice(0, 1) = a; };
static_assert(!rebindsTemporary<Array>);

void arrays(se::Device device, se::Stream s, Scale scale, Array a, se::DeviceArray<int> n) {
  is<Or<Array>>(Array::zeros(s, 1), Array::empty(s, 1), a.clone(), a.to(s));
  is<Or<std::vector<float>>>(a.slice(0, a.size()).toHost());
  Array c = 2.0f * a + 3.0f * sqrt(a);
  c = se::where(a < c, a, se::cast<float>(n));
  c.slice(0, 1).assign(a * se::sumAsync(a));
  c += a;
  is<Or<float>>(se::sum(a), se::min(a), se::max(a * a), se::dot(a, c));
  is<Or<std::int64_t>>(se::sum(n));
  is<se::DeviceScalar<float>>(se::minAsync(a), se::maxAsync(a), se::dotAsync(a, c));
  const auto kernel = se::getOrDie(se::ElementwiseKernel<float *, const float *, float>::create(
      device, "float *c, const float *a, float k", "c[i] = k * a[i]"));
  std::vector<float> host;
  kernel(s, c, a, 2.0f);
  kernel(s, se::out(host), se::in(host), 2.0f);
  s.thenLaunchFor(1, scale, 2.0f, a, se::inOut(host), 1);
}

void algorithms(se::Stream s, Array a, se::DeviceArray<int> n, se::DeviceArray<Particle> p,
                std::ostream &out) {
  a = se::iota<float>(s, 1, 2) + se::full<float>(s, 1, 2) + se::gather(a, n) + se::gather(a * a, n);
  a = se::randomUniform<float>(s, 1, 2) + se::randomNormal<float>(s, 1, 2);
  p = se::gather(p, n);
  is<se::Error>(se::scatter(a, n, a), se::scatter(p, n, p), se::scatterAdd(a, n + 1, 1));
  is<Or<std::size_t>>(se::argMin(a), se::argMax(a), se::countNonzero(a));
  is<Or<bool>>(se::any(a), se::all(a));
  is<Or<float>>(se::mean(a), a.at(0));
  is<se::DeviceScalar<std::size_t>>(argMinAsync(a), argMaxAsync(a), countNonzeroAsync(a));
  is<se::DeviceScalar<bool>>(anyAsync(a), allAsync(a));
  out << a << a + a << meanAsync(a);
}

void sorting(Array a, se::DeviceArray<int> n, se::DeviceArray<Particle> p) {
  is<se::Error>(se::sort(a), se::sort(n, se::Order::Descending), se::sortByKey(n, p),
                se::sortByKey(a, n, se::Order::Ascending));
  is<Or<se::DeviceArray<std::size_t>>>(se::argSort(a * a), se::histogram(n + 1, 8, 0, 1.5),
                                       se::lowerBound(a, n + 1));
  is<Or<Array>>(se::copyIf(a + a, n), se::unique(-a));
  is<Or<se::DeviceArray<Particle>>>(se::copyIf(p, a > 0));
  is<Or<std::pair<se::DeviceArray<int>, Array>>>(se::sumByKey(n / 2, a));
}

// A program's own functions, and the standard library's, keep their meaning beside ours.
namespace both {
using namespace std;
using namespace streamexecutor;

int clamp(const Array &, float, float);
int rsqrt(float);
template <typename T> int operator<<(ostream &, const DeviceArray<T> &);

void names(Array a, ostream &out) { is<int>(clamp(a, 0.0f, 1.0f), rsqrt(2.0f), out << a); }
} // namespace both

void standardNames(const Array a, std::vector<int> v) {
  using namespace std;
  using namespace streamexecutor;
  iota(v.begin(), v.end(), 0);
  sort(v.begin(), unique(v.begin(), v.end()));
  is<Error>(sort(a), unique(a).takeError());
  is<int>(clamp(1, 2, 3), isfinite(1.0));
  is<Array>(clamp(a, a, a), clamp(a, 0, 1), isfinite(a), rsqrt(a));
}

void graphs(se::Device device, se::Stream stream, Memory &x) {
  const auto record = [&](se::Stream &s) {
    se::Stream branch = s.fork();
    s.thenJoin(branch).retain(x);
  };
  const se::Graph graph = se::getOrDie(device.createGraph(record));
  is<se::Error>(graph.update(record));
  stream.thenLaunchGraph(graph);
}
