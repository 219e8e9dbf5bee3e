phasecast_test(reducer_test RANKS 1 2 3 4 SOURCES reducer_test.cpp PRIVATE phasecast::reducer)

if(NOT TARGET phasecast-learn)
  return()
endif()

phasecast_test(learn_test SOURCES data_test.cpp settings_test.cpp PRIVATE phasecast::learn)
phasecast_test_program(network_probe SOURCES network_probe.cpp PRIVATE phasecast::learn)
