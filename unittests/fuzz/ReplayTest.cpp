// Runs each target on the files in its folder of corpus/.
#include "Targets.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace streamexecutor::fuzz {
namespace {

void replay(void (*target)(std::string_view), std::string_view name) {
  int count = 0;
  for (const auto &entry :
       std::filesystem::directory_iterator(std::filesystem::path(SE_FUZZ_CORPUS) / name)) {
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    ASSERT_EQ(input.size(), entry.file_size()) << entry.path();
    EXPECT_NO_THROW(target(input)) << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Corpus, SourcesAreRewrittenOrRefused) { replay(checkSource, "source"); }
TEST(Corpus, IncludesAreExpandedOrRefused) { replay(checkIncludes, "includes"); }
TEST(Corpus, CacheEntriesAreReadOrRefused) { replay(checkCacheEntry, "cache-entry"); }
TEST(Corpus, NamesAreReadOrRefused) { replay(checkNames, "names"); }
TEST(Corpus, BinariesAreReadOrRefused) { replay(checkBinary, "binary"); }

} // namespace
} // namespace streamexecutor::fuzz
