// Linked into every program of a sanitized build, since tests also run them with an empty environment. A report's exit
// code is none that a test expects. Leaks are not sought: OpenMPI leaves thousands, from plug-ins that it has unloaded.

#include <cstdlib>

// OpenMPI would write its hooks over ASan's own, which are too short for them.
[[maybe_unused]] static const int no_memory_hooks = setenv("OMPI_MCA_memory", "^patcher", 0);

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return "exitcode=99:detect_leaks=0:allocator_may_return_null=1"; }
extern "C" const char* __ubsan_default_options() { return "exitcode=99:print_stacktrace=1"; }
// NOLINTEND(bugprone-reserved-identifier)
