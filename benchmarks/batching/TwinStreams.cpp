#include "TwinStreams.h"

#include "Updates.cu.h"

#include <algorithm>
#include <bit>

namespace streamexecutor::bench {
namespace {

using cuda::cu;
using Transfer = Sequence::Transfer;

constexpr unsigned threads = 256;

Expected<Updates> loadUpdates() {
  auto device = PlatformManager::getDevice("cuda:0");
  if (!device)
    return device.takeError();
  Updates updates;
  updates.device = *device;
  dieIfError(cuda::loadDriver());
  dieIfError(cu.DevicePrimaryCtxRetain(&updates.context, 0));
  const cuda::ContextScope scope(updates.context);
  CUmodule module = nullptr;
  dieIfError(cu.ModuleLoadDataEx(&module, kernels::Updates_cu.data(), 0, nullptr, nullptr));
  for (int number = 0; number < 100; ++number) {
    const std::string name = fmt::format("update{:02}", number);
    updates.ours.push_back(getOrDie(device->createKernel<Updates::Update>(
        MultiKernelLoaderSpec().addCUDAFatbinInMemory(name, kernels::Updates_cu))));
    dieIfError(cu.ModuleGetFunction(&updates.raw.emplace_back(), module, name.c_str()));
    if (cu.FuncLoad)
      dieIfError(cu.FuncLoad(updates.raw.back()));
  }
  return updates;
}

/// Calls `launch` for each launch, and `transfer` and `wait` where the sequence has them.
void walk(const Sequence &sequence, auto launch, auto transfer, auto wait) {
  std::size_t sinceWait = 0, sinceTransfer = 0;
  for (const Sequence::Launch &next : sequence.launches) {
    launch(next);
    if (sequence.transfer != Transfer::None && ++sinceTransfer == sequence.launchesPerTransfer) {
      sinceTransfer = 0;
      transfer(next.value);
    }
    if (++sinceWait == sequence.launchesPerWait) {
      sinceWait = 0;
      wait();
    }
  }
  if (sinceWait != 0)
    wait();
}

} // namespace

const Expected<Updates> &Updates::get() {
  static const Expected<Updates> updates = loadUpdates();
  return updates;
}

Sequence Sequence::loop(unsigned length, unsigned launches, bool hasNewValues) {
  Sequence sequence;
  for (unsigned i = 0; i < launches; ++i)
    sequence.launches.push_back({i % length, hasNewValues ? 1 + static_cast<float>(i) / 1024 : 2});
  return sequence;
}

TwinStreams::TwinStreams(const Updates &updates, Sequence sequence)
    : updates_(updates), sequence_(std::move(sequence)),
      blocks_((sequence_.elements + threads - 1) / threads), input_(sequence_.elements),
      stream_(getOrDie(updates.device.createStream())),
      pinned_(getOrDie(updates.device.allocateHostMemory<float>(input_.size()))) {
  for (std::size_t i = 0; i < input_.size(); ++i)
    input_[i] = static_cast<float>(1 + i % 7);
  for (Floats *memory : {&x_, &y_, &copy_})
    *memory = getOrDie(updates.device.allocateDeviceMemory<float>(input_.size()));
  {
    const cuda::ContextScope scope(updates_.context);
    const std::size_t bytes = input_.size() * sizeof(float);
    dieIfError(cu.StreamCreateWithPriority(&rawStream_, CU_STREAM_NON_BLOCKING, 0));
    for (CUdeviceptr *address : {&rawX_, &rawY_, &rawCopy_})
      dieIfError(cu.MemAlloc(address, bytes));
    dieIfError(cu.MemHostAlloc(reinterpret_cast<void **>(&rawPinned_), bytes, 0));
  }
  reset();
}

TwinStreams::~TwinStreams() {
  const cuda::ContextScope scope(updates_.context);
  dieIfError(cu.StreamDestroy(rawStream_));
  for (const CUdeviceptr address : {rawX_, rawY_, rawCopy_})
    dieIfError(cu.MemFree(address));
  dieIfError(cu.MemFreeHost(rawPinned_));
}

void TwinStreams::reset() {
  std::ranges::copy(input_, pinned_.getPointer());
  for (const Floats *memory : {&x_, &y_, &copy_})
    stream_.thenCopyH2D(pinned_, *memory);
  dieIfError(stream_.blockHostUntilDone());

  const cuda::ContextScope scope(updates_.context);
  std::ranges::copy(input_, rawPinned_);
  for (const CUdeviceptr address : {rawX_, rawY_, rawCopy_})
    dieIfError(cu.MemcpyHtoDAsync(address, rawPinned_, input_.size() * sizeof(float), rawStream_));
  dieIfError(cu.StreamSynchronize(rawStream_));
}

void TwinStreams::launchOurs(Stream &stream, const Sequence::Launch &launch) const {
  stream.thenLaunch(threads, blocks_, updates_.ours[launch.kernel], launch.value, x_, y_,
                    sequence_.elements);
}

void TwinStreams::runGraph() {
  if (!graph_)
    graph_ = getOrDie(updates_.device.createGraph([&](Stream &recording) {
      for (const Sequence::Launch &launch : sequence_.launches)
        launchOurs(recording, launch);
    }));
  dieIfError(stream_.thenLaunchGraph(*graph_).blockHostUntilDone());
}

void TwinStreams::runOurs() {
  walk(
      sequence_, [&](const Sequence::Launch &launch) { launchOurs(stream_, launch); },
      [&](float value) { transferOurs(value); }, [&] { dieIfError(stream_.blockHostUntilDone()); });
}

void TwinStreams::runRaw() {
  const cuda::ContextScope scope(updates_.context);
  float value = 0;
  unsigned elements = sequence_.elements;
  std::array<void *, 4> arguments{&value, &rawX_, &rawY_, &elements};
  walk(
      sequence_,
      [&](const Sequence::Launch &launch) {
        value = launch.value;
        cu.LaunchKernel.raw(updates_.raw[launch.kernel], blocks_, 1, 1, threads, 1, 1, 0,
                            rawStream_, arguments.data(), nullptr);
      },
      [&](float last) { transferRaw(last); },
      [&] { dieIfError(cu.StreamSynchronize(rawStream_)); });
}

void TwinStreams::transferOurs(float value) {
  if (sequence_.transfer == Transfer::DeviceCopy)
    stream_.thenCopyD2D(y_, copy_);
  else if (sequence_.transfer == Transfer::Fill)
    stream_.thenFill(x_, value);
  else if (sequence_.transfer == Transfer::Upload)
    stream_.thenCopyH2D(pinned_, x_);
  else
    stream_.thenCopyD2H(y_, pinned_);
}

void TwinStreams::transferRaw(float value) {
  const std::size_t bytes = input_.size() * sizeof(float);
  if (sequence_.transfer == Transfer::DeviceCopy)
    cu.MemcpyDtoDAsync.raw(rawCopy_, rawY_, bytes, rawStream_);
  else if (sequence_.transfer == Transfer::Fill)
    cu.MemsetD32Async.raw(rawX_, std::bit_cast<unsigned>(value), input_.size(), rawStream_);
  else if (sequence_.transfer == Transfer::Upload)
    cu.MemcpyHtoDAsync.raw(rawX_, rawPinned_, bytes, rawStream_);
  else
    cu.MemcpyDtoHAsync.raw(rawPinned_, rawY_, bytes, rawStream_);
}

std::vector<float> TwinStreams::readOurs() const {
  const std::size_t count = input_.size();
  std::vector<float> values(3 * count);
  dieIfError(updates_.device.synchronousCopyD2H(y_, std::span(values).first(count)));
  dieIfError(updates_.device.synchronousCopyD2H(copy_, std::span(values).subspan(count, count)));
  std::copy_n(pinned_.getPointer(), count, &values[2 * count]);
  return values;
}

std::vector<float> TwinStreams::readRaw() const {
  const cuda::ContextScope scope(updates_.context);
  const std::size_t count = input_.size();
  std::vector<float> values(3 * count);
  dieIfError(cu.MemcpyDtoHAsync(values.data(), rawY_, count * sizeof(float), rawStream_));
  dieIfError(cu.MemcpyDtoHAsync(&values[count], rawCopy_, count * sizeof(float), rawStream_));
  dieIfError(cu.StreamSynchronize(rawStream_));
  std::copy_n(rawPinned_, count, &values[2 * count]);
  return values;
}

} // namespace streamexecutor::bench
