find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Everything here is built by the target test-programs, not by default.
add_custom_target(test-programs)

# vader is shared memory, by the one name that OpenMPI 4 and 5 both know.
set(test_environment
  UCX_MEM_EVENTS=no OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
set(test_launcher ${MPIEXEC_EXECUTABLE} --oversubscribe --bind-to none)
execute_process(COMMAND id -u OUTPUT_VARIABLE user_id OUTPUT_STRIP_TRAILING_WHITESPACE)
if(user_id EQUAL 0)
  list(APPEND test_launcher --allow-run-as-root)
endif()

# phasecast_test_program(NAME [NUMERICS] SOURCES ... [PRIVATE ...]): a program that tests run.
function(phasecast_test_program name)
  phasecast_program(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(test-programs ${name})
endfunction()

phasecast_library(test_main SOURCES support/main.cpp support/scratch.cpp PUBLIC phasecast::mpi GTest::gtest GTest::gmock)
set_target_properties(phasecast_test_main PROPERTIES EXCLUDE_FROM_ALL ON)

phasecast_library(solver_trial SOURCES solver/trial.cpp PUBLIC phasecast::solver)
set_target_properties(phasecast_solver_trial PROPERTIES EXCLUDE_FROM_ALL ON)

# phasecast_test(NAME [RANKS 1 2 3 4] [NUMERICS] SOURCES ... [PRIVATE ...]): a GoogleTest program, run on each rank count.
function(phasecast_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NUMERICS" "" "RANKS;SOURCES;PRIVATE")
  if(NOT arg_RANKS)
    set(arg_RANKS 1)
  endif()
  if(arg_NUMERICS)
    set(numerics NUMERICS)
  endif()
  phasecast_test_program(${name} ${numerics} SOURCES ${arg_SOURCES} PRIVATE phasecast::test_main ${arg_PRIVATE})
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}.${ranks} COMMAND ${test_launcher} -n ${ranks} $<TARGET_FILE:${name}>)
    set_tests_properties(${name}.${ranks} PROPERTIES TIMEOUT 300 PROCESSORS ${ranks} ENVIRONMENT "${test_environment}")
  endforeach()
endfunction()

# phasecast_pytest(FILE): a Python file of tests that drive the built programs (see conftest.py).
function(phasecast_pytest file)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME ${name} COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider
    --confcutdir ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${test_environment};PHASECAST_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

add_subdirectory(gpu)
if(PHASECAST_KERNELS_ONLY)
  return()
endif()
add_subdirectory(core)
add_subdirectory(solver)
add_subdirectory(learn)
add_subdirectory(store)
add_subdirectory(analysis)
add_subdirectory(campaign)
add_subdirectory(cluster)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(bench)
phasecast_pytest(test_includes.py)
phasecast_pytest(test_manual.py)
