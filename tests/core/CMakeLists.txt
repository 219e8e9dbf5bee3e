phasecast_test(config_test SOURCES setting_test.cpp simulation_config_test.cpp PRIVATE phasecast::yaml)
phasecast_test(communicator_test RANKS 1 3 SOURCES communicator_test.cpp)
phasecast_pytest(test_configuration.py)
