// Reading the limit of a control group, from files in the shape of Linux's.
#include "compile/Folder.h"
#include "support/MachineMemory.h"

#include <gtest/gtest.h>

#include <unistd.h>

namespace streamexecutor::test {
namespace {

using detail::readMemoryLimit;

TEST(MemoryLimit, IsTheMachinesWithoutALowerOne) {
  const auto installed =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const Folder root;
  EXPECT_EQ(readMemoryLimit(root.getPath()), installed);
  root.write("proc/self/cgroup", "4:memory:/\n0::/\n");
  root.write("sys/fs/cgroup/memory.max", "max\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(readMemoryLimit(root.getPath()), installed);
}

TEST(MemoryLimit, IsTheLeastOfTheGroupAndThoseAboveIt) {
  const Folder root;
  root.write("proc/self/cgroup", "0::/jobs/job:7/step\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "3000\n");
  root.write("sys/fs/cgroup/jobs/job:7/memory.max", "2000\n");
  root.write("sys/fs/cgroup/jobs/job:7/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/other/memory.max", "1000\n");
  EXPECT_EQ(readMemoryLimit(root.getPath()), 2000U);
}

TEST(MemoryLimit, IsFoundInAContainerUnderVersionOne) {
  const Folder root;
  root.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(readMemoryLimit(root.getPath()), 4096U);
}

} // namespace
} // namespace streamexecutor::test
