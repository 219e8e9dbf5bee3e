// libFuzzer's entry points. The last argument is the folder of the corpus.

#include <csignal>
#include <cstdint>

#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace phasecast::fuzz;
  // `ulimit -t` ends the run, and SIGUSR1 is libFuzzer's signal to stop in good order.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : seeds()) put(corpus / ("seed-" + std::to_string(++number)), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  phasecast::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
