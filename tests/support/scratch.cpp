#include "tests/support/scratch.hpp"

#include <cstdlib>

#include "tests/support/world.hpp"

namespace phasecast::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "phasecast-test-XXXXXX";
  world().on_root([&] {
    if (mkdtemp(name.data()) == nullptr) throw Error("cannot create " + name);
  });
  world().broadcast(name);
  path_ = name;
}

Scratch::~Scratch() {
  MPI_Barrier(world().handle());
  std::error_code ignored;
  if (world().is_root()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace phasecast::test
