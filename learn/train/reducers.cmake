# The exchange of gradients. It needs neither HDF5, yaml-cpp nor LibTorch, so it also builds without the rest of learn/.
set(here ${CMAKE_CURRENT_LIST_DIR})
phasecast_library(reducer
  SOURCES ${here}/device.cpp ${here}/mpi_reducer.cpp ${here}/reducer.cpp ${here}/team.cpp
  PUBLIC phasecast::mpi)

if(NOT TARGET torch_cuda AND NOT PHASECAST_KERNELS_ONLY)
  return()
endif()

# PyTorch's wheels bring NCCL in a folder beside their own, and without the name libnccl.so.
find_package(CUDAToolkit ${PHASECAST_OPTIONAL})
set(nccl_hints ${NCCL_ROOT} $ENV{NCCL_ROOT} ${TORCH_INSTALL_PREFIX}/../nvidia/nccl)
find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${nccl_hints} PATH_SUFFIXES include)
find_library(NCCL_LIBRARY NAMES nccl libnccl.so.2 NAMES_PER_DIR HINTS ${nccl_hints} PATH_SUFFIXES lib lib64)
if(CUDAToolkit_FOUND AND NCCL_INCLUDE_DIR AND NCCL_LIBRARY)
  phasecast_library(nccl SOURCES ${here}/../gpu/nccl_reducer.cpp PUBLIC phasecast::reducer CUDA::cudart ${NCCL_LIBRARY})
  target_include_directories(phasecast_nccl SYSTEM PUBLIC ${NCCL_INCLUDE_DIR})
elseif(PHASECAST_REQUIRE_ALL)
  message(FATAL_ERROR "Training on GPUs needs NCCL; set NCCL_ROOT to its folder")
else()
  message(STATUS "No NCCL: building without training on GPUs; NCCL_ROOT can name its folder")
endif()
