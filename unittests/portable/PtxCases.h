/// \file
/// Turns the lines of kernels/Instructions.txt into a kernel, and makes its inputs.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <cstdint>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace streamexecutor::test {

struct PtxCase {
  std::uint32_t checksum;
  std::string pattern;
  std::vector<std::string> forms; ///< One for each way to make the pattern's choices.
};

inline void expandChoices(const std::string &pattern, std::vector<std::string> &forms) {
  const std::size_t open = pattern.find('<'), close = pattern.find('>');
  if (open == pattern.npos)
    return forms.push_back(pattern);
  std::istringstream choices(pattern.substr(open + 1, close - open - 1));
  for (std::string choice; std::getline(choices, choice, '/');)
    expandChoices(pattern.substr(0, open) + choice + pattern.substr(close + 1), forms);
}

inline std::vector<PtxCase> readPtxCases(const std::string &text, const std::string &section) {
  std::istringstream lines(text.substr(text.find('\n', text.find('[' + section + ']')) + 1));
  std::vector<PtxCase> cases;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    PtxCase &one = cases.emplace_back();
    one.checksum = std::stoul(line, nullptr, 16);
    one.pattern = line.substr(line.find(' ') + 1);
    expandChoices(one.pattern, one.forms);
  }
  return cases;
}

/// A sample has three inputs of each of these kinds.
inline constexpr std::string_view operandKinds = "hrfldxn";

/// The statement that runs one form.
inline std::string writePtxForm(const std::string &form) {
  constexpr std::string_view constraints = "hrfldrr";
  std::string text, inputs;
  std::size_t result = 0, count = 0;
  for (std::size_t i = 0; i < form.size(); ++i) {
    const std::size_t kind = operandKinds.find(form[i]);
    if (kind == form.npos || i == 0 || form[i - 1] != ' ' || !std::isdigit(form[i + 1])) {
      text += form[i] == '%' ? "%%" : std::string(1, form[i]);
    } else if (const char digit = form[++i]; digit == '0') {
      result = kind;
      text += "%0";
    } else {
      inputs += fmt::format("{}\"{}\"({}{})", count == 0 ? "" : ", ", constraints[kind],
                            operandKinds[kind], digit);
      text += fmt::format("%{}", ++count);
    }
  }
  return fmt::format("asm volatile(\"{{ .reg .pred p, q, c; .reg .b16 a, b; .reg .b32 t, u; "
                     ".reg .b64 w; {0}; }}\" : \"={1}\"({1}0) : {2}); *out = toBits({1}0); "
                     "out += samples;\n",
                     text, constraints[result], inputs);
}

/// The kernel `run` leaves each form's results in a row.
inline std::string writePtxKernel(std::span<const PtxCase> cases, bool hasDoubles) {
  std::string source = R"(
    typedef unsigned long long Bits;
    __device__ Bits toBits(unsigned short x) { return x; }
    __device__ Bits toBits(unsigned x) { return x; }
    __device__ Bits toBits(Bits x) { return x; }
    __device__ Bits toBits(float x) { return __float_as_uint(x); }
    // Which NaN a double becomes is left open.
    __device__ Bits toBits(double x) { return x != x ? ~0ULL : __double_as_longlong(x); }
    #define READ(T, x, from) T x##0, x##1 = from(*in++), x##2 = from(*in++), x##3 = from(*in++);
    __global__ void run(Bits *out, const Bits *in, int samples) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      out += i, in += 21 * i;
      READ(unsigned short, h, ) READ(unsigned, r, ) READ(float, f, __uint_as_float) READ(Bits, l, )
  )";
  source += hasDoubles ? "READ(double, d, __longlong_as_double)" : "in += 3;";
  source += "READ(unsigned, x, ) READ(unsigned, n, )\n";
  for (const PtxCase &one : cases)
    for (const std::string &form : one.forms)
      source += writePtxForm(form);
  return source + "}";
}

/// Half of the values are edges of their type, and the rest are seeded.
class PtxInputs {
public:
  std::vector<std::uint64_t> make(int samples) {
    std::vector<std::uint64_t> inputs;
    for (int i = 0; i < samples; ++i)
      for (const char kind : operandKinds)
        for (int operand = 0; operand < 3; ++operand)
          inputs.push_back(makeValue(kind));
    return inputs;
  }

private:
  std::uint64_t makeValue(char kind) {
    switch (kind) {
    case 'h':
      return flip() ? makeReal(16, 10, {0x3555}) : flip() ? makeReal(16, 7, {0x4780}) : makeInt(16);
    case 'r':
      return makeInt(32);
    case 'f': // The ends of the ranges of halves, 8-bit floats and integers.
      return makeReal(32, 23, {0x477ff000, 0x33000000, 0x43e80000, 0x4f000000, 0x5f000000});
    case 'l':
      return makeInt(64);
    case 'd':
      return makeReal(64, 52, {0x41dfffffffe00000, 0x43e0000000000000, 0x380fffffff000000});
    case 'x': {
      const std::uint64_t low = makeValue('h');
      return makeValue('h') << 16 | low;
    }
    default:
      return below(4) != 0 ? below(34) : flip() ? below(70) : 250 + below(20);
    }
  }

  std::uint64_t makeInt(int bits) {
    const std::uint64_t top = 1ULL << (bits - 1), all = top + (top - 1);
    const std::uint64_t edges[] = {0,   1,       2,       all, all - 1,
                                   top, top - 1, top + 1, 255, 1ULL << bits / 2};
    if (flip())
      return edges[below(std::size(edges))];
    const std::uint64_t shift = flip() ? 0 : below(bits), value = (random_() & all) >> shift;
    return flip() ? value : -value & all;
  }

  std::uint64_t makeReal(int bits, int fractionBits, std::vector<std::uint64_t> edges) {
    const std::uint64_t top = 1ULL << (bits - 1), unit = 1ULL << fractionBits;
    const std::uint64_t infinity = top - unit, one = top / 2 - unit, sign = flip() ? top : 0;
    edges.insert(edges.end(), {0, 0, 1, unit - 1, unit, one - unit, one - 1, one, one + 1,
                               one + unit / 2, infinity - 1, infinity, infinity + 1, top - 1});
    if (flip())
      return sign | edges[below(edges.size())];
    // Close exponents make sums cancel, and short fractions make ties.
    const std::uint64_t exponent = below(4) == 0 ? below(top / unit) : one / unit - 10 + below(24);
    const std::uint64_t dropped = flip() ? 0 : below(fractionBits);
    return sign | exponent * unit | below(unit) >> dropped << dropped;
  }

  std::uint64_t below(std::uint64_t end) { return random_() % end; }
  bool flip() { return below(2) != 0; }

  std::mt19937_64 random_{20};
};

inline std::uint32_t getChecksum(std::span<const std::uint64_t> values) {
  std::uint32_t checksum = 0;
  for (const std::uint64_t value : values)
    for (const std::uint32_t word : {value & UINT32_MAX, value >> 32})
      checksum = std::rotl((checksum ^ word) * 0x9e3779b1U, 13) + 1;
  return checksum;
}

} // namespace streamexecutor::test
