#include "code/opencl/Variables.h"

namespace streamexecutor::detail {
namespace {

constexpr std::string_view makingVariables = "making the module's variables";

} // namespace

Variables::~Variables() {
  for (SeMemory *memory : memory_)
    device_.api.device.free(device_.handle, memory);
}

Error Variables::create(std::span<const Manifest::Variable> variables) {
  if (variables.empty())
    return Error::success();
  const SeDeviceTable &api = device_.api.device;
  memory_.reserve(variables.size());
  std::uint64_t mostZeros = 0;
  for (const auto &[bytes, start] : variables) {
    if (bytes > device_.info.maxAllocationBytes)
      return fail(ErrorCode::OutOfMemory, "a variable has {} bytes; the device allows {}", bytes,
                  device_.info.maxAllocationBytes);
    SeMemory *memory = nullptr;
    if (Error error =
            device_.call(makingVariables, api.allocate, std::max<std::uint64_t>(bytes, 1), &memory))
      return error;
    memory_.push_back(memory);
    mostZeros = std::max(mostZeros, bytes - start.size());
  }

  constexpr std::uint64_t zerosAtOnce = 4 << 20;
  const std::string zeros(std::min(mostZeros, zerosAtOnce), '\0');
  SeStream *stream = nullptr;
  Error error = device_.call(makingVariables, api.createStream, 0U, &stream);
  if (error)
    return error;
  for (std::size_t i = 0; i < variables.size() && !error; ++i)
    error = queueValue(stream, memory_[i], variables[i], zeros);
  const Error outcome = device_.call(makingVariables, api.blockHostUntilDone, stream);
  api.destroyStream(device_.handle, stream);
  return error ? error : outcome;
}

Error Variables::queueValue(SeStream *stream, SeMemory *memory, const Manifest::Variable &variable,
                            std::string_view zeros) const noexcept {
  for (std::uint64_t done = 0; done < variable.bytes;) {
    const std::string_view piece =
        done < variable.start.size() ? variable.start : zeros.substr(0, variable.bytes - done);
    if (Error error = device_.call(makingVariables, device_.api.device.copyH2D, stream,
                                   piece.data(), memory, done, piece.size()))
      return error;
    done += piece.size();
  }
  return Error::success();
}

} // namespace streamexecutor::detail
