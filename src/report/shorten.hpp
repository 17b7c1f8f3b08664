// Keeps a report of very many runs to what a person can read. Its CSV form has every run.
#pragma once

#include "report/compare.hpp"

namespace kplab::lab {

constexpr std::size_t most_rows_a_table = 500;

/// At most `most` of the items, evenly spread from the first to the last.
template <class Item>
std::vector<Item> spread_of(std::vector<Item> items, std::size_t most) {
  if (items.size() <= most) return items;
  std::vector<Item> chosen;
  for (std::size_t i = 0; i < most; ++i)
    chosen.push_back(std::move(items[i * (items.size() - 1) / std::max<std::size_t>(most - 1, 1)]));
  return chosen;
}

/// Changes nothing in a section of up to `most_rows`. In a longer one, runs that repeat each other become one
/// row. If there are still too many, some are chosen, so that results, faults and skipped runs all appear.
void shorten(Section& section, std::size_t most_rows, const Language& say);

/// Such as `9 passed, 1 WRONG`.
std::string count_outcomes(const Rows& rows, const Language& say);

}  // namespace kplab::lab
