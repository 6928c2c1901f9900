#include "memory/CopyPlan.h"

namespace streamexecutor::detail {
namespace {

/// One side of a copy, in elements.
struct Layout {
  std::size_t row = 0;
  std::size_t slice = 0;
};

struct Side {
  const Endpoint &endpoint;
  std::string_view role;
  Allocation *allocation = nullptr;
  Registration *registration = nullptr;
  Layout layout{};

  Error resolve() {
    if (endpoint.place == Place::Plain)
      return Error::success();
    if (Error error = checkRange(endpoint, role))
      return error;
    if (endpoint.place == Place::Device)
      allocation = Allocation::from(static_cast<AllocationHeader *>(endpoint.object));
    else
      registration =
          static_cast<Registration *>(static_cast<RegistrationHeader *>(endpoint.object));
    return Error::success();
  }

  const MemoryDevice *getDevice() const noexcept {
    return allocation ? allocation->device : registration ? &registration->device : nullptr;
  }

  void *getBase(std::size_t elementBytes) const noexcept {
    if (allocation)
      return allocation->handle;
    if (!registration)
      return endpoint.object;
    return static_cast<std::byte *>(registration->pointer) + endpoint.extent.offset * elementBytes;
  }

  std::size_t getOffset(std::size_t elementBytes) const noexcept {
    return allocation ? allocation->guardBytes + endpoint.extent.offset * elementBytes : 0;
  }

  bool holds(std::size_t count) const noexcept {
    return endpoint.object && count <= endpoint.extent.count;
  }

