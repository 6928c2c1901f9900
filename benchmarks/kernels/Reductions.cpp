// Data and references for Reductions.cu and Reductions.cl.
#include "Case.h"
#include "Launch.h"
#include "Random.h"

#include <cmath>

namespace streamexecutor::bench {
namespace {

constexpr int block = 256;

void setUpSums(Launch &launch, int n, int blocks) {
  const std::vector<float> in = Random().makeFloats(n, 1, 2);
  std::vector<float> sums(blocks);
  for (int i = 0; i < n; ++i)
    sums[i / block % blocks] += in[i];
  launch.bind(block, blocks, launch.input(in), launch.output(sums, {.relative = 1e-5F}), n);
}

void treeReduce(Launch &launch) {
  const int n = 2'000'000 * launch.getScale();
  setUpSums(launch, n, (n + block - 1) / block);
}

void shuffleReduce(Launch &launch) {
  setUpSums(launch, 4'000'000 * launch.getScale(), 4096 * launch.getScale());
}

void softmax(Launch &launch) {
  const int rows = 2048 * launch.getScale(), columns = 1000;
  const std::vector<float> in = Random().makeFloats(std::size_t(rows) * columns, -4, 4);
  std::vector<float> out(in.size());
  for (int row = 0; row < rows * columns; row += columns) {
    double sum = 0;
    for (int i = row; i < row + columns; ++i)
      sum += out[i] = std::exp(in[i]);
    for (int i = row; i < row + columns; ++i)
      out[i] /= sum;
  }
  launch.bind(block, rows, launch.input(in), launch.output(out), columns);
}

void layerNorm(Launch &launch) {
  const int rows = 2048 * launch.getScale(), columns = 768;
  Random random;
  const std::vector<float> in = random.makeFloats(std::size_t(rows) * columns, -1, 3);
  const std::vector<float> gain = random.makeFloats(columns, 0.5F, 1.5F);
  const std::vector<float> bias = random.makeFloats(columns, -1, 1);
  std::vector<float> out(in.size());
  for (int row = 0; row < rows * columns; row += columns) {
    double mean = 0, variance = 0;
    for (int i = 0; i < columns; ++i)
      mean += in[row + i] / columns;
    for (int i = 0; i < columns; ++i)
      variance += (in[row + i] - mean) * (in[row + i] - mean) / columns;
    for (int i = 0; i < columns; ++i)
      out[row + i] = (in[row + i] - mean) / std::sqrt(variance + 1e-5) * gain[i] + bias[i];
  }
  launch.bind(block, rows, launch.input(in), launch.input(gain), launch.input(bias),
              launch.output(out), columns);
}

void matrixVector(Launch &launch) {
  const int rows = 8192 * launch.getScale(), columns = 768;
  Random random;
  const std::vector<float> matrix = random.makeFloats(std::size_t(rows) * columns, -1, 1);
  const std::vector<float> x = random.makeFloats(columns, -1, 1);
  std::vector<float> y(rows);
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      y[row] += matrix[row * columns + column] * x[column];
  launch.bind({32, 8}, rows / 8, launch.input(matrix), launch.input(x), launch.output(y), rows,
              columns);
}

constexpr Case cases[] = {{"treeReduce", treeReduce},
                          {"shuffleReduce", shuffleReduce},
                          {"softmax", softmax},
                          {"layerNorm", layerNorm},
                          {"matrixVector", matrixVector}};

constexpr std::string_view cudaText =
#include "Reductions.cu.inc"
    ;
constexpr std::string_view openCLText =
#include "Reductions.cl.inc"
    ;

} // namespace

constinit const Family reductions{cudaText, openCLText, cases};

} // namespace streamexecutor::bench
