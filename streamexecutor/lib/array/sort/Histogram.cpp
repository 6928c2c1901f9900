// Works out a histogram's bins, in the forms that device/StepHistogram.cuh takes.
#include "array/sort/Algorithm.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <optional>

namespace streamexecutor::detail {
namespace steps {
namespace {

__extension__ using Signed128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

constexpr u64 mostBins = u64{1} << 31;
constexpr GpuShape binningShape{.threads = 256};

Error checkBins(const DeviceInfo &device, const Binning &binning) {
  if (binning.bins == 0 || binning.bins > mostBins)
    return invalid("histogram on {}: there must be from 1 to {} bins, and {} were asked for",
                   device.id, mostBins, binning.bins);
  if (!(binning.low < binning.high) || !std::isfinite(binning.low) || !std::isfinite(binning.high))
    return invalid("histogram on {}: the range is from {} to {}, but both must be finite, and the "
                   "first the lower",
                   device.id, binning.low, binning.high);
  return Error::success();
}

/// Whether the bins of integers can be found with integers of 64 bits.
bool hasWholeBounds(const Binning &binning) {
  const auto isWhole = [](long double x) { return std::abs(x) <= 0x1p64L && std::trunc(x) == x; };
  return isWhole(binning.low) && isWhole(binning.high) &&
         static_cast<Signed128>(binning.high) - static_cast<Signed128>(binning.low) <= Signed128{1}
                                                                                           << 64;
}

/// Null if no value of the type is in the range.
std::optional<WholeBins> makeWholeBins(const Binning &binning, NumberType type, bool isNarrow) {
  const auto low = static_cast<Signed128>(binning.low), high = static_cast<Signed128>(binning.high);
  const Signed128 values = Signed128{1} << 8 * type.bytes;
  const Signed128 least = type.kind == NumberType::Signed ? -values / 2 : 0;
  const Signed128 first = std::max(low, least), last = std::min(high, least + values) - 1;
  if (first > last)
    return std::nullopt;
  const auto range = static_cast<Unsigned128>(high - low);
  const Unsigned128 upper = Unsigned128{binning.bins % range} << 64, lower = upper % range << 64;
  const u64 fraction[2] = {u64(upper / range) + (isNarrow && lower != 0),
                           u64(lower / range) + (lower % range != 0)};
  return WholeBins{u32(binning.bins), u32(binning.bins / range), {fraction[0], fraction[1]},
                   u64(first),        u64(last - first),         u64(first - low)};
}

float toFiniteFloat(double x) { return float(std::clamp<double>(x, -FLT_MAX, FLT_MAX)); }

Expected<RealBins> makeRealBins(const DeviceInfo &device, const Binning &binning) {
  const auto low = double(binning.low), high = double(binning.high), bins = double(binning.bins);
  if (!(low < high) || !std::isfinite((high - low) * bins))
    return invalid("histogram on {}: {} bins from {} to {} cannot be computed in double", device.id,
                   binning.bins, binning.low, binning.high);
  const double scale = bins / (high - low);
  RealBins made{u32(binning.bins),
                toFiniteFloat(low),
                toFiniteFloat(high),
                toFiniteFloat(scale),
                0,
                std::bit_cast<u64>(low),
                std::bit_cast<u64>(high)};
  // The estimate is off by its roundings, by that of `low`, and where subnormals are flushed.
  if (scale > FLT_MIN && scale < FLT_MAX)
    made.trusted =
        toFiniteFloat(0.5 - bins * 0x1p-21 - (std::abs(low - made.low) + 4 * FLT_MIN) * scale);
  return made;
}

template <typename Bins>
Expected<ArrayRef> countInto(Stream &stream, const ArrayView &elements, const Step *step,
                             const Bins &bins) {
  Resources resources("histogram", stream);
  const StepKernel *const kernel = resources.load(step, binningShape);
  if (Error error = resources.getError())
    return error;
  Expected<ArrayRef> counts = allocateZeros(stream, bins.count, sizeof(u64));
  if (counts)
    kernel->launch(stream, splitEvenly(resources.getInfo(), elements.extent.count, 4096, 4), bins,
                   {&elements}, {counts->get()});
  return counts;
}

Expected<ArrayRef> countIntegers(Stream &stream, const ArrayView &elements, NumberType type,
                                 const Binning &binning) {
  const bool isNarrow = binning.high - binning.low <= 0x1p32L;
  const std::optional<WholeBins> bins = makeWholeBins(binning, type, isNarrow);
  if (!bins)
    return allocateZeros(stream, binning.bins, sizeof(u64));
  const Step *const step = withWord(type.bytes, [&]<typename T>(T) {
    return isNarrow ? SE_STEP_FOR(countBins, T, NarrowBins) : SE_STEP_FOR(countBins, T, WholeBins);
  });
  return countInto(stream, elements, step, *bins);
}

} // namespace
} // namespace steps

Expected<ArrayRef> countArray(const ArrayRef &elements, NumberType type,
                              const Binning &binning) noexcept {
  using namespace steps;
  return runChecked(
      {"histogram", nullptr, {&elements, 1}}, [&](Stream &stream) -> Expected<ArrayRef> {
        const DeviceInfo &device = elements->storage->device.getInfo();
        if (Error error = checkBins(device, binning))
          return error;
        if (type.kind != NumberType::Float && hasWholeBounds(binning))
          return countIntegers(stream, *elements, type, binning);
        if (Error error = checkDoubles("histogram", device, type))
          return error;
        const Expected<RealBins> bins = makeRealBins(device, binning);
        if (!bins)
          return bins.takeError();
        const Step *const step =
            withNumber(type, []<typename T>(T) { return SE_STEP_FOR(countBins, T, RealBins); });
        return countInto(stream, *elements, step, *bins);
      });
}

} // namespace streamexecutor::detail
