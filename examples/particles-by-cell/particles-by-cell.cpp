// Sorts particles by the cell of a grid that they lie in, as a simulation does before it looks for
// neighbours. It finds where each cell's particles start, and how much mass each cell holds.
#include <streamexecutor/Algorithms.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using se::getOrDie;

constexpr int side = 64, cellCount = side * side;
constexpr std::size_t count = 20'000;

int main() {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const se::Stream stream = getOrDie(device.createStream());
  se::DeviceArray<float> x = se::randomUniform<float>(stream, count, 1);
  se::DeviceArray<float> y = se::randomUniform<float>(stream, count, 2);
  se::DeviceArray<int> mass = se::iota<int>(stream, count) % 5 + 1;
  const auto oldX = getOrDie(x.toHost()), oldY = getOrDie(y.toHost());

  // Sort the particles' numbers by cell, and bring each property into that order. Nothing waits.
  se::DeviceArray<int> cells = se::cast<int>(y * side) * side + se::cast<int>(x * side);
  se::DeviceArray<int> numbers = se::iota<int>(stream, count);
  se::dieIfError(sortByKey(cells, numbers));
  x = gather(x, numbers);
  y = gather(y, numbers);
  mass = gather(mass, numbers);
  // Cell c has the particles from starts[c] up to starts[c + 1].
  const auto starts = getOrDie(lowerBound(cells, se::iota<int>(stream, cellCount + 1)));
  // This waits, since only the data says how many cells are occupied.
  const auto [occupied, masses] = getOrDie(sumByKey(cells, mass));

  // The same on the host.
  std::vector<std::vector<std::size_t>> members(cellCount);
  for (std::size_t i = 0; i < count; ++i)
    members[int(oldY[i] * side) * side + int(oldX[i] * side)].push_back(i);
  std::vector<float> expectedX, expectedY;
  std::vector<std::size_t> expectedStarts{0};
  std::vector<int> expectedCells;
  std::vector<std::int64_t> expectedMasses;
  for (int cell = 0; cell < cellCount; ++cell) {
    if (!members[cell].empty()) {
      expectedCells.push_back(cell);
      expectedMasses.push_back(0);
    }
    for (const std::size_t i : members[cell]) {
      expectedX.push_back(oldX[i]);
      expectedY.push_back(oldY[i]);
      expectedMasses.back() += i % 5 + 1;
    }
    expectedStarts.push_back(expectedX.size());
  }
  const bool right = getOrDie(x.toHost()) == expectedX && getOrDie(y.toHost()) == expectedY &&
                     getOrDie(starts.toHost()) == expectedStarts &&
                     getOrDie(occupied.toHost()) == expectedCells &&
                     getOrDie(masses.toHost()) == expectedMasses;
  std::printf("%zu particles on %s lie in %zu of %d cells: %s\n", count,
              device.getInfo().id.c_str(), occupied.size(), cellCount, right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
