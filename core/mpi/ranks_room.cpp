#include "core/mpi/ranks_room.hpp"

#include <fmt/core.h>

#include <vector>

#include "core/room.hpp"

namespace phasecast {

void require_memory(const Communicator& ranks, double own_bytes, std::string_view work, std::string_view remedy) {
  struct Member {
    std::uint64_t group;
    double bytes;
  };
  const MemoryLimit limit = memory_limit();
  const Communicator machine = ranks.machine();
  const Member self{limit.group, own_bytes};
  std::vector<Member> members(machine.size());
  check_mpi(MPI_Allgather(&self, sizeof self, MPI_BYTE, members.data(), sizeof self, MPI_BYTE, machine.handle()),
            "MPI_Allgather");
  std::erase_if(members, [&](const Member& member) { return member.group != limit.group; });
  double bytes = 0;
  for (const Member& member : members) bytes += member.bytes;
  const std::string sharers = members.size() > 1 ? fmt::format(", on {} ranks of one machine,", members.size()) : "";
  ranks.together([&] { require_memory(bytes, std::string(work) + sharers, remedy, limit); });
}

}  // namespace phasecast
