// Lines, words and numbers, for the readers of text formats.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/index.hpp"

namespace kplab::io {

/// Walks through text whose lines end in LF, CRLF or CR. A copy remembers its place.
class Lines {
 public:
  explicit Lines(std::string_view text);

  /// Moves to the next line. False at the end.
  bool next();
  /// Without its line ending.
  std::string_view text() const { return text_; }
  /// Counted from 1.
  Index number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view text_;
  Index number_ = 0;
  char ending_;
};

constexpr bool is_blank(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Takes the first word off `text`. Empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  std::size_t begin = 0;
  while (begin < text.size() && is_blank(text[begin])) ++begin;
  std::size_t end = begin;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return word;
}

std::string lower_case(std::string_view text);

/// The decimal number, NaN or Inf that the whole of `word` spells. Its exponent may be Fortran's `D`, and its
/// minus sign Unicode's. Nothing if it is past float64's range.
std::optional<double> parse_number(std::string_view word);

/// Why `parse_number` gave nothing.
std::string why_not_a_number(std::string_view word);

}  // namespace kplab::io
