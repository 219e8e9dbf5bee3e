// Ends a program that was tuned to another CPU, before it meets an illegal instruction. It calls only the C library:
// the linker may take any inline function of C++'s from a tuned file.

#include <cpuid.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "core/cpu/instruction_sets.hpp"
#include "core/error.hpp"

namespace phasecast::cpu {
namespace {

struct ThisCpu {
  unsigned words[word_count]{};
  unsigned saved_state = 0;

  // A leaf that the CPU lacks leaves its words at zero.
  ThisCpu() {
    unsigned other = 0;
    __get_cpuid(1, &other, &other, &words[ecx_1], &other);
    __get_cpuid_count(7, 0, &other, &words[ebx_7], &words[ecx_7], &words[edx_7]);
    __get_cpuid_count(7, 1, &words[eax_7_1], &other, &other, &words[edx_7_1]);
    __get_cpuid(0x80000001, &other, &other, &words[ecx_extended], &other);
    if ((words[ecx_1] & bit_OSXSAVE) != 0) asm volatile("xgetbv" : "=a"(saved_state), "=d"(other) : "c"(0));
  }

  bool has(const InstructionSet& set) const {
    return (words[set.word] >> set.bit & 1) != 0 && (saved_state & set.state) == set.state;
  }
};

void require_tuned_cpu() {
  const ThisCpu cpu;
  char lacking[512] = "";
  int level = 4;
  for (std::size_t index = 0; index < instruction_set_count; ++index) {
    const InstructionSet& set = instruction_sets[index];
    if (cpu.has(set)) continue;
    if (set.level <= level) level = set.level - 1;
    const std::size_t length = std::strlen(lacking);
    if (set.used) std::snprintf(lacking + length, sizeof lacking - length, " %s", set.name);
  }
  if (lacking[0] == '\0') return;
  constexpr const char* targets[] = {"", "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
  utsname machine{};
  uname(&machine);
  std::fprintf(stderr,
               "phasecast: error: this build is tuned to another CPU; that of %s lacks%s. Build on this machine, or "
               "set PHASECAST_CPU=%s for bootstrap or CMake\n",
               machine.nodename, lacking, targets[level]);
  _exit(static_cast<int>(ExitCode::failure));
}

#ifdef PHASECAST_SHARED
[[gnu::constructor(101)]] void before_other_initialisers() { require_tuned_cpu(); }
#else
// Earlier even than the initialisers of libraries, which can call a program's copies of inline functions.
[[gnu::section(".preinit_array"), gnu::used]] void (*const before_all_initialisers)() = require_tuned_cpu;
#endif

}  // namespace
}  // namespace phasecast::cpu
