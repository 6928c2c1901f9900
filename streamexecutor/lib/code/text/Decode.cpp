#include "code/text/Decode.h"

#include "support/Errors.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <system_error>

namespace streamexecutor::detail {
namespace {

using namespace std::literals;

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

struct WideEncoding {
  const char *name;
  std::size_t unitBytes;
  bool bigEndian;
  std::string_view mark;

  char32_t read(std::string_view bytes, std::size_t index) const {
    char32_t unit = 0;
    for (std::size_t i = 0; i < unitBytes; ++i) {
      const std::size_t byte = index * unitBytes + (bigEndian ? i : unitBytes - 1 - i);
      unit = unit << 8 | static_cast<unsigned char>(bytes[byte]);
    }
    return unit;
  }
};

// UTF-32 first, since its little-endian mark starts with that of UTF-16.
constexpr WideEncoding wideEncodings[] = {{"UTF-32LE", 4, false, "\xff\xfe\0\0"sv},
                                          {"UTF-32BE", 4, true, "\0\0\xfe\xff"sv},
                                          {"UTF-16LE", 2, false, "\xff\xfe"},
                                          {"UTF-16BE", 2, true, "\xfe\xff"}};

const WideEncoding *detectWideEncoding(std::string_view bytes) {
  for (const WideEncoding &encoding : wideEncodings) {
    if (bytes.starts_with(encoding.mark))
      return &encoding;
  }
  // Without a mark: code is mostly ASCII, and only the right encoding shows that.
  for (const WideEncoding &encoding : wideEncodings) {
    const std::size_t units = std::min<std::size_t>(bytes.size() / encoding.unitBytes, 4096);
    std::size_t ascii = 0;
    for (std::size_t index = 0; index < units; ++index) {
      const char32_t unit = encoding.read(bytes, index);
      ascii += unit != 0 && unit < 0x80;
    }
    if (ascii > 1 && ascii * 4 > units)
      return &encoding;
  }
  return nullptr;
}

/// `bytes` as UTF-8. Where they are invalid, `repair` takes some from the front and gives their
/// text.
std::string convert(std::string_view bytes, const char *encoding, auto repair) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "iconv cannot read "s + encoding);
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
  std::string text;
  while (!bytes.empty()) {
    char buffer[4096], *output = buffer, *input = const_cast<char *>(bytes.data());
    std::size_t room = sizeof buffer, left = bytes.size();
    const bool stuck =
        iconv(converter, &input, &left, &output, &room) == SIZE_MAX && errno != E2BIG;
    text.append(buffer, output);
    bytes = {input, left};
    if (stuck)
      text += repair(bytes);
  }
  return text;
}

std::string decodeWide(std::string_view bytes, const WideEncoding &encoding) {
  return convert(bytes, encoding.name, [&](std::string_view &rest) {
    // UTF-32 that was made by widening each unit of UTF-16 still has surrogate pairs.
    if (rest.size() >= 8 && encoding.read(rest, 0) >> 10 == 0xd800 >> 10 &&
        encoding.read(rest, 1) >> 10 == 0xdc00 >> 10) {
      const std::size_t low = encoding.bigEndian ? 2 : 0;
      const std::string pair{rest[low], rest[low + 1], rest[low + 4], rest[low + 5]};
      rest.remove_prefix(8);
      return decodeWide(pair, wideEncodings[encoding.bigEndian ? 3 : 2]);
    }
    rest.remove_prefix(encoding.unitBytes);
    return "\xef\xbf\xbd"s; // U+FFFD, the replacement character.
  });
}

/// Ends every line with '\n', and drops the marks that joining files leaves at the start of one.
std::string normalizeLines(std::string_view text) {
  std::string result;
  result.reserve(text.size() + 1);
  while (!text.empty()) {
    while (text.starts_with(byteOrderMark))
      text.remove_prefix(byteOrderMark.size());
    const std::size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    result.append(text.substr(0, end)) += '\n';
    text.remove_prefix(end);
    // "\r\r\n" is a CRLF that went through a second conversion.
    const std::size_t ending = text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : 1;
    text.remove_prefix(std::min(ending, text.size()));
  }
  return result;
}

} // namespace

std::string repairUtf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; }))
    return std::string(bytes);
  std::string text;
  while (!bytes.empty()) {
    // glibc accepts sequences past U+10FFFF, unless they are cut after their first byte.
    const auto cut = std::ranges::adjacent_find(
        bytes, [](unsigned char a, unsigned char b) { return (a << 8 | b) >= 0xf490; });
    const std::string_view piece = bytes.substr(0, cut - bytes.begin() + 1);
    bytes.remove_prefix(piece.size());
    text += convert(piece, "UTF-8", [](std::string_view &rest) {
      const unsigned char latin1 = rest[0];
      rest.remove_prefix(1);
      return std::string{static_cast<char>(0xc0 | latin1 >> 6), static_cast<char>(latin1 & 0xbf)};
    });
  }
  return text;
}

Expected<std::string> decodeSource(std::string_view bytes) {
  const WideEncoding *encoding = detectWideEncoding(bytes);
  if (encoding && bytes.size() % encoding->unitBytes != 0)
    return invalid("it looks like UTF-{} text that was cut short: it has {} bytes",
                   encoding->unitBytes * 8, bytes.size());
  std::string text = encoding ? decodeWide(bytes, *encoding) : repairUtf8(bytes);
  // A C string's terminator, and the end-of-file character of DOS editors.
  text.erase(text.find_last_not_of("\0\x1a"sv) + 1);
  std::string result = normalizeLines(text);
  if (const std::size_t zero = result.find('\0'); zero != result.npos)
    return invalid("it is not text: line {} has a zero byte",
                   1 + std::count(result.begin(), result.begin() + zero, '\n'));
  return result;
}

} // namespace streamexecutor::detail
