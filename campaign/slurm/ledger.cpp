#include "campaign/slurm/ledger.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <ranges>
#include <sstream>

#include "campaign/run/process.hpp"
#include "campaign/slurm/batches.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"

namespace phasecast::campaign::slurm {
namespace {

namespace fs = std::filesystem;

std::string name_ending(const fs::path& root) { return ".phasecast-" + digest(root.string()).substr(0, 10); }

/// The parts of "BATCH.NUMBER".
std::pair<std::string, int> split_name(const fs::path& name) {
  return {name.stem(), name.has_extension() ? std::strtol(name.extension().c_str() + 1, nullptr, 10) : 0};
}

std::vector<Submission> find_submissions(const fs::path& root) {
  std::vector<Submission> submissions;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "slurm", absent)) {
    const Submission submission{root, static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10))};
    if (submission.folder() == entry.path()) submissions.push_back(submission);
  }
  std::ranges::sort(submissions, {}, &Submission::number);
  return submissions;
}

std::vector<Job> ask_queue(const std::vector<Submission>& submissions, bool insist) {
  if (!insist && (submissions.empty() || !installed())) return {};
  std::set<unsigned> users{getuid()};  // Colleagues may share a campaign.
  for (const Submission& submission : submissions) {
    struct stat folder{};
    if (stat(submission.folder().c_str(), &folder) == 0) users.insert(folder.st_uid);
  }
  try {
    return jobs_of(users);
  } catch (const Error&) {
    const auto submitted = [](const Submission& submission) { return fs::exists(submission.submitted()); };
    if (insist || std::ranges::any_of(submissions, submitted)) throw;
    return {};
  }
}

}  // namespace

std::string Submission::job_name(const std::string& batch) const {
  return fmt::format("{}.{}{}", batch, number, name_ending(root));
}

Shares Submission::read_shares(const std::string& batch) const {
  std::istringstream lines(read_file(share_file(batch)));
  Shares shares;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream ids(line);
    shares.emplace_back(std::istream_iterator<std::string>(ids), std::istream_iterator<std::string>());
  }
  return shares;
}

void Submission::write_shares(const std::string& batch, const Shares& shares) const {
  std::string text;
  for (const auto& share : shares) text += fmt::format("{}\n", fmt::join(share, " "));
  write_file(share_file(batch), text);
}

std::string Element::mishap() const {
  if (live() || fs::exists(submission.cancelled())) return "";
  std::istringstream lines(read_file(log()));
  std::string last = "its log is empty, as when the disk is full";
  for (std::string line; std::getline(lines, line);) {
    if (line == closing_line) return "";
    if (!line.empty()) last = line;
  }
  return "its job ended early: " + last;
}

Ledger::Ledger(const fs::path& root, bool insist)
    : root_(fs::weakly_canonical(fs::absolute(root))), submissions_(find_submissions(root_)) {
  if (!submissions_.empty()) last_number_ = submissions_.back().number;
  const std::string ending = name_ending(root_);
  for (const Job& job : ask_queue(submissions_, insist)) {
    own_jobs_ += job.user == getuid() ? 1 : 0;
    if (!job.name.ends_with(ending)) continue;
    const auto [batch, number] = split_name(fs::path(job.name).stem());
    live_.push_back({{root_, number}, batch, job.element, job});
    last_number_ = std::max(last_number_, number);
  }
  std::ranges::stable_sort(live_, {}, [](const Element& element) { return element.submission.number; });
}

std::vector<Element> Ledger::ended(const Submission& submission) const {
  std::set<fs::path> in_use;
  for (const Element& element : live_) in_use.insert(element.log());
  std::vector<Element> elements;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(submission.folder() / "logs", absent)) {
    const auto [batch, index] = split_name(entry.path().stem());
    const Element element{submission, batch, static_cast<std::size_t>(index)};
    if (element.log() == entry.path() && !in_use.contains(entry.path())) elements.push_back(element);
  }
  return elements;
}

std::set<std::string> Ledger::obstacles() const {
  std::set<std::string> sentences;
  for (const Element& element : live_) {
    if (!element.job.stuck()) continue;
    sentences.insert(
        fmt::format("job {} ({}) cannot start: {}; correct the site profile or the ranks, and submit again",
                    element.job.array, element.batch, element.job.reason));
  }
  return sentences;
}

std::optional<Element> Ledger::report() const {
  for (const Element& element : std::views::reverse(live_)) {
    if (element.batch == report_batch) return element;
  }
  for (const Submission& submission : std::views::reverse(submissions_)) {
    Element element{submission, std::string(report_batch)};
    if (fs::exists(element.log())) return element;
  }
  return std::nullopt;
}

Ledger::Survey Ledger::survey(const TaskGraph& tasks) const {
  Survey found;
  for (const Submission& submission : submissions_)
    std::ranges::move(ended(submission), std::back_inserter(found.elements));
  std::ranges::copy(live_, std::back_inserter(found.elements));
  std::map<fs::path, Shares> files;
  for (std::size_t i = 0; i < found.elements.size(); ++i) {
    const Element& element = found.elements[i];
    const auto [file, added] = files.try_emplace(element.submission.share_file(element.batch));
    if (added && fs::exists(file->first)) file->second = element.submission.read_shares(element.batch);
    if (element.index >= file->second.size()) continue;
    for (const std::string& id : file->second[element.index]) {
      if (const std::optional<TaskIndex> task = tasks.find(id)) found.element_of[*task] = i;
    }
  }
  std::map<std::size_t, std::string> mishaps;
  found.statuses = campaign::survey(tasks, root_, [&](TaskIndex task, Status& status) {
    const auto entry = found.element_of.find(task);
    if (entry == found.element_of.end()) return;
    const Element& element = found.elements[entry->second];
    if (element.live()) {
      if (status.state == State::waiting || status.record.job != element.mark()) status.state = State::queued;
    } else if (status.state == State::waiting) {
      if (!mishaps.contains(entry->second)) mishaps[entry->second] = element.mishap();
      status.record.cause = mishaps[entry->second];
      if (!status.record.cause.empty()) status.state = State::failed;
    }
  });
  return found;
}

}  // namespace phasecast::campaign::slurm
