// Compiled with the loops' flags, to learn what those allow. So it must hold only data: code might not run.

#include "core/cpu/instruction_sets.hpp"

#include <iterator>

#define SPELLING(text) #text
#define DEFINED(macro) (SPELLING(macro)[0] == '1')

namespace phasecast::cpu {

constexpr unsigned ymm = 0x6, zmm = 0xe6, apx = 1U << 19;

constinit const InstructionSet instruction_sets[] = {
    {"sse3", DEFINED(__SSE3__), 2, ecx_1, 0, 0},
    {"ssse3", DEFINED(__SSSE3__), 2, ecx_1, 9, 0},
    {"sse4.1", DEFINED(__SSE4_1__), 2, ecx_1, 19, 0},
    {"sse4.2", DEFINED(__SSE4_2__), 2, ecx_1, 20, 0},
    {"popcnt", DEFINED(__POPCNT__), 2, ecx_1, 23, 0},
    {"avx", DEFINED(__AVX__), 3, ecx_1, 28, ymm},
    {"avx2", DEFINED(__AVX2__), 3, ebx_7, 5, ymm},
    {"fma", DEFINED(__FMA__), 3, ecx_1, 12, ymm},
    {"f16c", DEFINED(__F16C__), 3, ecx_1, 29, ymm},
    {"bmi", DEFINED(__BMI__), 3, ebx_7, 3, 0},
    {"bmi2", DEFINED(__BMI2__), 3, ebx_7, 8, 0},
    {"lzcnt", DEFINED(__LZCNT__), 3, ecx_extended, 5, 0},
    {"movbe", DEFINED(__MOVBE__), 3, ecx_1, 22, 0},
    {"avx512f", DEFINED(__AVX512F__), 4, ebx_7, 16, zmm},
    {"avx512bw", DEFINED(__AVX512BW__), 4, ebx_7, 30, zmm},
    {"avx512cd", DEFINED(__AVX512CD__), 4, ebx_7, 28, zmm},
    {"avx512dq", DEFINED(__AVX512DQ__), 4, ebx_7, 17, zmm},
    {"avx512vl", DEFINED(__AVX512VL__), 4, ebx_7, 31, zmm},
    {"avx512bf16", DEFINED(__AVX512BF16__), 5, eax_7_1, 5, zmm},
    {"avx512bitalg", DEFINED(__AVX512BITALG__), 5, ecx_7, 12, zmm},
    {"avx512fp16", DEFINED(__AVX512FP16__), 5, edx_7, 23, zmm},
    {"avx512ifma", DEFINED(__AVX512IFMA__), 5, ebx_7, 21, zmm},
    {"avx512vbmi", DEFINED(__AVX512VBMI__), 5, ecx_7, 1, zmm},
    {"avx512vbmi2", DEFINED(__AVX512VBMI2__), 5, ecx_7, 6, zmm},
    {"avx512vnni", DEFINED(__AVX512VNNI__), 5, ecx_7, 11, zmm},
    {"avx512vpopcntdq", DEFINED(__AVX512VPOPCNTDQ__), 5, ecx_7, 14, zmm},
    {"avxvnni", DEFINED(__AVXVNNI__), 5, eax_7_1, 4, ymm},
    {"gfni", DEFINED(__GFNI__), 5, ecx_7, 8, 0},
    {"apx", DEFINED(__APX_F__), 5, edx_7_1, 21, apx},
    {"sse4a", DEFINED(__SSE4A__), 5, ecx_extended, 6, 0},
    {"fma4", DEFINED(__FMA4__), 5, ecx_extended, 16, ymm},
    {"xop", DEFINED(__XOP__), 5, ecx_extended, 11, ymm},
    {"tbm", DEFINED(__TBM__), 5, ecx_extended, 21, 0},
};

constinit const std::size_t instruction_set_count = std::size(instruction_sets);

}  // namespace phasecast::cpu
