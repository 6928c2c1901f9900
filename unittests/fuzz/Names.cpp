#include "Support.h"
#include "Targets.h"
#include "api/DeviceName.h"
#include "code/Options.h"
#include "code/TypeMatch.h"
#include "code/cache/DiskCache.h"
#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Symbols.h>

#ifdef SE_FUZZ_HOST
#include "host/compiler/Options.h"
#endif
#ifdef SE_FUZZ_OPENCL
#include "FakeDriver.h"
#include "opencl/compiler/Options.h"
#endif

#include <optional>

namespace streamexecutor::fuzz {
namespace {

/// Empty unless `digits` is a decimal number that fits.
std::optional<std::uint64_t> readDigitsPlainly(std::string_view digits) {
  std::uint64_t value = 0;
  for (const char c : digits)
    if (c < '0' || c > '9' || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, c - '0', &value))
      return std::nullopt;
  return digits.empty() ? std::nullopt : std::optional(value);
}

void checkDeviceName(std::string_view text) {
  const Expected<detail::DeviceName> name = detail::parseDeviceName(text);
  const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && isSpace(text.front()))
    text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back()))
    text.remove_suffix(1);
  const std::string_view platform = text.substr(0, text.find(':'));
  const auto index = readDigitsPlainly(platform == text ? "0" : text.substr(platform.size() + 1));
  if (platform.empty() || !index)
    require(name.takeError().getCode() == ErrorCode::InvalidArgument, "a bad name is refused");
  else
    require(name && name->platform == platform && name->index == *index, "a good name is read");
}

void checkByteCount(std::string_view text) {
  const int shift = text.ends_with('K') ? 10 : text.ends_with('M') ? 20 : text.ends_with('G') * 30;
  std::optional<std::uint64_t> bytes = readDigitsPlainly(text.substr(0, text.size() - (shift > 0)));
  if (bytes && __builtin_mul_overflow(*bytes, std::uint64_t{1} << shift, &*bytes))
    bytes.reset();
  require(detail::parseByteCount(text) == bytes, "a size is a number and at most one unit");
}

void checkTypeName(std::string_view text) {
  using namespace detail;
  if (const std::optional<BuiltinType> type = parseBuiltinType(text))
    require(type->elementBytes != 0 && type->lanes <= 16, "a built-in type has a size");
  for (const TypeInfo *host :
       {&typeInfo<int>, &typeInfo<std::array<float, 4>>, &typeInfo<void (*)()>,
        &typeInfo<float (*)(std::array<float, 4>, const int *, double **, long)>})
    for (const TypeClass typeClass : {TypeClass::Struct, TypeClass::Function})
      require(!typesMatch(*host, {{}, typeClass, host->bytes, std::string(text)}) ||
                  !typesMatch(*host, {{}, typeClass, host->bytes + 1, std::string(text)}),
              "no name makes up for a wrong size");
}

void checkOptions(std::string_view text) {
  detail::SourceData source;
  // With "-I" at its very start, the text would be looked up as a folder.
  source.options.push_back({"", " " + std::string(text)});
  if (const auto settings = detail::getBuildSettings(source, "any"))
    require(std::ranges::count(settings->options, "") == 0, "no option is empty");

  const Lines options(text);
  const std::string definitions = kit::getDefinitions(options.get());
  require(definitions.empty() || definitions.ends_with('\n'), "definitions are whole lines");
#ifdef SE_FUZZ_HOST
  const std::vector<std::string> translated = host::translateOptions(options.get());
  require(!host::checkSanitizers(translated) ==
              !host::checkSanitizers(host::selectLastingOptions(translated)),
          "the lasting options keep the sanitizers");
#endif
#ifdef SE_FUZZ_OPENCL
  setDriverReplies({std::string(text), {}, {}, {}});
  const opencl::Context context;
  const std::string driverOptions = opencl::getDriverOptions(options.get());
  require(opencl::getPredefinedMacros(context, driverOptions).ends_with('\n'),
          "predefined macros are whole lines");
#endif
}

} // namespace

void checkNames(std::string_view input) {
  checkDeviceName(input);
  checkByteCount(input);
  checkTypeName(input);
  checkOptions(input);
  require(kit::getSourceName(input).empty() == input.empty(), "a symbol keeps a name");
}

} // namespace streamexecutor::fuzz
