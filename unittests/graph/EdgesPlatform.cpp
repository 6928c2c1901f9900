#include "EdgesPlatform.h"

#include <streamexecutor/plugin/Abi.h>

#include <dlfcn.h>

#include <span>

namespace {

streamexecutor::test::Edges latest;

const SePlugin &host() {
  static const SePlugin *const plugin = reinterpret_cast<decltype(&seGetPlugin)>(
      dlsym(dlopen(SE_HOST_PLUGIN, RTLD_NOW | RTLD_LOCAL), "seGetPlugin"))();
  return *plugin;
}

SeStatus createGraph(SeDevice *device, std::uint32_t count, const SeGraphNode *const *nodes,
                     SeGraph **graph) {
  latest.clear();
  for (const SeGraphNode *node : std::span(nodes, count))
    latest.emplace_back(node->dependencies, node->dependencies + node->dependencyCount);
  return host().graph->createGraph(device, count, nodes, graph);
}

} // namespace

const streamexecutor::test::Edges &streamexecutor::test::getLatestEdges() { return latest; }

const SePlugin *seGetPlugin() {
  static SePlugin plugin = host();
  static SeGraphTable graph = *host().graph;
  graph.createGraph = createGraph;
  plugin.name = "edges";
  plugin.graph = &graph;
  return &plugin;
}
