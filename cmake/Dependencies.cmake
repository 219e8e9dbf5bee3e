# Packages that several folders use. A folder finds those that are its alone.

if(PHASECAST_REQUIRE_ALL)
  set(PHASECAST_OPTIONAL REQUIRED)
else()
  set(PHASECAST_OPTIONAL QUIET)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
if(NOT PHASECAST_KERNELS_ONLY)
  find_package(CLI11 REQUIRED)
endif()

# The component keeps a CUDA Kokkos from handing every file to nvcc.
find_package(Kokkos REQUIRED OPTIONAL_COMPONENTS separable_compilation)
set(PHASECAST_CUDA OFF)
if("CUDA" IN_LIST Kokkos_DEVICES)
  set(PHASECAST_CUDA ON)
  # A GPU always fuses multiply_add, so the host must too, or their bits would differ.
  if(PHASECAST_X86)
    target_compile_options(phasecast_numerics INTERFACE -mfma)
  endif()
elseif(PHASECAST_REQUIRE_CUDA)
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} has no CUDA back end. Set Kokkos_ROOT to one that has.")
endif()
set(PHASECAST_CUDA_DEFINITION PHASECAST_CUDA=$<IF:$<BOOL:${PHASECAST_CUDA}>,true,false>)

add_library(phasecast_kokkos INTERFACE)
if(TARGET trilinos_kokkoscore)
  # Debian's Kokkos::kokkos names an include folder that does not exist.
  target_include_directories(phasecast_kokkos SYSTEM INTERFACE ${Kokkos_INCLUDE_DIRS})
  target_link_libraries(phasecast_kokkos INTERFACE trilinos_kokkoscore)
else()
  target_link_libraries(phasecast_kokkos INTERFACE Kokkos::kokkos)
endif()
