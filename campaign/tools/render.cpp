#include "campaign/tools/render.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "campaign/tools/canvas.hpp"
#include "campaign/tools/sample.hpp"
#include "core/progress.hpp"
#include "core/room.hpp"
#include "core/store/shard.hpp"
#include "core/task_lock.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = "render.json";
constexpr const char* sheet_name = "contact_sheet.png";
constexpr const char* animation_name = "animation.gif";
constexpr int caption_width = 128;
constexpr int margin = 10;
constexpr int many_pictures = 10;  // Fewer are made about as soon as their size is judged.

/// The frames to show, and how.
class Film {
 public:
  explicit Film(const RenderRequest& request)
      : shard_(request.shard),
        palette_(request.colour_blind ? Palette::colour_blind : Palette::paper),
        axis_(request.axis.value_or("z").front() - 'x'),
        index_(request.index.value_or(shard_.grid().size[axis_] / 2)) {
    if (shard_.frames() == 0) throw InputError(fmt::format("{} has no frames", request.shard.string()));
    if (shard_.grid().dimensions == 2 && (request.axis || request.index)) {
      throw InputError(fmt::format("--axis and --index apply to 3D, and {} is 2D", request.shard.string()));
    }
    if (const Index cells = shard_.grid().size[axis_]; index_ < 0 || index_ >= cells) {
      throw InputError(fmt::format("--index must be from 0 to {}, found {}", cells - 1, index_));
    }
    for (std::size_t frame = 0; frame + 1 < shard_.frames(); frame += request.every) frames_.push_back(frame);
    frames_.push_back(shard_.frames() - 1);
  }

  /// Of a frame and its slice.
  double least_memory() const {
    const Index cells = shard_.grid().cells(), pixels = cells / shard_.grid().size[axis_];
    return sizeof(float) * static_cast<double>(fields() * (cells + pixels));
  }

  std::size_t pages() const { return frames_.size(); }
  int fields() const { return shard_.fields(); }
  Palette palette() const { return palette_; }
  Image image(std::size_t page) const { return picture(slice(shard_.read(frames_[page]), axis_, index_), palette_); }
  std::string caption(std::size_t page) const { return fmt::format("t = {:.7g}", shard_.times()[frames_[page]]); }

  std::string file_name(std::size_t page) const {
    return fmt::format("frame_{:0{}}.png", frames_[page],
                       std::max<int>(4, static_cast<int>(fmt::formatted_size("{}", frames_.back()))));
  }

  Json identity() const {
    return {{"configuration", shard_.configuration()},
            {"origin", shard_.origin()},
            {"frames", frames_},
            {"palette", palette_},
            {"axis", axis_},
            {"index", index_}};
  }

 private:
  Shard shard_;
  Palette palette_;
  int axis_;
  Index index_;
  std::vector<std::size_t> frames_;
};

// Enlarges by a whole factor up to `least` pixels, and shrinks to `most`.
std::array<int, 2> shown_size(const Image& image, int least, int most) {
  const int longest = std::max(image.width, image.height);
  const double factor = longest > most ? static_cast<double>(most) / longest : std::max(1, least / longest);
  return {std::max(1, static_cast<int>(factor * image.width)), std::max(1, static_cast<int>(factor * image.height))};
}

void draw_legend(Canvas& canvas, const Film& film) {
  for (int component = 0; component <= film.fields(); ++component) {
    std::vector<float> pure(film.fields());
    if (component < film.fields()) pure[component] = 1;
    const int x = margin + 44 * component;
    canvas.draw_swatch(composition_colour(pure, film.palette()), x, margin);
    canvas.write(std::string(1, "ABC"[component]), x + 20, margin);
  }
}

