#include "support/Errors.h"

namespace streamexecutor::detail {

Error formatError(ErrorCode code, fmt::string_view format, fmt::format_args arguments) noexcept {
  return guard([&] { return make_error(code, fmt::vformat(format, arguments)); });
}

Error addContext(std::string_view context, const Error &error) noexcept {
  if (!error)
    return error;
  return guard([&] { return fail(error.getCode(), "{}: {}", context, error.getMessage()); });
}

Error copyError(const Error &error) noexcept {
  return error ? guard([&] { return make_error(error.getCode(), error.getMessage()); }) : error;
}

Error emptyHandle(std::string_view operation, std::string_view type) noexcept {
  return invalid("{}: the {} is empty (default-constructed or moved from)", operation, type);
}

Error currentException() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc &) {
    return make_error(ErrorCode::OutOfMemory, "out of host memory");
  } catch (const std::exception &exception) {
    return make_error(ErrorCode::Internal, exception.what());
  } catch (...) {
    return make_error(ErrorCode::Internal, "an unknown exception was thrown");
  }
}

} // namespace streamexecutor::detail
