phasecast_test_program(stage_cost SOURCES stage_cost.cpp PRIVATE phasecast::solver)
if(TARGET phasecast-learn)
  phasecast_test_program(training_host_cost SOURCES training_host_cost.cpp PRIVATE phasecast::learn)
endif()
