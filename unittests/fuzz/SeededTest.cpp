// Runs the targets on inputs that are too many or too large to keep as files.
#include "Targets.h"
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace streamexecutor::fuzz {
namespace {

using namespace std::string_view_literals;

std::string repeat(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0)
    result += text;
  return result;
}

/// Fewer than `limit` of the pieces, in a row.
std::string joinSome(std::mt19937 &random, std::span<const std::string_view> pieces,
                     unsigned limit) {
  std::string text;
  for (unsigned count = random() % limit; count > 0; --count)
    text += pieces[random() % pieces.size()];
  return text;
}

TEST(Seeded, DamagedKernelsAreRewrittenOrRefused) {
  const std::string_view noise[] = {"\\\n",         "\"",        "'",  "/*",         "R\"(",
                                    "\n#if 0\n",    "\n#else\n", "##", "\n#endif\n", "\n#define x(",
                                    "\n#line 9 \"", "<<<",       "::", "&"};
  std::mt19937 random(1);
  for (const char *name : {"/Algorithms.cu", "/Language.cu", "/Cpp.cu"}) {
    std::ifstream file(SE_TEST_KERNELS + std::string(name));
    const std::string original(std::istreambuf_iterator<char>(file), {});
    ASSERT_FALSE(original.empty());
    const std::vector<kit::Token> tokens = kit::tokenize(original);
    for (int round = 0; round < 100; ++round) {
      std::string text = original;
      for (unsigned changes = 1 + random() % 3; changes > 0; --changes)
        text.replace(tokens[random() % tokens.size()].end % text.size(), random() % 6,
                     random() % 4 == 0 ? noise[random() % std::size(noise)]
                                       : tokens[random() % tokens.size()].text);
      text.resize(round % 5 == 0 ? random() % text.size() : text.size());
      ASSERT_NO_THROW(checkSource(text)) << text;
    }
  }
}

TEST(Seeded, DeepNestingDoesNotOverflowTheStack) {
  constexpr std::size_t depth = 20000;
  for (const std::string_view piece : {"(", "{", "-", "*", "if (1) ", "x = ", "1 ? 1 : ", "(int)",
                                       "struct {", "a: ", "sizeof ", "alignas(", "int (*"})
    EXPECT_NO_THROW(checkSource("__global__ void k(int x) {" + repeat(piece, depth))) << piece;
  EXPECT_NO_THROW(checkSource("#if " + repeat("(", depth)));
  EXPECT_NO_THROW(checkSource(repeat("namespace a {", depth)));
  EXPECT_NO_THROW(checkSource(repeat("#if 0\n__global__\n", 500) + repeat("#endif\n", 500)));
  EXPECT_NO_THROW(checkSource("#define f(x) x\n" + repeat("f(", 500) + repeat(")", 500)));
}

TEST(Seeded, IncludesOfRandomPiecesAreExpandedOrRefused) {
  constexpr std::string_view pieces[] = {
      "\n#include \"a.h\"\n", "\n#include \"b.h\"\n", "\n#include \"c.h\"", "\n#include X\n",
      "\n#define X \"c.h\"\n", "\n#undef X\n", "\n#define Q(x) #x\n#define E(x) Q(x)\n",
      "\n#include E(X)\n", "\n#pragma once\n", "\n#line 7 \"x\"\n",
      "\n#ifdef X\n#include \"b.h\"\n#else\n#define X \"b.h\"\n#endif\n", "\n#if 0\n", "\n#endif\n",
      "\n#if __has_include(\"b.h\")\n#endif\n",
      // Then what may hide or break those.
      "\1", "\1", "/*", "*/", "//", "R\"(", ")\"", "'", "\"", "\\\n", "\\", "\r", "\xe9",
      "\xff\xfe", "\0"sv, "#", "x"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string input = joinSome(random, pieces, 16);
    ASSERT_NO_THROW(checkIncludes(input)) << testing::PrintToString(input);
    ASSERT_NO_THROW(checkCacheEntry(input)) << testing::PrintToString(input);
  }
}

TEST(Seeded, DeviceNamesOfRandomPiecesAreReadOrRefused) {
  constexpr std::string_view pieces[] = {
      "host", ":",  ":",    "0",    "7",  "-",  "+",
      " ",    "\n", "\0"sv, "\xff", "{}", "0x", "1844674407370955161",
      "5",    "6"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = (round % 2 ? "cuda:" : "") + joinSome(random, pieces, 5);
    ASSERT_NO_THROW(checkNames(text)) << testing::PrintToString(text);
  }
}

} // namespace
} // namespace streamexecutor::fuzz
