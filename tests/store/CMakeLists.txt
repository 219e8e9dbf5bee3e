phasecast_test(recorder_test RANKS 1 2 3 4 SOURCES recorder_test.cpp PRIVATE phasecast::recorder phasecast::yaml)
phasecast_test_program(output_bench SOURCES ../bench/output_bench.cpp PRIVATE phasecast::recorder phasecast::yaml)
