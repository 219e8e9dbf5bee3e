#include <gtest/gtest.h>

#include <cmath>

#include "campaign/results/csv.hpp"
#include "campaign/results/statistics.hpp"

namespace phasecast::campaign {
namespace {

Verdict verdict(std::initializer_list<std::vector<double>> samples) {
  std::vector<Spread> values;
  for (const std::vector<double>& sample : samples) values.push_back(Spread::of(sample));
  return judge_rising(values);
}

TEST(Verdicts, WeighTheSpreadOverSeeds) {
  EXPECT_EQ(verdict({{1, 2}, {3, 4}, {5}}), Verdict::holds);
  EXPECT_EQ(verdict({{1, 3.5}, {3, 4}, {5}}), Verdict::holds_on_average);
  EXPECT_EQ(verdict({{1, 2}, {4, 7}, {5}}), Verdict::fails_on_average);
  EXPECT_EQ(verdict({{3, 4}, {1, 2}, {5}}), Verdict::fails);
  EXPECT_EQ(verdict({{3}, {0, 8}, {0, 8}, {2}}), Verdict::fails) << "neighbours overlap, but the ends are reversed";
  EXPECT_EQ(verdict({{1}, {1}}), Verdict::fails);
  EXPECT_EQ(verdict({{1, NAN}, {5}}), Verdict::fails);
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(csv_fields({"plain", "a,b", "say \"x\"", "two\nlines", ""}),
            "plain,\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",");
  EXPECT_EQ(csv_fields({"=1+1", " +1", "-x", "@y", "=A(1,2)"}), "'=1+1,' +1,'-x,'@y,\"'=A(1,2)\"");
  EXPECT_EQ(csv_fields({-0.1, Field::whole(9007199254740993)}), "-0.1,9007199254740993");
}

}  // namespace
}  // namespace phasecast::campaign
