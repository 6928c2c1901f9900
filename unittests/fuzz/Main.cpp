// libFuzzer's entry point, for the target that SE_FUZZ_TARGET names.
#include "Targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  streamexecutor::fuzz::SE_FUZZ_TARGET({data, size});
  return 0;
}
