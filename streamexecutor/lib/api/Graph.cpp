#include "api/Handles.h"
#include "graph/GraphImpl.h"

namespace streamexecutor {
using namespace detail;

Error Graph::update(const std::function<void(Stream &)> &record) const noexcept {
  return with(*this, "Graph::update",
              [&](GraphImpl &graph) { return graph.record("Graph::update", record); });
}

Expected<std::string> Graph::toGraphviz() const noexcept {
  return with(*this, "toGraphviz",
              [](const GraphImpl &graph) -> Expected<std::string> { return graph.toGraphviz(); });
}

} // namespace streamexecutor
