#include "server/cpu_quota.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>

namespace orrery::server {
namespace {

std::optional<double> quota_with_files(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = testing::TempDir() + "orrery_cgroup_" + std::to_string(getpid());
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }
  const std::optional<double> quota = cgroup_cpu_quota(root);
  std::filesystem::remove_all(root);
  return quota;
}

TEST(CpuQuota, IsTheTightestOfAGroupAndItsAncestorsUnderVersion2) {
  EXPECT_EQ(quota_with_files({{"proc/self/cgroup", "0::/pod/box/app\n"},
                              {"sys/fs/cgroup/pod/cpu.max", "150000 100000\n"},
                              {"sys/fs/cgroup/pod/box/cpu.max", "400000 100000\n"},
                              {"sys/fs/cgroup/pod/box/app/cpu.max", "max 100000\n"}}),
            1.5);
}

TEST(CpuQuota, IsFoundUnderVersion1WhereAContainerSeesItsHostsPath) {
  EXPECT_EQ(quota_with_files({{"proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n"},
                              {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                              {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            0.5);
}

TEST(CpuQuota, IsNoneWhereNoGroupSetsOne) {
  EXPECT_FALSE(quota_with_files({}));
  EXPECT_FALSE(quota_with_files({{"proc/self/cgroup", "4:cpu:/\n"},
                                 {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                 {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}));
}

}  // namespace
}  // namespace orrery::server
