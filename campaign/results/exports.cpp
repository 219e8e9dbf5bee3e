#include "campaign/results/exports.hpp"

#include <ostream>

#include "campaign/results/csv.hpp"
#include "campaign/results/statistics.hpp"
#include "core/files.hpp"

namespace phasecast::campaign {
namespace {

Field only_if(bool applies, const Field& field) { return applies ? field : Field(""); }

Field if_set(const std::optional<double>& number) { return number ? Field(*number) : Field(""); }

std::string tag_fields(const Tag* tag) { return tag != nullptr ? csv_fields({tag->name, tag->settings()}) : ","; }

void write_case(std::ostream& out, const Study& study, const Case& test, const std::vector<Score>& scores) {
  const bool learning = study.kind == StudyKind::learning, forecast = test.model != nullptr && !learning;
  const std::string start = csv_fields({study.name, name_of(study.kind, study_kinds),
                                        only_if(forecast, name_of(test.protocol, protocol_names))}) +
                            "," + tag_fields(test.point) + "," + tag_fields(test.model) + "," +
                            only_if(test.leap > 0, Field::whole(test.leap)).encoded + ",";
  for (const Score& score : scores) {
    const bool pooled = learning || (study.kind == StudyKind::alternation &&
                                     (score.metric == Metric::time_saved || score.metric == Metric::speed_up));
    out << start
        << csv_fields({name_of(score.predictor, predictor_names),
                       only_if(is_learned(score.predictor), Field::whole(score.seed)),
                       pooled ? Field("") : Field::whole(test.trajectories.at(score.trajectory).seed),
                       only_if(learning, score.time), only_if(!learning, score.time),
                       name_of(score.metric, metric_names), score.value, if_set(score.setting)})
        << '\n';
  }
}

void write_scores(std::ostream& out, const Results& results) {
  out << "study,kind,protocol,data,data_settings,model,model_settings,leap,predictor,seed,trajectory,epoch,time,metric,"
         "value,setting\n";
  for (const Study& study : results.campaign().studies) {
    for (const Case& test : study.cases) write_case(out, study, test, results.scores(test));
  }
}

void write_claims(std::ostream& out, const Results& results) {
  out << "claim,source,verdict,above,below,quantity,study,metric,over,time,mean,deviation,low,high,seeds,persistence,"
         "linear\n";
  for (const Claim& claim : results.campaign().claims) {
    const std::string start = csv_fields({claim.says, claim.source, name_of(judge(results, claim), verdict_names),
                                          if_set(claim.above), if_set(claim.below)});
    for (const Quantity& quantity : claim.quantities) {
      out << start << ','
          << csv_fields({quantity.label, quantity.study, name_of(quantity.metric, metric_names),
                         quantity.peak ? "peak" : "mean", if_set(quantity.time)})
          << ',';
      const std::optional<Spread> value = summary(results, quantity);
      out << (value ? csv_fields({value->mean, value->deviation, value->low, value->high, Field::whole(value->seeds)})
                    : ",,,,");
      for (const Predictor baseline : {Predictor::persistence, Predictor::linear}) {
        const std::optional<Spread> trivial = summary(results, about(baseline, quantity));
        out << ',' << (trivial ? Field(trivial->mean).encoded : "");
      }
      out << '\n';
    }
  }
}

void write_tasks(std::ostream& out, const Results& results) {
  out << "stage,task,folder,state,attempts,wall_seconds,cpu_seconds,cause\n";
  for (TaskIndex index = 0; index < results.statuses().size(); ++index) {
    const Task& task = results.campaign().tasks[index];
    const auto& [state, record] = results.statuses()[index];
    out << csv_fields({stage_names[static_cast<int>(task.stage)], task.label, task.folder().string(),
                       state_names[static_cast<int>(state)], Field::whole(record.attempts), record.wall_seconds,
                       record.cpu_seconds, only_if(state == State::failed, record.cause)})
        << '\n';
  }
}

}  // namespace

void export_tables(const Results& results) {
  for (const auto& [name, write] : {std::pair{"results.csv", &write_scores}, std::pair{"claims.csv", &write_claims},
                                    std::pair{"tasks.csv", &write_tasks}}) {
    remove_temporaries(results.root() / name);
    write_file(results.root() / name, [&](std::ostream& out) { write(out, results); });
  }
}

}  // namespace phasecast::campaign
