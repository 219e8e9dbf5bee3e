#pragma once

#include <string>
#include <vector>

// What the report shows, as plain text and data addresses. The page's template lays it out and escapes it.

namespace phasecast::campaign {

struct Cell {
  std::string text{};
  std::string aside{};  ///< Smaller, after the text.
  bool best = false;
};

struct Row {
  std::string style;  ///< "group" for a heading across the table, "baseline", or "".
  std::vector<Cell> cells;
};

struct Table {
  std::string caption{};
  std::vector<std::string> header{};
  std::vector<Row> rows{};
};

/// A PNG in the paper's colours, and in colour-blind-safe ones if they differ.
struct Picture {
  std::string paper{};
  std::string safe{};
};

struct ColourBar {
  std::string title;
  std::string shape;  ///< "bar", or "triangle" with the labels at its left, right and top.
  Picture picture;
  std::vector<std::string> labels;
};

struct Strip {
  std::string label;
  std::vector<Picture> pictures{};  ///< An empty one leaves a gap.
};

/// Pictures in rows and columns. As a slider it shows one row at a time.
struct Gallery {
  std::string caption{};
  std::vector<std::string> columns{};
  std::vector<Strip> rows{};
  std::vector<ColourBar> colour_bars{};
};

/// A chart that lies in figures/ as NAME.svg, NAME.pdf and NAME.csv.
struct Figure {
  std::string name;
  std::string caption;
  std::string palette{};  ///< "paper" or "safe" if it is for that palette alone.
};

struct Section {
  std::string name;
  std::string title;
  std::string text;
  std::string method{};
  std::vector<std::string> warnings{};
  std::vector<std::string> findings{};
  std::vector<Figure> figures{};
  std::vector<Table> tables{};
  std::vector<Gallery> galleries{};
  std::vector<Gallery> sliders{};
};

struct ClaimLine {
  std::string label;
  Cell measured;
  std::string persistence;
  std::string linear;
};

struct ClaimRow {
  std::string says;
  std::string source;
  std::string study;
  std::string measure;
  std::string stated;
  std::vector<ClaimLine> lines{};
  std::string verdict{};
  std::string remark{};
};

struct Page {
  std::string title;
  std::string text;
  std::string version{};
  std::string tally{};
  std::vector<Table> missing{};  ///< None if every task is finished.
  std::vector<ClaimRow> claims{};
  std::vector<Section> sections{};
  std::vector<Table> inventory{};
  std::string settings{};
};

}  // namespace phasecast::campaign
