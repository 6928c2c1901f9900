#include "code/Options.h"

#include "code/text/Decode.h"
#include "code/text/Directives.h"

#include <algorithm>
#include <filesystem>

namespace streamexecutor::detail {
namespace {

enum class Meaning { Define, Undefine, Directory, Include };

constexpr std::pair<std::string_view, Meaning> flags[] = {{"-D", Meaning::Define},
                                                          {"--define-macro", Meaning::Define},
                                                          {"-U", Meaning::Undefine},
                                                          {"--undefine-macro", Meaning::Undefine},
                                                          {"-I", Meaning::Directory},
                                                          {"--include-path", Meaning::Directory},
                                                          {"-isystem", Meaning::Directory},
                                                          {"-iquote", Meaning::Directory},
                                                          {"-idirafter", Meaning::Directory},
                                                          {"-include", Meaning::Include},
                                                          {"--pre-include", Meaning::Include},
                                                          {"-imacros", Meaning::Include}};

/// Splits at spaces that are not within quotes. A definition keeps the quotes of its value, since
/// no shell stands between the program and the compiler.
Error splitWords(std::string_view text, std::vector<std::string> &words) {
  std::error_code ignored;
  if (text.starts_with("-I") && std::filesystem::is_directory(trim(text.substr(2)), ignored)) {
    words.push_back("-I" + std::string(trim(text.substr(2))));
    return Error::success();
  }
  std::string word;
  char quote = 0;
  bool keepsQuote = false;
  for (const char c : std::string(text) + ' ') {
    if (c == '\0')
      return invalid("an option has a zero byte");
    if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      if (quote == 0)
        keepsQuote = word.find('=') != word.npos && (word[0] != '-' || word.starts_with("-D"));
      quote = quote != 0 ? 0 : c;
      if (keepsQuote)
        word += c;
    } else if (quote != 0 || static_cast<unsigned char>(c) > ' ') {
      word += c;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, {}));
    }
  }
  return quote == 0 ? Error::success() : invalid("the option `{}` has an unclosed quote", text);
}

Error addDefinition(std::string &directives, std::string_view name, std::string_view value) {
  const std::string_view macro = leadingIdentifier(name);
  const std::string_view parameters = name.substr(macro.size());
  if (macro.empty() || name.find_first_of("\r\n") != name.npos ||
      !(parameters.empty() || (parameters.starts_with('(') && parameters.ends_with(')'))))
    return invalid("cannot define '{}': that is not a macro's name", name);
  Expected<std::string> lines = decodeSource(value);
  if (!lines)
    return addContext(fmt::format("the value of '{}'", name), lines.takeError());
  directives += repairUtf8(fmt::format("#undef {}\n#define {} ", macro, name));
  for (const char c : *lines)
    directives += c == '\n' ? std::string_view(" \\\n") : std::string_view(&c, 1);
  directives += '\n';
  return Error::success();
}

Error apply(BuildSettings &settings, Meaning meaning, std::string_view value) {
  switch (meaning) {
  case Meaning::Define: {
    const std::size_t equals = value.find('=');
    return addDefinition(settings.directives, value.substr(0, equals),
                         equals == value.npos ? "1" : value.substr(equals + 1));
  }
  case Meaning::Undefine:
    if (leadingIdentifier(value) != value)
      return invalid("cannot undefine '{}': that is not a macro's name", value);
    settings.directives += fmt::format("#undef {}\n", repairUtf8(value));
    break;
  case Meaning::Directory:
    settings.includeDirectories.emplace_back(value);
    break;
  case Meaning::Include:
    if (value.find_first_of("\"\r\n") != value.npos)
      return invalid("cannot include '{}': its name has a double quote or a line break", value);
    settings.directives += fmt::format("#include \"{}\"\n", value);
    break;
  }
  return Error::success();
}

} // namespace

Expected<BuildSettings> getBuildSettings(const SourceData &source, std::string_view platform) {
  BuildSettings settings;
  settings.includeDirectories = source.includeDirectories;
  for (const SourceData::Definition &definition : source.definitions) {
    if (Error error = addDefinition(settings.directives, definition.name, definition.value))
      return error;
  }

  std::vector<std::string> words;
  for (const SourceData::Option &option : source.options) {
    if (!option.platform.empty() && option.platform != platform)
      continue;
    if (Error error = splitWords(option.text, words))
      return error;
  }
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto flag =
        std::ranges::find_if(flags, [&](auto &f) { return word->starts_with(f.first); });
    if (flag == std::end(flags)) {
      settings.options.push_back(*word);
      continue;
    }
    std::string_view value = std::string_view(*word).substr(flag->first.size());
    if (value.starts_with('='))
      value.remove_prefix(1);
    if (value.empty() && ++word == words.end())
      return invalid("the option {} needs a value", flag->first);
    if (Error error = apply(settings, flag->second, value.empty() ? *word : value))
      return error;
  }
  return settings;
}

} // namespace streamexecutor::detail
