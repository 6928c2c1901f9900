#include "compile/Decode.h"

#include "support/Errors.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

struct WideEncoding {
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
constexpr WideEncoding wideEncodings[] = {{4, false, "\xff\xfe\0\0"sv},
                                          {4, true, "\0\0\xfe\xff"sv},
                                          {2, false, "\xff\xfe"},
                                          {2, true, "\xfe\xff"}};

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

void appendUtf8(std::string &text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  int trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xff80 >> trailing | point >> 6 * trailing);
  while (trailing-- > 0)
    text += static_cast<char>(0x80 | (point >> 6 * trailing & 0x3f));
}

Expected<std::string> decodeWide(std::string_view bytes, const WideEncoding &encoding) {
  if (bytes.size() % encoding.unitBytes != 0)
    return invalid("it looks like UTF-{} text that was cut short: it has {} bytes",
                   encoding.unitBytes * 8, bytes.size());
  const std::size_t units = bytes.size() / encoding.unitBytes;
  std::string text;
  text.reserve(units);
  for (std::size_t index = 0; index < units; ++index) {
    char32_t point = encoding.read(bytes, index);
    if (point >> 10 == 0xd800 >> 10 && index + 1 < units) {
      if (const char32_t low = encoding.read(bytes, index + 1); low >> 10 == 0xdc00 >> 10) {
        point = 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff));
        ++index;
      }
    }
    const bool valid = point <= 0x10ffff && point >> 11 != 0xd800 >> 11;
    appendUtf8(text, valid ? point : U'\ufffd');
  }
  return text;
}

/// The length of the multi-byte character that `bytes` starts with, or zero if it is not one.
std::size_t measureUtf8(std::string_view bytes) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
  const std::size_t length = byte(0) >= 0xf0 ? 4 : byte(0) >= 0xe0 ? 3 : 2;
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || bytes.size() < length)
    return 0;
  char32_t point = byte(0) & 0x7f >> length;
  for (std::size_t i = 1; i < length; ++i) {
    if (byte(i) >> 6 != 2)
      return 0;
    point = point << 6 | (byte(i) & 0x3f);
  }
  constexpr char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return point >= least[length] && point <= 0x10ffff && point >> 11 != 0xd800 >> 11 ? length : 0;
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
  std::string text;
  text.reserve(bytes.size());
  while (true) {
    const std::size_t ascii =
        std::ranges::find_if(bytes, [](unsigned char c) { return c >= 0x80; }) - bytes.begin();
    text += bytes.substr(0, ascii);
    bytes.remove_prefix(ascii);
    if (bytes.empty())
      return text;
    const std::size_t length = measureUtf8(bytes);
    if (length != 0)
      text += bytes.substr(0, length);
    else
      appendUtf8(text, static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

Expected<std::string> decodeSource(std::string_view bytes) {
  const WideEncoding *encoding = detectWideEncoding(bytes);
  Expected<std::string> text = encoding ? decodeWide(bytes, *encoding) : repairUtf8(bytes);
  if (!text)
    return text;
  // A C string's terminator, and the end-of-file character of DOS editors.
  text->erase(text->find_last_not_of("\0\x1a"sv) + 1);
  std::string result = normalizeLines(*text);
  if (const std::size_t zero = result.find('\0'); zero != result.npos)
    return invalid("it is not text: line {} has a zero byte",
                   1 + std::count(result.begin(), result.begin() + zero, '\n'));
  return result;
}

} // namespace streamexecutor::detail
