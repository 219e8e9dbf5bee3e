// Writes a data set's stats.yaml: statistics DATA_SET

#include "core/error.hpp"
#include "core/store/data_set.hpp"

int main(int argc, char** argv) {
  using namespace phasecast;
  if (argc != 2) return report(InputError("usage: statistics DATA_SET"));
  const std::filesystem::path folder = argv[1];
  write_statistics(find_shards(folder / "data/train"), folder / "stats.yaml");
}
