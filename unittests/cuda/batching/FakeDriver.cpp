#include "FakeDriver.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace streamexecutor::test::fake {
namespace {

struct Function {
  std::string name;
  unsigned module = 0; ///< Zero once it is unloaded. The next function then gets its address.
};
struct Node {
  const Function *function;
  Work work;
};
struct Graph {
  std::vector<Node> nodes;
  CUstream stream = nullptr; ///< Of its replays.
  std::atomic<bool> isInUse = false;
};

/// It is never destroyed, since the plugin calls in at exit.
struct State {
  std::mutex mutex;
  std::condition_variable behaviourChanged;
  Behaviour behaviour;
  bool isBlocked = false;
  Counts counts;
  std::vector<Work> work;
  std::vector<std::string> complaints;
  std::deque<Function> functions;
  std::set<const Graph *> graphs;
  std::set<CUstream> streams;
  void (*atShutdown)() = [] {};
} &state = *new State;

using Lock = std::unique_lock<std::mutex>;
thread_local int contextDepth = 0;

void require(bool condition, const char *complaint) {
  if (!condition)
    state.complaints.emplace_back(complaint);
}

/// Locks the state for a call on a graph. Graphs are not thread-safe, so calls must not overlap.
struct GraphUse {
  explicit GraphUse(Graph &used) : graph(used), wasInUse(used.isInUse.exchange(true)) {
    lock.lock();
    require(!wasInUse, "two threads use one graph");
    require(contextDepth > 0, "a graph is used with no context");
  }
  ~GraphUse() { graph.isInUse = false; }

  Graph &graph;
  const bool wasInUse;
  Lock lock{state.mutex, std::defer_lock};
};

CUresult succeed() { return CUDA_SUCCESS; }
CUresult giveNoText() { return CUDA_ERROR_INVALID_VALUE; }
template <typename T, T value> CUresult give(T *result) {
  *result = value;
  return CUDA_SUCCESS;
}
CUresult giveNewHandle(std::uintptr_t *handle) {
  static std::atomic<std::uintptr_t> last = 100;
  *handle = ++last;
  return CUDA_SUCCESS;
}
CUresult start() {
  std::atexit([] { state.atShutdown(); });
  return CUDA_SUCCESS;
}
constexpr std::uintptr_t primaryContext = 1;
CUresult getCurrent(std::uintptr_t *context) {
  *context = contextDepth > 0 ? primaryContext : 0;
  return CUDA_SUCCESS;
}
template <int step> CUresult moveContextStack() {
  contextDepth += step;
  return CUDA_SUCCESS;
}
CUresult getStreamContext(CUstream, std::uintptr_t *context) {
  return give<std::uintptr_t, primaryContext>(context);
}
CUresult getDeviceAttribute(int *value, CUdevice_attribute attribute) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 9
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
                                                                       : 1024;
  return CUDA_SUCCESS;
}

CUresult allocate(CUdeviceptr *address, std::size_t bytes) {
  static std::atomic<CUdeviceptr> next = CUdeviceptr{1} << 40;
  *address = next.fetch_add((bytes + 255) / 256 * 256);
  return CUDA_SUCCESS;
}
CUresult allocateOnHost(void **pointer, std::size_t bytes) {
  *pointer = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  return CUDA_SUCCESS;
}
CUresult freeOnHost(void *pointer) {
  std::free(pointer);
  return CUDA_SUCCESS;
}
/// Every address is the start of a gibibyte of device memory.
CUresult getPointerAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                              CUdeviceptr address) {
  for (unsigned i = 0; i < count; ++i) {
    if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
      *static_cast<CUdeviceptr *>(values[i]) = address;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      *static_cast<std::size_t *>(values[i]) = std::size_t{1} << 30;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      *static_cast<unsigned *>(values[i]) = CU_MEMORYTYPE_DEVICE;
  }
  return CUDA_SUCCESS;
}

