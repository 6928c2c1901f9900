#include "Sources.h"

#include "common/Tokenizer.h"

#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace streamexecutor::test {
namespace {

std::string repeat(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0)
    result += text;
  return result;
}

TEST(Fuzzing, DamagedKernelsAreTranslatedOrRefused) {
  const std::string_view noise[] = {"\\\n",         "\"",        "'",  "/*",         "R\"(",
                                    "\n#if 0\n",    "\n#else\n", "##", "\n#endif\n", "\n#define x(",
                                    "\n#line 9 \"", "<<<",       "::", "&"};
  std::mt19937 random(1);
  for (const char *name : {"/Algorithms.cu", "/Language.cu", "/Cpp.cu"}) {
    std::ifstream file(SE_TEST_KERNELS + std::string(name));
    const std::string original(std::istreambuf_iterator<char>(file), {});
    ASSERT_FALSE(original.empty());
    const std::vector<common::Token> tokens = common::tokenize(original);
    for (int round = 0; round < 150; ++round) {
      std::string text = original;
      for (unsigned changes = 1 + random() % 3; changes > 0; --changes)
        text.replace(tokens[random() % tokens.size()].end % text.size(), random() % 6,
                     random() % 4 == 0 ? noise[random() % std::size(noise)]
                                       : tokens[random() % tokens.size()].text);
      text.resize(round % 5 == 0 ? random() % text.size() : text.size());
      ASSERT_EQ(findBrokenPromise(text), "") << text;
    }
  }
}

TEST(Fuzzing, DeepNestingDoesNotOverflowTheStack) {
  constexpr std::size_t depth = 20000;
  for (const std::string_view piece : {"(", "{", "-", "*", "if (1) ", "x = ", "1 ? 1 : ", "(int)",
                                       "struct {", "a: ", "sizeof ", "alignas(", "int (*"})
    EXPECT_EQ(findBrokenPromise("__global__ void k(int x) {" + repeat(piece, depth)), "") << piece;
  EXPECT_EQ(findBrokenPromise("#if " + repeat("(", depth)), "");
  EXPECT_EQ(findBrokenPromise(repeat("namespace a {", depth)), "");
  EXPECT_EQ(findBrokenPromise(repeat("#if 0\n__global__\n", 500) + repeat("#endif\n", 500)), "");
  EXPECT_EQ(findBrokenPromise("#define f(x) x\n" + repeat("f(", 500) + repeat(")", 500)), "");
}

} // namespace
} // namespace streamexecutor::test
