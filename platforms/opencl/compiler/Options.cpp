#include "opencl/compiler/Options.h"

#include "common/Preprocessor.h"
#include "common/Text.h"

#include <fmt/format.h>

namespace streamexecutor::opencl {
namespace {

bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

struct CudaOptions {
  std::string driver;
  bool preciseDivision = true;
};

CudaOptions translateCudaOptions(const char *const *options) {
  CudaOptions result;
  for (; options && *options; ++options) {
    const std::string_view option = *options;
    const std::string_view bare =
        option.substr(std::min(option.find_first_not_of('-'), option.size()));
    const std::string_view name = bare.substr(0, bare.find_first_of("= "));
    const bool takesValue =
        isAnyOf(name, {"D", "U", "I", "define-macro", "undefine-macro", "include-path"}) ||
        isAnyOf(name, {"std", "arch", "gpu-architecture", "gencode", "maxrregcount", "rdc"}) ||
        isAnyOf(name, {"Xptxas", "Xcompiler", "relocatable-device-code", "diag-suppress"}) ||
        isAnyOf(name, {"ftz", "fmad", "prec-div", "prec-sqrt"});
    std::string_view value = bare.substr(std::min(name.size() + 1, bare.size()));
    if (takesValue && name == bare && options[1])
      value = *++options;

    if (isAnyOf(name, {"use_fast_math", "use-fast-math"})) {
      // CUDA's fast math keeps infinities, NaNs and the order of sums, which -cl-fast-relaxed-math
      // and -cl-unsafe-math-optimizations do not.
      result.driver += " -cl-mad-enable -cl-denorms-are-zero";
      result.preciseDivision = false;
    } else if (name == "ftz" && value == "true") {
      result.driver += " -cl-denorms-are-zero";
    } else if (name == "prec-div") {
      result.preciseDivision = value != "false";
    } else if (!takesValue && name.find_first_of("DUIO") != 0 &&
               !isAnyOf(name, {"g", "G", "w", "lineinfo", "generate-line-info", "device-debug",
                               "restrict", "disable-warnings", "expt-relaxed-constexpr",
                               "extra-device-vectorization", "default-device"})) {
      result.driver += fmt::format(" {}", option);
    }
  }
  return result;
}

} // namespace

std::string getDriverOptions(const Context &context, const char *const *options, bool isCuda) {
  std::string text = "-cl-kernel-arg-info";
  if (isCuda) {
    const CudaOptions cuda = translateCudaOptions(options);
    text += cuda.driver;
    if (cuda.preciseDivision && (context.get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
                                 CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
      text += " -cl-fp32-correctly-rounded-divide-sqrt";
    return text; // The translation turns warnings off itself.
  }
  for (; options && *options; ++options)
    if (!std::string_view(*options).starts_with("-I"))
      text += fmt::format(" {}", *options);
  // Nobody would see the warnings, and drivers print their count to standard error.
  return text.find("-Werror") == std::string::npos ? text + " -w" : text;
}

std::string getPredefinedMacros(const Context &context, std::string_view driverOptions) {
  const auto toNumber = [](std::string_view version) {
    const std::size_t dot = version.find('.');
    return dot == 0 || dot >= version.size() - 1
               ? std::string("120")
               : fmt::format("{}{}0", version[dot - 1], version[dot + 1]);
  };
  const std::size_t standard = std::min(driverOptions.find("-cl-std="), driverOptions.size());
  std::string text = fmt::format("#define __OPENCL_VERSION__ {}\n#define __OPENCL_C_VERSION__ {}\n",
                                 toNumber(context.getText(CL_DEVICE_VERSION)),
                                 toNumber(driverOptions.substr(standard)));
  for (const std::string_view version : {"1_0", "1_1", "1_2", "2_0", "3_0"})
    text += fmt::format("#define CL_VERSION_{} {}{}0\n", version, version[0], version[2]);
  for (const std::string &name :
       common::split(context.getText(CL_DEVICE_EXTENSIONS) + " __ENDIAN_LITTLE__ __clang__"))
    text += fmt::format("#define {} 1\n", name);
  text += "#define SE_GLOBAL __global\n";

  const std::vector<std::string> words = common::split(driverOptions);
  std::vector<const char *> list(words.size() + 1);
  std::ranges::transform(words, list.begin(), &std::string::c_str);
  return text + common::getDefinitions(list.data());
}

} // namespace streamexecutor::opencl
