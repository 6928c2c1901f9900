#include "opencl/compiler/Symbols.h"

#include "opencl/compiler/Functions.h"
#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

namespace streamexecutor::opencl {
namespace {

using kit::Symbol;
using CallGraph = std::map<std::string, std::vector<std::string>>;

std::string_view getTypeName(const Symbol &dispatcher) {
  const std::string_view name = dispatcher.name;
  return name.substr(std::min(getDispatcherName("").size(), name.size()));
}

CallGraph getCallGraph(std::span<const Symbol> symbols) {
  CallGraph graph;
  for (const Symbol &symbol : symbols)
    for (std::string &callee : kit::split(symbol.symbol))
      graph[symbol.name].push_back(std::move(callee));
  return graph;
}

bool reaches(const CallGraph &graph, const std::string &from, const std::string &to) {
  std::set<std::string> seen{from};
  for (std::vector<std::string> pending{from}; !pending.empty();) {
    const auto node = graph.find(pending.back());
    pending.pop_back();
    if (node == graph.end())
      continue;
    for (const std::string &callee : node->second)
      if (seen.insert(callee).second)
        pending.push_back(callee);
  }
  return seen.contains(to);
}

/// One symbol for each function type.
Expected<std::vector<const Symbol *>> findDispatchers(std::span<const Symbol> symbols) {
  std::vector<const Symbol *> dispatchers;
  for (const Symbol &symbol : symbols) {
    if (!(symbol.flags & SymbolIsDispatcher))
      continue;
    const auto earlier = std::ranges::find(dispatchers, symbol.name, &Symbol::name);
    if (earlier == dispatchers.end())
      dispatchers.push_back(&symbol);
    else if (compareShapes((*earlier)->parameters, symbol.parameters) != ShapeMatch::Same)
      return make_error(ErrorCode::CompileFailed,
                        fmt::format("two objects give the function type '{}' different signatures",
                                    getTypeName(symbol)));
  }
  return dispatchers;
}

} // namespace

std::vector<std::string> findUndefined(std::span<const Symbol> symbols) {
  std::set<std::string> names;
  for (const Symbol &symbol : symbols)
    for (std::string &name : kit::split(symbol.symbol))
      names.insert(std::move(name));
  std::set<std::string> declared;
  for (const Symbol &symbol : symbols) {
    if (symbol.flags == (SymbolIsExternal | SymbolIsDefined))
      names.erase(symbol.name);
    else if (symbol.flags == SymbolIsExternal)
      declared.insert(symbol.name);
  }
  std::vector<std::string> undefined;
  for (const std::string &name : names)
    if (declared.contains(name) && name != "printf" &&
        (!name.starts_with("__") || name.starts_with("__se_")))
      undefined.push_back(name);
  return undefined;
}

Error checkSymbols(std::span<const Symbol> symbols) {
  std::string problems;
  std::set<std::string_view> defined;
  for (const Symbol &symbol : symbols)
    if (symbol.flags == (SymbolIsExternal | SymbolIsDefined) && !defined.insert(symbol.name).second)
      problems += fmt::format("\nerror: duplicate symbol '{}'", symbol.name);
  for (const std::string &name : findUndefined(symbols))
    problems += fmt::format("\nerror: undefined symbol '{}'", name);
  return problems.empty() ? Error::success()
                          : make_error(ErrorCode::CompileFailed, problems.substr(1));
}

std::optional<std::string> findRecursive(std::span<const Symbol> symbols) {
  CallGraph graph = getCallGraph(symbols);
  std::set<std::string_view> defined;
  for (const Symbol &symbol : symbols)
    if ((symbol.flags & SymbolIsOverloaded) ||
        ((symbol.flags & SymbolIsDefined) && !defined.insert(symbol.name).second))
      graph.erase(symbol.name);

  // Depth first, using up each function's calls. It has a stack of its own, since a chain may be
  // long.
  std::set<std::string_view> onPath;
  for (auto &root : graph) {
    for (std::vector path{&root}; !path.empty();) {
      auto &[caller, callees] = *path.back();
      if (callees.empty()) {
        onPath.erase(caller);
        path.pop_back();
        continue;
      }
      onPath.insert(caller);
      const auto callee = graph.find(callees.back());
      callees.pop_back();
      if (callee == graph.end())
        continue;
      if (onPath.contains(callee->first))
        return callee->first;
      path.push_back(&*callee);
    }
  }
  return std::nullopt;
}

Expected<std::string> bindFunctions(kit::CodeBundle &bundle) {
  const auto dispatchers = findDispatchers(bundle.globals);
  if (!dispatchers)
    return dispatchers.takeError();
  CallGraph graph = getCallGraph(bundle.globals);
  std::map<const Symbol *, std::vector<DispatchTarget>> targets;
  std::uint64_t value = 0;
  for (Symbol &function : bundle.functions) {
    function.value = ++value;
    const auto thunk = std::ranges::find(bundle.globals, function.symbol, &Symbol::name);
    if (thunk == bundle.globals.end())
      return make_error(ErrorCode::InvalidArgument,
                        fmt::format("an object is damaged: it exports '{}' but has no code for it",
                                    function.name));
    const Symbol *nearMiss = nullptr;
    bool isCallable = false;
    for (const Symbol *dispatcher : *dispatchers) {
      const ShapeMatch match = compareShapes(thunk->parameters, dispatcher->parameters);
      nearMiss = match == ShapeMatch::OtherSpace ? dispatcher : nearMiss;
      if (match != ShapeMatch::Same)
        continue;
      if (reaches(graph, thunk->name, dispatcher->name))
        return make_error(ErrorCode::Unsupported,
                          fmt::format("function '{}' is of type '{}' and also calls through that "
                                      "type, so it could recurse, which OpenCL forbids",
                                      function.name, getTypeName(*dispatcher)));
      graph[dispatcher->name].push_back(thunk->name);
      targets[dispatcher].push_back({value, thunk->name});
      isCallable = true;
    }
    if (nearMiss && !isCallable)
      return make_error(ErrorCode::CompileFailed,
                        fmt::format("function '{}' and the type '{}' have pointers to different "
                                    "address spaces; mark the same ones SE_GLOBAL in both",
                                    function.name, getTypeName(*nearMiss)));
  }
  std::string text;
  for (const Symbol *dispatcher : *dispatchers)
    text += writeDispatcher(dispatcher->name, targets[dispatcher]);
  return text;
}

} // namespace streamexecutor::opencl
