#pragma once

#include <streamexecutor/Error.h>

#include <memory>
#include <type_traits>
#include <utility>

namespace streamexecutor::detail {

/// A callable that may be move-only.
class Callback {
public:
  virtual ~Callback() = default;
  virtual Error call() = 0;
};

template <typename Function> class CallbackFor final : public Callback {
  using Result = std::invoke_result_t<Function &>;
  static_assert(std::is_void_v<Result> || std::is_same_v<Result, Error>,
                "a callback returns void or Error");

public:
  explicit CallbackFor(Function function) : function_(std::move(function)) {}
  Error call() override {
    if constexpr (std::is_void_v<Result>) {
      function_();
      return Error::success();
    } else {
      return function_();
    }
  }

private:
  Function function_;
};

/// Null if memory runs out.
template <typename Function> std::unique_ptr<Callback> makeCallback(Function &&function) {
  try {
    return std::make_unique<CallbackFor<std::decay_t<Function>>>(std::forward<Function>(function));
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

} // namespace streamexecutor::detail
