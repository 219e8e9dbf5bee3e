#include "learn/models/adopt.hpp"

#include "core/digest.hpp"
#include "core/files.hpp"
#include "learn/models/shipped.hpp"

namespace phasecast::learn {

void adopt_model(const Setting& section, const std::filesystem::path& out) {
  section.allow({"file", "digest"});
  const std::string bytes = read_file(find_model(section["file"]));
  if (digest(bytes) != section["digest"].text()) section["file"].fail("has changed since the campaign was planned");
  if (!std::filesystem::exists(out)) {
    write_file(out, bytes);
  } else if (read_file(out) != bytes) {
    throw InputError(out.string() + ": holds another model. Remove it, or choose another --out");
  }
}

}  // namespace phasecast::learn
