// The tokenizer, the preprocessor and the kernel finder.
#include <streamexecutor/kit/detail/KernelFinder.h>
#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <gtest/gtest.h>

namespace streamexecutor::kit {
namespace {

using Strings = std::vector<std::string>;

Strings getWords(std::string_view text) {
  Strings words;
  for (const Token &token : tokenize(text))
    if (token.kind != TokenKind::Space && token.kind != TokenKind::Newline)
      words.emplace_back(token.text);
  return words;
}

/// The tokens after preprocessing, or else the error.
std::string expand(std::string_view text, std::string_view predefined = {}) {
  Preprocessed result = preprocess(text, "k.cu", predefined);
  std::erase_if(result.tokens, [](const Token &token) { return token.kind == TokenKind::Skipped; });
  return result.error.empty() ? joinTokens(result.tokens) : result.error;
}

Strings getKernelNames(std::string_view text) {
  Strings names;
  for (const KernelDefinition &kernel : findKernels(text))
    names.push_back(kernel.qualifiedName);
  return names;
}

TEST(Tokenizer, KeepsCommentsAndLiteralsWhole) {
  EXPECT_EQ(getWords("a/* \" */b// c \\\n d\n\"/*\\\"\"'\\''"),
            (Strings{"a", "/* \" */", "b", "// c \\\n d", "\"/*\\\"\"", "'\\''"}));
  EXPECT_EQ(getWords("u8R\"x(a)\"\n)x\" R \"b\""), (Strings{"u8R\"x(a)\"\n)x\"", "R", "\"b\""}));
  EXPECT_EQ(getWords("1'000 .5e-3f+0x1p+2>>=a...b"),
            (Strings{"1'000", ".5e-3f", "+", "0x1p+2", ">>=", "a", "...", "b"}));
}

TEST(Tokenizer, EndsAnOpenLiteralWithItsLine) {
  EXPECT_EQ(getWords("don't\nx \"y\nz /* w"), (Strings{"don", "'t", "x", "\"y", "z", "/* w"}));
}

TEST(Tokenizer, FollowsLinesThroughSplicesAndLineDirectives) {
  Strings places;
  for (const Token &token :
       tokenize("X\\\r\nY /*\n*/ X\n#line 40 \"a b.h\"\nX\n# 7 \"c.h\" 2\n\nX\n#line 3\nX", "k.cu"))
    if (token.text.starts_with('X'))
      places.push_back(std::string(token.file) + ':' + std::to_string(token.line));
  EXPECT_EQ(places, (Strings{"k.cu:1", "k.cu:3", "a b.h:40", "c.h:8", "c.h:3"}));
}

TEST(Tokenizer, AllowsBlanksAfterTheBackslashOfASplice) {
  EXPECT_EQ(expand("#define A 1 \\ \t\n + 2\nA \\ b"), "1 + 2 \\ b");
}

TEST(Tokenizer, MarksDirectives) {
  std::string marked;
  for (const Token &token : tokenize("a # b\n /**/ # c \\\n d\ne"))
    marked += token.inDirective && !token.isBlank() ? token.text : "";
  EXPECT_EQ(marked, "#cd");
}

TEST(Preprocessor, ExpandsMacrosAsTheStandardDoes) {
  EXPECT_EQ(expand("#define x x + y\n#define y x\nx y"), "x + x x + y");
  EXPECT_EQ(expand("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)"), "2 * 9 * g");
  EXPECT_EQ(expand("#define f (a)\n#define g() 1\nf g g\n()"), "( a ) g 1");
  EXPECT_EQ(expand("#define c(a, b, d) a##b##d\n#define n 1\nc(n,,2) c(,,) c(,n,)"), "n2 1");
  EXPECT_EQ(expand("#define s(a) #a\n#define t(a) s(a)\nt(__LINE__  +\"\\n\")"), R"("3 +\"\\n\"")");
  EXPECT_EQ(expand("#define v(a, ...) [a, ##__VA_ARGS__ __VA_OPT__(!)]\nv(1) v(1, (2, 3), 4)"),
            "[ 1 ] [ 1 , ( 2 , 3 ) , 4 ! ]");
  EXPECT_EQ(expand("#def\\\nine a 1\na\n#undef a\na"), "1 a");
}

TEST(Preprocessor, ChoosesBranches) {
  for (const char *truth : {"1 + 2 * 3 == 7", "-1 > 0u", "-8 >> 1 == -4", "0 && 1 / 0 || 1",
                            "1 ? 2 : 1 % 0", "!unknown", "defined A && !defined(B)",
                            "0x10 + 010 + 0b1 + 1'0ull == 35", "'a' >= 97", "A <= 3"})
    EXPECT_EQ(expand("#if " + std::string(truth) + "\nyes\n#else\nno\n#endif", "#define A 3\n"),
              "yes")
        << truth;
  EXPECT_EQ(expand("#if 0\n#if 1\na\n#else\n#error\n#endif\n#elif 1\nb\n#elif 1\nc\n#endif"), "b");
}

TEST(Preprocessor, ReportsTheFirstErrorWithItsLine) {
  EXPECT_EQ(expand("\n#error stop\n#endif"), "k.cu:2: error: #error stop");
  EXPECT_EQ(expand("\n\n#ifdef A"), "k.cu:3: error: this #if has no #endif");
  EXPECT_EQ(expand("#if 1 / 0\n#endif"), "k.cu:1: error: cannot evaluate #if 1 / 0");
  EXPECT_EQ(expand("#define f(a)\nf(1, 2)"), "k.cu:2: error: macro 'f' takes 1 arguments, not 2");
}

TEST(Preprocessor, StopsMacrosThatMultiply) {
  std::string text = "#define m0 x\n";
  for (int i = 1; i < 60; ++i) {
    const std::string last = " m" + std::to_string(i - 1);
    text.append("#define m").append(std::to_string(i)).append(last).append(last).append("\n");
  }
  EXPECT_NE(expand(text + "m59").find("expands to too much text"), std::string::npos);
}

TEST(Preprocessor, ReadsDefinitionsFromOptions) {
  const char *const options[] = {"-DA", "-O3", "-D", "B=2", "--define-macro=C=a=b", "-UA", nullptr};
  EXPECT_EQ(expand("A B C", getDefinitions(options)), "A 2 a = b");
}

TEST(KernelFinder, ReadsADefinition) {
  const std::string text =
      "extern \"C\" __global__ void __launch_bounds__(64, 2)\n"
      "k(Pair<int, char> p, /* , */ void (*f)(int, int), int n = max(1, 2)) {{}} ";
  const std::vector<KernelDefinition> kernels = findKernels(text);
  ASSERT_EQ(kernels.size(), 1u);
  EXPECT_EQ(kernels[0].parameters,
            (Strings{"Pair < int , char > p", "void ( * f ) ( int , int )", "int n"}));
  EXPECT_EQ(kernels[0].launchBounds, "64 , 2");
  EXPECT_EQ(kernels[0].end, text.size() - 1);
  EXPECT_TRUE(kernels[0].isExternC);
  EXPECT_FALSE(kernels[0].isTemplate);
}

TEST(KernelFinder, FollowsNamespaces) {
  EXPECT_EQ(getKernelNames("namespace a::b { namespace { __global__ void k() {} } struct S {}; }"
                           "extern \"C\" { __global__ void c() {} } __global__ void a::d() {}"
                           "__kernel void e() {} kernel void f() {}"),
            (Strings{"a::b::k", "c", "a::d", "e", "f"}));
}

TEST(KernelFinder, IgnoresWhatOnlyLooksLikeAKernel) {
  EXPECT_EQ(getKernelNames("// __global__ void a() {}\nauto s = \"__global__ void b() {}\";"
                           "__global__ void c(); __device__ void kernel(int kernel) {}\n"
                           "#define UNUSED __global__ void d() {}\n"),
            Strings{});
}

TEST(KernelFinder, SeesThroughMacrosAndIntoEveryBranch) {
  EXPECT_EQ(getKernelNames("#define HEAD(n) __global__ void n##_k(int *x)\nHEAD(a) {}\n"
                           "#ifdef UNKNOWN\n__global__ void b() {}\n#else\nHEAD(c) {}\n#endif\n"
                           "#if 0\nvoid other(int) {\n#else\n__global__ void d() {\n#endif\n}"),
            (Strings{"a_k", "b", "c_k", "d"}));
}

} // namespace
} // namespace streamexecutor::kit
