#include "cuda/batching/QueueDepth.h"

namespace streamexecutor::cuda {

bool QueueDepth::open(CUcontext context) {
  const ContextScope scope(context);
  CUevent event = nullptr;
  if (cu.EventCreate.raw(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
    return false;
  marker_ = {event, {context}};
  return true;
}

QueueDepth::Room QueueDepth::askDriver() {
  constexpr std::uint64_t launchesInFullQueue = 1024;
  if (beforeMarker_ && isBelow(limit))
    return Room::ForChains;
  // After a failure the launch goes directly, and reports it.
  const ContextScope scope(marker_.get_deleter().context);
  if (!beforeMarker_) {
    if (cu.EventRecord.raw(marker_.get(), stream_) != CUDA_SUCCESS)
      return Room::ForLaunches;
    beforeMarker_ = queued_;
    return isBelow(limit) ? Room::ForChains : Room::ForLaunches;
  }
  const CUresult result = cu.EventQuery.raw(marker_.get());
  if (result == CUDA_SUCCESS) {
    done_ = *beforeMarker_;
    beforeMarker_.reset();
    return findRoom();
  }
  const bool isFull = queued_.launches - beforeMarker_->launches >= launchesInFullQueue;
  return result == CUDA_ERROR_NOT_READY && isFull ? Room::None : Room::ForLaunches;
}

} // namespace streamexecutor::cuda
