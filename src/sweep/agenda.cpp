#include "sweep/agenda.hpp"

#include <algorithm>

namespace kplab::lab {

Agenda::Agenda(std::vector<const Trial*> trials, const Forecast& forecast) : forecast_(forecast) {
  std::stable_sort(trials.begin(), trials.end(),
                   [](const Trial* a, const Trial* b) { return a->work < b->work; });
  for (const Trial* trial : trials) queues_[trial->series].push_back(trial);
  for (const auto& queue : queues_) offer_head_of(queue.first);
}

const Trial* Agenda::next() {
  if (last_ != nullptr) offer_head_of(last_->series);
  last_ = heads_.empty() ? nullptr : std::get<const Trial*>(heads_.extract(heads_.begin()).value());
  return last_;
}

void Agenda::offer_head_of(const std::string& series) {
  std::deque<const Trial*>& queue = queues_.at(series);
  if (queue.empty()) return;
  const Trial* head = queue.front();
  queue.pop_front();
  heads_.emplace(forecast_.seconds(*head).value_or(0), head->work, head);
}

}  // namespace kplab::lab
