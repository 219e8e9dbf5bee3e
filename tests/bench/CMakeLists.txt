phasecast_test_program(stage_cost SOURCES stage_cost.cpp PRIVATE phasecast::solver)
