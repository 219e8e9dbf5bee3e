#include "learn/train/choose_device.hpp"

#include <cstdlib>

#include "core/config/given_text.hpp"
#include "learn/forms.hpp"
#include "learn/gpu/gpu.hpp"

namespace phasecast::learn {
namespace {

Setting or_variable(const Setting& setting, const char* variable) {
  const char* text = std::getenv(variable);
  return setting.present() || text == nullptr || *text == '\0' ? setting : Setting(given_text(variable, text));
}

}  // namespace

DeviceWish read_device_wish(const Communicator& world, const Setting& settings) {
  DeviceWish wish;
  world.together([&] {
    wish.place = read_choice_or(wish.place, or_variable(settings["device"], "PHASECAST_DEVICE"), device_names);
    wish.precision =
        read_choice_or(wish.precision, or_variable(settings["precision"], "PHASECAST_PRECISION"), precision_names);
  });
  // A launcher may pass a variable to some ranks only.
  const auto agreed = [&]<class Enum>(Enum own) {
    return static_cast<Enum>(world.reduced(static_cast<int>(own), MPI_MAX));
  };
  return {agreed(wish.place), agreed(wish.precision)};
}

std::unique_ptr<Device> choose_device(const Communicator& world, const DeviceWish& wish) {
  using Place = DeviceWish::Place;
  if (wish.place == Place::cpu) return std::make_unique<Device>();
  try {
    const Gpu gpu = claim_gpu(world, find_gpu);
    std::unique_ptr<Device> device;
    // A card in exclusive mode can be found while another process has it, but not opened.
    world.together([&] { device = open_gpu(gpu, wish.precision == DeviceWish::Precision::mixed); });
    return device;
  } catch (const CollectiveError& obstacle) {
    const std::string cause = obstacle.what();
    if (wish.place == Place::gpu) throw CollectiveError("device: is gpu, but " + cause, ExitCode::bad_input);
    return std::make_unique<Device>(Device::Traits{.name = "the CPU, as " + cause});
  }
}

}  // namespace phasecast::learn
