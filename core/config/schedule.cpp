#include "core/config/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace phasecast {
namespace {

std::vector<double> read_listed_times(const Setting& list, double start) {
  std::vector<double> times;
  for (const Setting& item : list.items()) {
    const double time = item.number({.lowest = start});
    if (!times.empty() && !earlier(times.back(), time)) item.fail("times must rise");
    times.push_back(time);
  }
  if (times.empty()) list.fail("expected at least one time");
  return times;
}

void check_frame_count(const Setting& setting, double count) {
  if (count > Schedule::most_frames) {
    setting.fail(fmt::format("gives {:.3g} frames; the limit is {}", count, Schedule::most_frames));
  }
}

}  // namespace

bool same_time(double a, double b) { return std::abs(a - b) <= 1e-12 * std::min(std::abs(a), std::abs(b)); }

bool earlier(double time, double limit) { return time < limit && !same_time(time, limit); }

std::vector<double> Schedule::times() const {
  const auto time_of = [&](std::size_t frame) {
    const auto count = static_cast<double>(frame);
    if (save_every > 0) return save_from + count * save_every;
    if (save_per_decade > 0) return save_from * std::pow(10.0, count / save_per_decade);
    return frame < save_at.size() ? save_at[frame] : end;
  };
  std::vector<double> result;
  for (std::size_t frame = 0; earlier(time_of(frame), end); ++frame) {
    result.push_back(time_of(frame));
  }
  result.push_back(end);
  return result;
}

Schedule read_schedule(const Setting& section, double default_start) {
  const Setting every = section["save_every"], per_decade = section["save_per_decade"], listed = section["save_at"];
  const Setting from = section["save_from"];
  if (int{every.present()} + int{per_decade.present()} + int{listed.present()} > 1) {
    section.fail("give only one of save_every, save_per_decade and save_at; null removes a key");
  }
  Schedule schedule;
  schedule.save_every = 0;
  schedule.start = section["start"].number_or(default_start);
  if (listed.present()) schedule.save_at = read_listed_times(listed, schedule.start);
  schedule.end = section["end"].number_or(listed.present() ? schedule.save_at.back() : 5000);
  if (schedule.end <= schedule.start) {
    section["end"].fail(fmt::format("must be after the start, which is {} (time.start)", schedule.start));
  }
  if (listed.present()) {
    if (from.present()) from.fail("has no meaning with save_at");
    if (schedule.save_at.back() > schedule.end) listed.items().back().fail("is after time.end");
    schedule.save_from = schedule.save_at.front();
    return schedule;
  }
  const double first = per_decade.present() && schedule.start == 0 ? std::min(1.0, schedule.end) : schedule.start;
  schedule.save_from = from.number_or(first, {.lowest = schedule.start, .highest = schedule.end});
  if (per_decade.present()) {
    if (schedule.save_from == 0) from.fail("must be above 0 with save_per_decade");
    schedule.save_per_decade = per_decade.number();
    check_frame_count(per_decade, schedule.save_per_decade * std::log10(schedule.end / schedule.save_from));
  } else {
    schedule.save_every = every.number_or(10);
    check_frame_count(every, (schedule.end - schedule.save_from) / schedule.save_every);
  }
  return schedule;
}

Json resolved(const Schedule& schedule) {
  Json section{{"start", schedule.start}, {"end", schedule.end}};
  if (!schedule.save_at.empty()) {
    section["save_at"] = schedule.save_at;
    return section;
  }
  section["save_from"] = schedule.save_from;
  if (schedule.save_every > 0) {
    section["save_every"] = schedule.save_every;
  } else {
    section["save_per_decade"] = schedule.save_per_decade;
  }
  return section;
}

}  // namespace phasecast
