#include "core/store/shard_writer.hpp"

#include <fmt/core.h>

#include <csignal>
#include <random>
#include <utility>

#include "core/analysis/measures.hpp"
#include "core/solver_state.hpp"
#include "core/store/checksum.hpp"
#include "core/store/names.hpp"
#include "core/store/skeleton.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_unwritten_records = 1024;

// HDF5's exceptions do not name the file.
void write_on_root(const Communicator& world, const fs::path& file, const std::function<void()>& write) {
  world.on_root([&] {
    try {
      write();
    } catch (const std::exception& error) {
      throw Error(fmt::format("cannot write {}: {}", file.string(), error.what()));
    }
  });
}

// The name is unique because a killed run's other ranks can outlive the root and its lock.
fs::path start_file(const Communicator& world, const SimulationConfig& config, const fs::path& folder) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then a failed write like any other.
  std::string name = fmt::format("partial-{:08x}", std::random_device()());
  world.broadcast(name);
  write_on_root(world, folder / name, [&] { create_skeleton(folder / name, config, world.size() > 1); });
  return folder / name;
}

}  // namespace

Index frame_bytes(const SimulationConfig& config) {
  constexpr Index record_and_index = 64;
  return config.model.fields() * config.grid.cells() * Index{sizeof(float)} + record_and_index;
}

ShardWriter::ShardWriter(const Communicator& world, const SimulationConfig& config, const Block& owned,
                         const fs::path& folder, std::size_t expected_frames)
    : world_(world),
      config_(config),
      owned_(owned),
      path_(start_file(world, config, folder)),
      space_(world, path_, config.compression > 0 ? 0 : static_cast<Index>(expected_frames) * frame_bytes(config)),
      exchange_(world, config.grid, config.model.fields(), owned),
      file_(world, path_, config.grid, config.model.fields()) {}

void ShardWriter::append(double time, std::span<const float> owned_cells) {
  if (std::ssize(owned_cells) != config_.model.fields() * owned_.cells()) throw Error("a frame has the wrong size");
  ++frames_;
  if (world_.size() == 1) {
    write_batch(1, owned_cells, examine(time, owned_cells));
    return;
  }
  exchange_.hold(owned_cells);
  held_times_.push_back(time);
  if (held_times_.size() == exchange_.batch_size()) write_held_frames();
}

FrameRecord ShardWriter::examine(double time, std::span<const float> frame) {
  const Grid& grid = config_.grid;
  if (!spectrum_) spectrum_.emplace(grid);
  return {time, free_energy(config_.model, grid, frame), spectrum_->domain_size(frame.first(grid.cells())),
          checksum(std::as_bytes(frame))};
}

void ShardWriter::write_held_frames() {
  if (held_times_.empty()) return;
  const std::span<const float> frame = exchange_.exchange();
  write_batch(held_times_.size(), frame, frame.empty() ? FrameRecord{} : examine(held_times_[exchange_.slot()], frame));
  held_times_.clear();
}

void ShardWriter::write_batch(std::size_t count, std::span<const float> frame, const FrameRecord& record) {
  records_.resize(records_.size() + count);
  const std::span batch = std::span(records_).last(count);
  if (!frame.empty()) batch[exchange_.slot()] = record;
  // Each record is all zero bits on every rank but one.
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, batch.data(), static_cast<int>(batch.size_bytes()), MPI_BYTE, MPI_BOR,
                          world_.handle()),
            "MPI_Allreduce");
  space_.reserve(static_cast<Index>(count) * frame_bytes(config_));
  file_.append_frames(count, exchange_.slot(), frame);
  if (records_.size() >= most_unwritten_records) file_.append_records(std::exchange(records_, {}));
}

void ShardWriter::copy(const fs::path& source, std::size_t count) {
  write_held_frames();
  const std::size_t batch = exchange_.batch_size(), slot = exchange_.slot();
  std::optional<Shard> shard;
  std::vector<double> energies, sizes;
  Frame frame;
  for (std::size_t first = 0; first < count; first += batch) {
    const std::size_t in_batch = std::min(batch, count - first), own = first + slot;
    FrameRecord record;
    world_.together([&] {
      frame = {};
      if (slot >= in_batch) return;
      if (!shard) {
        energies = shard.emplace(source).free_energy();
        sizes = shard->domain_size();
      }
      frame = shard->read(own);
      record = {shard->times()[own], energies[own], sizes[own], checksum(std::as_bytes(std::span(frame.values)))};
    });
    write_batch(in_batch, frame.values, record);
  }
  frames_ += count;
}

template <class T>
void ShardWriter::write_arrays(const char* name, std::span<const T> values) {
  write_held_frames();
  space_.reserve(static_cast<Index>(values.size_bytes()) / owned_.cells() * config_.grid.cells());
  file_.write_arrays(name, values, owned_);
}

void ShardWriter::write_state(const SolverState& state) {
  write_arrays<double>(layout::solver_fields, state.fields);
  write_arrays<float>(layout::solver_history, state.history);
}

void ShardWriter::write_final_state(std::span<const double> owned_cells) {
  write_arrays(layout::final_state, owned_cells);
}

fs::path ShardWriter::close(const Json& provenance) {
  write_held_frames();
  file_.append_records(records_);
  file_.close();
  world_.barrier();
  write_on_root(world_, path_, [&] { add_provenance(path_, provenance); });
  space_.trim();
  return path_;
}

}  // namespace phasecast
