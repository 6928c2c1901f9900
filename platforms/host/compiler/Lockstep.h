/// \file
/// Old reductions finish with `s[t] += s[t + 16]; s[t] += s[t + 8]; ...` on a volatile pointer, and
/// count on a warp's lanes moving in step. On a CPU each lane would run to its end in turn.
#pragma once

#include <streamexecutor/kit/detail/Token.h>

namespace streamexecutor::host {

/// The end of the first such statement that no barrier follows, or that is in a loop with no
/// barrier; or null. It knows only this spelling. `tokens` has no blanks.
const kit::Token *findLockstepCode(kit::Tokens tokens);

} // namespace streamexecutor::host
