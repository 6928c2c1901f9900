// What a framework cannot show: order, the time of the deleter's call, and malformed tensors.
#include "support/DeviceTest.h"

#include <streamexecutor/Array.h>
#include <streamexecutor/interop/DLPack.h>

#include <future>
#include <numeric>

namespace streamexecutor::test {
namespace {

using namespace interop::dlpack;
using Ints = DeviceArray<int>;

class DLPack : public testing::Test {
protected:
  Stream stream = take(take(PlatformManager::getDevice("host")).createStream());
  std::array<int, 4> values{1, 2, 3, 4};
  std::int64_t size = 3;
  DLManagedTensor tensor{
      {values.data(), {kDLCPU, 0}, 1, {kDLInt, 32, 1}, &size, nullptr, sizeof(int)},
      nullptr,
      nullptr};
};

TEST_F(DLPack, AnImportIsReleasedOnlyAfterItsQueuedWork) {
  const auto released = std::make_shared<std::promise<int>>();
  std::future<int> lastValue = released->get_future();
  tensor.manager_ctx = new std::shared_ptr(released);
  tensor.deleter = [](DLManagedTensor *self) {
    const std::unique_ptr<std::shared_ptr<std::promise<int>>> promise(
        static_cast<std::shared_ptr<std::promise<int>> *>(self->manager_ctx));
    (*promise)->set_value(static_cast<int *>(self->dl_tensor.data)[3]);
  };
  Gate gate(stream);
  take(importArray<int>(stream, &tensor)) *= 10;
  gate.open();
  EXPECT_EQ(lastValue.get(), 40);
  EXPECT_EQ(values, (std::array{1, 20, 30, 40}));
}

TEST_F(DLPack, ARefusedTensorIsStillTheCallers) {
  tensor.deleter = [](DLManagedTensor *) { ADD_FAILURE() << "the deleter was called"; };
  SE_EXPECT_ERROR(importArray<unsigned>(stream, &tensor), InvalidArgument, "int32", "uint32");
  SE_EXPECT_ERROR(importArray<int>(Stream(), &tensor), InvalidArgument, "empty");
  tensor.dl_tensor.byte_offset = 1;
  SE_EXPECT_ERROR(importArray<int>(stream, &tensor), Unsupported, "aligned to 4");
  size = -1;
  SE_EXPECT_ERROR(importArray<int>(stream, &tensor), InvalidArgument, "size of -1");
  tensor.dl_tensor.device = {kDLCUDA, 1};
  SE_EXPECT_ERROR(importArray<int>(stream, &tensor), InvalidArgument, "CUDA device 1", "host:0");
  SE_EXPECT_ERROR(importArray<int>(stream, static_cast<DLManagedTensor *>(nullptr)),
                  InvalidArgument, "null");
}

TEST_F(DLPack, AnExportInStreamOrderDoesNotWaitAndItsImportIsSeenToOverlap) {
  std::vector<int> counting(1000);
  std::iota(counting.begin(), counting.end(), 0);
  const Ints array = take(Ints::fromHost(stream, counting));
  Gate gate(stream);
  const Ints tail =
      take(importArray<int>(stream, take(exportArray(array.slice(1), Ready::InStreamOrder))));
  tail.assign(array.slice(0, 999) * 1);
  gate.open();
  counting.pop_back();
  EXPECT_EQ(take(array.slice(1).toHost()), counting);
}

TEST_F(DLPack, TheTwoShortFloatsHaveTheirOwnCodes) {
  values[1] = 0x3f80'3c00;
  tensor.dl_tensor.dtype = {kDLFloat, 16, 1};
  EXPECT_EQ(take(take(importArray<half>(stream, &tensor)).toHost())[0], 1.0F);
  SE_EXPECT_ERROR(importArray<bfloat16>(stream, &tensor), InvalidArgument, "bfloat16");
  tensor.dl_tensor.dtype.code = kDLBfloat;
  const DeviceArray<bfloat16> array = take(importArray<bfloat16>(stream, &tensor));
  EXPECT_EQ(take(take(importArray<bfloat16>(stream, take(exportArray(array)))).toHost())[1], 1.0F);
}

TEST_F(DLPack, AnExportNamesWhatItCannotGive) {
  SE_EXPECT_ERROR(exportArray(Ints()), InvalidArgument, "empty handle");
  SE_EXPECT_ERROR(exportArray(take(Ints::zeros(stream, 2)).slice(3)), InvalidArgument, "range");
  const Expected<Device> other = PlatformManager::getDevice("opencl");
  if (other && !other->getInfo().has(Capability::HostAddressable)) {
    SE_EXPECT_ERROR(exportArray(take(Ints::zeros(take(other->createStream()), 2))), Unsupported,
                    "opencl:0", "to(stream)");
  }
}

} // namespace
} // namespace streamexecutor::test