  Error fit(const CopyRegion &region, const Pitch &pitch, std::size_t elementBytes) {
    layout.row = pitch.row ? pitch.row : region.width;
    if (layout.row < region.width)
      return invalid("the {}'s row pitch of {} is less than the width of {}", role, layout.row,
                     region.width);
    std::size_t plane = 0;
    std::size_t span = 0;
    std::size_t bytes = 0;
    const bool overflows = __builtin_mul_overflow(layout.row, region.height, &plane);
    layout.slice = pitch.slice ? pitch.slice : plane;
    if (overflows || __builtin_mul_overflow(layout.slice, region.depth, &span) ||
        __builtin_mul_overflow(span, elementBytes, &bytes) || bytes > PTRDIFF_MAX) {
      if (region.height > 1 || region.depth > 1 || endpoint.extent.count == Extent::unbounded ||
          region.width <= endpoint.extent.count)
        return invalid("{}x{}x{} elements of {} bytes overflow a size in the {}", region.width,
                       region.height, region.depth, elementBytes, role);
      span = layout.slice;
    }
    if (layout.slice < plane || layout.slice % layout.row != 0)
      return invalid("the {}'s slice pitch of {} is not {} or more whole rows of {}", role,
                     layout.slice, region.height, layout.row);
    const std::size_t needed = span - (layout.slice - plane) - (layout.row - region.width);
    if (needed > endpoint.extent.count)
      return invalid("{} elements are out of range of the {}, which has {}", needed, role,
                     endpoint.extent.count);
    if (!endpoint.object)
      return invalid("the {} is a null pointer", role);
    return Error::success();
  }
};

Error checkDevices(const MemoryDevice &device, const Side &source, const Side &destination) {
  if (source.allocation && destination.allocation) {
    if (source.getDevice() == &device || destination.getDevice() == &device)
      return Error::success();
    return invalid(
        "the source is memory of {} and the destination of {}; one must be this device's",
        source.getDevice()->id(), destination.getDevice()->id());
  }
  for (const Side *side : {&source, &destination})
    if (const MemoryDevice *owner = side->getDevice(); owner && owner != &device)
      return invalid("the {} is {} {}", side->role,
                     side->allocation ? "memory of" : "registered with", owner->id());
  return Error::success();
}

Expected<CopyRegion> getRegion(const CopyRequest &request) {
  if (request.amount.region)
    return *request.amount.region;
  const std::size_t count = request.source.extent.count;
  if (!request.amount.count && count != request.destination.extent.count)
    return invalid("the source has {} elements and the destination {}; give a count to copy part",
                   count, request.destination.extent.count);
  return CopyRegion{.width = request.amount.count.value_or(count)};
}

/// Merges the dimensions that are tightly packed on both sides.
void simplify(SeCopy &c) noexcept {
  if (c.slices == 1 || (c.sourceSlicePitch == c.sourceRowPitch * c.rows &&
                        c.destinationSlicePitch == c.destinationRowPitch * c.rows)) {
    c.rows *= std::exchange(c.slices, 1);
    c.sourceSlicePitch = c.sourceRowPitch * c.rows;
    c.destinationSlicePitch = c.destinationRowPitch * c.rows;
    if (c.rows == 1 || (c.sourceRowPitch == c.rowBytes && c.destinationRowPitch == c.rowBytes))
      c = makeLinearCopy(c.direction, c.source, c.sourceOffset, c.destination, c.destinationOffset,
                         c.rowBytes * c.rows);
  }
}

/// Any region. Most copies are one run that fits, and `setShape` does those itself.
[[gnu::noinline]] Error setRegion(const CopyRequest &request, Side from, Side to, SeCopy &copy) {
  const Expected<CopyRegion> region = getRegion(request);
  if (!region || region->width == 0 || region->height == 0 || region->depth == 0)
    return region.takeError();
  const std::size_t size = request.elementBytes;
  if (Error error = from.fit(*region, region->source, size))
    return error;
  if (Error error = to.fit(*region, region->destination, size))
    return error;
  copy = {SE_COPY_SIZE,           copy.direction,         from.getBase(size),
          from.getOffset(size),   from.layout.row * size, from.layout.slice * size,
          to.getBase(size),       to.getOffset(size),     to.layout.row * size,
          to.layout.slice * size, region->width * size,   region->height,
          region->depth};
  simplify(copy);
  return Error::success();
}

Error setShape(const CopyRequest &request, const Side &from, const Side &to, SeCopy &copy) {
  const std::size_t size = request.elementBytes;
  const std::size_t count = request.amount.count.value_or(from.endpoint.extent.count);
  std::ptrdiff_t bytes = 0;
  if (request.amount.region || count == 0 || !from.holds(count) || !to.holds(count) ||
      (!request.amount.count && count != to.endpoint.extent.count) ||
      __builtin_mul_overflow(count, size, &bytes))
    return setRegion(request, from, to, copy);
  copy = makeLinearCopy(copy.direction, from.getBase(size), from.getOffset(size), to.getBase(size),
                        to.getOffset(size), count * size);
  return Error::success();
}

Error fillPlan(const MemoryDevice &device, const CopyRequest &request, CopyPlan &plan) {
  Side from{request.source, "source"};
  Side to{request.destination, "destination"};
  const Error badSource = from.resolve();
  const Error badDestination = to.resolve();
  if (const Extent &extent = request.destination.extent; to.allocation)
    plan.write = {to.allocation,
                  {to.getOffset(request.elementBytes), extent.count * request.elementBytes}};
  if (badSource || badDestination)
    return badSource ? badSource : badDestination;
  if (Error error = checkDevices(device, from, to))
    return error;
  if (Error error = setShape(request, from, to, plan.copy); error || plan.isEmpty())
    return error;
  if (from.allocation && from.getDevice() == to.getDevice() && to.allocation &&
      overlapsItself(plan.copy))
    return invalid("the {} elements at offset {} overlap those at offset {}",
                   getBytes(plan.copy) / request.elementBytes, request.source.extent.offset,
                   request.destination.extent.offset);
  plan.write.rows = getDestinationRows(plan.copy);
  plan.memory = {from.allocation ? from.allocation : to.allocation, to.allocation};
  plan.registration = from.registration ? from.registration : to.registration;
  return Error::success();
}

} // namespace

static_assert(static_cast<int>(Direction::D2H) == SE_COPY_D2H &&
              static_cast<int>(Direction::D2D) == SE_COPY_D2D);

Error CopyPlan::prepare(const MemoryDevice &device, const CopyRequest &request) {
  copy.direction = static_cast<std::uint32_t>(request.direction);
  if (Error error = fillPlan(device, request, *this))
    return addContext(fmt::format("{} on {}", getCopyName(copy), device.id()), error);
  return Error::success();
}

} // namespace streamexecutor::detail
