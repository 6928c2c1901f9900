// Decoding, and the expansion of includes.
#include "Folder.h"
#include "code/text/Decode.h"
#include "code/text/Includes.h"
#include "support/Assertions.h"

#include <streamexecutor/Source.h>

#include <fmt/format.h>

#include <random>

namespace streamexecutor::test {
namespace {

using namespace detail;
using namespace std::string_literals;

template <typename Unit> std::string toBytes(std::basic_string_view<Unit> text, bool bigEndian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof unit; ++i)
      bytes += static_cast<char>(unit >> 8 * (bigEndian ? sizeof unit - 1 - i : i));
  }
  return bytes;
}

TEST(Decoding, EveryEncodingGivesTheSameText) {
  const std::string expected = "// é 𝛑\nint x;\n";
  for (const bool bigEndian : {false, true}) {
    for (const std::size_t mark : {0, 1}) {
      const auto wide = std::u16string_view(u"\ufeff// é 𝛑\r\nint x;").substr(mark);
      const auto wider = std::u32string_view(U"\ufeff// é 𝛑\r\nint x;").substr(mark);
      EXPECT_EQ(take(decodeSource(toBytes(wide, bigEndian))), expected);
      EXPECT_EQ(take(decodeSource(toBytes(wider, bigEndian))), expected);
    }
  }
  for (const std::string &saved : {"\ufeff// é 𝛑\nint x;\n"s, "// \xe9 𝛑\rint x;\r"s,
                                   "// é 𝛑\r\r\n\ufeffint x;\x1a"s, "// é 𝛑\r\nint x;\0"s})
    EXPECT_EQ(take(decodeSource(saved)), expected);
  EXPECT_EQ(take(decodeSource("")), "");
}

TEST(Decoding, InvalidCharactersAreRepairedAndTheRestIsKept) {
  const std::string padding(10000, 'x');
  EXPECT_EQ(take(decodeSource(padding + "\xf4\x90\xb0\xb0 \xed\xa0\xb0 é\xc3")),
            padding + "ô\u0090°° í\u00a0° éÃ\n");
  for (const bool bigEndian : {false, true}) {
    const std::u16string lone{0xfeff, 0xdc00, 'x', 0xd800};
    const std::u32string widened{0xfeff, 0xd835, 0xded1, 0x110000, 'x'};
    EXPECT_EQ(take(decodeSource(toBytes(std::u16string_view(lone), bigEndian))), "\ufffdx\ufffd\n");
    EXPECT_EQ(take(decodeSource(toBytes(std::u32string_view(widened), bigEndian))), "𝛑\ufffdx\n");
  }
}

TEST(Decoding, BinaryOrTruncatedDataIsRefused) {
  SE_EXPECT_ERROR(decodeSource("first line\nsecond\0 line"s), InvalidArgument, "not text",
                  "line 2");
  SE_EXPECT_ERROR(decodeSource("\xff\xfex\0y"s), InvalidArgument, "UTF-16", "cut short");
}

class Includes : public testing::Test {
protected:
  Expected<ExpandedSource> expand(std::string_view text) const {
    const std::string path = folder.write("main.cu", text);
    const std::string directories[] = {folder.getPath() / "include"};
    return expandIncludes({"", text, path, path, directories});
  }

  /// The words that the C++ compiler's preprocessor makes of a file.
  std::string preprocess(const std::string &path, const std::string &options) const {
    const std::string command =
        fmt::format("'{}' -E -P -w -x c++ {} '{}' 2>&1", SE_CXX_COMPILER, options, path);
    const std::unique_ptr<FILE, int (*)(FILE *)> output(popen(command.c_str(), "r"), pclose);
    std::string words;
    for (char word[256]; std::fscanf(output.get(), "%255s", word) == 1;)
      words.append(word) += ' ';
    return words;
  }

  /// The compiler must make the same of the expansion, alone, as of the files.
  void expectSameMeaning(std::string_view text) const {
    const ExpandedSource expanded = take(expand(text));
    EXPECT_TRUE(expanded.isExpanded && expanded.isComplete);
    const Folder elsewhere;
    const std::string root = folder.getPath();
    const std::string expected = preprocess(root + "/main.cu", "-I" + root + "/include");
    EXPECT_EQ(expected.find("error"), expected.npos) << expected;
    EXPECT_EQ(preprocess(elsewhere.write("whole.cu", expanded.text), ""), expected)
        << expanded.text;
  }

  /// Levels of two headers, each of which includes both of the next level.
  void writeDiamonds(std::string_view pattern) const {
    constexpr int levels = 40;
    for (int level = 0; level <= levels; ++level) {
      for (const char side : {'a', 'b'}) {
        const std::string name = fmt::format("{}{}", side, level);
        folder.write(name,
                     level == levels ? "" : fmt::format(fmt::runtime(pattern), name, level + 1));
      }
    }
  }

