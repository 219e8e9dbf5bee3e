phasecast_library(learn_settings SOURCES settings.cpp PUBLIC phasecast::core)
