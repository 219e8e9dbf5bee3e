add_subdirectory(tools)

phasecast_program(phasecast
  SOURCES main.cpp workers.cpp
  PRIVATE phasecast::core phasecast::tools CLI11::CLI11)
target_compile_definitions(phasecast PRIVATE PHASECAST_VERSION="${PROJECT_VERSION}")
