// Loops over one vector of the model's width are too short to share among threads.
#include "transformer/OpenMpDecoder.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace streamexecutor::bench {
namespace {

constexpr int width = Model::width, headWidth = Model::headWidth, context = Model::context;

using Vector = std::array<float, width>;

/// One layer's keys and values for the tokens so far.
struct History {
  std::array<Vector, context> keys, values;
};

float dot(const float *a, const float *b, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i)
    sum += a[i] * b[i];
  return sum;
}

void multiply(std::span<float> out, const Model::Weights &matrix, std::span<const float> x) {
  const int rows = out.size(), columns = x.size();
#pragma omp parallel for
  for (int row = 0; row < rows; ++row)
    out[row] = dot(&matrix[row * columns], x.data(), columns);
}

void add(Vector &x, const float *change) {
  for (int i = 0; i < width; ++i)
    x[i] += change[i];
}

void layerNorm(Vector &out, const Vector &x, const Model::Weights &gain) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < width; ++i)
    sum += x[i];
  for (int i = 0; i < width; ++i)
    out[i] = x[i] - sum / width;
  const float scale = 1 / std::sqrt(dot(out.data(), out.data(), width) / width + 1e-5F);
  for (int i = 0; i < width; ++i)
    out[i] *= scale * gain[i];
}

void gelu(std::array<float, Model::hiddenWidth> &x) {
#pragma omp parallel for
  for (int i = 0; i < Model::hiddenWidth; ++i)
    x[i] *= 0.5F * (1 + std::tanh(0.7978845F * (x[i] + 0.044715F * x[i] * x[i] * x[i])));
}

void attend(Vector &out, const float *query, const History &history, int seen) {
#pragma omp parallel for
  for (int head = 0; head < width; head += headWidth) {
    std::array<float, context> weights;
    for (int t = 0; t < seen; ++t)
      weights[t] = dot(query + head, &history.keys[t][head], headWidth) /
                   std::sqrt(static_cast<float>(headWidth));
    const float largest = *std::max_element(weights.begin(), weights.begin() + seen);
    float total = 0;
    for (int t = 0; t < seen; ++t)
      total += weights[t] = std::exp(weights[t] - largest);

    std::array<float, headWidth> sums{};
    for (int t = 0; t < seen; ++t)
#pragma omp simd
      for (int i = 0; i < headWidth; ++i)
        sums[i] += weights[t] * history.values[t][head + i];
    for (int i = 0; i < headWidth; ++i)
      out[head + i] = sums[i] / total;
  }
}

void applyLayer(Vector &x, const Model::Layer &layer, History &history, int position) {
  Vector normed, attended, change;
  std::array<float, 3 * width> queryKeyValue;
  layerNorm(normed, x, layer.attentionGain);
  multiply(queryKeyValue, layer.toQueryKeyValue, normed);
  std::copy_n(&queryKeyValue[width], width, history.keys[position].begin());
  std::copy_n(&queryKeyValue[2 * width], width, history.values[position].begin());
  attend(attended, queryKeyValue.data(), history, position + 1);
  multiply(change, layer.fromAttention, attended);
  add(x, change.data());

  std::array<float, Model::hiddenWidth> hidden;
  layerNorm(normed, x, layer.hiddenGain);
  multiply(hidden, layer.toHidden, normed);
  gelu(hidden);
  multiply(change, layer.fromHidden, hidden);
  add(x, change.data());
}

} // namespace

Decoded decodeWithOpenMp(const Model &model) {
  Decoded result{std::vector<int>(context), std::vector<float>(Model::words)};
  std::vector<History> histories(model.layers.size());
  int token = Model::firstToken;
  for (int position = 0; position < context; ++position) {
    Vector x, normed;
    std::copy_n(&model.wordVectors[token * width], width, x.begin());
    add(x, &model.placeVectors[position * width]);
    for (std::size_t layer = 0; layer < model.layers.size(); ++layer)
      applyLayer(x, model.layers[layer], histories[layer], position);
    layerNorm(normed, x, model.finalGain);
    multiply(result.logits, model.toLogits, normed);
    token = std::ranges::max_element(result.logits) - result.logits.begin();
    result.tokens[position] = token;
  }
  return result;
}

} // namespace streamexecutor::bench
