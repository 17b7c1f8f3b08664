#include "launch/agent.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "core/host.hpp"
#include "launch/cores.hpp"
#include "launch/file_copy.hpp"
#include "launch/folders.hpp"
#include "launch/watched_rank.hpp"
#include "mpi/launcher.hpp"
#include "run/record.hpp"
#include "run/threads.hpp"

namespace kplab::lab {
namespace {

namespace fs = std::filesystem;

constexpr double tick_seconds = 0.05;

class Agent {
 public:
  Agent(const std::string& address, const std::string& token) : line_(connect_to(address)) {
    line_.send({{"token", token},
                {"version", version()},
                {"layout", sizeof(watch::State)},
                {"rank", mpi::launched_as().rank},
                {"host", host::name()},
                {"identity", host_identity()},
                {"cores", host::usable_cores()},
                {"core_quota", host::core_quota()},
                {"thread_limit", thread_limit()}});
  }

  void serve() {
    try {
      while (line_.is_open() && signals_.caught() == 0 && !is_stopped_) {
        if (rank_) watch_rank();
        const bool is_running = rank_ && !has_told_end_;
        while (const std::optional<Json> message =
                   line_.receive(is_running || is_stopped_ ? 0 : tick_seconds))
          obey(*message);
      }
      if (!is_stopped_) stop();
    } catch (...) {
      line_.send({{"error", fmt::format("on {}: {}", host::name(), current_error().what())}});
    }
    rank_.reset();
    files_.reset();
    folder_.reset();
    line_.send({{"last", true}});
    // A launcher kills all ranks when one leaves without MPI_Finalize, and the others must first clean up.
    while (line_.is_open() && signals_.caught() == 0) line_.receive(tick_seconds);
  }

 private:
  void obey(const Json& message) {
    if (message.contains("file") || message.contains("prepare")) {
      if (!folder_) files_.emplace(folder_.emplace().path());
      if (files_->take(message)) return;
      fs::create_directories(folder_->path() + message["prepare"].get<std::string>());
      line_.send({{"folder", folder_->path()}});
    } else if (message.contains("start")) {
      start(message["start"]);
    } else if (message.contains("stop")) {
      stop();
    } else if (message.contains("buffer_sends")) {
      rank_->buffer_sends();
      quiet_at_ = WatchedRank::busy;
    } else {
      line_.send({{"report", rank_->report().encode()}});
    }
  }

  void start(const Json& order) {
    if (order["returns_files"].get<bool>()) {
      returned_folder_ = order["folder"].get<std::string>();
      for (const std::string& file : files_under(returned_folder_))
        written_at_[file] = fs::last_write_time(file);
    }
    keep_bound_threads_to(order.value("cores", host::usable_cores()));
    std::optional<Limits> limits;
    if (const Json& most = order["limits"]; !most.is_null())
      limits = Limits{most[0], most[1], most[2], most[3]};
    rank_.emplace(RankOrder{order["executable"],
                            order["checker"],
                            order["arguments"],
                            order["environment"],
                            order["folder"],
                            order["log"],
                            order["library"],
                            {0, order["tracing"], order["debugging"], order["sees_every_message"]},
                            order["fixes_addresses"],
                            limits});
  }

  void watch_rank() {
    if (has_told_end_) return;
    if (rank_->wait(line_.descriptor(), tick_seconds)) {
      has_told_end_ = true;
      if (!rank_->over_limit().empty()) line_.send({{"over_limit", rank_->over_limit()}});
      line_.send({{"ended", rank_->has_failed()}});
    } else if (rank_->has_failed()) {
      if (!std::exchange(has_told_failure_, true)) line_.send({{"failed", true}});
    } else if (const Index at = rank_->quiet_at(); at != std::exchange(quiet_at_, at)) {
      line_.send({{"quiet", at}});
    }
  }

  void stop() {
    is_stopped_ = true;
    if (!rank_) return;
    const RankReport report = rank_->stop();
    if (!rank_->over_limit().empty()) returned_folder_.clear();
    for (const std::string& file : returned_folder_.empty() ? Words{} : files_under(returned_folder_)) {
      if (written_at_[file] != fs::last_write_time(file))
        send_file(line_, file, file.substr(returned_folder_.size()));
    }
    line_.send({{"final_report", report.encode()}});
  }

  SignalCatcher signals_;
  Connection line_;
  /// Only on one agent of each host but the launching one.
  std::optional<ScratchFolder> folder_;
  std::optional<FileReceiver> files_;
  std::string returned_folder_;
  std::map<std::string, fs::file_time_type> written_at_;

  std::optional<WatchedRank> rank_;
  Index quiet_at_ = WatchedRank::busy;
  bool has_told_failure_ = false;
  bool has_told_end_ = false;
  bool is_stopped_ = false;
};

}  // namespace

void serve_as_rank(const std::string& address, const std::string& token) {
  Agent(address, token).serve();
}

std::string host_identity() {
  // Boards that were cloned from one card have the same name.
  return fmt::format("{} {} {}", host::name(), getuid(),
                     read_whole("/proc/sys/kernel/random/boot_id").value_or(""));
}

}  // namespace kplab::lab
