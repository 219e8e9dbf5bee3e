set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "PhaseCast needs an HDF5 built with MPI; set HDF5_ROOT to one")
endif()
set(HIGHFIVE_FIND_HDF5 OFF)
find_package(HighFive 3 REQUIRED)
add_library(phasecast_hdf5 INTERFACE)
add_library(phasecast::hdf5 ALIAS phasecast_hdf5)
target_link_libraries(phasecast_hdf5 INTERFACE HighFive::Include HDF5::HDF5 MPI::MPI_CXX)
# HighFive would log each handle that cannot be closed after an error that we report.
target_compile_definitions(phasecast_hdf5 INTERFACE HIGHFIVE_LOG_LEVEL=100)

phasecast_library(checksum NUMERICS SOURCES checksum.cpp)

# Reading. It never needs MPI to be started.
phasecast_library(store
  SOURCES array_file.cpp data_set.cpp hdf5.cpp npy.cpp shard.cpp start_digest.cpp transpose.cpp
  PUBLIC phasecast::analysis
  PRIVATE phasecast::checksum phasecast::yaml phasecast::hdf5)
set_source_files_properties(array_file.cpp data_set.cpp transpose.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>")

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
  PRIVATE phasecast::checksum phasecast::hdf5)
set_source_files_properties(skeleton.cpp PROPERTIES COMPILE_DEFINITIONS PHASECAST_VERSION="${PROJECT_VERSION}")
