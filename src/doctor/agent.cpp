#include "doctor/agent.hpp"

#include <cblas.h>
#include <fmt/core.h>
#include <gnu/libc-version.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>

#include "core/duration.hpp"
#include "core/generator.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "doctor/network.hpp"
#include "kernels/gemm/blas_threads.hpp"
#include "launch/folders.hpp"
#include "launch/launch.hpp"
#include "mpi/launcher.hpp"
#include "run/record.hpp"
#include "run/threads.hpp"

namespace kplab::lab::doctor {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Route, lookup, address, error, interface, is_wireless, negotiated_mbits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Software, kplab_path, kplab_version, kplab_digest, system, is_provisioned,
                                   is_writable, mpi_version, mpi_device, mpi_path, blas_version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Condition, busy_cores, busiest_id, busiest_name, free_bytes,
                                   shared_memory_bytes, programs, present_cores, scheduled_cores,
                                   slow_governor, is_hot, speed_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostFacts, software, own_name, addresses, cores, has_folder,
                                   runs_firewalld, port, routes, return_errors, return_output, blas,
                                   condition)

namespace {

std::vector<float> signed_values(int count, std::uint64_t seed) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>(random_word(seed, i) % 2001) / 1000 - 1;
  return values;
}

bool multiplies_rightly(float initial_c) {
  constexpr int m = 151, n = 131, k = 103;
  const std::vector<float> a = signed_values(m * k, 1);
  const std::vector<float> b = signed_values(k * n, 2);
  std::vector<float> c(m * n, initial_c);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.data(), k, b.data(), n, 0, c.data(),
              n);
  for (int place = 0; place < m * n; ++place) {
    double exact = 0;
    double magnitude = 0;
    for (int p = 0; p < k; ++p) {
      const double term = static_cast<double>(a[place / n * k + p]) * b[p * n + place % n];
      exact += term;
      magnitude += std::abs(term);
    }
    if (!(std::abs(c[place] - exact) <= k * std::numeric_limits<float>::epsilon() * magnitude)) return false;
  }
  return true;
}

std::string blas_version() {
  std::vector<std::string> words = split(openblas_get_config(), ' ');  // "OpenBLAS 0.3.30 ..."
  words.resize(2);
  return join(words, " ");
}

/// Compares sgemm with plain loops, on signed input that is large enough for its threads.
HostFacts::Blas test_blas() {
  use_threads(host::core_count());
  if (!host::can_reserve(gemm::blas_buffer_bytes)) return HostFacts::Blas::not_tried;
  gemm::fit_threads_to_blas();
  if (!multiplies_rightly(1)) return HostFacts::Blas::wrong;
  return multiplies_rightly(NAN) ? HostFacts::Blas::right : HostFacts::Blas::keeps_nan;
}

/// The rest of the first line that starts with `key`.
std::string field_in(std::string_view text, std::string_view key) {
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with(key)) return std::string(trim(line.substr(key.size())));
  }
  return "";
}

/// All that makes site.yml build kplab once more, instead of sharing a build.
std::string describe_system() {
  utsname system{};
  uname(&system);
  Words parts{field_in(read_whole("/etc/os-release").value_or(""), "PRETTY_NAME="),
              std::string(trim(read_whole("/etc/debian_version").value_or(""))), system.machine,
              fmt::format("glibc {}", gnu_get_libc_version()), fmt::format("compiler {}", __VERSION__)};
  std::erase(parts.front(), '"');
  std::erase(parts, "");
  return join(parts, ", ");
}

bool runs_firewalld() {
  // systemd keeps such a link, which leads nowhere, for each unit that is running.
  struct stat link {};
  return lstat("/run/systemd/units/invocation:firewalld.service", &link) == 0;
}

