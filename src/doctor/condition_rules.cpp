#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "doctor/rules.hpp"

namespace kplab::lab::doctor {
namespace {

/// Room for a compiled program, a trace and a report.
constexpr double least_free_bytes = 20e6;
constexpr double least_speed_limit = 0.9;

void judge_speed(const Facts& facts, const HostFacts& host, Findings& findings) {
  const Condition& now = host.condition;
  const std::string& name = host.host.name;
  const auto warn = [&](const char* id, const std::string& cause, const char* advice,
                        const std::string& script) {
    findings.push_back(warning(id, {name}, cause, advice, command_on(facts, host, script)));
  };
  if (now.busy_cores > 0) {
    warn("cores-busy",
         fmt::format("other processes keep {} of {} busy, above all {} (process {})",
                     counted(now.busy_cores, "core"), name, last_line(now.busiest_name), now.busiest_id),
         "Timings suffer until it ends. If it is yours, and you no longer need it:",
         fmt::format("kill {}", now.busiest_id));
  }
  if (now.scheduled_cores < now.present_cores) {
    warn("cores-unused",
         fmt::format("the processor of {} has {}, but Linux runs programs on {}", name,
                     counted(now.present_cores, "core"), now.scheduled_cores),
         "If /proc/cmdline has isolcpus or maxcpus, remove that and restart. On an Ascend board, first free "
         "the "
         "AI CPU with `npu-smi set -t cpu-num-cfg -i 0 -c 0 -v 0:4:0`. To turn on cores that are off:",
         "echo 1 | sudo tee /sys/devices/system/cpu/cpu[1-9]*/online");
  }
  if (!now.slow_governor.empty()) {
    warn("governor-slow", fmt::format("the governor {} holds down the speed of {}", now.slow_governor, name),
         "Until the next restart:",
         "echo performance | sudo tee /sys/devices/system/cpu/cpufreq/policy*/scaling_governor");
  }
  if (now.is_hot) {
    warn("throttled", name + " is too hot, so Linux has slowed its cores",
         "Check its fan and heat sink, and let it cool. Its temperatures, in thousandths of a degree:",
         "cat /sys/class/thermal/thermal_zone*/temp");
  } else if (now.speed_limit < least_speed_limit) {
    warn("throttled",
         fmt::format("the cores of {} are limited to {:.0f}% of their speed", name, 100 * now.speed_limit),
         "Check its power supply. To lift the limit:",
         "for policy in /sys/devices/system/cpu/cpufreq/policy*; do "
         "sudo cp $policy/cpuinfo_max_freq $policy/scaling_max_freq; done");
  }
}

void judge_shared_memory(const Facts& facts, const HostFacts& host, Findings& findings) {
  constexpr double bytes_a_rank = 5e6;
  constexpr Index usual_ranks = 4;
  const Index ranks = std::max(host.host.slots, usual_ranks);
  const double needed = bytes_a_rank * static_cast<double>(ranks);
  const double free_bytes = host.condition.shared_memory_bytes;
  if (free_bytes < 0 || free_bytes >= needed) return;
  // It is a fault if it explains why the doctor's own job, of two ranks at most on a host, failed.
  const bool failed_job = !facts.job_failure.empty() && free_bytes < 2 * bytes_a_rank;
  findings.push_back((failed_job ? fault : warning)(
      "shm-small", {host.host.name},
      fmt::format("on {}, /dev/shm has {} free, but MPI needs about {} there for {} ranks", host.host.name,
                  format_bytes(free_bytes), format_bytes(needed), ranks),
      "Remove what dead jobs left there. Start a container again with --shm-size=1g; elsewhere, until the "
      "next restart:",
      command_on(facts, host, "sudo mount -o remount,rw,size=50% /dev/shm")));
}

void judge_folder(const Facts& facts, const HostFacts& host, Findings& findings) {
  const std::string& name = host.host.name;
  const double free_bytes = host.condition.free_bytes;
  if (free_bytes >= 0 && free_bytes < least_free_bytes) {
    findings.push_back(
        warning("folder-full", {name},
                fmt::format("on {}, {} has {} free", name, facts.folder, format_bytes(free_bytes)),
                "Programs and results cannot be written. Remove what you can spare of the largest:",
                command_on(facts, host, "du -ahx ~ " + shell_line({facts.folder}) + " | sort -h | tail")));
  }
  Words different;
  const auto& ours = facts.here().condition.programs;
  for (const auto& [program, digest] : host.condition.programs) {
    // A link to kplab is judged as kplab.
    if (ours.count(program) != 0 && ours.at(program) != digest &&
        (digest != host.software.kplab_digest || ours.at(program) != facts.here().software.kplab_digest)) {
      different.push_back(last_line(program));
    }
  }
  if (different.empty()) return;
  findings.push_back(
      warning("copies-differ", {name},
              fmt::format("{} and {} have different copies of {}", facts.here().host.name, name,
                          join(different, ", ")),
              "A job whose ranks are different programs hangs, or is wrong. To copy this machine's:",
              "kplab sync --hostfile " + hostfile_word(facts)));
}

}  // namespace

void judge_conditions(const Facts& facts, Findings& findings) {
  for (const HostFacts& host : facts.hosts) {
    if (!host.answered() || !host.is_listed) continue;
    judge_speed(facts, host, findings);
    judge_shared_memory(facts, host, findings);
    judge_folder(facts, host, findings);
  }
}

}  // namespace kplab::lab::doctor
