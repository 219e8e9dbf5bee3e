#include "campaign/run/folder.hpp"

#include <fmt/core.h>

#include <ranges>
#include <thread>

#include "campaign/plan/links.hpp"
#include "core/stopwatch.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

constexpr const char* marker = ".phasecast-campaign";
constexpr const char* locked_name = "campaign";

fs::path checked_root(const fs::path& root) {
  make_folder(root);
  if (!fs::exists(root / marker)) {
    for (const char* name :
         {"tasks", "data", "trained", "figures", "results.csv", "claims.csv", "tasks.csv", "report.html"}) {
      if (!fs::exists(root / name)) continue;
      throw InputError(
          fmt::format("{} is not a campaign's folder, and its '{}' would be overwritten", root.string(), name));
    }
  }
  return fs::canonical(root);
}

void withdraw(const fs::path& root, const fs::path& file) {
  if (fs::is_symlink(root / file) || fs::hard_link_count(root / file) > 1) {
    fs::remove(root / file);
    return;
  }
  fs::path retired = root / "retired" / file;
  while (fs::exists(retired)) retired += "~";
  make_folder(retired.parent_path());
  fs::rename(root / file, retired);
  fmt::print(stderr, "{} is not of this campaign, and has moved to {}\n", file.string(), retired.string());
}

void link(const fs::path& root, const char* folder, const Links& wanted, const TaskGraph& tasks) {
  const auto product = [&](TaskIndex task) { return root / tasks[task].product(); };
  if (wanted.empty() && !fs::exists(root / folder)) return;
  make_folder(root / folder);
  const std::vector<fs::path> present{fs::recursive_directory_iterator(root / folder), {}};
  for (const fs::path& path : std::views::reverse(present)) {  // A folder's contents come before it.
    const fs::path file = path.lexically_relative(root);
    if (fs::is_directory(path)) {
      if (fs::is_empty(path)) fs::remove(path);
    } else if (path.extension() == ".h5" || path.extension() == ".safetensors" || path.filename() == "stats.yaml") {
      const auto entry = wanted.find(file);
      const bool made = entry != wanted.end() && fs::exists(product(entry->second));
      if (made && fs::exists(path) && fs::equivalent(path, product(entry->second))) continue;
      // A shard's name holds its identity, so this is a copy of the product, such as `cp -r` makes of a link.
      if (made && path.extension() == ".h5") {
        fs::remove(path);
      } else {
        withdraw(root, file);
      }
    }
  }
  for (const auto& [file, task] : wanted) {
    if (fs::exists(root / file) || !fs::exists(product(task))) continue;
    make_folder((root / file).parent_path());
    fs::create_hard_link(product(task), root / file);
  }
}

}  // namespace

void require_inputs_apart(const Setting& campaign, const fs::path& root) {
  const auto check = [&](const Setting& input, const fs::path& path) {
    for (const char* own : {"data", "trained"}) {
      const fs::path folder = fs::weakly_canonical(fs::absolute(root) / own);
      if (std::ranges::mismatch(folder, fs::weakly_canonical(path)).in1 != folder.end()) continue;
      input.fail(fmt::format("lies in {}, which this campaign rewrites; copy it elsewhere, or choose another --out",
                             folder.string()));
    }
  };
  for (const auto& [name, entry] : campaign["data"].members()) {
    if (entry["folder"].present()) check(entry["folder"], entry["folder"].path() / "data");
  }
  for (const auto& [name, entry] : campaign["models"].members()) {
    for (const Setting& file : one_or_many(entry["file"])) check(file, file.path());
  }
}

CampaignFolder::CampaignFolder(const fs::path& root, std::chrono::seconds patience) : root_(checked_root(root)) {
  for (const Stopwatch waited; !lock_;) {
    try {
      lock_.emplace(root_ / locked_name);
    } catch (const BusyError&) {
      if (waited.seconds() >= static_cast<double>(patience.count())) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
  if (!fs::exists(root_ / marker)) write_file(root_ / marker, "");
}

std::optional<std::string> CampaignFolder::holder(const fs::path& root) { return TaskLock::holder(root / locked_name); }

void CampaignFolder::link_products(const Campaign& campaign) const {
  link(root_, "data", campaign.data.well_files, campaign.tasks);
  link(root_, "trained", name_models(campaign.models, campaign.tasks), campaign.tasks);
}

}  // namespace phasecast::campaign
