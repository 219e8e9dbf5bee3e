#pragma once

namespace phasecast {

/// Whether mpirun or srun started this process.
bool launched_as_rank();

/// The cores that this process may run on.
int allowed_cores();

/// The threads for one of several ranks on this machine: its allowed cores, but no more than its share of all.
int fair_threads(int ranks_on_machine);

/// For a program that frees and asks for the same large blocks again and again. Handed back to the system, they would
/// be faulted in anew.
void keep_freed_memory();

}  // namespace phasecast
