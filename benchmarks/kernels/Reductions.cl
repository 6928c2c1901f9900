// The kernels of Reductions.cu, with the same launch shapes. OpenCL C 1.2 has no shuffles, so a
// reduction is a tree in local memory.
#define SIZE 256
#define GROUP __attribute__((reqd_work_group_size(SIZE, 1, 1)))

#define ADD(a, b) ((a) + (b))

// Leaves the group's result in array[0]. It is a macro because Intel's driver turns accesses
// through a pointer to local memory into gathers and scatters.
#define REDUCE(array, t, value, combine)                                                           \
  do {                                                                                             \
    array[t] = value;                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    for (int stride = SIZE / 2; stride > 0; stride >>= 1) {                                        \
      if (t < stride)                                                                              \
        array[t] = combine(array[t], array[t + stride]);                                           \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
    }                                                                                              \
  } while (0)

kernel GROUP void treeReduce(global const float *restrict in, global float *restrict sums, int n) {
  local float partial[SIZE];
  const int t = get_local_id(0), i = (int)get_group_id(0) * SIZE + t;
  REDUCE(partial, t, i < n ? in[i] : 0.0f, ADD);
  if (t == 0)
    sums[get_group_id(0)] = partial[0];
}

kernel GROUP void shuffleReduce(global const float *restrict in, global float *restrict sums,
                                int n) {
  local float partial[SIZE];
  const int t = get_local_id(0), step = get_global_size(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += step)
    sum += in[i];
  REDUCE(partial, t, sum, ADD);
  if (t == 0)
    sums[get_group_id(0)] = partial[0];
}

kernel GROUP void softmax(global const float *restrict in, global float *restrict out,
                          int columns) {
  local float maxima[SIZE], sums[SIZE];
  const int t = get_local_id(0), row = (int)get_group_id(0) * columns;
  float largest = -FLT_MAX;
  for (int i = t; i < columns; i += SIZE)
    largest = fmax(largest, in[row + i]);
  REDUCE(maxima, t, largest, fmax);
  largest = maxima[0];
  float sum = 0;
  for (int i = t; i < columns; i += SIZE) {
    const float weight = exp(in[row + i] - largest);
    out[row + i] = weight;
    sum += weight;
  }
  REDUCE(sums, t, sum, ADD);
  const float scale = 1.0f / sums[0];
  for (int i = t; i < columns; i += SIZE)
    out[row + i] *= scale;
}

kernel GROUP void layerNorm(global const float *restrict in, global const float *restrict gain,
                            global const float *restrict bias, global float *restrict out,
                            int columns) {
  local float sums[SIZE], squareSums[SIZE];
  const int t = get_local_id(0), row = (int)get_group_id(0) * columns;
  float sum = 0;
  for (int i = t; i < columns; i += SIZE)
    sum += in[row + i];
  REDUCE(sums, t, sum, ADD);
  const float mean = sums[0] / columns;
  float squares = 0;
  for (int i = t; i < columns; i += SIZE)
    squares += (in[row + i] - mean) * (in[row + i] - mean);
  REDUCE(squareSums, t, squares, ADD);
  const float scale = rsqrt(squareSums[0] / columns + 1e-5f);
  for (int i = t; i < columns; i += SIZE)
    out[row + i] = (in[row + i] - mean) * scale * gain[i] + bias[i];
}

#define ROWS (SIZE / 32)

kernel __attribute__((reqd_work_group_size(32, ROWS, 1))) void
matrixVector(global const float *restrict matrix, global const float *restrict x,
             global float *restrict y, int rows, int columns) {
  local float partial[ROWS][32];
  const int lane = get_local_id(0), warp = get_local_id(1),
            row = (int)get_group_id(0) * ROWS + warp;
  float sum = 0;
  if (row < rows)
    for (int column = lane; column < columns; column += 32)
      sum += matrix[row * columns + column] * x[column];
  partial[warp][lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = 16; stride > 0; stride >>= 1) {
    if (lane < stride)
      partial[warp][lane] += partial[warp][lane + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0 && row < rows)
    y[row] = partial[warp][0];
}
