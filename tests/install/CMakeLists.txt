if(TARGET phasecast_library)
  phasecast_pytest(test_installation.py)
  if(CMAKE_BUILD_TYPE STREQUAL Sanitize)  # Its example is built without support/sanitizer_options.cpp.
    set_property(TEST test_installation APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 OMPI_MCA_memory=^patcher)
  endif()

  # Never built: it tells clang-tidy how to read the example.
  add_library(example_for_lint OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/find_package/coarsening.cpp)
  target_link_libraries(example_for_lint PRIVATE phasecast_library)
endif()

# A sanitizer's runtime is a library that even the driver needs, and it does not fit in an emulator.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

get_filename_component(mpi_prefix ${MPIEXEC_EXECUTABLE}/../.. ABSOLUTE)
if(TARGET phasecast-learn AND EXISTS ${mpi_prefix}/conda-meta)
  phasecast_pytest(test_archive.py)
endif()

if(PHASECAST_X86 AND PHASECAST_CPU MATCHES "^(native|x86-64-v[34])$")
  phasecast_pytest(test_other_cpus.py)
  set_tests_properties(test_other_cpus PROPERTIES LABELS qemu)
endif()
