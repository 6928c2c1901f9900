/// \file
/// Old reductions finish with `s[t] += s[t + 16]; s[t] += s[t + 8]; ...` on a volatile pointer, and
/// count on a warp's lanes moving in step. On a CPU each lane would run to its end in turn.
#pragma once

#include "common/Token.h"

namespace streamexecutor::common {

/// The end of the first such statement that no barrier follows, or that is in a loop with no
/// barrier; or null. It knows only this spelling. `tokens` has no blanks.
const Token *findLockstepCode(Tokens tokens);

} // namespace streamexecutor::common
