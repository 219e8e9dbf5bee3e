# What tests/gpu/run builds. Tests labelled `gpu` need a card. In a CPU build the solver's run on
# Kokkos's host back end instead, with all the other tests.
add_custom_target(gpu-programs)

phasecast_test(device_solver_test RANKS 1 2 3 4 SOURCES solver_test.cpp PRIVATE phasecast::solver_trial phasecast::device)
target_compile_definitions(device_solver_test PRIVATE ${PHASECAST_CUDA_DEFINITION})
phasecast_test_program(device_bench SOURCES solver_bench.cpp PRIVATE phasecast::device)
add_dependencies(gpu-programs device_solver_test device_bench)
set(solver_tests device_solver_test.1 device_solver_test.2 device_solver_test.3 device_solver_test.4)

if(NOT PHASECAST_KERNELS_ONLY)
  if(PHASECAST_CUDA)
    add_dependencies(gpu-programs phasecast-gpu)
  else()
    phasecast_test_program(phasecast-gpu-on-host
      SOURCES ${PROJECT_SOURCE_DIR}/solver/device/main.cpp PRIVATE phasecast::simulate phasecast::device)
  endif()
  phasecast_pytest(test_gpu_simulate.py)
  add_dependencies(gpu-programs phasecast phasecast-campaign phasecast-solver)
  list(APPEND solver_tests test_gpu_simulate)
endif()

if(PHASECAST_CUDA)
  set_tests_properties(${solver_tests} PROPERTIES LABELS gpu)
endif()

include(trainer.cmake OPTIONAL)
