find_package(xsimd REQUIRED)
find_package(muparser REQUIRED)

# The integrators need neither HDF5 nor yaml-cpp.
phasecast_library(solver NUMERICS
  SOURCES
    integrator.cpp
    grid/halo.cpp
    grid/partition.cpp
    initial/noise.cpp
    operator/linear_system.cpp
    operator/operator.cpp
    operator/stage.cpp
    stepping/adaptive.cpp
    stepping/chebyshev.cpp
    stepping/euler.cpp
    stepping/increments.cpp
    stepping/multistep.cpp
    stepping/stage_sweeps.cpp
  PUBLIC phasecast::mpi
  PRIVATE phasecast_kokkos xsimd)

phasecast_library(simulate
  SOURCES command.cpp simulate.cpp initial/start.cpp
  PUBLIC phasecast::solver
  PRIVATE phasecast::recorder phasecast::store phasecast::yaml CLI11::CLI11 muparser::muparser)

phasecast_program(phasecast-solver SOURCES main.cpp PRIVATE phasecast::simulate)

pkg_check_modules(PETSc ${PHASECAST_OPTIONAL} IMPORTED_TARGET PETSc)
if(PETSc_FOUND)
  phasecast_program(phasecast-implicit NUMERICS
    SOURCES
      implicit/implicit.cpp
      implicit/jacobian.cpp
      implicit/main.cpp
      implicit/petsc.cpp
      implicit/petsc_grid.cpp
      implicit/preconditioner.cpp
    PRIVATE phasecast::simulate phasecast_kokkos PkgConfig::PETSc)
endif()
