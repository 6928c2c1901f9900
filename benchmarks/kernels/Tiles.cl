// The kernels of Tiles.cu, with the same algorithms and launch shapes.
#define GROUP(x, y) __attribute__((reqd_work_group_size(x, y, 1)))

#define TRANSPOSE_TILE 32
#define TRANSPOSE_ROWS 8

kernel GROUP(TRANSPOSE_TILE, TRANSPOSE_ROWS) void transpose(global const float *restrict in,
                                                            global float *restrict out, int width,
                                                            int height) {
  local float tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int left = get_group_id(0) * TRANSPOSE_TILE, top = get_group_id(1) * TRANSPOSE_TILE;
#pragma unroll
  for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS)
    tile[ty + j][tx] = in[(top + ty + j) * width + left + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS)
    out[(left + ty + j) * height + top + tx] = tile[tx][ty + j];
}

#define SIDE 16

kernel GROUP(SIDE, SIDE) void tiledProduct(global const float *restrict a,
                                           global const float *restrict b, global float *restrict c,
                                           int n) {
  local float tileA[SIDE][SIDE], tileB[SIDE][SIDE];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += SIDE) {
    tileA[ty][tx] = a[row * n + start + tx];
    tileB[ty][tx] = b[(start + ty) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < SIDE; ++k)
      sum += tileA[ty][k] * tileB[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

#define PATCH 4
#define SPAN (SIDE * PATCH)

kernel GROUP(SIDE, SIDE) void registerProduct(global const float *restrict a,
                                              global const float *restrict b,
                                              global float *restrict c, int n) {
  local float tileA[SPAN][SIDE], tileB[SIDE][SPAN];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int column = (int)get_group_id(0) * SPAN + tx, row = (int)get_group_id(1) * SPAN + ty;
  float sums[PATCH][PATCH] = {{0}};
  for (int start = 0; start < n; start += SIDE) {
#pragma unroll
    for (int i = 0; i < PATCH; ++i) {
      tileA[ty + i * SIDE][tx] = a[(row + i * SIDE) * n + start + tx];
      tileB[ty][tx + i * SIDE] = b[(start + ty) * n + column + i * SIDE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < SIDE; ++k) {
      float fromA[PATCH], fromB[PATCH];
#pragma unroll
      for (int i = 0; i < PATCH; ++i) {
        fromA[i] = tileA[ty + i * SIDE][k];
        fromB[i] = tileB[k][tx + i * SIDE];
      }
#pragma unroll
      for (int i = 0; i < PATCH; ++i)
#pragma unroll
        for (int j = 0; j < PATCH; ++j)
          sums[i][j] += fromA[i] * fromB[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < PATCH; ++i)
#pragma unroll
    for (int j = 0; j < PATCH; ++j)
      c[(row + i * SIDE) * n + column + j * SIDE] = sums[i][j];
}

#define BODIES_PER_TILE 256

kernel GROUP(BODIES_PER_TILE, 1) void nbody(global const float4 *restrict bodies,
                                            global float4 *restrict pulls, int n) {
  local float4 tile[BODIES_PER_TILE];
  const int t = get_local_id(0), i = get_global_id(0);
  const float3 position = bodies[i].xyz;
  float3 pull = 0;
  for (int start = 0; start < n; start += BODIES_PER_TILE) {
    tile[t] = bodies[start + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < BODIES_PER_TILE; ++j) {
      const float4 other = tile[j];
      const float3 r = other.xyz - position;
      const float inverse = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
      pull += r * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  pulls[i] = (float4)(pull, 0);
}

#define RADIUS 2
#define TAPS (2 * RADIUS + 1)
#define PADDED (SIDE + 2 * RADIUS)

kernel GROUP(SIDE, SIDE) void convolve(global const float *restrict in,
                                       global const float *restrict filter,
                                       global float *restrict out, int width, int height) {
  local float tile[PADDED][PADDED];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int left = get_group_id(0) * SIDE, top = get_group_id(1) * SIDE;
  for (int j = ty; j < PADDED; j += SIDE) {
    for (int i = tx; i < PADDED; i += SIDE) {
      const int x = left + i - RADIUS, y = top + j - RADIUS;
      tile[j][i] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int x = left + tx, y = top + ty;
  if (x < width && y < height) {
    float sum = 0;
#pragma unroll
    for (int j = 0; j < TAPS; ++j)
#pragma unroll
      for (int i = 0; i < TAPS; ++i)
        sum += filter[j * TAPS + i] * tile[ty + j][tx + i];
    out[y * width + x] = sum;
  }
}
