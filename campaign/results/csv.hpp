#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace phasecast::campaign {

/// One field, ready for a CSV file.
struct Field {
  /// Quotes text as RFC 4180 asks, and puts an apostrophe before any that a spreadsheet would take for a formula.
  Field(std::string_view text);
  Field(const std::string& text) : Field(std::string_view(text)) {}
  Field(const char* text) : Field(std::string_view(text)) {}
  Field(double number);

  /// Exact, as a double is not for large seeds.
  static Field whole(std::int64_t number);

  std::string encoded;
};

/// The fields with commas between them, and no line end.
std::string csv_fields(std::initializer_list<Field> fields);

/// Reads a worker's table: a header, then fields that need no quotes.
class CsvFile {
 public:
  explicit CsvFile(std::filesystem::path file);

  /// Moves to the next row, if there is one.
  bool next();

  std::string_view text(std::string_view column) const;
  double number(std::string_view column) const;

  /// The number that is this `part` of a column's text.
  double number(std::string_view column, std::string_view part) const;

  /// A whole number from 0 to below `count`.
  std::size_t index(std::string_view column, std::size_t count) const;

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  std::filesystem::path file_;
  std::string contents_;
  std::size_t position_ = 0;
  int line_ = 0;
  std::vector<std::string_view> header_;
  std::vector<std::string_view> row_;
};

}  // namespace phasecast::campaign