CUresult createStream(CUstream *stream) {
  giveNewHandle(reinterpret_cast<std::uintptr_t *>(stream));
  const Lock lock(state.mutex);
  state.streams.insert(*stream);
  return CUDA_SUCCESS;
}
CUresult destroyStream(CUstream stream) {
  const Lock lock(state.mutex);
  state.streams.erase(stream);
  return CUDA_SUCCESS;
}
CUresult queryStream(CUstream stream) {
  const Lock lock(state.mutex);
  require(state.streams.contains(stream), "a destroyed stream is queried");
  return state.behaviour.isBusy ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult log(const char *name, CUstream stream) {
  const Lock lock(state.mutex);
  Work &work = state.work.emplace_back();
  work.stream = stream;
  work.name = name;
  return CUDA_SUCCESS;
}

/// Records of untimed events, which the core and the plugin make for themselves, are not logged.
constexpr std::uintptr_t untimedEvent = 2;
CUresult createEvent(std::uintptr_t *event, unsigned flags) {
  return flags & CU_EVENT_DISABLE_TIMING ? give<std::uintptr_t, untimedEvent>(event)
                                         : giveNewHandle(event);
}
CUresult recordEvent(std::uintptr_t event, CUstream stream) {
  return event == untimedEvent ? CUDA_SUCCESS : log("cuEventRecord", stream);
}
CUresult queryEvent() {
  const Lock lock(state.mutex);
  return state.behaviour.isStalled ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult getFunction(Function **found, std::uintptr_t module, const char *name) {
  const Lock lock(state.mutex);
  auto unused = std::ranges::find(state.functions, 0U, &Function::module);
  *found = unused != state.functions.end() ? &*unused : &state.functions.emplace_back();
  **found = {name, static_cast<unsigned>(module)};
  return CUDA_SUCCESS;
}
CUresult unloadModule(std::uintptr_t module) {
  const Lock lock(state.mutex);
  for (const Graph *graph : state.graphs)
    for (const Node &node : graph->nodes)
      require(node.function->module != module, "a graph outlives the module of its kernel");
  for (Function &function : state.functions)
    if (function.module == module)
      function.module = 0;
  return CUDA_SUCCESS;
}
CUresult getFunctionAttribute(int *value, CUfunction_attribute attribute,
                              const Function *function) {
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK    ? 1024
           : attribute == CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH ? function->name == "hasClusters"
                                                                   : 0;
  return CUDA_SUCCESS;
}

std::vector<std::size_t> getParameterSizes(const std::string &kernel) {
  using Sizes = std::vector<std::size_t>;
  return kernel == "mixed"         ? Sizes{4, 1, 8, 13}
         : kernel == "large"       ? Sizes{4, 2000}
         : kernel == "seFillWords" ? Sizes{8, 4, 4}
         : kernel == "seCopyWords" ? Sizes{8, 8, 4}
                                   : Sizes{4};
}

Node makeNode(CUfunction handle, unsigned blocks, void **parameters) {
  Node node{reinterpret_cast<const Function *>(handle), {}};
  require(node.function->module != 0, "an unloaded kernel is used");
  node.work.name = node.function->name;
  node.work.module = node.function->module;
  node.work.blocks = blocks;
  for (const std::size_t size : getParameterSizes(node.work.name))
    node.work.arguments.append(static_cast<const char *>(*parameters++), size);
  if (!node.work.name.starts_with("se"))
    std::memcpy(&node.work.number, node.work.arguments.data(), sizeof node.work.number);
  return node;
}

bool isRefused(const Work &work) {
  return work.number != 0 && work.number == state.behaviour.refusedNumber;
}

void run(Lock &lock, Work work, CUstream stream) {
  while (work.number != 0 && work.number == state.behaviour.blockedNumber) {
    state.isBlocked = true;
    state.behaviourChanged.wait(lock);
    state.isBlocked = false;
  }
  require(state.streams.contains(stream), "work is queued on a destroyed stream");
  work.stream = stream;
  state.work.push_back(std::move(work));
  ++state.counts.launches;
}

CUresult launch(const CUlaunchConfig *config, CUfunction function, void **parameters) {
  Lock lock(state.mutex);
  Work work = makeNode(function, config->gridDimX, parameters).work;
  if (isRefused(work))
    return state.behaviour.refusal;
  if (work.name == "needsBlocksOf32" && config->blockDimX != 32)
    return CUDA_ERROR_INVALID_VALUE;
  for (unsigned i = 0; i < config->numAttrs; ++i)
    work.startsEarly |=
        config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  run(lock, std::move(work), config->hStream);
  return CUDA_SUCCESS;
}

CUresult createGraph(Graph **graph) {
  const Lock lock(state.mutex);
  state.graphs.insert(*graph = new Graph);
  return CUDA_SUCCESS;
}
CUresult destroyGraph(Graph *graph) {
  const Lock lock(state.mutex);
  require(!graph->isInUse, "a graph is destroyed while it is in use");
  state.graphs.erase(graph);
  delete graph;
  return CUDA_SUCCESS;
}
/// A node's handle is its place in the graph, counted from one.
CUresult addNode(std::size_t *added, Graph *graph, const std::size_t *dependencies,
                 const CUgraphEdgeData *edges, std::size_t count, CUgraphNodeParams *description) {
  const GraphUse use(*graph);
  require(graph->nodes.empty() ? count == 0 : count == 1 && *dependencies == graph->nodes.size(),
          "a node does not follow the one before it");
  const auto &kernel = description->kernel;
  Node node = makeNode(kernel.func, kernel.gridDimX, kernel.kernelParams);
  node.work.startsEarly = edges && edges->type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  graph->nodes.push_back(std::move(node));
  *added = graph->nodes.size();
  return CUDA_SUCCESS;
}
CUresult instantiate(Graph **executable, Graph *graph) {
  const GraphUse use(*graph);
  if (state.behaviour.refusesBuilds)
    return CUDA_ERROR_OUT_OF_MEMORY;
  state.graphs.insert(*executable = new Graph{graph->nodes});
  ++state.counts.builds;
  ++state.counts.liveGraphs;
  state.counts.liveNodes += graph->nodes.size();
  return CUDA_SUCCESS;
}
CUresult destroyExecutable(Graph *graph) {
  Lock lock(state.mutex);
  --state.counts.liveGraphs;
  state.counts.liveNodes -= graph->nodes.size();
  lock.unlock();
  return destroyGraph(graph);
}
CUresult patch(Graph *graph, std::size_t handle, const CUDA_KERNEL_NODE_PARAMS *description) {
  const GraphUse use(*graph);
  Node node = makeNode(description->func, description->gridDimX, description->kernelParams);
  if (state.behaviour.refusesPatches || node.work.name == "launchesOthers")
    return CUDA_ERROR_INVALID_VALUE;
  node.work.startsEarly = graph->nodes.at(handle - 1).work.startsEarly;
  graph->nodes[handle - 1] = std::move(node);
  ++state.counts.patches;
  return CUDA_SUCCESS;
}
CUresult replay(Graph *graph, CUstream stream) {
  GraphUse use(*graph);
  require(!graph->stream || graph->stream == stream, "a graph ties two streams together");
  graph->stream = stream;
  if (state.behaviour.refusesReplays || std::ranges::any_of(graph->nodes, isRefused, &Node::work))
    return state.behaviour.refusal;
  for (Node node : graph->nodes) {
    node.work.isFromGraph = true;
    run(use.lock, std::move(node.work), stream);
  }
  ++state.counts.replays;
  return CUDA_SUCCESS;
}

/// Each function declares only the leading parameters that it reads.
void *findFunction(std::string_view name) {
  const auto erase = [](auto function) { return reinterpret_cast<void *>(+function); };
  using Address = CUdeviceptr;
  using Size = std::size_t;
  const std::map<std::string_view, void *> functions{
      {"cuGetErrorName", erase(giveNoText)},
      {"cuInit", erase(start)},
      {"cuDriverGetVersion", erase(give<int, 13000>)},
      {"cuDeviceGetCount", erase(give<int, 1>)},
      {"cuDeviceGetAttribute", erase(getDeviceAttribute)},
      {"cuDeviceTotalMem", erase(give<Size, Size{1} << 30>)},
      {"cuDevicePrimaryCtxRetain", erase(give<std::uintptr_t, primaryContext>)},
      {"cuCtxGetCurrent", erase(getCurrent)},
      {"cuCtxPushCurrent", erase(moveContextStack<1>)},
      {"cuCtxPopCurrent", erase(moveContextStack<-1>)},
      {"cuMemAlloc", erase(allocate)},
      {"cuMemHostAlloc", erase(allocateOnHost)},
      {"cuMemFreeHost", erase(freeOnHost)},
      {"cuPointerGetAttributes", erase(getPointerAttributes)},
      {"cuStreamCreateWithPriority", erase(createStream)},
      {"cuStreamDestroy", erase(destroyStream)},
      {"cuStreamQuery", erase(queryStream)},
      {"cuStreamGetCtx", erase(getStreamContext)},
      {"cuEventCreate", erase(createEvent)},
      {"cuEventQuery", erase(queryEvent)},
      {"cuModuleLoadDataEx", erase(giveNewHandle)},
      {"cuModuleUnload", erase(unloadModule)},
      {"cuModuleGetFunction", erase(getFunction)},
      {"cuFuncGetAttribute", erase(getFunctionAttribute)},
      {"cuLaunchKernelEx", erase(launch)},
      {"cuGraphCreate", erase(createGraph)},
      {"cuGraphDestroy", erase(destroyGraph)},
      {"cuGraphAddNode", erase(addNode)},
      {"cuGraphInstantiateWithFlags", erase(instantiate)},
      {"cuGraphExecDestroy", erase(destroyExecutable)},
      {"cuGraphExecKernelNodeSetParams", erase(patch)},
      {"cuGraphLaunch", erase(replay)},
      {"cuStreamSynchronize", erase([](CUstream s) { return log("cuStreamSynchronize", s); })},
      {"cuStreamWaitEvent", erase([](CUstream s) { return log("cuStreamWaitEvent", s); })},
      {"cuEventRecord", erase(recordEvent)},
      {"cuMemcpyHtoDAsync",
       erase([](Address, void *, Size, CUstream s) { return log("cuMemcpyHtoDAsync", s); })},
      {"cuMemcpyDtoHAsync",
       erase([](void *, Address, Size, CUstream s) { return log("cuMemcpyDtoHAsync", s); })},
      {"cuMemcpyDtoDAsync",
       erase([](Address, Address, Size, CUstream s) { return log("cuMemcpyDtoDAsync", s); })},
      {"cuMemsetD8Async",
       erase([](Address, char, Size, CUstream s) { return log("cuMemsetD8Async", s); })}};
  const auto found = functions.find(name);
  return found != functions.end() ? found->second : erase(succeed);
}

} // namespace

std::vector<Work> takeWork() {
  const Lock lock(state.mutex);
  return std::exchange(state.work, {});
}

std::vector<std::string> takeComplaints() {
  const Lock lock(state.mutex);
  return std::exchange(state.complaints, {});
}

Counts getCounts() {
  const Lock lock(state.mutex);
  return state.counts;
}

void setBehaviour(const Behaviour &behaviour) {
  const Lock lock(state.mutex);
  state.behaviour = behaviour;
  state.behaviourChanged.notify_all();
}

bool isBlocked() {
  const Lock lock(state.mutex);
  return state.isBlocked;
}

void callAtShutdown(void (*check)()) { state.atShutdown = check; }

void setContextCurrent(bool isCurrent) { contextDepth = isCurrent ? 1 : 0; }

} // namespace streamexecutor::test::fake

CUresult cuGetProcAddress(const char *symbol, void **pfn, int, cuuint64_t,
                          CUdriverProcAddressQueryResult *) {
  *pfn = streamexecutor::test::fake::findFunction(symbol);
  return CUDA_SUCCESS;
}
