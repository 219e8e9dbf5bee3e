find_package(xsimd REQUIRED)

# The integrators need neither HDF5 nor yaml-cpp.
phasecast_library(solver NUMERICS
  SOURCES
    integrator.cpp
    grid/halo.cpp
    grid/neighbours.cpp
    grid/partition.cpp
    initial/noise.cpp
    operator/linear_system.cpp
    operator/operator.cpp
    operator/stage.cpp
    stepping/adaptive.cpp
    stepping/chebyshev.cpp
    stepping/euler.cpp
    stepping/euler_fields.cpp
    stepping/increments.cpp
    stepping/multistep.cpp
    stepping/stage_sweeps.cpp
    stepping/step_control.cpp
  PUBLIC phasecast::mpi
  PRIVATE xsimd)
if(PHASECAST_CUDA)
  target_sources(phasecast_solver PRIVATE grid/single_thread.cpp)
else()
  target_sources(phasecast_solver PRIVATE grid/kokkos_threads.cpp)
  target_link_libraries(phasecast_solver PRIVATE phasecast_kokkos)
endif()

# A CPU build has the GPU's integrators too, on Kokkos's host back end, but only for its tests.
phasecast_library(device
  SOURCES
    device/batch.cpp
    device/domain.cpp
    device/integrators.cpp
    device/stages.cpp
  PUBLIC phasecast::solver
  PRIVATE phasecast::device_kernels)
if(PHASECAST_CUDA)
  set(full_speed NUMERICS)
endif()
phasecast_library(device_kernels ${full_speed}
  SOURCES
    device/kernels/memory.cpp
    device/kernels/operator.cpp
    device/kernels/pointwise.cpp
    device/kernels/stage.cpp
  PRIVATE phasecast::solver phasecast_kokkos phasecast_numerics)
set_target_properties(phasecast_device phasecast_device_kernels PROPERTIES EXCLUDE_FROM_ALL ON)
if(PHASECAST_CUDA)
  kokkos_compilation(TARGET phasecast_device_kernels)
  # Kokkos hands a command to nvcc only if it starts with the compiler.
  set_target_properties(phasecast_device_kernels PROPERTIES CXX_COMPILER_LAUNCHER "")
  # As on the host, only explicit fma() fuses. A call from the device to the host would otherwise only warn.
  target_compile_options(phasecast_device_kernels PRIVATE
    --fmad=false "SHELL:-Xptxas -warn-spills" "SHELL:-Werror cross-execution-space-call")
endif()

if(PHASECAST_KERNELS_ONLY)
  return()
endif()

find_package(muparser REQUIRED)
phasecast_library(simulate
  SOURCES command.cpp output_queue.cpp simulate.cpp trajectory_run.cpp initial/start.cpp
  PUBLIC phasecast::solver
  PRIVATE phasecast::recorder phasecast::store phasecast::yaml CLI11::CLI11 muparser::muparser Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS ${PHASECAST_CUDA_DEFINITION})

phasecast_program(phasecast-solver SOURCES main.cpp PRIVATE phasecast::simulate)
if(PHASECAST_CUDA)
  phasecast_program(phasecast-gpu SOURCES device/main.cpp PRIVATE phasecast::simulate phasecast::device)
endif()

if(PHASECAST_PETSC)
  pkg_check_modules(PETSc ${PHASECAST_OPTIONAL} IMPORTED_TARGET PETSc)
endif()
if(PHASECAST_PETSC AND PETSc_FOUND)
  phasecast_program(phasecast-implicit NUMERICS
    SOURCES
      implicit/implicit.cpp
      implicit/jacobian.cpp
      implicit/main.cpp
      implicit/petsc.cpp
      implicit/petsc_grid.cpp
      implicit/preconditioner.cpp
    PRIVATE phasecast::simulate PkgConfig::PETSc)
endif()
