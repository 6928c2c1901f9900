// Kernels.cu as an OpenCL programmer would write it, with global ids and built-in vectors.
#define KERNEL(name)                                                                               \
  __kernel void name(__global const float *restrict in, __global float *restrict out, int n)
#define TILE 16
#define BLOCK 256

KERNEL(scale) {
  int i = get_global_id(0);
  if (i < n)
    out[i] = 2.0f * in[i] + 1.0f;
}

KERNEL(stencil) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
    int i = y * n + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }
}

KERNEL(transpose) {
  __local float tile[TILE][TILE + 1];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

KERNEL(square) {
  __local float a[TILE][TILE], b[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a[y][x] = in[row * n + start + x];
    b[y][x] = in[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i)
      sum += a[y][i] * b[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

KERNEL(reduce) {
  __local float partial[BLOCK];
  int t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride)
      partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0)
    out[get_group_id(0)] = partial[0];
}

KERNEL(nbody) {
  __local float4 cached[BLOCK];
  __global const float4 *bodies = (__global const float4 *)in;
  int i = get_global_id(0);
  float3 position = bodies[i].xyz, pull = 0;
  for (int start = 0; start < n; start += BLOCK) {
    cached[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < BLOCK; ++j) {
      float4 other = cached[j];
      float3 r = other.xyz - position;
      float inverse = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
      pull += r * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  ((__global float4 *)out)[i] = (float4)(pull, 0);
}

// The same without vector arithmetic, which CUDA lacks and a CPU runs as SIMD.
KERNEL(nbodyScalar) {
  __local float4 cached[BLOCK];
  __global const float4 *bodies = (__global const float4 *)in;
  int i = get_global_id(0);
  float4 body = bodies[i];
  float pullX = 0, pullY = 0, pullZ = 0;
  for (int start = 0; start < n; start += BLOCK) {
    cached[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < BLOCK; ++j) {
      float x = cached[j].x - body.x, y = cached[j].y - body.y, z = cached[j].z - body.z;
      float inverse = rsqrt(x * x + y * y + z * z + 0.01f);
      float factor = cached[j].w * inverse * inverse * inverse;
      pullX += x * factor;
      pullY += y * factor;
      pullZ += z * factor;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  ((__global float4 *)out)[i] = (float4)(pullX, pullY, pullZ, 0);
}
