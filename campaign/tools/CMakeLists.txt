find_path(GD_INCLUDE_DIR gd.h REQUIRED)
find_library(GD_LIBRARY gd REQUIRED)

phasecast_library(tools
  SOURCES canvas.cpp commands.cpp inspect.cpp render.cpp summary.cpp
  PRIVATE phasecast::import phasecast::recorder CLI11::CLI11 ${GD_LIBRARY})
target_include_directories(phasecast_tools SYSTEM PRIVATE ${GD_INCLUDE_DIR})
