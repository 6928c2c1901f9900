// Where NVRTC and nvJitLink are looked for. Nothing is loaded, so empty files stand for them.
#include "cuda/compiler/Toolkit.h"
#include "support/Assertions.h"

#include <fstream>

namespace streamexecutor::test {
namespace {

namespace fs = std::filesystem;

class CudaToolkit : public testing::Test {
protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "se-toolkit-XXXXXX";
    ASSERT_TRUE(mkdtemp(name.data()));
    root = name;
    for (const char *variable : {"CUDA_HOME", "CUDA_PATH"}) {
      const char *value = std::getenv(variable);
      saved_.emplace_back(variable, value ? value : "");
      setenv(variable, (root / variable).c_str(), 1);
    }
  }
  void TearDown() override {
    for (const auto &[variable, value] : saved_)
      setenv(variable, value.c_str(), 1);
    fs::remove_all(root);
  }

  fs::path add(const char *file) const {
    fs::path path = root / file;
    fs::create_directories(path.parent_path());
    std::ofstream(path).close();
    return path;
  }

  fs::path root;

private:
  std::vector<std::pair<const char *, std::string>> saved_;
};

TEST_F(CudaToolkit, CudaHomeBeatsANewerVersionElsewhere) {
  const fs::path nvrtc = add("CUDA_HOME/lib64/libnvrtc.so.12");
  const fs::path jitLink = add("CUDA_PATH/lib/libnvJitLink.so.12");
  add("CUDA_PATH/lib/libnvrtc.so.13");
  add("CUDA_PATH/lib/libnvJitLink.so.13");
  const auto toolkit = cuda::Toolkit::find(13);
  EXPECT_EQ(toolkit.majorVersion, 12);
  EXPECT_EQ(toolkit.nvrtc, nvrtc);
  EXPECT_EQ(toolkit.jitLink, jitLink);
}

TEST_F(CudaToolkit, TheNewestThatTheDriverSupportsIsTakenFromAFolder) {
  add("CUDA_HOME/lib64/libnvrtc.so.14");
  add("CUDA_PATH/lib64/libnvrtc.so.12");
  const fs::path nvrtc = add("CUDA_PATH/lib64/libnvrtc.so.13");
  EXPECT_EQ(cuda::Toolkit::find(13).nvrtc, nvrtc);
}

} // namespace
} // namespace streamexecutor::test
