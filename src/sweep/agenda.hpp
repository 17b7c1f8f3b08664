#pragma once

#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "sweep/forecast.hpp"

namespace kplab::lab {

/// Gives out trials, the one that looks quickest first. A run changes the forecast of its own series alone,
/// so each series waits in a queue, smallest first, and only the queues' heads are compared.
class Agenda {
 public:
  /// The trials are elements of one array, whose order settles ties.
  Agenda(std::vector<const Trial*> trials, const Forecast& forecast);

  /// Null at the end. The forecast should have learnt from the last one.
  const Trial* next();

 private:
  void offer_head_of(const std::string& series);

  const Forecast& forecast_;
  std::map<std::string, std::deque<const Trial*>> queues_;
  /// Each with its seconds and its work.
  std::set<std::tuple<double, double, const Trial*>> heads_;
  const Trial* last_ = nullptr;
};

}  // namespace kplab::lab
