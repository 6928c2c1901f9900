/// \file
/// The computation of Transformer.cu as plain OpenMP loops.
#pragma once

#include "transformer/Model.h"

#include <vector>

namespace streamexecutor::bench {

struct Decoded {
  std::vector<int> tokens;
  std::vector<float> logits; ///< Those of the last token.
};

/// Decodes a whole context.
Decoded decodeWithOpenMp(const Model &model);

} // namespace streamexecutor::bench
