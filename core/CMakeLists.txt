# Needs neither HDF5 nor yaml-cpp, so that kernels and reducers build on a bare host.
phasecast_library(core
  SOURCES
    error.cpp
    stop_request.cpp
    config/schedule.cpp
    config/setting.cpp
    config/simulation.cpp
    physics/model.cpp
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json)

phasecast_library(mpi
  SOURCES mpi/communicator.cpp mpi/run_ranks.cpp
  PUBLIC phasecast::core MPI::MPI_CXX)

find_package(yaml-cpp REQUIRED)
phasecast_library(yaml
  SOURCES config/load.cpp
  PUBLIC phasecast::core
  PRIVATE yaml-cpp::yaml-cpp)
