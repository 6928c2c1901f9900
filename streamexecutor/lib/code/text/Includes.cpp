#include "code/text/Includes.h"

#include "code/text/Decode.h"
#include "code/text/Macros.h"

#include <streamexecutor/Source.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace streamexecutor::detail {
namespace {

using enum DirectiveKind;

constexpr std::size_t maxDepth = 200;
/// Each costs another pass. See Expander.
constexpr std::size_t maxChoosers = 16;
/// How often a file may be inside itself where a condition could end the recursion.
constexpr std::ptrdiff_t maxReentries = 3;
/// Guarded headers under many conditions can multiply without bound, unlike in a compiler.
constexpr std::size_t maxRepeatedBytes = std::size_t{4} << 20;

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : repairUtf8(text)) {
    if (c == '"' || c == '\\')
      quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

class Expander {
public:
  /// `choosers` are the macros that name a header and have several possible values. It adds any
  /// that it finds and gives up, to be run again.
  Expander(HeaderFiles &headers, std::set<std::string_view> &choosers)
      : headers_(headers), choosers_(choosers) {}

  /// Appends a file. It stops early, with success, once hasGivenUp().
  Error expand(const ScannedFile &file, const FileLocation &location);
  bool hasGivenUp() const { return hasGivenUp_; }
  std::string takeText() { return std::move(text_); }

private:
  struct Frame {
    const ScannedFile *file;
    const FileLocation *location;
    std::size_t conditionDepth;
    bool isRepeat;
    std::size_t number;
    std::string quotedName;
    std::size_t lineShift = 0; ///< From the user's own #line.
    std::size_t copied = 0;    ///< How much of the file is in the text.
    std::size_t depth = 0;     ///< Of this file's own conditionals.
    std::size_t deadDepth = 0; ///< That of the enclosing `#if 0`, if any.
    bool guardIsOpen = false;  ///< Inside a guard that does not count as a condition.
    bool hasMoved = false;     ///< Lines were added, which a skipped branch would miscount.
  };
  struct FileState {
    std::size_t number;
    std::optional<Conditions::Mark> included;
  };

  Error handle(Frame &frame, const Directive &directive);
  void handleConditional(Frame &frame, const Directive &directive);
  Error handleInclude(Frame &frame, const Directive &directive);
  Error includeChoices(Frame &frame, const Directive &directive);
  Error include(Frame &frame, const Directive &directive, const FileLocation &location);
  void noteMacro(Frame &frame, const Directive &directive);
  Error findCycle(const ScannedFile &file, const FileLocation &location) const;
  void answerHasInclude(Frame &frame, const Directive &directive);

  void copyUpTo(Frame &frame, std::size_t end) {
    text_.append(frame.file->text, frame.copied, end - frame.copied);
    frame.copied = end;
  }
  void restoreLine(const Frame &frame, std::size_t line) {
    text_ += fmt::format("#line {} {}\n", line + frame.lineShift, frame.quotedName);
  }
  /// Puts one line in the place of a directive.
  void replace(Frame &frame, const Directive &directive, std::string_view line) {
    copyUpTo(frame, directive.begin);
    text_.append(line).append(directive.nextLine - directive.line, '\n');
    frame.copied = directive.end;
  }

  HeaderFiles &headers_;
  std::set<std::string_view> &choosers_;
  std::string text_;
  Conditions conditions_;
  std::vector<const Frame *> stack_;
  std::unordered_map<const ScannedFile *, FileState> states_;
  Macros macros_{conditions_};
  std::unordered_multimap<std::string_view, const ScannedFile *> guarded_;
  std::size_t repeatedBytes_ = 0;
  bool hasGivenUp_ = false;
};

Error Expander::expand(const ScannedFile &file, const FileLocation &location) {
  const auto [entry, isFirst] = states_.try_emplace(&file, FileState{states_.size(), {}});
  entry->second.included = conditions_.getMark();
  if (isFirst && !file.guard.empty())
    guarded_.emplace(file.guard, &file);
  if (!isFirst && file.isProtected) {
    repeatedBytes_ += file.text.size();
    hasGivenUp_ |= repeatedBytes_ > maxRepeatedBytes;
  }
  const bool isRepeat =
      (!isFirst && file.isProtected) || (!stack_.empty() && stack_.back()->isRepeat);
  Frame frame{&file,
              &location,
              conditions_.getDepth(),
              isRepeat,
              entry->second.number,
              quote(location.name)};

  // A `#pragma once` under a condition makes the whole file depend on that condition.
  const bool isUncertain = file.mentionsOnce && !file.isProtected;
  if (file.mentionsOnce)
    text_ += fmt::format("#ifndef SE_INCLUDED_{}\n", frame.number);
  if (isUncertain)
    conditions_.enter();
  restoreLine(frame, 1);
  stack_.push_back(&frame);
  for (const Directive &directive : file.directives) {
    if (hasGivenUp_)
      return Error::success();
    if (Error error = handle(frame, directive))
      return error;
  }
  if (hasGivenUp_)
    return Error::success();
  stack_.pop_back();
  copyUpTo(frame, file.text.size());
  text_ += '\n'; // The file may end with a backslash.
  if (isUncertain)
    conditions_.leave();
  if (file.mentionsOnce)
    text_ += "#endif\n";
  return text_.size() > Source::maxBytes ? sourceTooLarge(text_.size()) : Error::success();
}

Error Expander::handle(Frame &frame, const Directive &directive) {
  if (directive.kind == If || directive.kind == Else || directive.kind == Endif)
    handleConditional(frame, directive);
  if (frame.deadDepth != 0)
    return Error::success();
  switch (directive.kind) {
  case Include:
    return handleInclude(frame, directive);
  case IncludeNext:
    hasGivenUp_ = true;
    break;
  case Define:
  case Undef:
    noteMacro(frame, directive);
    break;
  case Once:
    replace(frame, directive, fmt::format("#define SE_INCLUDED_{}", frame.number));
    break;
  case Line: {
    const std::string &argument = directive.argument;
    std::size_t line = 0;
    std::from_chars(argument.data(), argument.data() + argument.size(), line);
    // Under a condition it may not take effect, and the file's real lines are the safer guess.
    if (line != 0 && frame.depth == (frame.guardIsOpen ? 1 : 0)) {
      frame.lineShift = line - directive.nextLine;
      if (const std::size_t name = argument.find('"'); name != argument.npos)
        frame.quotedName = argument.substr(name);
    }
    break;
  }
  default:
    break;
  }
  return Error::success();
}

void Expander::handleConditional(Frame &frame, const Directive &directive) {
  const ScannedFile &file = *frame.file;
  if (directive.kind != If) {
    if (frame.deadDepth == frame.depth)
      frame.deadDepth = 0;
    if (frame.depth == 1 && frame.guardIsOpen)
      frame.guardIsOpen = false;
    else
      conditions_.leave();
    --frame.depth;
  }
  if (directive.kind != Endif) {
    ++frame.depth;
    // Past a guard that only this file defines, the file's body has run, now or before.
    const Macro *macro = macros_.find(file.guard);
    if (!file.guard.empty() && &directive == &file.directives[file.guardIndex] &&
        (!macro || macro->definer == &file))
      frame.guardIsOpen = true;
    else
      conditions_.enter();
    if (frame.deadDepth == 0 && directive.argument == "0")
      frame.deadDepth = frame.depth;
    answerHasInclude(frame, directive);
  }
  if (directive.kind != If && frame.hasMoved) {
    copyUpTo(frame, directive.end);
    restoreLine(frame, directive.nextLine);
  }
}

/// The compiler cannot see the user's directories, so it would say no.
void Expander::answerHasInclude(Frame &frame, const Directive &directive) {
  constexpr std::string_view word = "__has_include";
  std::string_view rest = directive.argument;
  std::string answered;
  bool hasChanged = false;
  for (std::size_t start = 0; (start = rest.find(word)) != rest.npos;) {
    answered += rest.substr(0, start);
    rest.remove_prefix(start + word.size());
    const std::string_view call = trim(rest);
    if (!call.starts_with('(')) {
      answered += word;
      continue;
    }
    const std::size_t close = call.find(')');
    const std::optional<HeaderName> header = macros_.resolveHeader(trim(call.substr(1, close - 1)));
    hasGivenUp_ |= !header;
    if (header && close != call.npos && headers_.find(*header, *frame.location)) {
      answered += " 1 ";
      rest = call.substr(close + 1);
      hasChanged = true;
    } else {
      answered += word;
    }
  }
  if (hasChanged)
    replace(frame, directive, fmt::format("#{} {}{}", directive.keyword, answered, rest));
}

void Expander::noteMacro(Frame &frame, const Directive &directive) {
  const std::string_view name = leadingIdentifier(directive.argument);
  Macro &macro = macros_.note(directive, *frame.file, frame.isRepeat);
  if (directive.kind == Undef) {
    for (auto [entry, end] = guarded_.equal_range(name); entry != end; ++entry)
      states_.at(entry->second).included.reset();
  }
  if (choosers_.contains(name)) {
    // Directives cannot compare strings, so a number follows the macro's value.
    copyUpTo(frame, directive.end);
    text_ += fmt::format("#undef SE_CHOICE_{}\n", name);
    if (directive.kind == Define) {
      const auto known = std::ranges::find(macro.choices, macro.value);
      text_ += fmt::format("#define SE_CHOICE_{} {}\n", name, known - macro.choices.begin() + 1);
      if (known == macro.choices.end())
        macro.choices.push_back(macro.value);
    }
    restoreLine(frame, directive.nextLine);
    frame.hasMoved = true;
  }
  // A macro that hides __has_include asks about files out of our sight.
  hasGivenUp_ |= macro.value.find("__has_include") != macro.value.npos;
}

Error Expander::findCycle(const ScannedFile &file, const FileLocation &location) const {
  if (stack_.size() >= maxDepth)
    return fail(ErrorCode::CompileFailed, "includes are nested more than {} deep", maxDepth);
  const auto first = std::ranges::find(stack_, &file, &Frame::file);
  if (first == stack_.end() || ((*first)->conditionDepth != conditions_.getDepth() &&
                                std::ranges::count(stack_, &file, &Frame::file) <= maxReentries))
    return Error::success();
  std::string chain;
  auto frame = first;
  do {
    chain += (*frame)->location->name + " -> ";
  } while (++frame != stack_.end() && (*frame)->file != &file);
  return fail(ErrorCode::CompileFailed, "include cycle: {}{}; add an include guard or #pragma once",
              chain, location.name);
}

Error Expander::handleInclude(Frame &frame, const Directive &directive) {
  const std::optional<HeaderName> header = macros_.resolveHeader(directive.argument);
  if (!header)
    return includeChoices(frame, directive);
  const std::optional<FileLocation> &location = headers_.find(*header, *frame.location);
  if (!location)
    return Error::success();
  replace(frame, directive, "");
  return include(frame, directive, *location);
}

/// `#include MACRO`, where conditions decide the macro's value.
Error Expander::includeChoices(Frame &frame, const Directive &directive) {
  const std::string_view name = directive.argument;
  if (leadingIdentifier(name) != name || name.empty() || choosers_.insert(name).second) {
    hasGivenUp_ = true;
    return Error::success();
  }
  const Macro *macro = macros_.find(name);
  const auto choices = macro ? macro->choices : std::vector<std::string_view>();
  replace(frame, directive, "#if 0");
  for (std::size_t i = 0; i < choices.size() && !hasGivenUp_; ++i) {
    const std::optional<HeaderName> header = parseHeaderName(choices[i]);
    hasGivenUp_ = !header;
    if (!header || !headers_.find(*header, *frame.location))
      continue;
    text_ += fmt::format("#elif SE_CHOICE_{} == {}\n", name, i + 1);
    conditions_.enter();
    if (Error error = include(frame, directive, *headers_.find(*header, *frame.location)))
      return error;
    conditions_.leave();
  }
  text_ += "#else\n";
  restoreLine(frame, directive.line);
  text_ += fmt::format("#include {}\n#endif\n", name);
  restoreLine(frame, directive.nextLine);
  frame.hasMoved = true;
  return Error::success();
}

/// Appends what `directive` brings in.
Error Expander::include(Frame &frame, const Directive &directive, const FileLocation &location) {
  const Expected<ScannedFile> &file = headers_.read(location);
  if (file && file->isProtected) {
    const auto state = states_.find(&*file);
    if (state != states_.end() && state->second.included &&
        conditions_.holds(*state->second.included))
      return Error::success();
  }
  if (const Error fault = file ? findCycle(*file, location) : file.takeError()) {
    if (conditions_.getDepth() == 0)
      return addContext(fmt::format("{}:{}", frame.location->name, directive.line), fault);
    // It is a fault only if the compiler comes this way.
    restoreLine(frame, directive.line);
    text_ += fmt::format("#error {}\n", quote(fault.getMessage()));
  } else if (Error error = expand(*file, location)) {
    return error;
  }
  restoreLine(frame, directive.nextLine);
  frame.hasMoved = true;
  return Error::success();
}

} // namespace

