// .npy and raw arrays, as `import` and as an initial field. An input is a line of words, a line of times or an empty
// one, and the file. The words are axes, a raw file's sizes, and those in `read_request`. HDF5 parses its own files.

#include <fmt/core.h>

#include <charconv>
#include <sstream>

#include "core/import/sources.hpp"
#include "core/store/npy.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/store/npy_text.hpp"

namespace phasecast::fuzz {
namespace {

using namespace importing;

constexpr std::size_t most_frames_read = 8;

std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(input.size(), line.size() + 1));
  return line;
}

Request read_request(std::string_view line) {
  Request request;
  request.files = {scratch() / "array"};
  request.physics = project / "configs/binary.yaml";
  request.assignments = {"grid.size=null"};
  request.quiet = true;
  std::istringstream words{std::string(line)};
  for (std::string word; words >> word;) {
    if (Index size = 0; std::from_chars(word.data(), word.data() + word.size(), size).ec == std::errc()) {
      request.raw.shape.push_back(size);
    } else if (word == "wide") {
      request.raw.value_bytes = 8;
    } else if (word == "big") {
      request.raw.big_endian = true;
    } else if (word == "fortran") {
      request.raw.fortran_order = true;
    } else if (word == "skip") {
      ++request.raw.offset;
    } else if (word == "ternary") {
      request.physics.replace_filename("ternary.yaml");
    } else if (word == "signed") {
      request.assignments = {"grid.size=null", "model.wells=[-1, 1]"};
    } else {
      request.axes.push_back(word);
    }
  }
  return request;
}

void read_as_field(const std::filesystem::path& file, int fields) try {
  const NpyField field(file, fields);
  const Extents& size = field.size();
  field.read({.size = size});
  field.read({{size[0] / 2, size[1] / 2, 0}, {(size[0] + 1) / 2, 1, size[2]}});
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it may still be a trajectory.
}

template <class T>
std::string values(std::size_t count, T value = 0.25) {
  const std::vector<T> all(count, value);
  return {reinterpret_cast<const char*>(all.data()), count * sizeof(T)};
}

}  // namespace

std::vector<std::string> seeds() {
  using test::npy;
  return {"time x y\n\n" + npy("<f4", false, "2, 3, 2", values<float>(12)),
          "time x y signed\n0.5, 0.6 0.70000001 # s\n" + npy(">f8", true, "3, 2, 2", values<double>(12, 0)),
          "trajectory time x y field ternary\n1 2 4\n" + npy("<f4", true, "2, 3, 2, 2, 2", values<float>(48)),
          "field x y z time ternary\n\n" + npy("<f8", false, "3, 2, 2, 2, 2", values<double>(48, 1.0 / 3)),
          "x y time 3 2 2 wide fortran skip\n\n." + values<double>(12),
          "time field y x 2 2 2 2\n\n" + values<float>(16, 0.5)};
}

void read(std::string_view input) {
  if (input.find("\x89HDF") != std::string_view::npos) return;
  Request request = read_request(take_line(input));
  if (const std::string_view times = take_line(input); times.empty()) {
    request.interval = 10;
  } else {
    request.times = scratch() / "times";
    put(request.times, times);
  }
  put(request.files.front(), input);
  for (const int fields : {1, 2}) read_as_field(request.files.front(), fields);
  const Physics physics(request);
  Sources sources(request, physics);
  const Trajectory& last = sources.trajectories().back();
  const std::size_t frames = last.times->values.size();
  if (last.times->schedule.times().size() != frames) throw Error("the schedule has other frames than the file");
  Frame frame;
  for (std::size_t time = frames - std::min(frames, most_frames_read); time < frames; ++time) {
    sources.read(last, time, scratch(), frame);
  }
}

}  // namespace phasecast::fuzz
