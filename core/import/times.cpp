#include "core/import/times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>

#include "core/import/hdf5_array.hpp"
#include "core/store/npy.hpp"

namespace phasecast::importing {
namespace {

namespace fs = std::filesystem;

constexpr Index most_text_bytes = 64 << 20;

// A time counts as on an even step if it is this near: as float32 leaves it, but always far nearer than the next step.
constexpr double share_of_time = 2e-7, share_of_step = 1e-2;

[[noreturn]] void refuse_count(const std::string& source, const std::string& found, Index frames) {
  throw InputError(fmt::format("--times {}: expected a time for each of {} frames, found {}", source, frames, found));
}

std::vector<double> read_series(ArrayFile& array, Index frames) {
  const Sizes& shape = array.shape();
  if (std::ranges::count(shape, frames) != 1 || std::ranges::count(shape, 1) + 1 != std::ssize(shape)) {
    refuse_count(array.name(), "the shape " + shape_text(shape), frames);
  }
  std::vector<double> times(frames);
  array.read({Sizes(shape.size()), array.as_stored(shape)}, times);
  return times;
}

/// All the times from the first file, or else one from each.
std::vector<double> read_data_sets(const std::vector<fs::path>& files, const std::string& name, Index frames) {
  if (const auto first = open_hdf5_array(files.front(), name, true); files.size() == 1 || product(first->shape()) > 1) {
    return read_series(*first, frames);
  }
  std::vector<double> times;
  for (const fs::path& file : files) {
    const auto array = open_hdf5_array(file, name, true);
    const Sizes& shape = array->shape();
    if (product(shape) != 1) array->fail("must hold one time, as that of the first file does");
    array->read({Sizes(shape.size()), shape}, {&times.emplace_back(), 1});
  }
  return times;
}

/// Numbers between spaces, commas or line ends. A # starts a comment.
std::vector<double> read_text(const fs::path& file, Index frames) {
  std::string text = first_bytes(file, most_text_bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::ranges::replace(text, ',', ' ');
  std::istringstream lines(text);
  std::vector<double> times;
  int number = 1;
  for (std::string line, word; std::getline(lines, line); ++number) {
    for (std::istringstream words(line.substr(0, line.find('#'))); words >> word;) {
      char* end = nullptr;
      times.push_back(std::strtod(word.c_str(), &end));
      if (end != word.c_str() + word.size()) {
        throw InputError(fmt::format("{}:{}: expected a time, found '{}'", file.string(), number, word.substr(0, 40)));
      }
    }
  }
  if (std::ssize(times) != frames) refuse_count(file, std::to_string(times.size()), frames);
  return times;
}

std::vector<double> given_times(const Request& request, const std::vector<fs::path>& files, Index frames) {
  const fs::path& file = files.front();
  if (request.interval) {
    std::vector<double> times(frames);
    for (Index i = 0; i < frames; ++i) times[i] = request.start + static_cast<double>(i) * *request.interval;
    return times;
  }
  if (request.times.empty()) throw InputError("give the frames' times, with --interval or with --times");
  if (request.raw.shape.empty() && is_hdf5(file)) {
    if (has_data_set(file, request.times)) return read_data_sets(files, request.times, frames);
    if (std::error_code absent; !fs::exists(request.times, absent)) {
      throw InputError(fmt::format("--times {}: is neither a data set in {} nor a file", request.times, file.string()));
    }
  }
  if (!is_npy(request.times)) return read_text(request.times, frames);
  BinaryArray array(request.times, read_npy_header(request.times, true));
  return read_series(array, frames);
}

double to_digits(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

/// The even steps, in the roundest numbers, that the times lie on.
std::optional<Schedule> even_steps(const std::vector<double>& times) {
  const auto steps = static_cast<double>(times.size() - 1);
  const double mean_step = (times.back() - times.front()) / steps;
  for (int digits = 1; digits <= 17; ++digits) {
    const double first = to_digits(times.front(), digits), step = to_digits(mean_step, digits);
    double count = 0;
    const auto fits = [&](double time) {
      return std::abs(time - (first + count++ * step)) <= std::min(share_of_time * time, share_of_step * step);
    };
    if (!std::ranges::all_of(times, fits)) continue;
    Schedule even{.start = first, .end = first + steps * step, .save_from = first, .save_every = step, .save_at = {}};
    if (std::isfinite(even.end) && earlier(first + (steps - 1) * step, even.end)) return even;
  }
  return std::nullopt;
}

}  // namespace

Times read_times(const Request& request, const std::vector<fs::path>& files, Index frames) {
  const fs::path& file = files.front();
  if (frames < 2 || static_cast<double>(frames) > Schedule::most_frames) {
    throw InputError(fmt::format("{}: a trajectory has from 2 to {} frames, and this one has {}", file.string(),
                                 Schedule::most_frames, frames));
  }
  const std::vector<double> given = given_times(request, files, frames);
  for (Index i = 0; i < frames; ++i) {
    if (std::isfinite(given[i]) && (i == 0 ? given[i] >= 0 : earlier(given[i - 1], given[i]))) continue;
    throw InputError(fmt::format("{}: the times must rise from 0 or later, but that of frame {} is {}{}", file.string(),
                                 i, given[i], i > 0 ? fmt::format(", after {}", given[i - 1]) : ""));
  }
  const Schedule listed{
      .start = given[0], .end = given.back(), .save_from = given[0], .save_every = 0, .save_at = given};
  Times times{given, even_steps(given).value_or(listed)};
  // Training and forecasts find frames by their times, to twelve digits.
  if (const std::vector<double> even = times.schedule.times(); !std::ranges::equal(given, even, same_time)) {
    for (Index i = 0; i < frames; ++i)
      times.largest_shift = std::max(times.largest_shift, std::abs(even[i] - given[i]));
    times.values = even;
  }
  return times;
}

}  // namespace phasecast::importing
