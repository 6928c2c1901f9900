#include "host/compiler/Dialect.h"

#include "host/compiler/Lockstep.h"

#include <streamexecutor/kit/detail/GpuConstructs.h>

namespace streamexecutor::host {

Error checkSupported(kit::Tokens tokens) {
  if (Error error = kit::checkForGpuConstructs(tokens, "the host"))
    return error;
  if (Error error = kit::checkForInlinePtx(tokens, "the host"))
    return error;
  if (const kit::Token *token = findLockstepCode(tokens))
    return make_error(
        ErrorCode::Unsupported,
        describeErrorAt(*token, "the host cannot run warp-synchronous code on volatile memory with "
                                "the system's compiler, only with se-compile; or put __syncwarp() "
                                "between its reads and writes"));
  return Error::success();
}

} // namespace streamexecutor::host
