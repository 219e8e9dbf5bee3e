set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "PhaseCast needs an HDF5 built with MPI; set HDF5_ROOT to one")
endif()
set(HIGHFIVE_FIND_HDF5 OFF)
find_package(HighFive 3 REQUIRED)
set(hdf5 HighFive::Include HDF5::HDF5 MPI::MPI_CXX)

phasecast_library(checksum NUMERICS SOURCES checksum.cpp)

# Reading. It never needs MPI to be started.
phasecast_library(store
  SOURCES data_set.cpp hdf5.cpp npy.cpp shard.cpp start_digest.cpp
  PUBLIC phasecast::analysis
  PRIVATE phasecast::checksum phasecast::yaml ${hdf5})

phasecast_library(recorder
  SOURCES
    collective_file.cpp
    disk_space.cpp
    earlier_work.cpp
    frame_exchange.cpp
    identity.cpp
    output.cpp
    recorder.cpp
    shard_writer.cpp
    skeleton.cpp
    write_shard.cpp
    xdmf.cpp
  PUBLIC phasecast::mpi phasecast::store
  PRIVATE phasecast::checksum ${hdf5})
set_source_files_properties(skeleton.cpp PROPERTIES COMPILE_DEFINITIONS PHASECAST_VERSION="${PROJECT_VERSION}")

# HighFive would log each handle that cannot be closed after an error that we report.
target_compile_definitions(phasecast_store PRIVATE HIGHFIVE_LOG_LEVEL=100)
target_compile_definitions(phasecast_recorder PRIVATE HIGHFIVE_LOG_LEVEL=100)
