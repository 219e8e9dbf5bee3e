find_package(inja REQUIRED)
find_program(PHASECAST_GNUPLOT gnuplot)

add_subdirectory(tools)

phasecast_library(workers SOURCES workers.cpp PUBLIC phasecast::core)
target_compile_definitions(phasecast_workers PRIVATE PHASECAST_MPIRUN="${MPIEXEC_EXECUTABLE}")

phasecast_library(plan
  SOURCES
    plan/alloys.cpp
    plan/campaign.cpp
    plan/claims.cpp
    plan/data_sets.cpp
    plan/forecasts.cpp
    plan/forms.cpp
    plan/jobs.cpp
    plan/links.cpp
    plan/models.cpp
    plan/samples.cpp
    plan/source.cpp
    plan/stored_data.cpp
    plan/study.cpp
    plan/sweep.cpp
    plan/tag.cpp
    plan/task.cpp
  PUBLIC phasecast::learn_settings phasecast::store phasecast::yaml
  PRIVATE phasecast::model_files)

phasecast_library(run
  SOURCES run/executor.cpp run/folder.cpp run/launch.cpp run/process.cpp run/queue.cpp run/record.cpp run/recovery.cpp
    run/room.cpp
  PUBLIC phasecast::plan phasecast::workers)
target_compile_definitions(phasecast_run PRIVATE PHASECAST_MPIRUN="${MPIEXEC_EXECUTABLE}")

phasecast_library(slurm
  SOURCES
    slurm/batches.cpp
    slurm/client.cpp
    slurm/job.cpp
    slurm/ledger.cpp
    slurm/scripts.cpp
    slurm/site.cpp
    slurm/site_form.cpp
    slurm/status.cpp
    slurm/submit.cpp
    slurm/withdrawal.cpp
  PUBLIC phasecast::run)

phasecast_library(results
  SOURCES results/csv.cpp results/exports.cpp results/results.cpp results/statistics.cpp
  PUBLIC phasecast::run
  PRIVATE phasecast::learn_metrics)

# The templates go into the program, so that it needs no files beside it.
foreach(name chart.gp claims.html colour_bars.html picture.html report.css report.html report.js section.html table.html
    triangle.gp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/templates/${name})
  file(READ report/templates/${name} text)
  string(APPEND embedded_templates "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
configure_file(report/template_text.cpp.in template_text.cpp @ONLY)

phasecast_library(report
  SOURCES
    report/curves.cpp
    report/figures.cpp
    report/galleries.cpp
    report/inventory.cpp
    report/panels.cpp
    report/pictures.cpp
    report/report.cpp
    report/speed.cpp
    report/tables.cpp
    report/templates.cpp
    report/wording.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/template_text.cpp
  PUBLIC phasecast::analysis phasecast::results
  PRIVATE pantor::inja)
target_compile_definitions(phasecast_report PRIVATE PHASECAST_GNUPLOT="${PHASECAST_GNUPLOT}" PHASECAST_VERSION="${PROJECT_VERSION}")

configure_file(../configs/starter.yaml ${PROJECT_BINARY_DIR}/share/phasecast/configs/starter.yaml COPYONLY)

phasecast_program(phasecast-campaign
  SOURCES commands.cpp main.cpp starter.cpp
  PRIVATE phasecast::report phasecast::slurm phasecast::tools CLI11::CLI11)
target_compile_definitions(phasecast-campaign PRIVATE PHASECAST_VERSION="${PROJECT_VERSION}")

phasecast_program(phasecast SOURCES driver.cpp PRIVATE phasecast::workers)
add_dependencies(phasecast phasecast-campaign)

# The driver needs only the C library, so that it can say which others are missing.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ PHASECAST_HAS_STATIC_LIBSTDCXX)
if(PHASECAST_HAS_STATIC_LIBSTDCXX AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_options(phasecast PRIVATE -static-libstdc++ -static-libgcc)
endif()
