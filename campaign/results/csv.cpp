#include "campaign/results/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/files.hpp"

namespace phasecast::campaign {

Field::Field(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos) {
    encoded = "'";
  }
  for (const char letter : text) encoded.append(letter == '"' ? 2 : 1, letter);
  if (text.find_first_of(",;\"\t\r\n") != std::string_view::npos) encoded = '"' + encoded + '"';
}

Field::Field(double number) : encoded(fmt::format("{}", number)) {}

Field Field::whole(std::int64_t number) {
  Field field("");
  field.encoded = std::to_string(number);
  return field;
}

std::string csv_fields(std::initializer_list<Field> fields) {
  std::string line;
  for (const Field& field : fields) line += field.encoded + ",";
  line.pop_back();
  return line;
}

CsvFile::CsvFile(std::filesystem::path file) : file_(std::move(file)), contents_(read_file(file_)) {
  if (!next()) fail("has no header");
  header_ = row_;
}

bool CsvFile::next() {
  if (position_ == contents_.size()) return false;
  ++line_;
  row_.clear();
  do {
    const std::size_t end = contents_.find_first_of(",\n", position_);
    if (end == std::string::npos) fail("is cut short");
    row_.push_back(std::string_view(contents_).substr(position_, end - position_));
    position_ = end + 1;
  } while (contents_[position_ - 1] == ',');
  if (!header_.empty() && row_.size() != header_.size()) fail("has the wrong number of fields");
  return true;
}

std::string_view CsvFile::text(std::string_view column) const {
  const auto found = std::ranges::find(header_, column);
  if (found == header_.end()) fail(fmt::format("has no column '{}'", column));
  return row_[found - header_.begin()];
}

double CsvFile::number(std::string_view column) const { return number(column, text(column)); }

double CsvFile::number(std::string_view column, std::string_view part) const {
  double value = 0;
  const auto [end, error] = std::from_chars(std::to_address(part.begin()), std::to_address(part.end()), value);
  if (error != std::errc() || end != std::to_address(part.end())) fail(fmt::format("has no number under '{}'", column));
  return value;
}

std::size_t CsvFile::index(std::string_view column, std::size_t count) const {
  const double value = number(column);
  const bool fits = value >= 0 && value < static_cast<double>(count) && value == std::floor(value);
  if (!fits) {
    fail(fmt::format("has {} under '{}'; expected a whole number below {}", value, column, count));
  }
  return static_cast<std::size_t>(value);
}

void CsvFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", file_.string(), line_, cause));
}

}  // namespace phasecast::campaign
