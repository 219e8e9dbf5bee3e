find_package(indicators REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

# Needs neither HDF5 nor yaml-cpp, so that kernels and reducers build on a bare host.
phasecast_library(core
  SOURCES
    digest.cpp
    error.cpp
    files.cpp
    machine.cpp
    parse_json.cpp
    progress.cpp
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

phasecast_library(mpi
  SOURCES mpi/communicator.cpp mpi/run_ranks.cpp
  PUBLIC phasecast::core MPI::MPI_CXX)

if(PHASECAST_KERNELS_ONLY)
  return()
endif()

find_package(yaml-cpp REQUIRED)
phasecast_library(yaml
  SOURCES config/load.cpp config/yaml.cpp
  PUBLIC phasecast::core
  PRIVATE yaml-cpp::yaml-cpp)

add_subdirectory(analysis)
add_subdirectory(store)
add_subdirectory(import)
