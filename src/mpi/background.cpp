#include "mpi/background.hpp"

#include <chrono>
#include <thread>

namespace kplab::mpi {
namespace {

// A gigabit link brings 125 kB in this time, which any socket buffer holds.
constexpr std::chrono::microseconds nap_while_computing{1000};
constexpr std::chrono::microseconds nap_while_awaited{20};
// One poll may move as little as 64 kB.
constexpr int polls_between_naps = 8;

}  // namespace

Background::Background(std::function<bool()> poll)
    : thread_(std::async(std::launch::async, [this, poll = std::move(poll)] {
        for (long polls = 1; !abandoned_ && !poll(); ++polls) {
          if (polls % polls_between_naps != 0) continue;
          std::this_thread::sleep_for(awaited_ ? nap_while_awaited : nap_while_computing);
        }
      })) {}

void Background::finish() {
  awaited_ = true;
  thread_.get();
}

void Background::rethrow_failure() {
  if (thread_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) thread_.get();
}

}  // namespace kplab::mpi
