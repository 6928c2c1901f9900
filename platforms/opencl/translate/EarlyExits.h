/// \file
/// In CUDA a thread may return while the rest of its block goes on to a barrier. In OpenCL that is
/// undefined, and gives wrong results on CPUs. This finds the returns that only some of a block's
/// threads may take and that a barrier may follow.
#pragma once

#include "opencl/translate/Refusal.h"

namespace streamexecutor::opencl::translate {

class EarlyExits {
public:
  /// A claim such as "this variable differs between threads" or "this function has a barrier".
  using Fact = std::uint32_t;
  static constexpr Fact always = 0;
  static constexpr Fact never = 1;

  Fact add();
  /// `consequence` holds if `cause` does, wherever in the text the two are.
  void imply(Fact cause, Fact consequence);

  void startFunction() { functions_.emplace_back(); }
  /// Code from `position` on may run after the return. `isPartial`: only some threads may take it.
  void addReturn(const Token &token, std::size_t position, Fact isPartial);
  void addCall(const Token &token, std::size_t position, Fact hasBarrier);

  /// Refuses the first such return.
  void check() const;

private:
  struct Point {
    const Token *token;
    std::size_t position;
    Fact fact;
  };
  struct Function {
    std::vector<Point> returns;
    std::vector<Point> calls;
  };
  std::vector<std::vector<Fact>> consequences_{2};
  std::vector<Function> functions_;
};

} // namespace streamexecutor::opencl::translate