Message describe(const Message& request) {
  const std::string path = this_executable();
  const std::string bin = path.substr(0, path.rfind('/'));
  const char* folder = std::getenv(agent_variable);
  const Software software{
      .kplab_path = path,
      .kplab_version = version(),
      .kplab_digest = digest_of_file("/proc/self/exe"),
      .system = describe_system(),
      .is_provisioned = access((bin + "/../share/installed/kplab.json").c_str(), F_OK) == 0,
      .is_writable = access(bin.c_str(), W_OK) == 0,
      .mpi_version = mpi::library_version(),
      .mpi_device = field_in(mpi::library_description(), "MPICH Device:"),
      .mpi_path = mpi_library_path(),
      .blas_version = blas_version()};
  return {{"software", software},
          {"own_name", host::name()},
          {"addresses", own_addresses()},
          {"cores", host::core_count()},
          {"has_folder", *folder == '\0' || access(folder, X_OK) == 0},
          {"runs_firewalld", runs_firewalld()},
          {"port", request.contains("port_range") ? start_listener(request["port_range"]) : 0}};
}

/// What ssh says if it cannot log in, or else what the login prints.
Message try_login(const std::string& name, double seconds) {
  const Stopwatch stopwatch;
  while (true) {
    Channel ssh(ssh_words({.name = name}, "true"));
    Channel::await({&ssh}, seconds - stopwatch.seconds());
    const Finished& login = ssh.child->result;
    if (!ssh.child->ended()) return {{"return_errors", "it stalls"}};
    if (login.status == 0) return {{"return_output", login.output}};
    // When many hosts call at once, sshd hangs up on some.
    const bool was_busy = login.errors.find("exchange_identification") != std::string::npos;
    if (!was_busy || stopwatch.seconds() > seconds / 2)
      return {{"return_errors", fmt::format("status {}\n{}", login.status, login.errors)}};
    usleep(300000);
  }
}

Message find_routes(const Message& request) {
  constexpr double most_seconds = 8;
  const Stopwatch stopwatch;
  const Words names = request.at("names");
  std::vector<Route> routes = look_up(names);
  if (request.contains("ports")) try_ports(routes, request["ports"]);
  const auto is_stalled = [](const Route& route) { return route.lookup == Route::Lookup::stalled; };
  const std::size_t back = request.value("return_to", names.size());
  const bool can_return = back < names.size() && !routes[back].interface.empty() &&
                          std::none_of(routes.begin(), routes.end(), is_stalled);
  Message reply = can_return ? try_login(names[back], most_seconds - stopwatch.seconds()) : Message::object();
  reply["routes"] = routes;
  return reply;
}

Message answer(const Message& request) {
  const std::string ask = request.at("ask");
  if (ask == "describe") return describe(request);
  if (ask == "clock") return {{"seconds", wall_seconds()}};
  if (ask == "routes") return find_routes(request);
  if (ask == "condition") return {{"condition", find_condition(std::getenv(agent_variable))}};
  if (ask == "blas") return {{"blas", test_blas()}};
  const auto mbits =
      ask == "measure" ? measure_mbits(request.at("address"), request.at("port")) : std::nullopt;
  return mbits ? Message{{"mbits", std::round(*mbits * 10) / 10}} : Message::object();
}

}  // namespace

void serve_as_agent(Sink& sink) {
  // A cut cable never ends the input.
  constexpr unsigned lifetime_seconds = 35;
  alarm(lifetime_seconds);
  for (std::string line; std::getline(std::cin, line);) {
    const Message request = Message::parse(line.erase(0, line.find('{')), nullptr, false);
    // These words make a doctor from before JSON report that the kplabs differ.
    if (!request.is_object()) throw InputError("unknown command from an older doctor");
    sink.print(line_of(answer(request)));
  }
}

void read_reply(const Message& reply, HostFacts& host) {
  Message facts = host;
  facts.merge_patch(reply);
  // JSON lacks what the doctor itself has added to the routes, such as their measured speed.
  std::vector<Route> routes = host.routes;
  facts.get_to(host);
  if (!reply.contains("routes")) host.routes = std::move(routes);
}

}  // namespace kplab::lab::doctor