std::string contact_sheet(const Film& film) {
  const std::vector<std::size_t> pages = spread(film.pages(), 12);
  const auto [width, height] = shown_size(film.image(0), 300, 300);
  const int count = static_cast<int>(pages.size()), columns = std::min(count, 4),
            rows = (count + columns - 1) / columns;
  const int across = std::max(width, caption_width) + margin, down = height + Canvas::line_height + margin;
  Canvas canvas(margin + columns * across, margin + Canvas::line_height + rows * down);
  draw_legend(canvas, film);
  for (int i = 0; i < count; ++i) {
    const int x = margin + i % columns * across, y = margin + Canvas::line_height + i / columns * down;
    canvas.write(film.caption(pages[i]), x, y);
    canvas.draw(film.image(pages[i]), x, y + Canvas::line_height, width, height);
  }
  return canvas.png();
}

// The colours of an even lattice over the compositions, as fine as a GIF allows.
std::vector<Colour> lattice_colours(const Film& film) {
  const int steps = film.fields() == 1 ? 253 : 21;
  std::vector<Colour> colours;
  for (int a = 0; a <= steps; ++a) {
    for (int b = 0; b <= (film.fields() == 1 ? 0 : steps - a); ++b) {
      const auto share = [&](int step) { return static_cast<float>(step) / static_cast<float>(steps); };
      const std::array fractions{share(a), share(b)};
      colours.push_back(composition_colour(std::span(fractions).first(film.fields()), film.palette()));
    }
  }
  return colours;
}

// Writes the missing PNG frames on the way, so that each frame is read once.
void animate(const Film& film, const fs::path& folder, std::ostream& out) {
  const auto [width, height] = shown_size(film.image(0), 300, 1024);
  const int page_width = std::max(width, caption_width), page_height = height + Canvas::line_height;
  Animation animation(out, page_width, page_height, lattice_colours(film));
  Progress progress("render", static_cast<double>(film.pages()));
  for (std::size_t page = 0; page < film.pages(); ++page) {
    const Image image = film.image(page);
    if (const fs::path file = folder / film.file_name(page); !fs::exists(file))
      write_file(file, encode_png(image, Packing::quick));
    Canvas canvas(page_width, page_height);
    canvas.write(film.caption(page), 2, 0);
    canvas.draw(image, 0, Canvas::line_height, width, height);
    animation.add(canvas);
    progress.update(static_cast<double>(page + 1));
  }
  animation.finish();
}

/// Half of the least that the first, the middle and the last picture take.
double least_picture_bytes(const Film& film) {
  std::size_t least = SIZE_MAX;
  for (const std::size_t page : spread(film.pages(), 3)) {
    least = std::min(least, encode_png(film.image(page), Packing::quick).size());
  }
  return static_cast<double>(least) / 2;
}

std::vector<fs::path> products(const Film& film, const fs::path& folder) {
  std::vector<fs::path> files{folder / sheet_name, folder / animation_name};
  for (std::size_t page = 0; page < film.pages(); ++page) files.push_back(folder / film.file_name(page));
  return files;
}

}  // namespace

void render(const RenderRequest& request) {
  const Film film(request);
  const fs::path record = request.out / record_name;
  const TaskLock lock(record);
  const std::string identity = film.identity().dump();
  const std::vector<fs::path> files = products(film, request.out);
  const auto exists = [](const fs::path& file) { return fs::exists(file); };
  if (exists(record) ? read_file(record) != identity : std::ranges::any_of(files, exists)) {
    throw InputError(fmt::format("{} holds pictures of another shard or with other options; choose another folder",
                                 request.out.string()));
  }
  if (std::ranges::all_of(files, exists)) return;
  require_memory(film.least_memory(), request.shard.string() + ": a picture of it", "use a larger machine");
  if (const auto missing = std::ranges::count_if(files.begin() + 2, files.end(), std::not_fn(exists));
      missing > many_pictures) {
    require_space(request.out, static_cast<double>(missing) * least_picture_bytes(film));
  }
  // Frames are written in order, so a killed run was at the first that is missing.
  const auto next_frame = std::find_if_not(files.begin() + 2, files.end() - 1, exists);
  for (const fs::path& file : {record, files[0], files[1], *next_frame}) remove_temporaries(file);
  write_file(record, identity);
  write_file(request.out / sheet_name, contact_sheet(film));
  write_file(request.out / animation_name, [&](std::ostream& out) { animate(film, request.out, out); });
}

}  // namespace phasecast
