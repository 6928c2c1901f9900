// Devices round and fuse floating-point operations differently, and the Mandelbrot set magnifies
// any difference. Fixed-point numbers give every device the same pixels.
typedef long long Fixed;
const int fractionBits = 28;
const Fixed one = 1LL << fractionBits;
const int mostSteps = 255;

// How many steps of z = z * z + c take z out of the circle of radius 2.
__device__ int countSteps(Fixed cx, Fixed cy) {
  Fixed x = 0, y = 0;
  int steps = 0;
  for (; steps < mostSteps && x * x + y * y <= 4 * one * one; ++steps) {
    const Fixed nextX = ((x * x - y * y) >> fractionBits) + cx;
    y = ((x * y) >> (fractionBits - 1)) + cy;
    x = nextX;
  }
  return steps;
}

__global__ void mandelbrot(uchar3 *pixels, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height)
    return;
  const Fixed pixel = 16 * one / (5 * width);
  const int steps = countSteps((column - width * 7 / 10) * pixel, (row - height / 2) * pixel);
  const int glow = steps == mostSteps ? 0 : 12 * steps;
  pixels[row * width + column] =
      make_uchar3(min(max(glow - 96, 0), 255), min(glow * 3 / 4, 224), min(2 * glow, 160));
}
