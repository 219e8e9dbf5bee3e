#include "campaign/tools/commands.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <memory>

#include "campaign/tools/inspect.hpp"
#include "campaign/tools/render.hpp"
#include "core/import/import.hpp"
#include "core/mpi/run_ranks.hpp"

namespace phasecast {
namespace {

/// An option whose values are separated by commas.
template <class T>
CLI::Option* add_list(CLI::App& command, const char* name, std::vector<T>& values, const char* form, const char* help) {
  return command.add_option(name, values, help)->delimiter(',')->allow_extra_args(false)->type_name(form);
}

void add_raw_options(CLI::App& command, BinaryLayout& raw) {
  CLI::Option* shape = add_list(command, "--shape", raw.shape, "N,N,...", "Raw files: the size along each of --axes");
  const auto set_type = [&raw](const std::string& type) { raw.value_bytes = type == "float32" ? 4 : 8; };
  CLI::Option* type = command.add_option_function<std::string>("--type", set_type, "Raw files: the precision");
  shape->needs(type->check(CLI::IsMember({"float32", "float64"}))->needs(shape));
  command.add_flag("--fortran-order", raw.fortran_order, "Raw files: the first axis is the fastest")->needs(shape);
  command.add_flag("--big-endian", raw.big_endian, "Raw files: the high byte comes first")->needs(shape);
  command.add_option("--skip", raw.offset, "Raw files: the length of a header")
      ->type_name("BYTES")
      ->check(CLI::Range(Index{0}, Index{1} << 60).description(""))
      ->needs(shape);
}

void add_import(CLI::App& app) {
  const auto request = std::make_shared<importing::Request>();
  CLI::App& command = *app.add_subcommand("import", "Turn other codes' trajectories into a data set or a shard");
  command.add_option("files", request->files, ".npy, HDF5 or raw files")->type_name("FILE")->required();
  command.add_option("--out", request->out, "The data set's folder, or a shard")->type_name("DIR|FILE.h5")->required();
  add_list(command, "--axes", request->axes, "A,B,...",
           "The array's axes in order, of trajectory, time, field, x, y, z");
  command.add_option("--config", request->physics, "A simulation file with the model and the grid")->type_name("FILE");
  command.add_option("--set", request->assignments, "Give or override a key of that file")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  CLI::Option* interval = command.add_option("--interval", request->interval, "Time between frames")->type_name("TIME");
  command.add_option("--start", request->start, "The first frame's time; 0 by default")
      ->type_name("TIME")
      ->needs(interval);
  command.add_option("--times", request->times, "The frames' times: an HDF5 data set, an .npy file or a text file")
      ->type_name("NAME")
      ->excludes(interval);
  add_list(command, "--dataset", request->data_sets, "NAME,...", "HDF5 files: the data set, or one for each field");
  add_raw_options(command, request->raw);
  add_list(command, "--split", request->split, "N,N,N", "Weights of train, valid and test; 8,1,1 by default");
  command.add_flag("--quiet", request->quiet, "Print no progress");
  command.footer(R"(If --axes does not name time, each file is a frame, and each folder a trajectory.

Examples:
  phasecast import run_*.npy --axes time,field,x,y --interval 10 --config alloy.yaml --out my_data
  phasecast import run.h5 --dataset data --times times --axes time,x,y --config alloy.yaml --out shard.h5
  phasecast import c_*.bin --shape 64,64 --type float64 --fortran-order --axes x,y --interval 5 \
    --config alloy.yaml --out shard.h5)");
  command.callback([request] {
    const int code = run_ranks([&](const Communicator& world) {
      const Communicator alone(MPI_COMM_SELF);
      world.on_root([&] { importing::import_files(alone, *request); });
    });
    if (code != 0) std::exit(code);
  });
}

void add_inspect(CLI::App& app) {
  const auto request = std::make_shared<InspectRequest>();
  CLI::App* command = app.add_subcommand("inspect", "Summarise a shard, or a folder of shards");
  command->add_option("path", request->path, "A shard or a folder")->required();
  CLI::Option* all = command->add_flag("--all", request->all, "Read and check every frame, not a dozen");
  command->add_option("--at", request->at, "Show the frame at this time, with its structure factor")->excludes(all);
  command->add_flag("--json", request->json, "Print JSON in place of a table");
  command->footer("Example: phasecast inspect run.h5 --at 1000 --json");
  command->callback([request] { inspect(*request); });
}

void add_render(CLI::App& app) {
  const auto request = std::make_shared<RenderRequest>();
  CLI::App* command = app.add_subcommand("render", "Make a shard's PNG frames, contact sheet and animation");
  command->add_option("shard", request->shard, "The shard")->required();
  command->add_option("--out", request->out, "The folder for the pictures")->required();
  command->add_option("--every", request->every, "Take every Nth frame, and the last")->check(CLI::Range(1, 1 << 30));
  command->add_flag("--colour-blind", request->colour_blind, "Use colours that differ in lightness too");
  command->add_option("--axis", request->axis, "3D: the axis to slice across (default z)")
      ->check(CLI::IsMember({"x", "y", "z"}));
  command->add_option("--index", request->index, "3D: the slice's cell along that axis (default the middle)");
  command->footer("Example: phasecast render run.h5 --out pictures --every 5");
  command->callback([request] { render(*request); });
}

}  // namespace

void add_tool_commands(CLI::App& app) {
  add_import(app);
  add_inspect(app);
  add_render(app);
}

}  // namespace phasecast
