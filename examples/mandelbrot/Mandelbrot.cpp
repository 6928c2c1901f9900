// Draws the Mandelbrot set with one CUDA source, on whichever device is the default.
//
//     SE_DEVICE=opencl mandelbrot [picture.ppm]
#include "mandelbrot.kernels.h"

#include <cstdio>
#include <fstream>
#include <vector>

namespace se = streamexecutor;

constexpr int width = 800, height = 600;

std::vector<se::uchar3> draw(const se::Device &device) {
  const auto k = getOrDie(kernels::mandelbrot::load(device));

  std::vector<se::uchar3> pixels(width * height);
  auto memory = getOrDie(device.allocateDeviceMemory<se::uchar3>(pixels.size()));
  se::Stream stream = getOrDie(device.createStream());
  stream.thenLaunch({16, 8}, {width / 16, height / 8}, k.mandelbrot, memory, width, height)
      .thenCopyD2H(memory, pixels);
  dieIfError(stream.blockHostUntilDone());
  return pixels;
}

int main(int argc, char **argv) {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const std::vector<se::uchar3> pixels = draw(device);
  const std::string_view bytes(reinterpret_cast<const char *>(pixels.data()), 3 * pixels.size());

  const char *const path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  std::ofstream file(path, std::ios::binary);
  if (!(file << "P6 " << width << ' ' << height << " 255\n" << bytes << std::flush)) {
    std::perror(path);
    return 1;
  }

  // Every device draws the same picture, so one checksum holds for all of them.
  std::uint32_t checksum = 0;
  for (const unsigned char byte : bytes)
    checksum = 31 * checksum + byte;
  const bool isRight = checksum == 0x6d92641c;
  std::printf("%s drew %s: checksum %08x, %s\n", device.getName().c_str(), path, checksum,
              isRight ? "as on every device" : "which is wrong");
  return isRight ? 0 : 1;
}
