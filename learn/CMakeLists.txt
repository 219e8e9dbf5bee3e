# What a campaign needs to plan and to score, with or without LibTorch.
phasecast_library(learn_settings SOURCES settings.cpp data/windows.cpp PUBLIC phasecast::core)
phasecast_library(learn_metrics NUMERICS SOURCES metrics.cpp data/encoding.cpp PUBLIC phasecast::analysis)

# Needs neither HDF5, yaml-cpp nor LibTorch.
phasecast_library(reducer SOURCES train/mpi_reducer.cpp PUBLIC phasecast::mpi)

# TorchConfig.cmake warns unless it finds a profiler that is already inside the library.
set(kineto_LIBRARY torch)
find_package(Torch ${PHASECAST_OPTIONAL})
if(NOT Torch_FOUND)
  message(STATUS "No LibTorch: building without train, evaluate and forecast")
  return()
endif()

phasecast_library(kernels NUMERICS SOURCES models/winograd.cpp)
# Unlike the solver's, these sums need not round alike on every partition.
set_source_files_properties(models/winograd.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The only files that include LibTorch.
phasecast_library(networks
  SOURCES models/forecaster.cpp models/layers.cpp models/recurrent.cpp models/runtime.cpp train/optimiser.cpp
  PUBLIC phasecast::learn_settings phasecast::mpi
  PRIVATE phasecast::kernels torch)
target_precompile_headers(phasecast_networks PRIVATE models/libtorch.hpp)

phasecast_library(learn
  SOURCES
    data/loader.cpp
    data/sampler.cpp
    data/splits.cpp
    data/window_set.cpp
    evaluate/evaluate.cpp
    evaluate/forecast.cpp
    evaluate/predictors.cpp
    evaluate/plan.cpp
    evaluate/scores.cpp
    evaluate/trajectory.cpp
    hybrid/alternation.cpp
    models/model_file.cpp
    models/safetensors.cpp
    train/history.cpp
    train/job.cpp
    train/train.cpp
    train/trainer.cpp
  PUBLIC phasecast::learn_metrics phasecast::networks phasecast::recorder phasecast::reducer
  PRIVATE phasecast::solver phasecast::yaml Threads::Threads)

phasecast_program(phasecast-learn SOURCES main.cpp PRIVATE phasecast::learn phasecast::yaml CLI11::CLI11)
