#pragma once

#include "TwinStreams.h"
#include "support/Comparison.h"

namespace streamexecutor::bench {

/// Adds a comparison that is skipped without a GPU. No context is current in `body`.
inline bool addOnGpu(const std::string &name,
                     std::function<void(Comparison &, const Updates &)> body) {
  return addComparison("cuda/batch/" + name, [body = std::move(body)](Comparison &comparison) {
    const Expected<Updates> &updates = Updates::get();
    if (!updates)
      return comparison.skip(updates.takeError().getMessage());
    body(comparison, *updates);
  });
}

} // namespace streamexecutor::bench
