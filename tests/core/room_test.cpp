#include "core/room.hpp"

#include <cstdlib>

#include "core/files.hpp"
#include "core/mpi/ranks_room.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

constexpr double mebibyte = 0x1p20;

class Room : public testing::Test {
 protected:
  void SetUp() override { enter_job({}); }
  void TearDown() override { enter_job({}); }

  static void enter_job(std::initializer_list<std::pair<const char*, const char*>> variables) {
    for (const char* name : {"SLURMD_NODENAME", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_JOB_CPUS_PER_NODE"}) {
      unsetenv(name);
    }
    for (const auto& [name, value] : variables) setenv(name, value, 1);
  }

  void write(const char* file, const char* text) const {
    world().on_root([&] { write_file(root_ / file, text); });
  }

  double limit() const {
    const double bytes = memory_limit(root_.path()).bytes;
    world().barrier();
    return bytes;
  }

 private:
  Scratch root_;
};

TEST_F(Room, TheTightestGroupAboveOursCounts) {
  const double machine = limit();
  write("proc/self/cgroup", "0::/slurm/job:1/step/task\n");
  write("sys/fs/cgroup/slurm/job:1/step/task/memory.max", "max\n");
  write("sys/fs/cgroup/slurm/other/memory.max", "1000\n");
  EXPECT_EQ(limit(), machine);
  write("sys/fs/cgroup/slurm/job:1/step/memory.max", "9000000\n");
  write("sys/fs/cgroup/slurm/job:1/memory.max", "7000000\n");
  EXPECT_EQ(limit(), 7e6);
}

TEST_F(Room, AContainerOfVersionOneHasItsGroupAtTheTop) {
  const double machine = limit();
  write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(limit(), machine);
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000000\n");
  EXPECT_EQ(limit(), 5e6);
}

TEST_F(Room, AJobLimitsOnlyItsNodesAndByItsMostGenerousReading) {
  const double machine = limit();
  enter_job({{"SLURM_MEM_PER_NODE", "20"}});
  EXPECT_EQ(limit(), machine);
  enter_job({{"SLURMD_NODENAME", "n1"}, {"SLURM_MEM_PER_NODE", "0"}});
  EXPECT_EQ(limit(), machine);
  enter_job({{"SLURMD_NODENAME", "n1"}, {"SLURM_MEM_PER_NODE", "20"}});
  EXPECT_EQ(limit(), 20 * mebibyte);
  enter_job({{"SLURMD_NODENAME", "n1"},
             {"SLURM_MEM_PER_NODE", "20"},
             {"SLURM_MEM_PER_CPU", "5"},
             {"SLURM_JOB_CPUS_PER_NODE", "4(x100),12,8(x2)"}});
  EXPECT_EQ(limit(), 60 * mebibyte);
}

TEST_F(Room, AMachinesRanksCountTogetherAndAllAreRefused) {
  enter_job({{"SLURMD_NODENAME", "n1"}, {"SLURM_MEM_PER_NODE", "12"}});
  const double share = 12 * mebibyte / world().size();
  require_memory(world(), share, "it", "shrink");
  EXPECT_THAT([&] { require_memory(world(), share + (world().is_root() ? 1e6 : 0), "it", "shrink"); },
              refuses("needs at least 13.6 MB of memory, but a node of its SLURM job allows 12.6 MB; shrink"));
}

TEST_F(Room, SpaceIsThatOfTheNearestFolderThatExists) {
  const Scratch scratch;
  require_space(scratch / "not/yet/made.h5", 1);
  EXPECT_THAT([&] { require_space(scratch / "not/yet/made.h5", 9.996e16); }, refuses("made.h5 needs 100 PB more"));
}

}  // namespace
}  // namespace phasecast::test
