# Settings shared by all of PhaseCast's own code, and the two functions that define its targets.

add_library(phasecast_settings INTERFACE)
target_include_directories(phasecast_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(phasecast_settings INTERFACE -Wall -Wextra -Wshadow)
target_link_options(phasecast_settings INTERFACE LINKER:--as-needed)

# Loops over cells. Contraction stays off, so that only explicit fma() fuses and a vector loop's
# tail rounds as its body does: results must not depend on where a subdomain's rows end.
add_library(phasecast_numerics INTERFACE)
target_compile_options(phasecast_numerics INTERFACE -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
if(NOT PHASECAST_CPU AND PHASECAST_NATIVE)
  set(PHASECAST_CPU native)
endif()
string(REGEX MATCH "x86_64|AMD64" PHASECAST_X86 "${CMAKE_SYSTEM_PROCESSOR}")
if(PHASECAST_CPU AND PHASECAST_X86)
  target_compile_options(phasecast_numerics INTERFACE -march=${PHASECAST_CPU} -mprefer-vector-width=512)
elseif(PHASECAST_CPU)
  target_compile_options(phasecast_numerics INTERFACE -mcpu=${PHASECAST_CPU})
endif()

# Code that is not a loop over cells compiles much faster at -O1 and runs no slower.
function(phasecast_configure_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NUMERICS" "" "SOURCES;PUBLIC;PRIVATE")
  target_sources(${target} PRIVATE ${arg_SOURCES})
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE phasecast_settings ${arg_PRIVATE})
  if(arg_NUMERICS)
    target_link_libraries(${target} PRIVATE phasecast_numerics)
  else()
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# phasecast_library(NAME [NUMERICS] SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines phasecast::NAME.
function(phasecast_library name)
  add_library(phasecast_${name} STATIC)
  add_library(phasecast::${name} ALIAS phasecast_${name})
  phasecast_configure_target(phasecast_${name} ${ARGN})
endfunction()

add_library(phasecast_sanitizer_options OBJECT EXCLUDE_FROM_ALL tests/support/sanitizer_options.cpp)

# phasecast_program(NAME [NUMERICS] SOURCES ... [PRIVATE ...])
function(phasecast_program name)
  add_executable(${name})
  phasecast_configure_target(${name} ${ARGN})
  if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    target_link_libraries(${name} PRIVATE phasecast_sanitizer_options)
  endif()
  if(PHASECAST_X86)
    target_link_libraries(${name} PRIVATE phasecast_cpu_check)
  endif()
  if(PHASECAST_CUDA AND "phasecast::device" IN_LIST ARGN)
    kokkos_compilation(TARGET ${name})  # Only nvcc understands Kokkos's link options.
  endif()
endfunction()
