#include "core/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <ostream>

#include "core/digest.hpp"
#include "core/progress.hpp"
#include "core/task_lock.hpp"
#include "core/watchdog.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch.hpp"

namespace phasecast::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

auto count_files(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

TEST(Files, AreReplacedWholeOrNotAtAll) {
  const Scratch scratch;
  const fs::path file = scratch / "a/b/file";
  const std::string bytes = std::string(200000, '\0') + "end";
  write_file(file, bytes);
  const auto interrupted = [](std::ostream& out) {
    out << "half" << std::flush;
    throw Error("interrupted");
  };
  EXPECT_THROW(write_file(file, interrupted), Error);
  EXPECT_EQ(read_file(file), bytes);
  EXPECT_EQ(count_files(file.parent_path()), 1);
  EXPECT_THAT([&] { read_file(scratch / "absent"); }, refuses("absent", "No such file"));
  EXPECT_THAT([&] { write_file(file / "inside", ""); }, refuses(file.string()));
  EXPECT_THAT([&] { write_file(scratch / "a", ""); }, refuses("directory"));
}

TEST(Files, LoseOnlyTheirOwnTemporaries) {
  const Scratch scratch;
  for (const char* name : {"x", ".x.partial-01", ".y.partial-01"}) write_file(scratch / name, "");
  remove_temporaries(scratch / "x");
  EXPECT_EQ(count_files(scratch.path()), 2);
  EXPECT_FALSE(fs::exists(scratch / ".x.partial-01"));
}

TEST(Digest, IsXxh3OfTextAndFilesAlike) {
  const Scratch scratch;
  EXPECT_EQ(digest(""), "99aa06d3014798d86001c324468d497f");  // xxHash's published value.
  const std::string bytes = std::string(700000, 'a') + "b";
  write_file(scratch / "file", bytes);
  EXPECT_EQ(file_digest(scratch / "file"), digest(bytes));
}

TEST(TaskLock, AdmitsOneHolderAndNamesIt) {
  const Scratch scratch;
  const fs::path product = scratch / "model";
  write_file(TaskLock::file(product), "process 1 on a machine that died");
  EXPECT_FALSE(TaskLock::holder(product));
  {
    const TaskLock lock(product);
    const std::string self = "process " + std::to_string(getpid());
    EXPECT_THAT(TaskLock::holder(product).value_or(""), testing::StartsWith(self));
    EXPECT_THAT([&] { const TaskLock second(product); }, refuses("model", self));
  }
  EXPECT_EQ(count_files(scratch.path()), 0);
}

TEST(Progress, FormatsDurations) {
  EXPECT_EQ(format_duration(-1), "0 s");
  EXPECT_EQ(format_duration(59.7), "1 min 00 s");
  EXPECT_EQ(format_duration(7800), "2 h 10 min");
}

TEST(Progress, SaysNothingInTheLogOfAShortJob) {
  testing::internal::CaptureStderr();
  Progress("quick", 10).update(5);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Progress, DrawsABarOnATerminal) {
  const Descriptor screen("/dev/ptmx", O_RDWR | O_NOCTTY);
  ASSERT_EQ(unlockpt(screen.number()), 0);
  const Descriptor terminal(ptsname(screen.number()), O_RDWR | O_NOCTTY);
  const int saved = dup(STDERR_FILENO);
  dup2(terminal.number(), STDERR_FILENO);
  {
    Progress progress("train", 10, 2);
    while (!progress.due()) std::this_thread::sleep_for(10ms);
    progress.update(5, "loss 0.1");
    progress.message("saved");
  }
  dup2(saved, STDERR_FILENO);
  close(saved);
  std::string shown;
  for (char letter = 0; letter != '\n' && read(screen.number(), &letter, 1) == 1;) shown += letter;
  EXPECT_THAT(shown, testing::ContainsRegex("train .=+> +. 50%, .* left, loss 0.1.*saved"));
}

TEST(Watchdog, EndsOnlyAStuckCall) {
  const auto sleep = [] { std::this_thread::sleep_for(300ms); };
  const auto idle_then_stuck = [&] {
    Watchdog watchdog("sleeping", 40ms);
    sleep();
    fputs("awake\n", stderr);
    watchdog.guard(pause);
  };
  EXPECT_EXIT(idle_then_stuck(), testing::ExitedWithCode(1), "awake\n.*stuck.*while sleeping");
}

}  // namespace
}  // namespace phasecast::test
