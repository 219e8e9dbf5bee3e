#include "campaign/tools/commands.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "campaign/tools/inspect.hpp"
#include "campaign/tools/render.hpp"

namespace phasecast {
namespace {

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
  add_inspect(app);
  add_render(app);
}

}  // namespace phasecast
