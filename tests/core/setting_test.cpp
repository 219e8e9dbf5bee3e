#include <fmt/core.h>

#include "core/config/load.hpp"
#include "tests/support/errors.hpp"

namespace phasecast::test {
namespace {

Setting parse(const std::string& text) { return parse_settings(text, "run.yaml", "/data"); }

TEST(Setting, ErrorsNameFileLineKeyAndCause) {
  const Setting time = parse("a: 1\ntime:\n  end: soon\n  stpe: 2\n")["time"];
  EXPECT_THAT([&] { time["end"].number(); }, refuses("run.yaml:3: time.end: expected a number, found 'soon'"));
  EXPECT_THAT([&] { time.allow({"end", "step"}); }, refuses("run.yaml:4: time.stpe", "did you mean 'step'"));
  EXPECT_THAT([&] { time["start"].number(); }, refuses("time.start: is missing"));
}

TEST(Setting, ReadsNumbersAsPeopleTypeThem) {
  const auto items = parse("[1e-3, +2, 1e3, .5, 1.5, .nan, 1e999, '1,5']").items();
  EXPECT_EQ(items[0].number(), 0.001);
  EXPECT_EQ(items[1].integer(), 2);
  EXPECT_EQ(items[2].integer(), 1000);
  EXPECT_EQ(items[3].number(), 0.5);
  EXPECT_THAT([&] { items[4].integer(); }, refuses("whole number"));
  for (const int bad : {5, 6, 7}) EXPECT_THAT([&] { items[bad].number(); }, refuses("expected a number"));
}

TEST(Setting, ReadsWindowsFilesAnchorsAndMerges) {
  const Setting top = parse(
      "\xEF\xBB\xBF"
      "base: &b {x: 1, y: 2}\r\nmine: {y: 3, <<: *b}\r\nfile: a/b.npy\r\n");
  EXPECT_EQ(top["mine"]["x"].integer(), 1);
  EXPECT_EQ(top["mine"]["y"].integer(), 3);
  EXPECT_EQ(top["file"].path(), "/data/a/b.npy");
}

TEST(Setting, RefusesAmbiguousAndOversizedFiles) {
  EXPECT_THAT([] { parse("a: 1\na: 2\n"); }, refuses("run.yaml:2", "given twice"));
  EXPECT_THAT([] { parse("a: 1\n---\nb: 2\n"); }, refuses("second YAML document"));
  EXPECT_THAT([] { parse("a: &a [*a]"); }, refuses("nested"));
  std::string bomb = "l0: &l0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int i = 1; i < 12; ++i) bomb += fmt::format("l{0}: &l{0} [*l{1}, *l{1}, *l{1}, *l{1}, *l{1}]\n", i, i - 1);
  EXPECT_THAT([&] { parse(bomb); }, refuses("more than"));
  EXPECT_THAT([] { load_settings("/no/such.yaml"); }, refuses("/no/such.yaml", "No such file"));
}

TEST(Setting, OverridesLeaveTheOriginalAndNameThemselves) {
  const Setting original = parse("grid: {size: [8, 8]}");
  const Setting changed = apply_overrides(original, {"grid.size.1=16", "time.end=x"});
  EXPECT_EQ(changed["grid"]["size"].items()[1].integer(), 16);
  EXPECT_EQ(original["grid"]["size"].items()[1].integer(), 8);
  EXPECT_THAT([&] { changed["time"]["end"].number(); }, refuses("--set: time.end"));
  EXPECT_THAT([&] { apply_overrides(original, {"grid"}); }, refuses("KEY=VALUE"));
}

}  // namespace
}  // namespace phasecast::test
