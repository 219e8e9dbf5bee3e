#include "core/installation.hpp"

namespace phasecast {

namespace fs = std::filesystem;

fs::path sibling_program(std::string_view name) { return fs::read_symlink("/proc/self/exe").replace_filename(name); }

fs::path installation_folder() { return sibling_program("phasecast").parent_path().parent_path(); }

fs::path shipped_folder() { return installation_folder() / "share/phasecast"; }

}  // namespace phasecast
