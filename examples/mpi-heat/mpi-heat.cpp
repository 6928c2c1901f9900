// Heat on a plate whose rows are split over MPI ranks: `mpirun -n 2 mpi-heat`. While the device
// updates a strip's interior, the host exchanges its edge rows. Each rank also solves the whole
// plate alone, and the two must agree to the bit.
#include "plate.kernels.h"

#include <streamexecutor/interop/Ranks.h>

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Memory = se::GlobalDeviceMemory<float>;

constexpr int width = 128;
constexpr int height = 120;
constexpr int steps = 200;

/// Solves `rows` rows from `first` on. `above` and `below` are the ranks next door.
std::vector<float> solve(const se::Device &device, const kernels::plate::Kernels &k, int first,
                         int rows, int above, int below) {
  std::vector<float> strip((rows + 2) * width); // With a halo row on each side.
  for (std::size_t i = 0; i < strip.size(); ++i)
    strip[i] = static_cast<float>((first * width + i) * 37 % 101);
  Memory now = getOrDie(device.allocateDeviceMemory<float>(strip.size()));
  Memory next = getOrDie(device.allocateDeviceMemory<float>(strip.size()));
  const auto halo = getOrDie(device.allocateHostMemory<float>(4 * width)); // Two out, two in.
  const auto row = [](const auto &memory, int y) {
    return memory.asSlice().slice(y * width, width);
  };
  se::Stream interior = getOrDie(device.createStream());
  se::Stream edges = getOrDie(device.createStream());
  dieIfError(edges.thenCopyH2D(strip, now).thenCopyH2D(strip, next).blockHostUntilDone());

  for (int step = 0; step < steps; ++step) {
    edges.thenLaunch(width, 1, k.diffuse, next, now, 1)
        .thenLaunch(width, 1, k.diffuse, next, now, rows);
    interior.thenLaunch(width, rows - 2, k.diffuse, next, now, 2);
    edges.thenCopyD2H(row(next, 1), row(halo, 0)).thenCopyD2H(row(next, rows), row(halo, 1));
    dieIfError(edges.blockHostUntilDone());

    const auto exchange = [&](int out, int to, int in, int from, int haloRow) {
      MPI_Sendrecv(row(halo, out).getPointer(), width, MPI_FLOAT, to, 0, row(halo, in).getPointer(),
                   width, MPI_FLOAT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (from != MPI_PROC_NULL)
        edges.thenCopyH2D(row(halo, in), row(next, haloRow));
    };
    exchange(0, above, 2, below, rows + 1);
    exchange(1, below, 3, above, 0);
    dieIfError(interior.blockHostUntilDone());
    std::swap(now, next);
  }
  std::vector<float> result(rows * width);
  dieIfError(
      edges.thenCopyD2H(now.asSlice().slice(width, result.size()), result).blockHostUntilDone());
  return result;
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (2 * ranks > height)
    dieIfError(se::make_error("each rank needs two rows"));

  const se::Device device = getOrDie(se::interop::getDeviceForLocalRank());
  const auto k = getOrDie(kernels::plate::load(device));
  const int first = height * rank / ranks;
  const int rows = height * (rank + 1) / ranks - first;
  const std::vector<float> mine = solve(device, k, first, rows, rank > 0 ? rank - 1 : MPI_PROC_NULL,
                                        rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
  const std::vector<float> whole = solve(device, k, 0, height, MPI_PROC_NULL, MPI_PROC_NULL);

  const float middle = whole[whole.size() / 2]; // It has evened out to about the mean, 50.
  int right = std::equal(mine.begin(), mine.end(), whole.begin() + first * width) && middle > 49 &&
              middle < 51;
  MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("%d rank(s) on %s: %s\n", ranks, device.getInfo().platform.c_str(),
                right ? "the same as one rank, exactly" : "WRONG RESULT");
  MPI_Finalize();
  return right ? 0 : 1;
}
