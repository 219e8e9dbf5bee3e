# phasecast_fuzz_target(NAME READERS ... PRIVATE ...) makes two programs of NAME.cpp. replay_NAME is an ordinary test.
# fuzz_NAME, which `run` builds, has the READERS compiled by clang with libFuzzer, ASan and UBSan, and takes all else
# from the ordinary libraries.
phasecast_library(fuzz_target SOURCES target.cpp PUBLIC phasecast::core)
target_compile_definitions(phasecast_fuzz_target PUBLIC PHASECAST_SOURCE="${PROJECT_SOURCE_DIR}")
phasecast_library(fuzz_replay SOURCES replay.cpp PUBLIC phasecast::fuzz_target)
phasecast_library(fuzz_entry SOURCES fuzzer.cpp PUBLIC phasecast::fuzz_target)
set_target_properties(phasecast_fuzz_target phasecast_fuzz_replay phasecast_fuzz_entry PROPERTIES EXCLUDE_FROM_ALL ON)

function(phasecast_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "READERS;PRIVATE")
  phasecast_test_program(replay_${name} SOURCES ${name}.cpp PRIVATE phasecast::fuzz_replay ${arg_PRIVATE})
  file(GLOB found CONFIGURE_DEPENDS found/${name}-*)
  add_test(NAME replay_${name} COMMAND replay_${name} ${found})
  set_tests_properties(replay_${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${test_environment};TMPDIR=/dev/shm")

  list(TRANSFORM arg_READERS PREPEND ${PROJECT_SOURCE_DIR}/)
  phasecast_program(fuzz_${name} SOURCES ${name}.cpp ${arg_READERS} PRIVATE phasecast::fuzz_entry ${arg_PRIVATE})
  set_target_properties(fuzz_${name} PROPERTIES
    CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/clang
    CXX_LINKER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/clang
    COMPILE_WARNING_AS_ERROR OFF
    EXCLUDE_FROM_ALL ON
    EXPORT_COMPILE_COMMANDS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
endfunction()

phasecast_fuzz_target(arrays
  READERS
    core/import/compositions.cpp
    core/import/frame_order.cpp
    core/import/frames.cpp
    core/import/physics.cpp
    core/import/sources.cpp
    core/import/times.cpp
    core/store/array_file.cpp
    core/store/npy.cpp
    core/store/transpose.cpp
  PRIVATE phasecast::import)

phasecast_fuzz_target(model
  READERS
    core/parse_json.cpp
    learn/leap/leaper.cpp
    learn/leap/validity.cpp
    learn/models/model_file.cpp
    learn/models/safetensors.cpp
    learn/settings.cpp
  PRIVATE phasecast::forecast phasecast::yaml)

phasecast_fuzz_target(records
  READERS
    campaign/plan/source.cpp
    campaign/results/csv.cpp
    campaign/results/exports.cpp
    campaign/results/results.cpp
    campaign/results/statistics.cpp
    campaign/run/record.cpp
    campaign/slurm/ledger.cpp
    campaign/slurm/status.cpp
  PRIVATE phasecast::results phasecast::slurm)

phasecast_fuzz_target(settings
  READERS
    campaign/plan/claims.cpp
    campaign/plan/data_sets.cpp
    campaign/plan/forecasts.cpp
    campaign/plan/models.cpp
    campaign/plan/samples.cpp
    campaign/plan/study.cpp
    campaign/plan/sweep.cpp
    campaign/plan/tag.cpp
    campaign/slurm/site.cpp
    core/config/form.cpp
    core/config/load.cpp
    core/config/schedule.cpp
    core/config/setting.cpp
    core/config/simulation.cpp
    core/config/yaml.cpp
    core/physics/model.cpp
    learn/evaluate/settings.cpp
    learn/settings.cpp
  PRIVATE phasecast::slurm)
