// se-random-kernels: compares two ways of running many random kernels.
#include "Comparison.h"
#include "Workers.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

namespace {
using namespace streamexecutor::random;

constexpr char usage[] = R"(usage: se-random-kernels [OPTION VALUE]...
  --first SEED              the first seed (0)
  --count N                 how many kernels to check (100)
  --device DEVICE           the device under test (host); the host runs each kernel twice, with
                            SE_HOST_SHAPES=0 and SE_HOST_SHAPES=wait
  --reference system|DEVICE what gives the right results (system: the host, with SE_HOST_CXX=c++)
  --options TEXT            compiler options for the device under test
  --reference-options TEXT  the same for the reference, such as -O0 to save time
  --jobs N                  processes at a time (1)
  --batch N                 kernels in one source and process, up to 100 (20)
  --timeout SECONDS         for one batch (300)
  --print SEED              prints that kernel's shape and source, and runs nothing
The exit status is 1 if any kernel failed.
)";

struct Options {
  SeedRange seeds{0, 100};
  WorkerLimits limits;
  std::string device = "host", reference = "system";
  std::string options, referenceOptions;
  std::optional<std::uint64_t> printed;
};

template <typename Number> bool parse(std::string_view text, Number &number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

bool readOption(std::string_view name, std::string_view value, Options &options) {
  WorkerLimits &limits = options.limits;
  if (name == "--first")
    return parse(value, options.seeds.first);
  if (name == "--count")
    return parse(value, options.seeds.count);
  if (name == "--jobs")
    return parse(value, limits.jobs) && limits.jobs > 0;
  if (name == "--batch")
    return parse(value, limits.batch) && limits.batch > 0 && limits.batch <= WorkerLimits::maxBatch;
  if (name == "--timeout")
    return parse(value, limits.timeoutSeconds);
  if (name == "--print")
    return parse(value, options.printed.emplace());

  if (name == "--device")
    options.device = value;
  else if (name == "--reference")
    options.reference = value;
  else if (name == "--options")
    options.options = value;
  else if (name == "--reference-options")
    options.referenceOptions = value;
  else
    return false;
  return true;
}

void print(std::uint64_t seed) {
  const RandomKernel kernel = generateKernel(seed);
  // The shape comes last, so that the lines have the numbers that errors give for this seed alone.
  fmt::print("{}// {}, {} bytes of dynamic shared memory\n", getSource({&kernel, 1}),
             describe(kernel), kernel.dynamicSharedBytes);
}

unsigned check(const Options &options, SeedRange seeds) {
  const Route reference =
      options.reference == "system"
          ? getSystemRoute(options.referenceOptions)
          : Route{options.reference, options.reference, options.referenceOptions, {}};
  const std::vector<RandomKernel> kernels = generateKernels(seeds.first, seeds.count);
  const std::vector<Failure> failures = compare(kernels, runKernels(reference, kernels),
                                                getTestedRoutes(options.device, options.options));
  for (const Failure &failure : failures) {
    fmt::print("{}\n", failure.report);
    std::fflush(stdout);
  }
  return failures.size();
}

} // namespace

int main(int argc, char **argv) {
  Options options;
  for (int i = 1; i < argc; i += 2) {
    if (std::string_view(argv[i]) == "--help") {
      std::fputs(usage, stdout);
      return 0;
    }
    if (i + 1 == argc || !readOption(argv[i], argv[i + 1], options)) {
      fmt::print(stderr, "se-random-kernels: '{}' is unknown or lacks a valid value\n{}", argv[i],
                 usage);
      return 2;
    }
  }
  if (options.printed) {
    print(*options.printed);
    return 0;
  }

  // These sources would push everything else out of the user's cache.
  setenv("SE_CACHE_MAX_BYTES", "0", /*overwrite=*/0);
  const std::uint64_t failures = checkInWorkers(
      options.seeds, options.limits, [&](SeedRange seeds) { return check(options, seeds); });
  fmt::print("{} of {} kernels failed\n", failures, options.seeds.count);
  return failures == 0 ? 0 : 1;
}
