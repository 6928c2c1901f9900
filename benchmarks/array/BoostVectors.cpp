#include "BoostVectors.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/scatter.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/function.hpp>

namespace compute = boost::compute;

namespace streamexecutor::bench {

struct BoostVectors::State {
  State(const compute::device &device, std::size_t count)
      : context(device), queue(context, device), a(count, context), b(count, context),
        c(count, context), indices(count, context) {}

  compute::context context;
  compute::command_queue queue;
  compute::vector<float> a, b, c;
  compute::vector<int> indices;
};

BoostVectors::BoostVectors(_cl_device_id *device, std::span<const float> a,
                           std::span<const float> b)
    : state_(std::make_unique<State>(compute::device(device), a.size())) {
  state_->queue.enqueue_write_buffer(state_->a.get_buffer(), 0, a.size_bytes(), a.data());
  state_->queue.enqueue_write_buffer(state_->b.get_buffer(), 0, b.size_bytes(), b.data());
}

BoostVectors::~BoostVectors() = default;

void BoostVectors::combine(int times) {
  BOOST_COMPUTE_FUNCTION(float, combination, (float a, float b), { return 2 * a + 3 * b; });
  State &s = *state_;
  for (int i = 0; i < times; ++i)
    compute::transform(s.a.begin(), s.a.end(), s.b.begin(), s.c.begin(), combination, s.queue);
  s.queue.finish();
}

void BoostVectors::takeResult(std::size_t start, std::span<float> values) {
  const compute::buffer &c = state_->c.get_buffer();
  const std::vector<float> zeros(values.size());
  state_->queue.enqueue_read_buffer(c, start * sizeof(float), values.size_bytes(), values.data());
  state_->queue.enqueue_write_buffer(c, start * sizeof(float), values.size_bytes(), zeros.data());
}

float BoostVectors::sum() {
  float total = 0;
  compute::reduce(state_->a.begin(), state_->a.end(), &total, state_->queue);
  return total;
}

void BoostVectors::setIndices(std::span<const int> indices) {
  state_->queue.enqueue_write_buffer(state_->indices.get_buffer(), 0, indices.size_bytes(),
                                     indices.data());
}

void BoostVectors::gather(int times) {
  State &s = *state_;
  for (int i = 0; i < times; ++i)
    compute::gather(s.indices.begin(), s.indices.end(), s.a.begin(), s.c.begin(), s.queue);
  s.queue.finish();
}

void BoostVectors::scatter(int times) {
  State &s = *state_;
  for (int i = 0; i < times; ++i)
    compute::scatter(s.a.begin(), s.a.end(), s.indices.begin(), s.c.begin(), s.queue);
  s.queue.finish();
}

std::size_t BoostVectors::argMin() {
  return compute::min_element(state_->a.begin(), state_->a.end(), state_->queue).get_index();
}

} // namespace streamexecutor::bench
