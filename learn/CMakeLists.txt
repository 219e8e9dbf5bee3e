# What a campaign needs to plan and to score, with or without LibTorch.
phasecast_library(learn_settings SOURCES settings.cpp data/windows.cpp evaluate/settings.cpp PUBLIC phasecast::core)
phasecast_library(learn_metrics NUMERICS SOURCES metrics.cpp data/encoding.cpp PUBLIC phasecast::analysis)

find_package(xsimd REQUIRED)
phasecast_library(kernels NUMERICS SOURCES leap/activation.cpp models/winograd.cpp PRIVATE xsimd)
# Unlike the solver's, these sums need not round alike on every partition.
set_source_files_properties(leap/activation.cpp models/winograd.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The leap network, without LibTorch.
phasecast_library(leap NUMERICS
  SOURCES
    data/chain.cpp
    leap/canvas.cpp
    leap/features.cpp
    leap/leap.cpp
    leap/leaper.cpp
    leap/softmax.cpp
    leap/symmetry.cpp
    models/arrays.cpp
  PUBLIC phasecast::learn_settings
  PRIVATE phasecast::analysis phasecast::kernels xsimd)

# Needs neither HDF5, yaml-cpp nor LibTorch.
phasecast_library(reducer SOURCES train/mpi_reducer.cpp PUBLIC phasecast::mpi)

# TorchConfig.cmake warns unless it finds a profiler that is already inside the library.
set(kineto_LIBRARY torch)
find_package(Torch ${PHASECAST_OPTIONAL})
if(NOT Torch_FOUND)
  message(STATUS "No LibTorch: building without train, evaluate and forecast")
  return()
endif()

# The only files that include LibTorch.
phasecast_library(networks
  SOURCES
    models/forecaster.cpp
    models/layers.cpp
    models/leap_network.cpp
    models/recurrent.cpp
    models/runtime.cpp
    train/optimiser.cpp
    train/soap.cpp
  PUBLIC phasecast::leap phasecast::mpi
  PRIVATE phasecast::kernels phasecast::learn_metrics torch)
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
