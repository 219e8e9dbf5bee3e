phasecast_library(import
  SOURCES compositions.cpp doubts.cpp frame_order.cpp frames.cpp hdf5_array.cpp import.cpp physics.cpp sources.cpp times.cpp
  PUBLIC phasecast::recorder
  PRIVATE phasecast::hdf5 phasecast::yaml)
set_source_files_properties(compositions.cpp frames.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>")
