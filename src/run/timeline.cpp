#include "run/timeline.hpp"

namespace kplab {

void Timeline::add(const Span& span) {
  const std::lock_guard lock(mutex_);
  spans_.push_back(span);
}

void Timeline::add_device_time(PhaseSeconds seconds) {
  device_.distribute += seconds.distribute;
  device_.compute += seconds.compute;
  device_.collect += seconds.collect;
  used_device_ = true;
}

void Timeline::restart() {
  spans_.clear();
  device_ = {};
  used_device_ = false;
  start_ = std::chrono::steady_clock::now();
}

double Timeline::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

PhaseSeconds Timeline::totals() const {
  PhaseSeconds totals = device_;
  for (const Span& span : spans_) {
    if (span.lane != Lane::main) continue;
    const double seconds = span.end - span.begin;
    if (span.phase == Phase::distribute) totals.distribute += seconds;
    if (span.phase == Phase::compute && !used_device_) totals.compute += seconds;
    if (span.phase == Phase::collect) totals.collect += seconds;
  }
  return totals;
}

}  // namespace kplab
