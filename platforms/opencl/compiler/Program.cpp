#include "opencl/compiler/Program.h"

#include <streamexecutor/kit/detail/Text.h>
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <fmt/format.h>

#include <charconv>

namespace streamexecutor::opencl {
namespace {

/// Where line `number` of `text` came from, as "file:line".
std::string findOrigin(std::string_view text, std::size_t number) {
  kit::Tokenizer tokenizer(text);
  std::size_t line = 1;
  kit::Token token = tokenizer.next();
  for (; token.kind != kit::TokenKind::End && line < number; token = tokenizer.next())
    line += std::ranges::count(token.text, '\n');
  return fmt::format("{}:{}", token.file, token.line);
}

/// Some drivers ignore #line, and report places in the whole text under a name of their own.
std::string restorePlaces(std::string log, std::string_view text) {
  for (const std::string_view name : {"input.cl:", "<kernel>:", "<source>:"}) {
    for (std::size_t at = 0; (at = log.find(name, at)) != std::string::npos;) {
      std::size_t number = 0;
      const char *const start = log.data() + at;
      const char *const end =
          std::from_chars(start + name.size(), log.data() + log.size(), number).ptr;
      // The user's own file may have that name, on a driver that does follow #line.
      const bool isDrivers =
          number != 0 && text.find(fmt::format("\"{}\"", name.substr(0, name.size() - 1))) ==
                             std::string_view::npos;
      const std::string origin = isDrivers ? findOrigin(text, number) : std::string(start, end);
      log.replace(at, end - start, origin);
      at += origin.size();
    }
  }
  return log;
}

Error makeBuildError(const Context &context, cl_program program, cl_int status,
                     std::string_view call, std::string_view text = {}) {
  const Error error = makeError(status, call);
  std::string log;
  if (program)
    log = queryText(clGetProgramBuildInfo, program, context.device, CL_PROGRAM_BUILD_LOG);
  log.erase(log.find_last_not_of(" \n") + 1);
  // A log such as "Couldn't create Clang invocation." does not say which options were refused.
  if (!log.empty() && log.find("error") == std::string::npos)
    log = fmt::format("{}: {}", error.getMessage(), log);
  return log.empty() ? error : make_error(error.getCode(), restorePlaces(std::move(log), text));
}

} // namespace

Expected<Program> Program::compile(const Context &context, const std::string &text,
                                   const std::string &options, Kind kind) {
  const char *start = text.c_str();
  const std::size_t size = text.size();
  auto program = create("clCreateProgramWithSource", clCreateProgramWithSource,
                        context.handle.get(), 1, &start, &size);
  if (!program)
    return program.takeError();
  const cl_int status =
      kind == Kind::Object
          ? clCompileProgram(program->get(), 1, &context.device, options.c_str(), 0, nullptr,
                             nullptr, nullptr, nullptr)
          : clBuildProgram(program->get(), 1, &context.device, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS)
    return makeBuildError(context, program->get(), status,
                          fmt::format("compiling with '{}'", options), text);
  return Program(std::move(*program));
}

Expected<Program> Program::load(const Context &context, std::string_view binary, Kind kind) {
  const auto *start = reinterpret_cast<const unsigned char *>(binary.data());
  const std::size_t size = binary.size();
  auto program = create("clCreateProgramWithBinary", clCreateProgramWithBinary,
                        context.handle.get(), 1, &context.device, &size, &start, nullptr);
  if (!program)
    return program.takeError();
  if (kind == Kind::Executable)
    if (const cl_int status =
            clBuildProgram(program->get(), 1, &context.device, "", nullptr, nullptr))
      return makeBuildError(context, program->get(), status, "loading a binary");
  return Program(std::move(*program));
}

Expected<Program> Program::link(const Context &context, std::span<const Program> objects) {
  std::vector<cl_program> handles;
  for (const Program &object : objects)
    handles.push_back(object.get());
  cl_int status = CL_SUCCESS;
  // A failed link may still give a program, which has the log.
  Owned<cl_program> program(clLinkProgram(context.handle.get(), 1, &context.device, "",
                                          handles.size(), handles.data(), nullptr, nullptr,
                                          &status));
  if (status != CL_SUCCESS)
    return makeBuildError(context, program.get(), status, "clLinkProgram");
  return Program(std::move(program));
}

Expected<std::string> Program::getBinary() const {
  std::string binary(query<std::size_t>(clGetProgramInfo, get(), CL_PROGRAM_BINARY_SIZES), '\0');
  if (binary.empty())
    return make_error(ErrorCode::CompileFailed, "the driver built the program but gave no binary");
  char *start = binary.data();
  if (const cl_int status =
          clGetProgramInfo(get(), CL_PROGRAM_BINARIES, sizeof start, &start, nullptr))
    return makeError(status, "reading the program's binary");
  return binary;
}

std::vector<std::string> Program::getKernelNames() const {
  return kit::split(queryText(clGetProgramInfo, get(), CL_PROGRAM_KERNEL_NAMES), ";");
}

Expected<std::vector<ArgumentInfo>> Program::getArguments(const std::string &kernel) const {
  const auto handle = create("clCreateKernel", clCreateKernel, get(), kernel.c_str());
  if (!handle)
    return handle.takeError();
  std::vector<ArgumentInfo> arguments(
      query<cl_uint>(clGetKernelInfo, handle->get(), CL_KERNEL_NUM_ARGS));
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    ArgumentInfo &argument = arguments[i];
    if (const cl_int status = clGetKernelArgInfo(handle->get(), i, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                                 sizeof argument.space, &argument.space, nullptr))
      return makeError(status, "clGetKernelArgInfo");
    argument.qualifiers = query<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, handle->get(), i,
                                                              CL_KERNEL_ARG_TYPE_QUALIFIER);
    argument.typeName = queryText(clGetKernelArgInfo, handle->get(), i, CL_KERNEL_ARG_TYPE_NAME);
  }
  return arguments;
}

} // namespace streamexecutor::opencl
