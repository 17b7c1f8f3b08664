// The cells of one line of delimited text.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace kplab::io {

struct Cell {
  /// Without the blanks, quotes and brackets around it.
  std::string_view text;
  /// Counted from 0, empty cells included.
  Index column;
};

/// Replaces `cells` with those of `line` that are not empty. A space as separator means any run of blanks.
void split_cells(std::string_view line, char separator, std::vector<Cell>& cells);

/// Like `parse_number`, but the decimal mark may be a comma.
std::optional<double> cell_value(std::string_view text);

/// Whether `text` is like 1,234 or 12.500, whose mark may be a decimal mark or may set off thousands.
bool may_be_thousands(std::string_view text);

/// Whether a line is a comment, or has nothing but separators.
bool holds_nothing(std::string_view line);

/// The file with ASCII in place of the full-width digits, commas and spaces that Chinese keyboards type.
InputFile with_narrow_letters(const InputFile& file);

}  // namespace kplab::io
