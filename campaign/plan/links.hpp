#pragma once

#include "campaign/plan/models.hpp"

// Products lie under their tasks' identities. These are the names that people and other programs know them by.

namespace phasecast::campaign {

/// Places one entry's shards in The Well's folders, and adds the tasks that make each folder's statistics.
void add_well_files(const std::vector<Point>& points, Links& files, TaskGraph& tasks);

/// Such as trained/lstm-hidden16-seed1.safetensors, for each model that the campaign trains.
Links name_models(const std::vector<TrainedModel>& models, const TaskGraph& tasks);

}  // namespace phasecast::campaign
