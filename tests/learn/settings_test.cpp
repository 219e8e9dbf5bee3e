#include "learn/evaluate/settings.hpp"
#include "learn/settings.hpp"

#include <nlohmann/json.hpp>

#include "core/config/load.hpp"
#include "tests/support/errors.hpp"

namespace phasecast::learn {
namespace {

using test::refuses;

Setting yaml(const std::string& text) { return parse_settings(text, "job.yaml"); }

template <class Reader>
void expect_kept(const Reader& read, const std::string& text) {
  const Json first = resolved(read(yaml(text))), given = Json::parse(text);
  for (const auto& [key, value] : given.items()) EXPECT_EQ(first.at(key), value) << key;
  EXPECT_EQ(resolved(read(yaml(first.dump()))), first);
}

TEST(LearnSettings, DefaultToThePapers) {
  EXPECT_EQ(resolved(read_network(Setting())), Json::parse(R"({"kind": "recurrent", "cell": "lstm", "hidden": 128,
      "filters": [32, 64, 128], "layers": 1, "kernel": 3, "input_frames": 2, "interval": 10,
      "representation": "pictures", "initialisation": "he"})"));
  EXPECT_EQ(resolved(read_training(Setting())), Json::parse(R"({"seed": 1, "epochs": 25, "batch": 4,
      "learning_rate": 5e-4, "schedule": "constant", "freeze": []})"));
}

TEST(LearnSettings, SurviveBeingResolved) {
  expect_kept([](const Setting& section) { return read_network(section); },
              R"({"cell": "gru", "filters": [], "hidden": 3, "layers": 2, "kernel": 5, "input_frames": 1,
                  "interval": 0.1, "representation": "compositions", "initialisation": "glorot"})");
  expect_kept([](const Setting& section) { return read_training(section); },
              R"({"seed": 7, "updates": 9, "batch": 2, "learning_rate": 0.1, "schedule": "cosine",
                                 "from": 5, "to": 9, "every": 2, "freeze": ["decoder", "encoder"]})");
  expect_kept([](const Setting& section) { return read_network(section); },
              R"({"kind": "leap", "filters": [32, 96], "blocks": [3, 1], "interval": 5, "shortest": 2, "longest": 7,
                  "potential": false, "conditions": ["chi", "kappa"]})");
  expect_kept([](const Setting& section) { return read_training(section, Kind::leap); },
              R"({"optimiser": "adam", "weight_decay": 0, "unroll": 3, "augment": false})");
  expect_kept(read_evaluation,
              R"({"kind": "alternation", "from": 5, "steps": 4, "leap": 3, "solve": 1, "keep": "all"})");
  expect_kept(read_evaluation, R"({"to": 50, "every": 20, "keep": [30, 40]})");
}

TEST(LearnSettings, RefuseMistakesByKey) {
  EXPECT_THAT([] { read_network(yaml("hiden: 4")); }, refuses("job.yaml:1", "did you mean 'hidden'"));
  EXPECT_THAT([] { read_network(yaml("kernel: 4")); }, refuses("kernel", "odd"));
  EXPECT_THAT([] { read_network(yaml("filters: [8, 0]")); }, refuses("filters.1", "at least 1"));
  EXPECT_THAT([] { read_network(yaml("{kind: leap, hidden: 4}")); }, refuses("hidden"));
  EXPECT_THAT([] { read_network(yaml("{kind: leap, filters: [48]}")); }, refuses("filters", "multiples of 32"));
  EXPECT_THAT([] { read_network(yaml("{kind: leap, blocks: [1]}")); }, refuses("blocks", "each of the 3 levels"));
  EXPECT_THAT([] { read_network(yaml("{kind: leap, shortest: 5000}")); }, refuses("shortest", "longest"));
  EXPECT_THAT([] { read_network(yaml("{kind: leap, interval: 5}")); }, refuses("interval", "at least 10"));
  EXPECT_THAT([] { read_training(yaml("unroll: 2")); }, refuses("unroll", "kind: leap"));
  EXPECT_THAT([] { read_training(yaml("{epochs: 1, updates: 1}")); }, refuses("updates", "epochs"));
  EXPECT_THAT([] { read_training(yaml("{from: 9, to: 9}")); }, refuses("to", "above 9"));
  EXPECT_THAT([] { read_training(yaml("freeze: [encoder, recurrent, decoder]")); }, refuses("nothing to train"));
  EXPECT_THAT([] { read_evaluation(yaml("{kind: rollout, every: 2}")); }, refuses("every", "one_step"));
  EXPECT_THAT([] { read_evaluation(yaml("{to: 20, keep: [30]}")); }, refuses("keep.0", "at most 20"));
}

}  // namespace
}  // namespace phasecast::learn