  Folder folder;
};

TEST_F(Includes, OnlyRealDirectivesAreExpanded) {
  folder.write("a.h", "a __FILE__ __LINE__");
  folder.write("include/sub/b.h", "#include \"c.h\"\nb __LINE__\n");
  folder.write("include/sub/c.h", "c __LINE__ // ends with a backslash \\\n\n");
  folder.write("bad.h", "#error included\n");
  expectSameMeaning(R"x(// #include "bad.h" \
#include "bad.h"
/* #include "bad.h"
#include "bad.h" */ "/*" '"' 1'000 /* '
#include "bad.h" */ R"a(
#include "bad.h"
)" )a"
#if 0
don't
#include "bad.h"
#include "missing.h"
#endif
/* before */ # /* within */ inc\
lude "a.h" /* and
after */
__LINE__
#include <sub/b.h>
#if __has_include(<sub/b.h>) && !__has_include("missing.h")
found __LINE__
#endif
#line 500 "generated.cu"
#include "a.h"
__FILE__ __LINE__
)x");
}

TEST_F(Includes, GuardsKeepTheirMeaning) {
  folder.write("guarded.h", "#if !defined(G)\n#define G\nguarded\n#include \"inner.h\"\n#endif\n");
  folder.write("inner.h", "#pragma once\ninner\n");
  folder.write("twin.h", "#ifndef G\n#define G\ntwin\n#include \"late.h\"\n#endif\n");
  folder.write("late.h", "#pragma once\nlate\n");
  folder.write("maybe.h", "#ifdef _MSC_VER\n#pragma once\n#endif\nmaybe\n");
  std::filesystem::create_symlink("inner.h", folder.getPath() / "alias.h");
  expectSameMeaning(R"(#ifdef NEVER
#include "guarded.h"
#endif
#include "guarded.h"
#include "twin.h"
#include "late.h"
#include "alias.h"
#undef G
#include "guarded.h"
#include "maybe.h"
#include "maybe.h"
)");
}

TEST_F(Includes, MacrosMayNameHeaders) {
  folder.write("a.h", "a\n");
  folder.write("b.h", "b\n");
  expectSameMeaning(R"(#define FIRST "a.h"
#define ALIAS FIRST
#include ALIAS
#ifdef __cplusplus
#define CHOSEN "b.h"
#endif
#ifndef CHOSEN
#define CHOSEN "a.h"
#endif
#include CHOSEN
#define QUOTE(x) #x
#define EXPAND( y ) QUOTE( y )
#define BARE b.h
#include QUOTE(a.h)
#include EXPAND(BARE)
__LINE__
)");
  const ExpandedSource computed = take(expand("#define S(x, y) #x\n#include S(a.h, 1)\n"));
  EXPECT_FALSE(computed.isExpanded || computed.isComplete);
}

TEST_F(Includes, HeaderThatIncludesItselfByMacroStaysSmall) {
  folder.write(
      "a.h",
      "#ifndef NEXT\n#define NEXT \"a.h\"\n#else\n#undef NEXT\n#define NEXT \"b.h\"\n#endif\n"
      "#include NEXT\na\n");
  folder.write("b.h", "b\n");
  expectSameMeaning("#include \"a.h\"\n");
  EXPECT_LT(take(expand("#include \"a.h\"\n")).text.size(), 10'000u);
}

TEST_F(Includes, RandomProjectsKeepTheirMeaning) {
  constexpr unsigned files = 5;
  std::mt19937 random(1);
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    std::string text;
    for (unsigned file = files; file-- > 0;) {
      // The last file has no guard and includes nothing, so every cycle ends.
      const unsigned protection = file == files - 1 ? 3 : random() % 3;
      text = protection == 0 ? "#pragma once\n" : "";
      if (protection == 1 || protection == 2)
        text += fmt::format("#ifndef GUARD{0}\n#define GUARD{0}\n", file);
      for (int line = 0; line < 3; ++line) {
        const std::string include =
            protection == 3 ? "" : fmt::format("#include \"{}.h\"\n", 1 + random() % (files - 1));
        const std::string choices[] = {
            include, fmt::format("#define M{}\n", random() % 2),
            fmt::format("#ifdef M{}\n{}#else\n__LINE__\n#endif\n", random() % 2, include),
            fmt::format("#ifdef M{}\n#else\n{}__LINE__\n#endif\n", random() % 2, include)};
        text += choices[random() % 4] + fmt::format("f{} __LINE__\n", file);
      }
      if (protection == 1 || protection == 2)
        text += "#endif\n";
      folder.write(fmt::format("{}.h", file), text);
    }
    expectSameMeaning("#include \"0.h\"\n#include \"2.h\"\n#include \"1.h\"\n");
  }
}

