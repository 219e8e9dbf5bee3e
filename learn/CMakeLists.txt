phasecast_library(learn_settings SOURCES settings.cpp PUBLIC phasecast::core)

# Needs neither HDF5, yaml-cpp nor LibTorch.
phasecast_library(reducer SOURCES train/mpi_reducer.cpp PUBLIC phasecast::mpi)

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

phasecast_library(encoding NUMERICS SOURCES data/encoding.cpp PUBLIC phasecast::analysis)

phasecast_library(learn
  SOURCES
    data/loader.cpp
    data/sampler.cpp
    data/splits.cpp
    data/windows.cpp
    evaluate/evaluate.cpp
    evaluate/forecast.cpp
    evaluate/plan.cpp
    evaluate/rollout.cpp
    evaluate/scores.cpp
    evaluate/trajectory.cpp
    models/model_file.cpp
    models/safetensors.cpp
    train/history.cpp
    train/job.cpp
    train/train.cpp
    train/trainer.cpp
  PUBLIC phasecast::encoding phasecast::networks phasecast::recorder phasecast::reducer phasecast::yaml Threads::Threads)

phasecast_program(phasecast-learn SOURCES main.cpp PRIVATE phasecast::learn CLI11::CLI11)
