#pragma once

// The vocabulary of code that runs once per cell, on the host or a GPU, without Kokkos's headers.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define PHASECAST_POINTWISE __host__ __device__ inline
#else
#define PHASECAST_POINTWISE __attribute__((always_inline)) inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIPCC__)
#define PHASECAST_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define PHASECAST_UNROLL  // In nvcc's pass for the host, each form is unknown to one of its compilers.
#else
#define PHASECAST_UNROLL _Pragma("GCC unroll 8")
#endif

namespace phasecast {

/// One value per independent field.
template <class T, int N>
struct Vector {
  T values[N];

  PHASECAST_POINTWISE T& operator[](int index) { return values[index]; }
  PHASECAST_POINTWISE const T& operator[](int index) const { return values[index]; }
};

template <class T, int N>
using Matrix = Vector<Vector<T, N>, N>;

template <class Function, int... Indices>
PHASECAST_POINTWISE auto tabulate(const Function& function, std::integer_sequence<int, Indices...> /*all*/) {
  return Vector<decltype(function(0)), sizeof...(Indices)>{{function(Indices)...}};
}

/// {function(0), ..., function(N - 1)}
template <int N, class Function>
PHASECAST_POINTWISE auto tabulate(const Function& function) {
  return tabulate(function, std::make_integer_sequence<int, N>{});
}

/// a * b + c, in one rounding where the hardware has it. A build uses one form throughout.
template <class T>
PHASECAST_POINTWISE T multiply_add(T a, T b, T c) {
#if defined(FP_FAST_FMA) || defined(__FMA__) || defined(__CUDA_ARCH__)
  using std::fma;
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

template <class T>
PHASECAST_POINTWISE T larger(T a, T b) {
  return a > b ? a : b;
}

template <class To, class From>
PHASECAST_POINTWISE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// The natural logarithm to 3 ulp, and NaN unless x > 0. The C library's vector and scalar
/// logarithms round differently, which would make a cell's value depend on its place in a row.
PHASECAST_POINTWISE double ln(double x) {
  constexpr std::uint64_t root_half = 0x3fe6a09e667f3bcd;
  const auto bits = same_bits<std::uint64_t>(x);  // Unsigned, since a negative x wraps round.
  const std::int64_t exponent = static_cast<std::int64_t>(bits - root_half) >> 52;
  const auto mantissa = same_bits<double>(bits - static_cast<std::uint64_t>(exponent << 52));  // 0.707 to 1.414
  const double s = (mantissa - 1) / (mantissa + 1);
  // ln m = 2 atanh s, whose series is split in two to shorten the chain of dependent operations.
  const double s2 = s * s, s4 = s2 * s2;
  double even = 2.0 / 17, odd = 2.0 / 19;
  PHASECAST_UNROLL
  for (int power = 13; power >= 1; power -= 4) {
    even = multiply_add(even, s4, 2.0 / power);
    odd = multiply_add(odd, s4, 2.0 / (power + 2));
  }
  // Few vector units convert 64-bit integers, but in the low bits of this number one reads as it is.
  constexpr double shift = 0x1.8p52;
  const double twos = same_bits<double>(same_bits<std::int64_t>(shift) + exponent) - shift;
  const double result = multiply_add(twos, 0.6931471805599453, multiply_add(odd, s2, even) * s);
  return x > 0 ? result : NAN;
}

/// x ln x, with its limit 0 at 0. Rounding to float32 and forecasts can step just below 0.
PHASECAST_POINTWISE double x_ln_x(double x) {
  const double product = x * ln(x);
  return x <= 0 ? 0 : product;
}

}  // namespace phasecast
