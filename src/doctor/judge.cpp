#include "doctor/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "doctor/rules.hpp"

namespace kplab::lab::doctor {
namespace {

void judge_hostfile(const Facts& facts, Findings& findings) {
  const Hostfile& file = facts.hostfile;
  const std::string example = hostfile_line({.name = "kp-pro1", .slots = 2}, facts.launcher);
  const std::string by_hand = fmt::format("Write one host a line, such as {}:", example);
  if (!facts.hostfile_failure.empty()) {
    findings.push_back(fault("hostfile-unreadable", {}, facts.hostfile_failure,
                             "Check the path: on a board, site.yml writes ~/matrix/hostfile. " + by_hand,
                             edit_hostfile(facts)));
  } else if (!file.error.empty()) {
    const bool is_clear = !file.hosts.empty();
    findings.push_back(fault("hostfile-malformed", {},
                             fmt::format("{}, line {}: {}", facts.hostfile_path, file.error_line, file.error),
                             is_clear ? "Write it as mpiexec takes it:" : by_hand,
                             is_clear ? rewrite_hostfile(facts, file.hosts) : edit_hostfile(facts)));
  }
}

void judge_ending(const Facts& facts, Findings& findings) {
  const bool has_hostfile = !facts.hostfile_path.empty();
  const std::string hosts = has_hostfile ? " --hostfile " + hostfile_word(facts) : "";
  if (!facts.own_name_resolves) {
    const std::string& name = facts.here().own_name;
    findings.push_back(
        fault("name-unresolved", {name},
              fmt::format("MPI does not start, and this machine's name, {}, does not resolve", name),
              "On a cluster's board, site.yml gives it an address. On a machine that works alone:",
              shell_line({"echo", "127.0.1.1 " + name}) + " | sudo tee -a /etc/hosts"));
  } else if (!facts.job_failure.empty() && exit_status(findings) == ExitStatus::ok) {
    findings.push_back(
        fault("job-failed", {},
              "every other check passed, but a small MPI job did not: " + last_line(facts.job_failure),
              "Start one by hand, to see all that the launcher says:",
              fmt::format("{}{} -n {} {} mpi hello", shell_line({facts.matching_launcher}), hosts,
                          facts.job_ranks, shell_line({facts.here().software.kplab_path}))));
  }
  if (!facts.unfinished.empty()) {
    findings.push_back(warning("unfinished", {}, "there was no time to check " + join(facts.unfinished, ", "),
                               "Fix any fault, let other jobs end, and ask again:", "kplab doctor" + hosts));
  }
}

/// One fault shows from many hosts. Findings of a kind that have the same fix become one.
Findings merged(Findings rest) {
  constexpr std::size_t most_causes = 4;
  Findings groups;
  while (!rest.empty()) {
    Finding& group = groups.emplace_back(rest.front());
    const auto is_alike = [&](const Finding& finding) {
      return group.id == finding.id && group.severity == finding.severity && group.fix == finding.fix;
    };
    std::size_t count = 0;
    for (const Finding& finding : rest) {
      if (!is_alike(finding) || ++count == 1) continue;
      if (count <= most_causes) group.cause += "; " + finding.cause;
      for (const std::string& host : finding.hosts) {
        if (std::count(group.hosts.begin(), group.hosts.end(), host) == 0) group.hosts.push_back(host);
      }
    }
    if (count > most_causes) group.cause += fmt::format("; and {} more", count - most_causes);
    std::erase_if(rest, is_alike);
  }
  return groups;
}

}  // namespace

std::string hostfile_word(const Facts& facts, const std::string& suffix) {
  const bool looks_like_option = facts.hostfile_path.starts_with('-') || facts.hostfile_path.starts_with('+');
  return shell_line({(looks_like_option ? "./" : "") + facts.hostfile_path + suffix});
}

std::string command_on(const Facts& facts, const HostFacts& host, const std::string& script) {
  return &host == &facts.here() ? script : shell_line({"ssh", "-t", login_of(host.host), script});
}

std::string rewrite_hostfile(const Facts& facts, const std::vector<Host>& hosts) {
  std::vector<std::string> words{"printf", "%s\\n"};
  for (const Host& host : hosts) words.push_back(hostfile_line(host, facts.launcher));
  return fmt::format("cp --backup=numbered {0} {1} && {2} >{0}", hostfile_word(facts),
                     hostfile_word(facts, ".old"), shell_line(words));
}

std::string edit_hostfile(const Facts& facts) {
  return "${EDITOR:-vi} " + hostfile_word(facts);
}

std::string last_line(const std::string& errors) {
  constexpr std::size_t most_letters = 300;
  std::string line(trim(split(trim(errors), '\n').back()).substr(0, most_letters));
  std::replace_if(
      line.begin(), line.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  if (line.ends_with('.') || line.ends_with(':')) line.pop_back();
  return line;
}

std::vector<Finding> judge(const Facts& facts) {
  Findings findings;
  judge_hostfile(facts, findings);
  judge_network(facts, findings);
  judge_hosts(facts, findings);
  judge_conditions(facts, findings);
  judge_ending(facts, findings);
  findings = merged(findings);
  std::stable_partition(findings.begin(), findings.end(),
                        [](const Finding& finding) { return finding.severity == Severity::fault; });
  return findings;
}

ExitStatus exit_status(const std::vector<Finding>& findings) {
  ExitStatus status = ExitStatus::ok;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::fault) continue;
    if (finding.id.starts_with("hostfile-")) return ExitStatus::bad_input;
    status = ExitStatus::bad_machine;
  }
  return status;
}

}  // namespace kplab::lab::doctor
