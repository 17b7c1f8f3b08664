// Reads a hostfile as the launcher would. A form that the launcher misreads is an error, however clear its
// meaning.
#pragma once

#include <string>
#include <vector>

#include "core/options.hpp"
#include "io/input_file.hpp"

namespace kplab::lab {

/// MPICH's Hydra takes `host:2`, Open MPI takes `host slots=2`, and neither takes the other's.
enum class Launcher { hydra, open_mpi };

/// The one that belongs to kplab's MPI.
Launcher own_launcher();

struct Host {
  /// Like `user`, it holds nothing that ssh could take for an option, or a shell for code.
  std::string name;
  /// Empty for the caller's own.
  std::string user{};
  /// 0 leaves the number to the launcher, which counts cores.
  Index slots = 0;
};

struct Hostfile {
  /// Each name once, with all its lines' slots. If there is an error, these are the hosts that were surely
  /// meant, or none.
  std::vector<Host> hosts{};
  /// The first thing that the launcher cannot take, and its line.
  std::string error{};
  Index error_line = 1;
};

constexpr std::size_t most_hosts = 256;

Hostfile read_hostfile(const io::InputFile& file, Launcher launcher);

/// For kplab's own launcher. Throws an InputError if the file has an error.
std::vector<Host> hosts_of(const std::string& path);

/// Throws the same for `--hostfile`, if it is given. It must be a file, since every launch reads it again.
void require_hostfile(const Options& options);

/// The host as that launcher wants it written.
std::string hostfile_line(const Host& host, Launcher launcher);

bool is_plain_name(std::string_view name);

/// Whether the name can only mean the machine that it is used on.
inline bool means_itself(const std::string& name, const std::string& own_name) {
  const auto first_label = [](const std::string& text) { return text.substr(0, text.find('.')); };
  return name.starts_with("127.") || first_label(name) == "localhost" || name == own_name ||
         name == first_label(own_name) || first_label(name) == own_name;
}

}  // namespace kplab::lab
