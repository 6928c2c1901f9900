// Serves requests that share one array, each on a stream of its own. One request makes a mistake
// and one misses its deadline, and neither harms the others or the array.
#include "weights.kernels.h"

#include <streamexecutor/Array.h>

#include <future>
#include <iostream>
#include <vector>

namespace se = streamexecutor;
using namespace std::chrono_literals;
using Array = se::DeviceArray<float>;
using Memory = se::GlobalDeviceMemory<float>;

struct Request {
  std::vector<float> values;
  std::chrono::milliseconds deadline = 20s;
  std::shared_future<void> admission{}; ///< If there is one, the work waits for it.
};

class Service {
public:
  se::Error setWeights(const std::vector<float> &weights) {
    return owner_.thenCopyH2D(weights, weights_).blockHostUntilDone();
  }

  /// What it leaves behind after an error or a timeout is freed once the work has ended.
  se::Expected<std::vector<float>> serve(const Request &request) const {
    se::Expected<se::Stream> stream = device_.createStream();
    if (!stream)
      return stream.takeError();
    const se::Expected<Memory> values = stream->allocate<float>(width);
    if (!values)
      return values.takeError();
    if (request.admission.valid())
      stream->thenCallback([admission = request.admission] { admission.wait(); });
    stream->thenCopyH2D(request.values, *values)
        .thenLaunch(width, 1, kernels_.weigh, *values, weights_);
    if (se::Error error = stream->blockHostUntilDone(request.deadline))
      return error;
    std::vector<float> answer(width);
    if (se::Error error = device_.synchronousCopyD2H(*values, answer))
      return error;
    return answer;
  }

private:
  static constexpr unsigned width = 3;

  const se::Device device_ = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const kernels::weights::Kernels kernels_ = se::getOrDie(kernels::weights::load(device_));
  se::Stream owner_ = se::getOrDie(device_.createStream());
  Array weights_ = se::getOrDie(Array::zeros(owner_, width));
};

int main() {
  se::PlatformManager::setExitTimeout(2s);
  Service service;
  se::dieIfError(service.setWeights({1, 2, 3}));

  std::promise<void> admit;
  const auto tooLong = service.serve({.values = {1, 1, 1, 1}});
  const auto late = service.serve({{1, 1, 1}, 10ms, admit.get_future().share()});
  const auto beside = service.serve({.values = {2, 2, 2}});
  admit.set_value();
  se::dieIfError(service.setWeights({4, 5, 6}));
  const auto after = service.serve({.values = {2, 2, 2}});

  const bool right = !tooLong && !late && late.takeError().getCode() == se::ErrorCode::TimedOut &&
                     beside && *beside == std::vector<float>{2, 4, 6} && after &&
                     *after == std::vector<float>{8, 10, 12};
  if (right)
    std::cout << "too long: " << tooLong.takeError() << "\nlate: " << late.takeError() << '\n';
  std::cout << "the other requests: " << (right ? "correct" : "WRONG") << '\n';
  return right ? 0 : 1;
}
