/// \file
/// The platform "edges" is the host platform, but keeps the edges of the graphs that it is given.
/// The host runs nodes in their own order, so no result there shows a missing edge.
#pragma once

#include <cstdint>
#include <vector>

namespace streamexecutor::test {

/// For each node, those that it depends on.
using Edges = std::vector<std::vector<std::uint32_t>>;

[[gnu::visibility("default")]] const Edges &getLatestEdges();

} // namespace streamexecutor::test
