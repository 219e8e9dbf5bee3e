cmake_minimum_required(VERSION 3.24)
project(PhaseCast VERSION 0.1.0 LANGUAGES C CXX)

option(PHASECAST_NATIVE "Tune the code to the CPU that builds it" ON)
option(PHASECAST_REQUIRE_ALL "Fail if PETSc or LibTorch is missing" OFF)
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
add_subdirectory(learn)
add_subdirectory(campaign)

if(PHASECAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
