#include "opencl/compiler/Probes.h"

#include <fmt/format.h>

#include <cstdio>

namespace streamexecutor::opencl {
namespace {

constexpr std::string_view prefix = "se_probe_";
/// Their pointers fit the smallest parameter space that OpenCL allows.
constexpr std::size_t questionsPerKernel = 128;
/// Keeps every bound positive.
constexpr int bias = 2;

} // namespace

std::string writeProbes(std::span<const ProbeQuestion> questions) {
  std::string text;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    text += i % questionsPerKernel == 0 ? fmt::format("__kernel void {}{}(", prefix, i) : ",\n";
    text += fmt::format("__global char (*se_answer_{0})[({1}) + {3}][({2}) + {3}]", i,
                        questions[i][0], questions[i][1], bias);
    if ((i + 1) % questionsPerKernel == 0 || i + 1 == questions.size())
      text += ") {}\n";
  }
  return text;
}

Expected<std::vector<ProbeAnswer>> readProbes(const Program &program, std::size_t count) {
  std::vector<ProbeAnswer> answers;
  for (std::size_t first = 0; first < count; first += questionsPerKernel) {
    const auto arguments = program.getArguments(fmt::format("{}{}", prefix, first));
    if (!arguments)
      return arguments.takeError();
    for (const ArgumentInfo &argument : *arguments) {
      long long a = 0;
      long long b = 0;
      if (std::sscanf(argument.typeName.c_str(), "%*[^[][%lld][%lld]", &a, &b) == 2 && a > 0 &&
          b > 0)
        answers.push_back({a - bias, b - bias});
    }
  }
  if (answers.size() != count)
    return make_error(ErrorCode::Unsupported, "this OpenCL driver does not report array types");
  return answers;
}

bool isProbeKernel(std::string_view name) { return name.starts_with(prefix); }

} // namespace streamexecutor::opencl
