// Times drift by tens of per cent within minutes, so only a ratio of interleaved medians means anything.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace kplab::bench {

/// Does the work once, and returns the seconds that count.
using Contender = std::function<double()>;

/// A contender whose whole call counts.
inline Contender timed(const std::function<void()>& work) {
  return [work] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

/// Each contender's median over `rounds` turns, after one turn to warm up.
inline std::vector<double> race(const std::vector<Contender>& contenders, int rounds) {
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round <= rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const double seconds = contenders[i]();
      if (round > 0) times[i].push_back(seconds);
    }
  }
  std::vector<double> medians;
  for (auto& seconds : times) {
    std::sort(seconds.begin(), seconds.end());
    medians.push_back(seconds[seconds.size() / 2]);
  }
  return medians;
}

/// One row of the results: our speed as a multiple of the peer's, beside the least that we aim for.
inline void report(const std::string& what, double our_seconds, const std::string& peer, double peer_seconds,
                   double target) {
  const double ratio = peer_seconds / our_seconds;
  fmt::print("| {} | {} | {} | {} | {:.2f} | {:.2f} | {} |\n", what, format_seconds(our_seconds), peer,
             format_seconds(peer_seconds), ratio, target, ratio >= target ? "met" : "MISSED");
  std::fflush(stdout);
}

}  // namespace kplab::bench