Expected<ExpandedSource> expandIncludes(const IncludeRequest &request) {
  if (request.bytes.size() > Source::maxBytes)
    return sourceTooLarge(request.bytes.size());
  HeaderFiles headers(request.directories, request.compilerDirectories, request.identify);
  const FileLocation preambleLocation{{}, "<preamble>"};
  const Expected<ScannedFile> preamble =
      scanDirectives(std::string(request.preamble), preambleLocation.name);
  if (!preamble)
    return preamble.takeError();
  const FileLocation location{request.path, request.name,
                              request.identify(request.path).value_or(FileIdentity{})};
  const Expected<ScannedFile> &file = headers.adopt(location, request.bytes);
  if (!file)
    return file.takeError();

  std::set<std::string_view> choosers;
  for (std::size_t attempt = 0; attempt == choosers.size() && attempt < maxChoosers; ++attempt) {
    Expander expander(headers, choosers);
    Error error = preamble->text.empty() ? Error() : expander.expand(*preamble, preambleLocation);
    if (!error && !expander.hasGivenUp())
      error = expander.expand(*file, location);
    if (error)
      return error;
    if (!expander.hasGivenUp())
      return ExpandedSource{expander.takeText(), true, !headers.compilerMayFindMore()};
  }
  return ExpandedSource{
      fmt::format("{}\n#line 1 {}\n{}\n", preamble->text, quote(request.name), file->text), false,
      false};
}

} // namespace streamexecutor::detail
