# What a campaign needs to plan and to score, with or without LibTorch.
phasecast_library(learn_settings SOURCES memory_need.cpp forms.cpp settings.cpp data/sampler.cpp data/windows.cpp evaluate/settings.cpp
  PUBLIC phasecast::core)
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

phasecast_library(model_files
  SOURCES models/adopt.cpp models/model_file.cpp models/safetensors.cpp models/shipped.cpp
  PUBLIC phasecast::leap phasecast::learn_metrics phasecast::mpi phasecast::store
  PRIVATE phasecast::yaml)

# All that runs a leap model, alone or with the solver.
phasecast_library(forecast
  SOURCES
    command_line.cpp
    data/window_set.cpp
    evaluate/plan.cpp
    forecast/course.cpp
    forecast/ensemble.cpp
    forecast/leaps.cpp
    forecast/start.cpp
    hybrid/hybrid.cpp
    hybrid/solver_run.cpp
    leap/validity.cpp
  PUBLIC phasecast::model_files phasecast::recorder phasecast::solver CLI11::CLI11
  PRIVATE phasecast::yaml)
set_source_files_properties(forecast/ensemble.cpp leap/validity.cpp evaluate/resample.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fopenmp-simd")
phasecast_program(phasecast-forecast SOURCES forecast/main.cpp PRIVATE phasecast::forecast)

# The programs find the shipped models from their own place, in the build folder as in an installation.
file(GLOB shipped_models CONFIGURE_DEPENDS pretrained/*.safetensors)
foreach(model IN LISTS shipped_models)
  get_filename_component(name ${model} NAME)
  configure_file(${model} ${PROJECT_BINARY_DIR}/share/phasecast/models/${name} COPYONLY)
endforeach()
install(FILES ${shipped_models} DESTINATION share/phasecast/models)

# TorchConfig.cmake warns unless it finds a profiler that is already inside the library.
set(kineto_LIBRARY torch)
find_package(Torch ${PHASECAST_OPTIONAL} GLOBAL)
include(train/reducers.cmake)
if(NOT Torch_FOUND)
  message(STATUS "No LibTorch: building without train, evaluate and the recurrent models")
  return()
endif()

# LibTorch brings the headers of its own fmt, which may not match the library that we link.
cmake_path(IS_PREFIX TORCH_INSTALL_PREFIX ${fmt_DIR} NORMALIZE same_fmt)
if(NOT same_fmt)
  target_compile_definitions(torch INTERFACE FMT_HEADER_ONLY)
endif()
# It may also bring a newer libstdc++ than the compiler's. The loader takes that one, but the linker does not.
target_link_options(torch INTERFACE LINKER:--allow-shlib-undefined)

# The only files that include LibTorch, but for gpu/gpu.cpp.
phasecast_library(networks
  SOURCES
    models/autocast.cpp
    models/forecaster.cpp
    models/layers.cpp
    models/leap_network.cpp
    models/recurrent.cpp
    models/runtime.cpp
    train/gradients.cpp
    train/optimiser.cpp
    train/soap.cpp
  PUBLIC phasecast::leap phasecast::reducer
  PRIVATE phasecast::kernels phasecast::learn_metrics torch)
target_precompile_headers(phasecast_networks PRIVATE models/libtorch.hpp)

phasecast_library(devices SOURCES train/choose_device.cpp PUBLIC phasecast::networks)
if(TARGET phasecast_nccl)
  target_sources(phasecast_devices PRIVATE gpu/gpu.cpp)
  target_link_libraries(phasecast_devices PRIVATE phasecast::nccl torch)
else()
  target_sources(phasecast_devices PRIVATE gpu/no_gpu.cpp)
  set_source_files_properties(gpu/no_gpu.cpp PROPERTIES
    COMPILE_DEFINITIONS "PHASECAST_GPU_LACKS=\"$<IF:$<TARGET_EXISTS:torch_cuda>,NCCL,a LibTorch with CUDA>\"")
endif()

phasecast_library(self_test
  SOURCES self_test/exercise.cpp self_test/self_test.cpp
  PUBLIC phasecast::devices phasecast::learn_metrics)

phasecast_library(learn
  SOURCES
    data/loader.cpp
    data/splits.cpp
    evaluate/evaluate.cpp
    evaluate/job.cpp
    evaluate/predictors.cpp
    evaluate/resample.cpp
    evaluate/scores.cpp
    evaluate/speed.cpp
    evaluate/trajectory.cpp
    forecast/recurrent.cpp
    hybrid/alternation.cpp
    train/history.cpp
    train/job.cpp
    train/room.cpp
    train/train.cpp
    train/trainer.cpp
  PUBLIC phasecast::devices phasecast::forecast
  PRIVATE phasecast::yaml Threads::Threads)

phasecast_program(phasecast-learn SOURCES main.cpp PRIVATE phasecast::learn phasecast::self_test phasecast::yaml)
