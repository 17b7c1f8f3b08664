#include "launch/hostfile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/scanning.hpp"
#include "mpi/launcher.hpp"

namespace kplab::lab {
namespace {

constexpr std::size_t most_bytes = 1 << 20;
constexpr Index most_slots = 1 << 20;

std::string replaced(const std::string& text, std::string_view old_part, std::string_view new_part) {
  std::string result;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find(old_part, start)) != text.npos; start = at + old_part.size())
    result.append(text, start, at - start).append(new_part);
  return result.append(text, start);
}

/// Understands both launchers' forms, so that it can say what a file meant as well as what is wrong with it.
class Reader {
 public:
  explicit Reader(Launcher launcher) : is_hydra_(launcher == Launcher::hydra) {}

  Hostfile read(const io::InputFile& file) {
    if (file.bytes().size() > most_bytes) return {.error = "it is larger than 1 MiB"};
    const io::InputFile text = file.decoded();
    if (text.bytes() != file.bytes())
      object("it starts with a byte order mark, which mpiexec takes for a name");
    for (io::Lines lines(text.bytes()); is_clear_ && lines.next();) {
      line_ = lines.number();
      const auto end = static_cast<std::size_t>(lines.text().end() - text.bytes().begin());
      read_line(lines.text(), text.bytes().substr(end, 2));
    }
    if (result_.hosts.empty()) give_up("it names no host");
    if (!is_clear_) result_.hosts.clear();
    return result_;
  }

 private:
  void object(const std::string& error) {
    if (!result_.error.empty()) return;
    result_.error = error;
    result_.error_line = line_;
  }

  /// An error that has no sure correction is the one to show, because the user has to edit that line.
  void give_up(const std::string& error) {
    if (!is_clear_) return;
    result_.error.clear();
    object(error);
    is_clear_ = false;
  }

  void read_line(std::string_view whole, std::string_view ending) {
    const std::string_view content =
        whole.substr(0, std::min(whole.find('#'), is_hydra_ ? whole.size() : whole.find("//")));
    if (ending.starts_with('\r') && ending.size() > 1 && ending != "\r\n") {
      object("its lines end in CR alone, so mpiexec sees one line");
    } else if (!is_hydra_ && content == whole && (whole.ends_with('\r') || ending.starts_with('\r'))) {
      object("its lines end in CRLF, which Open MPI refuses");
    } else if (!is_hydra_ && content != whole && ending.empty()) {
      object("it ends in a comment without a newline, which Open MPI refuses");
    }
    std::string line(trim(content));
    const std::string typed = io::excerpt(line);
    const auto normalise = [&](std::string_view from, std::string_view to, const char* error) {
      if (line.find(from) == std::string::npos) return;
      if (error != nullptr) object(fmt::format("{} has {}", typed, error));
      line = replaced(line, from, to);
    };
    normalise("\uff1a", ":", "a full-width colon");
    normalise("\u3000", " ", "a full-width space");
    normalise("\u00a0", " ", "a no-break space");
    normalise("\t", " ", nullptr);
    while (line.find("  ") != std::string::npos) normalise("  ", " ", nullptr);
    for (const char* spaced : {" :", ": "}) normalise(spaced, ":", "a space beside its colon");
    for (const char* spaced : {" =", "= "})
      normalise(spaced, "=", is_hydra_ ? "a space beside its =" : nullptr);

    std::string_view rest = line;
    const std::string_view first = io::take_word(rest);
    if (first.empty()) return;
    Host host = read_host(first);
    for (auto word = io::take_word(rest); !word.empty(); word = io::take_word(rest)) read_setting(word, host);
    add(host);
  }

  Host read_host(std::string_view word) {
    const std::size_t colon = word.find(':');
    Host host{.name = std::string(word.substr(0, colon))};
    if (const std::size_t at = host.name.find('@'); at != std::string::npos) {
      if (is_hydra_)
        object(fmt::format("{} is Open MPI's form; MPICH takes HOST user=NAME", io::excerpt(word)));
      host.user = name_in(host.name.substr(0, at), "user");
      host.name.erase(0, at + 1);
    }
    name_in(host.name, "host");
    if (colon == std::string_view::npos) return host;
    if (!is_hydra_) object(fmt::format("{} is MPICH's form; Open MPI takes HOST slots=N", io::excerpt(word)));
    if (colon + 1 < word.size()) host.slots = slots_in(word.substr(colon + 1));
    return host;
  }

