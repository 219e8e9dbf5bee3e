phasecast_test(reducer_test RANKS 1 2 3 4 SOURCES reducer_test.cpp PRIVATE phasecast::reducer)

phasecast_test(leap_test SOURCES leap_test.cpp PRIVATE phasecast::analysis phasecast::leap phasecast::yaml)

if(NOT TARGET phasecast-learn)
  return()
endif()

phasecast_test(learn_test SOURCES data_test.cpp settings_test.cpp winograd_test.cpp
  PRIVATE phasecast::kernels phasecast::learn phasecast::yaml)
phasecast_test(device_test RANKS 1 2 3 4 SOURCES device_test.cpp rehearsal.cpp
  PRIVATE phasecast::learn phasecast::self_test phasecast::yaml torch)
target_compile_definitions(device_test PRIVATE PHASECAST_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
phasecast_test_program(lone_failure SOURCES lone_failure.cpp PRIVATE phasecast::self_test)
phasecast_test_program(network_probe SOURCES network_probe.cpp PRIVATE phasecast::learn)
phasecast_pytest(test_networks.py)
phasecast_pytest(test_leap_network.py)
phasecast_pytest(test_shipped.py)
phasecast_pytest(test_training.py)
phasecast_pytest(test_devices.py)
phasecast_pytest(test_evaluation.py)
phasecast_pytest(test_forecasts.py)
