find_package(indicators REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

# Needs neither HDF5 nor yaml-cpp, so that kernels and reducers build on a bare host.
phasecast_library(core
  SOURCES
    digest.cpp
    error.cpp
    files.cpp
    installation.cpp
    machine.cpp
    parse_json.cpp
    progress.cpp
    room.cpp
    solver_memory.cpp
    stop_request.cpp
    task_lock.cpp
    watchdog.cpp
    config/form.cpp
    config/json_schema.cpp
    config/schedule.cpp
    config/setting.cpp
    config/simulation.cpp
    config/simulation_form.cpp
    physics/model.cpp
    physics/model_form.cpp
    physics/stability.cpp
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE indicators::indicators PkgConfig::xxhash Threads::Threads)

if(PHASECAST_X86)
  phasecast_library(instruction_sets NUMERICS SOURCES cpu/instruction_sets.cpp)
  set_target_properties(phasecast_instruction_sets PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(phasecast_cpu_check OBJECT)
  phasecast_configure_target(phasecast_cpu_check SOURCES cpu/check.cpp PUBLIC phasecast::instruction_sets)
  set_source_files_properties(cpu/check.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64)
endif()

phasecast_library(mpi
  SOURCES mpi/communicator.cpp mpi/ranks_room.cpp mpi/run_ranks.cpp
  PUBLIC phasecast::core MPI::MPI_CXX)

if(PHASECAST_KERNELS_ONLY)
  return()
endif()

pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp)
phasecast_library(yaml
  SOURCES config/load.cpp config/yaml.cpp
  PUBLIC phasecast::core
  PRIVATE PkgConfig::yaml)

add_subdirectory(analysis)
add_subdirectory(store)
add_subdirectory(import)
