#include "opencl/compiler/Options.h"

#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

namespace streamexecutor::opencl {

std::string getDriverOptions(const char *const *options) {
  std::string text = "-cl-kernel-arg-info";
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
       kit::split(context.getText(CL_DEVICE_EXTENSIONS) + " __ENDIAN_LITTLE__ __clang__"))
    text += fmt::format("#define {} 1\n", name);
  text += "#define SE_GLOBAL __global\n";

  const std::vector<std::string> words = kit::split(driverOptions);
  std::vector<const char *> list(words.size() + 1);
  std::ranges::transform(words, list.begin(), &std::string::c_str);
  return text + kit::getDefinitions(list.data());
}

} // namespace streamexecutor::opencl
