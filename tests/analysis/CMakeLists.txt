phasecast_test(analysis_test
  SOURCES measures_test.cpp picture_test.cpp projection_test.cpp structure_factor_test.cpp
  PRIVATE phasecast::analysis)
