# libphasecast, the solver for other programs. It is shared and exports only one class, so that the linker cannot swap
# its inline functions for a caller's, which were compiled with other flags.

foreach(part IN ITEMS analysis checksum core mpi simulate solver store yaml)
  set_target_properties(phasecast_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(phasecast_${part} PRIVATE -fno-semantic-interposition)
endforeach()

# With single_thread.cpp it does without Kokkos, of which the caller may have its own.
add_library(phasecast_library SHARED)
phasecast_configure_target(phasecast_library
  SOURCES solver.cpp ../grid/single_thread.cpp
  PUBLIC MPI::MPI_CXX
  PRIVATE phasecast::simulate phasecast::yaml)
if(PHASECAST_X86)
  target_sources(phasecast_library PRIVATE ${PROJECT_SOURCE_DIR}/core/cpu/check.cpp)
  target_link_libraries(phasecast_library PRIVATE phasecast::instruction_sets)
  target_compile_definitions(phasecast_library PRIVATE PHASECAST_SHARED)
endif()
target_sources(phasecast_library PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/phasecast/solver.hpp)
target_compile_features(phasecast_library PUBLIC cxx_std_20)
target_link_options(phasecast_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(phasecast_library PROPERTIES
  OUTPUT_NAME phasecast
  EXPORT_NAME solver
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
