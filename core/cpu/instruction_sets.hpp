#pragma once

#include <cstddef>

namespace phasecast::cpu {

/// A register that CPUID fills, named after its leaf and subleaf.
enum Word { ecx_1, ebx_7, ecx_7, edx_7, eax_7_1, edx_7_1, ecx_extended, word_count };

/// An extension of x86-64 that a compiler may use unasked.
struct InstructionSet {
  const char* name;
  bool used;  ///< Whether this build's loops were compiled for it.
  int level;  ///< The first x86-64-vN that has it, or 5.
  Word word;
  int bit;
  unsigned state;  ///< The registers that the kernel must save for it, as bits of XCR0.
};

extern const InstructionSet instruction_sets[];
extern const std::size_t instruction_set_count;

}  // namespace phasecast::cpu
