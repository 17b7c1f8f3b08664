// Reads Matrix Market: a banner, comments, a size line, then an entry a line.
#include "io/matrix_market.hpp"

#include <fmt/core.h>

#include "core/options.hpp"
#include "core/text.hpp"
#include "io/formats.hpp"

namespace kplab::io {
namespace {

/// Passes over blank lines and comments.
bool next_content(Lines& lines) {
  while (lines.next()) {
    const std::string_view text = without_leading_blanks(lines.text());
    if (!text.empty() && text[0] != '%') return true;
  }
  return false;
}

}  // namespace

MatrixMarket::MatrixMarket(InputFile file) : file_(std::move(file)), lines_(file_.bytes()) {
  read_banner();
  read_sizes();
  count_entries();
}

void MatrixMarket::read_banner() {
  while (lines_.next() && lines_.text().find_first_not_of("% \t") == std::string_view::npos) continue;
  const std::string banner = lower_case(lines_.text());
  std::string_view rest = banner;
  rest.remove_prefix(std::min(rest.find_first_not_of("% \t"), rest.size()));
  take_word(rest);
  const auto take_choice = [&](const std::vector<std::string>& choices) {
    const std::string_view word = take_word(rest);
    if (word == "complex") {
      file_.fail(lines_.number(), "the matrix is complex; kplab reads real, integer and pattern matrices");
    }
    if (std::find(choices.begin(), choices.end(), word) == choices.end()) {
      file_.fail(lines_.number(),
                 fmt::format("the banner has {} where it needs {}", word.empty() ? "nothing" : excerpt(word),
                             join(choices, " or ")));
    }
    return word;
  };
  take_choice({"matrix"});
  is_coordinate_ = take_choice({"coordinate", "array"}) == "coordinate";
  const std::string_view field = take_choice({"real", "double", "integer", "unsigned-integer", "pattern"});
  if (field.ends_with("integer")) field_ = Field::integer;
  if (field == "pattern") field_ = Field::pattern;
  // A real Hermitian matrix is a symmetric one.
  const std::string_view symmetry = take_choice({"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general") symmetry_ = symmetry == "skew-symmetric" ? Symmetry::skew : Symmetry::symmetric;
  if (field_ == Field::pattern && !is_coordinate_) {
    file_.fail(lines_.number(), "a pattern has no values, so its format must be coordinate, not array");
  }
}

void MatrixMarket::read_sizes() {
  if (!next_content(lines_)) file_.fail(lines_.number(), "the file ends before its size line");
  std::string_view rest = lines_.text();
  shape_.rows = parse_integer(take_word(rest)).value_or(-1);
  shape_.cols = parse_integer(take_word(rest)).value_or(-1);
  if (is_coordinate_) stored_ = parse_integer(take_word(rest)).value_or(-1);
  if (shape_.rows < 0 || shape_.cols < 0 || stored_ < 0 || !take_word(rest).empty()) {
    file_.fail(lines_.number(), fmt::format("the size line must be 'rows columns{}', not {}",
                                            is_coordinate_ ? " entries" : "", excerpt(lines_.text())));
  }
  if (std::min(shape_.rows, shape_.cols) < 1 || std::max(shape_.rows, shape_.cols) > max_extent) {
    file_.fail(lines_.number(), fmt::format("the matrix is {} x {}; kplab takes 1 to {} rows and columns",
                                            shape_.rows, shape_.cols, max_extent));
  }
  if (symmetry_ != Symmetry::general && shape_.rows != shape_.cols) {
    file_.fail(lines_.number(),
               fmt::format("a symmetric matrix is square, but this is {} x {}", shape_.rows, shape_.cols));
  }
  if (is_coordinate_) return;
  const Index side = shape_.rows - first_stored_row(0);
  stored_ = symmetry_ == Symmetry::general ? shape_.rows * shape_.cols : side * (side + 1) / 2;
}

void MatrixMarket::count_entries() const {
  Lines lines = lines_;
  Index found = 0;
  Index first_extra_line = 0;
  while (next_content(lines)) {
    if (found++ == stored_) first_extra_line = lines.number();
  }
  if (found == stored_) return;
  if (!is_coordinate_ && symmetry_ != Symmetry::general && found == shape_.rows * shape_.cols) {
    file_.fail(lines_.number(),
               "it stores the whole matrix, not one triangle; change the banner's last word to general");
  }
  if (!is_coordinate_ && symmetry_ == Symmetry::skew && found == stored_ + shape_.rows) {
    file_.fail(lines_.number(),
               "it stores the diagonal, which a skew-symmetric array leaves out; remove the 0 that starts "
               "each column");
  }
  file_.fail(
      lines_.number(),
      fmt::format("wrong entry count: the size line promises {}, one a line, but the file holds {}{}",
                  stored_, found,
                  found < stored_ ? "; it may be truncated"
                                  : fmt::format("; the first extra one is on line {}", first_extra_line)));
}

Column MatrixMarket::first_stored_row(Column col) const {
  if (symmetry_ == Symmetry::general) return 0;
  return symmetry_ == Symmetry::skew ? col + 1 : col;
}

const char* MatrixMarket::entry_form() const {
  if (!is_coordinate_) return "by the banner, an entry is one value";
  return field_ == Field::pattern ? "by the banner, an entry is 'row column'"
                                  : "by the banner, an entry is 'row column value'";
}

Column MatrixMarket::take_index(std::string_view& rest, const char* what, Index count, Index line) const {
  const std::string_view start = rest;
  if (const Index index = take_digits(rest); index >= 1 && index <= count)
    return static_cast<Column>(index - 1);
  rest = start;
  // MATLAB and NumPy write an index as 1.000e+00 when it shares an array with the values.
  const std::string_view word = take_word(rest);
  const double index = parse_number(word).value_or(NAN);
  if (index != std::floor(index)) {
    file_.fail(line, fmt::format("{} is not a {} index; {}", excerpt(word), what, entry_form()));
  }
  if (index < 1 || index > static_cast<double>(count)) {
    file_.fail(line, fmt::format("{} index {} is out of range: {}s count from 1 to {}", what, excerpt(word),
                                 what, count));
  }
  return static_cast<Column>(index - 1);
}

double MatrixMarket::take_value(std::string_view& rest, Index line) const {
  if (field_ == Field::pattern) return 1;
  std::string_view word;
  const std::optional<double> value = take_number(rest, word);
  if (word.empty()) file_.fail(line, fmt::format("the value is missing; {}", entry_form()));
  if (!value) file_.fail(line, why_not_a_number(word));
  if (field_ == Field::integer && *value != std::floor(*value)) {
    file_.fail(line, fmt::format("{} is not an integer; change the banner to real", excerpt(word)));
  }
  return *value;
}

void MatrixMarket::for_each_stored(const std::function<void(const SparseEntry&, Index)>& visit) const {
  Lines lines = lines_;
  SparseEntry entry{first_stored_row(0), 0, 0};
  while (next_content(lines)) {
    const Index line = lines.number();
    std::string_view rest = lines.text();
    if (is_coordinate_) {
      entry.row = take_index(rest, "row", shape_.rows, line);
      entry.col = take_index(rest, "column", shape_.cols, line);
    }
    entry.value = take_value(rest, line);
    if (const std::string_view extra = take_word(rest); !extra.empty() && extra[0] != '%') {
      file_.fail(line, fmt::format("{} is one word too many; {}", excerpt(extra), entry_form()));
    }
    if (symmetry_ == Symmetry::skew && entry.row == entry.col && entry.value != 0) {
      file_.fail(line, "a skew-symmetric matrix has only zeros on its diagonal");
    }

    visit(entry, line);
    if (!is_coordinate_ && ++entry.row == shape_.rows) entry.row = first_stored_row(++entry.col);
  }
}

void MatrixMarket::for_each_entry(const std::function<void(const SparseEntry&, Index)>& visit) const {
  if (symmetry_ == Symmetry::general) return for_each_stored(visit);
  bool has_upper = false;
  bool has_lower = false;
  for_each_stored([&](const SparseEntry& entry, Index line) {
    visit(entry, line);
    if (entry.row == entry.col) return;
    (entry.row < entry.col ? has_upper : has_lower) = true;
    visit({entry.col, entry.row, symmetry_ == Symmetry::skew ? -entry.value : entry.value}, line);
  });
  if (has_upper && has_lower) refuse_both_triangles();
}

/// An entry that is stored along with its mirror image would count twice.
void MatrixMarket::refuse_both_triangles() const {
  std::vector<std::pair<Column, Column>> lower;
  for_each_stored([&](const SparseEntry& entry, Index /*line*/) {
    if (entry.row > entry.col && entry.value != 0) lower.emplace_back(entry.row, entry.col);
  });
  std::sort(lower.begin(), lower.end());
  for_each_stored([&](const SparseEntry& entry, Index line) {
    if (entry.value == 0 || !std::binary_search(lower.begin(), lower.end(), std::pair(entry.col, entry.row)))
      return;
    file_.fail(line,
               fmt::format("it stores both ({0}, {1}) and ({1}, {0}), but by the banner each implies the "
                           "other; if both triangles are whole, change the banner's last word to general",
                           entry.row + 1, entry.col + 1));
  });
}

OpenedArray open_matrix_market(const InputFile& file) {
  const MatrixMarket matrix(file);
  return {{matrix.shape()}, [=](const Target& target) {
            for (Index i = 0; i < matrix.shape().rows; ++i) {
              for (Index j = 0; j < matrix.shape().cols; ++j) target.set(i, j, 0);
            }
            matrix.for_each_entry([&](const SparseEntry& entry, Index line) {
              const double earlier = target(entry.row, entry.col);
              const double sum = earlier == 0 ? entry.value : earlier + entry.value;  // Keeps a -0.
              if (!target.set(entry.row, entry.col, sum)) file.fail(line, too_large_for_float(sum));
            });
          }};
}

void write_matrix_market(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  file.write(
      fmt::format("%%MatrixMarket matrix array real general\n{} {}\n", shape.plane.rows, shape.plane.cols));
  for (Index j = 0; j < shape.plane.cols; ++j) {
    for (Index i = 0; i < shape.plane.rows; ++i) file.write(spell(values, i, j) + '\n');
  }
}

}  // namespace kplab::io
