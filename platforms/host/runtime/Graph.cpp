#include "host/runtime/Graph.h"

#include "host/runtime/Copy.h"
#include "host/runtime/Launch.h"

#include <type_traits>

namespace streamexecutor::host {
namespace {

/// Calls `visit` with the type of the node's command and the argument that makes it.
template <typename Visit> void visitNode(const SeGraphNode &node, const Visit &visit) {
  if (node.launch)
    visit(std::type_identity<LaunchCommand>(), *node.launch);
  else if (node.copy)
    visit(std::type_identity<CopyCommand>(), *node.copy);
  else
    visit(std::type_identity<FillCommand>(), *node.fill);
}

} // namespace

class Graph::Program {
public:
  explicit Program(std::span<const SeGraphNode *const> nodes) {
    std::size_t total = 0;
    for (const SeGraphNode *node : nodes)
      visitNode(*node, [&]<typename T>(std::type_identity<T>, const auto &step) {
        total += Command::measure<T>(step);
      });
    lines_.resize(total / sizeof(Line));
    begin_ = end_ = reinterpret_cast<std::byte *>(lines_.data());
    for (const SeGraphNode *node : nodes)
      visitNode(*node, [&]<typename T>(std::type_identity<T>, const auto &step) {
        const std::size_t bytes = Command::measure<T>(step);
        Command::build<T>(end_, bytes, step);
        end_ += bytes;
      });
  }

  /// A node depends only on earlier ones, so their own order is a valid one.
  Error run() const {
    for (std::byte *place = begin_; place != end_; place += Command::at(place).getBytes())
      if (Error error = Command::at(place).run()) [[unlikely]]
        return error;
    return Error::success();
  }

private:
  struct alignas(cacheLineBytes) Line {
    std::array<std::byte, cacheLineBytes> bytes;
  };

  /// These commands own nothing, so they need no destruction.
  std::vector<Line> lines_;
  std::byte *begin_;
  std::byte *end_;
};

class Graph::ReplayCommand final : public Command {
public:
  explicit ReplayCommand(std::shared_ptr<const Program> program) noexcept
      : program_(std::move(program)) {}
  Error run() const override { return program_->run(); }

private:
  std::shared_ptr<const Program> program_;
};

void Graph::setNodes(std::span<const SeGraphNode *const> nodes) {
  program_ = std::make_shared<const Program>(nodes);
}

Error Graph::launch(Stream &stream) const { return stream.enqueue<ReplayCommand>(program_); }

} // namespace streamexecutor::host