TEST_F(Includes, CycleThroughAnIrregularGuardIsFine) {
  folder.write("a.h", "outside\n#ifndef A\n#define A\n#include \"b.h\"\n#endif\n");
  folder.write("b.h", "#include \"a.h\"\nb\n");
  expectSameMeaning("#include \"a.h\"\n");
}

TEST_F(Includes, UnguardedCycleIsRefusedWithItsFiles) {
  folder.write("a.h", "#include \"b.h\"\n#include \"b.h\"\n");
  folder.write("b.h", "\n#include \"a.h\"\n");
  SE_EXPECT_ERROR(expand("#include \"a.h\"\n"), CompileFailed, "b.h:2", "cycle", "a.h -> ");
  SE_EXPECT_ERROR(expand("#include \"main.cu\"\n"), CompileFailed, "cycle", "main.cu");
  expectSameMeaning("#ifdef NEVER\n#include \"a.h\"\n#endif\nfine\n");
  const std::string taken = take(expand("#ifndef NEVER\n#include \"a.h\"\n#endif\n")).text;
  EXPECT_NE(taken.find("#error \"include cycle"), taken.npos);
}

TEST_F(Includes, GuardedDiamondsStaySmall) {
  for (const char *once : {"", "#pragma once\n"}) {
    writeDiamonds(once +
                  "#ifndef {0}\n#define {0}\n#include \"a{1}\"\n#include \"b{1}\"\n#endif\n"s);
    const ExpandedSource expanded = take(expand("#include \"a0\"\n"));
    EXPECT_TRUE(expanded.isComplete);
    EXPECT_LT(expanded.text.size(), 50'000u);
  }
}

TEST_F(Includes, DiamondsUnderConditionsAreLeftToTheCompiler) {
  writeDiamonds(
      "#pragma once\n#ifdef {0}\n#include \"a{1}\"\n#else\n#include \"b{1}\"\n#endif\n//" +
      std::string(1000, '.'));
  EXPECT_FALSE(take(expand("#include \"a0\"\n")).isComplete);
}

TEST_F(Includes, TextPastTheLimitIsRefused) {
  writeDiamonds("#include \"a{1}\"\n#include \"b{1}\"\n// {0}" + std::string(10'000, '.'));
  SE_EXPECT_ERROR(expand("#include \"a0\"\n"), InvalidArgument, "64 MiB");
  const auto huge = folder.write("huge.cu", "");
  std::filesystem::resize_file(huge, Source::maxBytes + 1);
  SE_EXPECT_ERROR(Source::fromFile(huge), InvalidArgument, "huge.cu", "67108865", "64 MiB");
  SE_EXPECT_ERROR(expand("#include \"huge.cu\"\n"), InvalidArgument, "huge.cu", "64 MiB");
}

TEST_F(Includes, OpenCommentOrConditionCannotSwallowTheIncluder) {
  folder.write("comment.h", "\n/* open");
  folder.write("if.h", "#if A\n");
  folder.write("endif.h", "#endif\n");
  SE_EXPECT_ERROR(expand("#include \"comment.h\"\n*/"), CompileFailed, "comment.h:2", "comment");
  SE_EXPECT_ERROR(expand("#include \"if.h\"\n"), CompileFailed, "if.h:1", "without #endif");
  SE_EXPECT_ERROR(expand("#include \"endif.h\"\n"), CompileFailed, "endif.h:1", "without #if");
}

TEST_F(Includes, ColourCodesAreNamedUnlessQuoted) {
  SE_EXPECT_ERROR(expand("\n\x1b[32mint\x1b[0m x;"), CompileFailed, "main.cu:2", "colour codes");
  SE_EXPECT_OK(expand("const char *green = \"\x1b[32m\"; // \x1b[0m"));
}

TEST_F(Includes, WindowsPathSeparatorsAreUnderstood) {
  folder.write("sub/a.h", "found\n");
  EXPECT_NE(take(expand("#include \"sub\\a.h\"\n")).text.find("found"), std::string::npos);
}

TEST_F(Includes, FileThatIsNoSourceIsRefusedByName) {
  ASSERT_EQ(mkfifo((folder.getPath() / "pipe.cu").c_str(), S_IRWXU), 0);
  SE_EXPECT_ERROR(Source::fromFile(folder.getPath() / "pipe.cu"), InvalidArgument, "regular");
  SE_EXPECT_ERROR(expand("#include \"pipe.cu\"\n"), InvalidArgument, "pipe.cu", "regular");
  SE_EXPECT_ERROR(Source::fromFile(folder.getPath()), InvalidArgument, "directory");
  SE_EXPECT_ERROR(Source::fromFile(folder.getPath() / "no.cu"), NotFound, "no.cu");
  SE_EXPECT_ERROR(Source::fromFile(folder.write("a.txt", "")), InvalidArgument, "a.txt", ".cu");
}

} // namespace
} // namespace streamexecutor::test
