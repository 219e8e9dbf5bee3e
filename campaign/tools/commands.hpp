#pragma once

namespace CLI {
class App;
}

namespace phasecast {

/// Adds `import`, `inspect` and `render` to the driver.
void add_tool_commands(CLI::App& app);

}  // namespace phasecast
