// Probes, tried on the compiler that built this test, and the container that keeps their results.
#include "Sources.h"
#include "support/Assertions.h"

#include <streamexecutor/kit/detail/Probes.h>
#include <streamexecutor/kit/detail/Symbols.h>

#include <fmt/format.h>

#include <cstdio>
#include <fstream>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace streamexecutor::test {
namespace {

using kit::CodeBundle;
using kit::Symbol;

/// The object file, or nothing if the text does not compile.
std::string compile(const std::string &text) {
  const std::string base = fmt::format("{}se-probes-{}", testing::TempDir(), getpid());
  const std::string input = base + ".cpp", output = base + ".o";
  std::ofstream(input) << "#define __global__\n#define __device__\n"
                       << "#define __SE_KERNEL_HOOK(symbol, ...) auto symbol = __VA_ARGS__;\n"
                       << kit::getProbeHeader() << text;
  const char *const arguments[] = {SE_TEST_CXX,   "-std=c++17", "-O1",          "-c",
                                   input.c_str(), "-o",         output.c_str(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, const_cast<char **>(arguments),
                   environ) == 0)
    waitpid(child, nullptr, 0);
  std::ifstream file(output, std::ios::binary);
  std::string code(std::istreambuf_iterator<char>(file), {});
  std::remove(input.c_str());
  std::remove(output.c_str());
  return code;
}

std::vector<std::string> describe(const std::vector<Symbol> &symbols) {
  const char *const classes[] = {"?", "void", "integer", "float", "struct", "pointer", "function"};
  std::vector<std::string> lines;
  for (const Symbol &symbol : symbols) {
    lines.push_back(symbol.name);
    for (const plugin::Parameter &parameter : symbol.parameters)
      lines.back() +=
          fmt::format("; {}{} {} {}", parameter.kind == SE_ARGUMENT_MEMORY ? "*" : "",
                      classes[parameter.typeClass], parameter.typeBytes, parameter.typeName);
  }
  return lines;
}

TEST(Probes, OneCompileDescribesEveryKernelAndFunction) {
  const std::string text = R"(
    template <class T, int N> struct Vec { T v[N]; };
    struct Opaque; enum Side { Left }; typedef double (*Function)(double); typedef float Real;
    extern "C" __global__ void saxpy(Real a, const float *__restrict__ x, long n = 3) {}
    float norm(float);
    __global__ void norm(Vec<int, 3> v, Opaque *o, void *p, Side s, Function f, char **pp) {}
    namespace a { namespace { struct Hidden { bool b; }; __global__ void k(Hidden h) {} } }
    #define MAKE(T) namespace b { __global__ void k_##T(T *x) {} }
    MAKE(short)
    #ifdef __GNUC__
    __global__ void taken(void) {}
    #else
    __global__ void notTaken() {}
    #endif
    template <class T> __global__ void fill(T *x, T value) {}
    __device__ int function(Function *table) { return 0; }
    static_assert(__LINE__ == 17, "the lines have not moved"); // No newline follows.)";
  const char *const kernels[] = {"fill<double>", "saxpy", nullptr};
  const char *const functions[] = {"function", nullptr};
  SeSource source = makeSource(text);
  source.kernels = kernels;
  source.functions = functions;
  const kit::ProbedSource probed(source);
  const CodeBundle product = probed.decode(compile(probed.getText()));
  const std::string norm = "norm; struct 12 Vec<int, 3>; *struct 0 Opaque; *void 0 void; integer 4 "
                           "Side; function 8 double (*)(double); *pointer 8 char*";
  EXPECT_EQ(describe(product.kernels),
            (std::vector<std::string>{"saxpy; float 4 float; *float 4 float; integer 8 long", norm,
                                      "a::k; struct 1 a::Hidden", "b::k_short; *integer 2 short",
                                      "taken", "fill<double>; *float 8 double; float 8 double"}));
  EXPECT_EQ(describe(product.functions),
            std::vector<std::string>{"function; integer 4 int; *function 8 double (*)(double)"});
}

TEST(Probes, MeasureNestedFields) {
  const std::string text = "template <class A, class B> struct Pair { A a; B b[2]; };";
  const plugin::FieldQuery queries[] = {{"Pair<char, double>", ""},
                                        {"Pair<char, double>", "b"},
                                        {"Pair<int, Pair<int, short>>", "b[1].b"}};
  const std::string code = compile(kit::addMeasurements(makeSource(text), queries));
  std::string found;
  for (const plugin::FieldLayout &layout : take(kit::decodeMeasurements(code, 3)))
    found += fmt::format("{}+{} ", layout.offset, layout.bytes);
  EXPECT_EQ(found, "0+24 8+16 16+4 ");
  SE_EXPECT_ERROR(kit::decodeMeasurements(code, 4), Internal, "3", "4");
}

TEST(Symbols, GiveTheirSourceNames) {
  EXPECT_EQ(kit::getSourceName("saxpy"), "saxpy");
  EXPECT_EQ(kit::getSourceName("_ZL4stepPf"), "step");
  EXPECT_EQ(kit::getSourceName("_ZN1a12_GLOBAL__N_11kEv"), "a::k");
  EXPECT_EQ(kit::getSourceName("_Z4fillIfEvPT_"), "fill");
}

TEST(Products, SurvivePackingAndRefuseEveryTruncation) {
  CodeBundle product;
  product.code = std::string("a\0b", 3);
  product.kernels.push_back(
      {"k", "_Z1k", {{SE_ARGUMENT_MEMORY, SE_TYPE_FLOAT, 4, "float", SE_ACCESS_WRITABLE}}, 5, 6});
  const std::string bytes = product.pack();
  const CodeBundle unpacked = take(CodeBundle::unpack(bytes));
  EXPECT_EQ(unpacked.code, product.code);
  EXPECT_EQ(describe(unpacked.kernels), std::vector<std::string>{"k; *float 4 float"});
  EXPECT_EQ(unpacked.kernels[0].value, 6u);
  EXPECT_EQ(unpacked.kernels[0].parameters[0].access, SE_ACCESS_WRITABLE);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    SE_EXPECT_ERROR(CodeBundle::unpack(bytes.substr(0, size)), InvalidArgument, "not a whole");
  SE_EXPECT_ERROR(CodeBundle::unpack(bytes + 'x'), InvalidArgument, "not a whole");
}

TEST(Products, FindASymbolOrListTheChoices) {
  std::vector<Symbol> symbols;
  for (const char *name : {"a::step", "b::step", "a::only", "fill<int, 3>"})
    symbols.emplace_back().name = name;
  EXPECT_EQ(take(findSymbol(symbols, "only", "kernel")), &symbols[2]);
  EXPECT_EQ(take(findSymbol(symbols, "::fill<int,3>", "kernel")), &symbols[3]);
  SE_EXPECT_ERROR(findSymbol(symbols, "step", "kernel"), InvalidArgument, "'a::step', 'b::step'");
  SE_EXPECT_ERROR(findSymbol(symbols, "nly", "kernel"), NotFound, "no kernel 'nly'", "'a::only'");
}

} // namespace
} // namespace streamexecutor::test
