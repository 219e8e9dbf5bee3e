// Runs a fuzz target in an ordinary build: on its seeds, on damaged copies of them, and on the files that are named.

#include <fmt/core.h>

#include <random>
#include <span>

#include "core/files.hpp"
#include "tests/fuzz/target.hpp"

namespace phasecast::fuzz {
namespace {

constexpr std::size_t damaged_copies = 300;

void replay(std::span<char*> files) {
  const std::vector<std::string> all = seeds();
  for (const std::string& seed : all) read(seed);
  std::mt19937 random(1);
  for (std::size_t copy = 0; copy < damaged_copies; ++copy) {
    std::string input = all.at(copy % all.size());
    const std::size_t place = random() % input.size();
    if (random() % 4 == 0) {
      input.resize(place);
    } else {
      input[place] = input[random() % input.size()];
    }
    try_input(input);
  }
  for (const char* file : files) try_input(read_file(file));
  std::filesystem::remove_all(scratch());
  fmt::print("{} seeds, {} damaged copies and {} files\n", all.size(), damaged_copies, files.size());
}

}  // namespace
}  // namespace phasecast::fuzz

int main(int argc, char** argv) {
  try {
    phasecast::fuzz::replay({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    return phasecast::report(error);
  }
}
