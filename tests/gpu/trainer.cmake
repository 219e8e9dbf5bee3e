# The trainer's tests on GPUs. tests/learn runs the same device_test.cpp with the CPU in a GPU's role.

set(PHASECAST_GPU_RANKS 1 CACHE STRING "The rank counts of the trainer's GPU tests; each rank needs a GPU of its own")

# trainer_gpu_test(NAME SOURCES ... PRIVATE ...)
function(trainer_gpu_test name)
  phasecast_test(${name} RANKS ${PHASECAST_GPU_RANKS} ${ARGN})
  add_dependencies(gpu-programs ${name})
  foreach(ranks IN LISTS PHASECAST_GPU_RANKS)
    set_tests_properties(${name}.${ranks} PROPERTIES LABELS gpu RESOURCE_LOCK gpus)
  endforeach()
endfunction()

if(TARGET phasecast_nccl)
  trainer_gpu_test(nccl_test SOURCES trainer/nccl_test.cpp PRIVATE phasecast::nccl)
endif()

if(NOT TARGET phasecast-learn)
  return()
endif()

phasecast_test_program(training_step SOURCES trainer/training_step.cpp PRIVATE phasecast::self_test)

if(TARGET phasecast_nccl)
  trainer_gpu_test(gpu_device_test SOURCES ../learn/device_test.cpp trainer/real_gpu.cpp
    PRIVATE phasecast::learn phasecast::self_test phasecast::yaml torch)
  target_compile_definitions(gpu_device_test PRIVATE PHASECAST_FIXTURES="${PROJECT_SOURCE_DIR}/tests/learn/fixtures")

  list(GET PHASECAST_GPU_RANKS -1 ranks)
  add_test(NAME gpu_self_test COMMAND ${test_launcher} -n ${ranks} $<TARGET_FILE:phasecast-learn> self-test --device gpu)
  set_tests_properties(gpu_self_test PROPERTIES LABELS gpu RESOURCE_LOCK gpus TIMEOUT 300 ENVIRONMENT "${test_environment}")
  add_dependencies(gpu-programs phasecast-learn training_step)
endif()
