phasecast_test(config_test SOURCES setting_test.cpp simulation_config_test.cpp PRIVATE phasecast::yaml)
phasecast_test(communicator_test RANKS 1 3 SOURCES communicator_test.cpp)
phasecast_pytest(test_configuration.py)
phasecast_test(room_test RANKS 1 3 SOURCES room_test.cpp)
# A sanitizer changes every peak of memory, and cannot start under ulimit -v.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  phasecast_pytest(test_room.py)
endif()
