#include "io/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "io/scanning.hpp"

namespace kplab::io {
namespace {

constexpr std::string_view no_break_space = "\u00a0";

bool is_padding(char letter) {
  // Ctrl-Z ends a file from DOS.
  return is_blank(letter) || letter == '"' || letter == '\'' || letter == '[' || letter == ']' ||
         letter == '\x1a';
}

std::string_view unwrapped(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

}  // namespace

void split_cells(std::string_view line, char separator, std::vector<Cell>& cells) {
  cells.clear();
  Index column = 0;
  std::size_t begin = 0;
  bool in_quotes = false;
  for (std::size_t end = 0; end <= line.size(); ++end) {
    if (end < line.size()) {
      if (line[end] == '"') in_quotes = !in_quotes;
      if (in_quotes || !(separator == ' ' ? is_blank(line[end]) : line[end] == separator)) continue;
    }
    const std::string_view text = unwrapped(line.substr(begin, end - begin));
    if (!text.empty()) cells.push_back({text, column});
    if (!text.empty() || separator != ' ') ++column;
    begin = end + 1;
  }
}

std::optional<double> cell_value(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return parse_number(text);
  if (comma + 1 == text.size()) return std::nullopt;
  std::string with_point(text);
  with_point[comma] = '.';
  return parse_number(with_point);
}

bool may_be_thousands(std::string_view text) {
  const std::size_t first_digit = text.find_first_of("0123456789");
  if (first_digit == std::string_view::npos || text.find_first_of(".,") < first_digit) return false;
  text.remove_prefix(first_digit);
  const std::size_t mark = text.find_first_not_of("0123456789");
  return mark <= 3 && text[0] != '0' && text.size() == mark + 4 &&
         std::all_of(text.begin() + mark + 1, text.end(), is_digit);
}

bool holds_nothing(std::string_view line) {
  const auto* first = std::find_if_not(line.begin(), line.end(), [](char letter) {
    return is_padding(letter) || letter == ',' || letter == ';' || letter == '|';
  });
  const std::string_view rest = line.substr(first - line.begin());
  // A formula that failed is a cell, and dropping its row as a comment would go unseen.
  constexpr std::array<std::string_view, 8> formula_errors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                                           "#NUM!", "#NAME?",  "#NULL!",  "#SPILL!"};
  for (const std::string_view error : formula_errors) {
    if (rest.starts_with(error)) return false;
  }
  return rest.empty() || rest.starts_with('#') || rest.starts_with('%') || rest.starts_with("//") ||
         rest.starts_with("```");
}

InputFile with_narrow_letters(const InputFile& file) {
  const std::string_view wide = file.bytes();
  if (wide.find('\xef') == std::string_view::npos && wide.find('\xe3') == std::string_view::npos) return file;
  std::string narrow;
  for (std::size_t at = 0; at < wide.size(); ++at) {
    const std::string_view letter = wide.substr(at, 3);
    if (letter == "\u3000") {
      narrow += ' ';
    } else if (letter >= "\uff01" && letter <= "\uff3f" && letter.size() == 3) {
      narrow += static_cast<char>(' ' + (letter[2] & 0x3f));
    } else if (letter >= "\uff40" && letter <= "\uff5e" && letter.size() == 3) {
      narrow += static_cast<char>('`' + (letter[2] & 0x3f));
    } else {
      narrow += wide[at];
      continue;
    }
    at += 2;
  }
  return InputFile::from_bytes(file.name(), std::move(narrow));
}

}  // namespace kplab::io