  void read_setting(std::string_view word, Host& host) {
    const std::size_t equals = word.find('=');
    const std::string_view key = word.substr(0, equals);
    const std::string_view value = equals == std::string_view::npos ? "" : word.substr(equals + 1);
    const bool is_limit = key == "max_slots" || key == "max-slots";
    if (key == "slots" || key == "cpu" || key == "count" || is_limit) {
      if (is_hydra_) object(fmt::format("{} is Open MPI's form; MPICH takes HOST:N", io::excerpt(word)));
      const Index slots = slots_in(value);
      if (!is_limit || host.slots == 0) host.slots = slots;
    } else if (key == (is_hydra_ ? "user" : "username")) {
      host.user = name_in(value, "user");
    } else if (parse_integer(word)) {
      // Open MPI passes over a bare number.
      if (!is_hydra_) return;
      object(fmt::format("{} needs a colon before it, and no space", io::excerpt(word)));
      host.slots = slots_in(word);
    } else if (key != (is_hydra_ ? "binding" : "port") || value.empty()) {
      give_up(fmt::format("mpiexec does not know {}; a line holds one host", io::excerpt(word)));
    }
  }

  std::string name_in(std::string_view text, const char* kind) {
    if (!is_plain_name(text)) give_up(fmt::format("{} is not a {} name", io::excerpt(text), kind));
    return std::string(text);
  }

  Index slots_in(std::string_view text) {
    // Hydra reads a count with atoi, which stops at the first other letter.
    if (text.starts_with('+')) text.remove_prefix(1);
    const std::string_view digits = is_hydra_ ? text.substr(0, text.find_first_not_of("0123456789")) : text;
    const Index slots = parse_integer(digits).value_or(0);
    if (slots >= 1 && slots <= most_slots) return slots;
    give_up(fmt::format("{} is not a number of slots from 1 to {}", io::excerpt(text), most_slots));
    return 1;
  }

  void add(Host host) {
    if (is_hydra_) host.slots = std::max<Index>(host.slots, 1);
    for (Host& earlier : result_.hosts) {
      if (earlier.name != host.name) continue;
      if (!is_hydra_ && host.slots > 0)
        object(fmt::format("{} is given slots again, which Open MPI refuses", io::excerpt(host.name)));
      earlier.slots = std::max<Index>(earlier.slots, 1) + std::max<Index>(host.slots, 1);
      return;
    }
    if (result_.hosts.size() == most_hosts)
      give_up(fmt::format("it names more than the {} hosts that doctor can check", most_hosts));
    result_.hosts.push_back(host);
  }

  bool is_hydra_;
  bool is_clear_ = true;
  Index line_ = 1;
  Hostfile result_;
};

}  // namespace

Launcher own_launcher() {
  return mpi::library_version().starts_with("Open MPI") ? Launcher::open_mpi : Launcher::hydra;
}

Hostfile read_hostfile(const io::InputFile& file, Launcher launcher) {
  try {
    return Reader(launcher).read(file);
  } catch (const InputError&) {
    return {.error = "it is damaged UTF-16, and mpiexec takes plain text"};
  }
}

std::vector<Host> hosts_of(const std::string& path) {
  const Hostfile file = read_hostfile(io::InputFile::open(path), own_launcher());
  if (!file.error.empty())
    throw InputError(fmt::format("{}, line {}: {}", path, file.error_line, file.error));
  return file.hosts;
}

void require_hostfile(const Options& options) {
  const std::string path = options.text("hostfile");
  if (path.empty()) return;
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
    throw InputError(fmt::format("--hostfile {} is not a file", path));
  hosts_of(path);
}

std::string hostfile_line(const Host& host, Launcher launcher) {
  if (launcher == Launcher::hydra)
    return fmt::format("{}:{}{}{}", host.name, host.slots, host.user.empty() ? "" : " user=", host.user);
  const std::string login = host.user.empty() ? host.name : host.user + "@" + host.name;
  return host.slots == 0 ? login : fmt::format("{} slots={}", login, host.slots);
}

bool is_plain_name(std::string_view name) {
  constexpr std::size_t most_letters = 253;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == '_';
  };
  return !name.empty() && name.size() <= most_letters && name[0] != '-' && name[0] != '.' &&
         std::all_of(name.begin(), name.end(), is_plain);
}

}  // namespace kplab::lab
