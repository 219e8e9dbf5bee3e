cmake_minimum_required(VERSION 3.24)
project(PhaseCast VERSION 0.1.0 LANGUAGES C CXX)

option(PHASECAST_NATIVE "Tune the code to the CPU that builds it" ON)
option(PHASECAST_REQUIRE_ALL "Fail if PETSc or LibTorch is missing" OFF)
option(PHASECAST_PETSC "Look for PETSc, which the implicit method needs" ON)
option(PHASECAST_REQUIRE_CUDA "Fail unless Kokkos has its CUDA back end" OFF)
option(PHASECAST_KERNELS_ONLY "Only the integrators, the reducers and tests/gpu, without HDF5 or yaml-cpp" OFF)
option(PHASECAST_TESTS "Define the tests; the target test-programs builds them" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(core)
add_subdirectory(solver)
if(PHASECAST_KERNELS_ONLY)
  include(learn/train/reducers.cmake OPTIONAL)
else()
  add_subdirectory(learn)
  add_subdirectory(campaign)
endif()

# CMake's own search path for installed programs leaves out libraries inside the checkout, as bootstrap's are. The build
# uses the same path, since CMake would otherwise pad it with an empty entry, which means the current folder.
get_filename_component(library_folders ${Kokkos_DIR}/../.. ABSOLUTE)
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  get_filename_component(folder ${prefix}/lib ABSOLUTE)
  list(APPEND library_folders ${folder})
endforeach()

foreach(program IN ITEMS phasecast phasecast-campaign phasecast-forecast phasecast-gpu phasecast-implicit phasecast-learn phasecast-solver)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES
      INSTALL_RPATH "${library_folders}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
    install(TARGETS ${program} DESTINATION bin)
  endif()
endforeach()

if(PHASECAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
