// Which runs may be compared with which.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/language.hpp"
#include "run/record.hpp"

namespace kplab::lab {

/// Options by name, with their values.
using Settings = std::map<std::string, std::string>;

/// A record, and what the report works out about it.
struct Row : Record {
  /// Its place in the report, from 1. A run that lacked a GPU has none.
  Index number = 0;
  /// What the command line says, with a lesson under the empty name.
  Settings asked{};

  /// The shape, as a reader would say it.
  std::string size{};
  /// The options besides the size that change what is computed. Only those that vary in the section.
  std::string variant{};
  /// The implementation, and likewise the options that change how it is computed.
  std::string method{};

  /// Against the same method on one rank, and what it would be if it grew with the threads in use.
  double speed_up = unknown;
  double ideal_speed_up = unknown;
  /// Against `serial` on one rank. The second leaves out a GPU's copies.
  double over_serial = unknown;
  double over_serial_on_device = unknown;

  /// Why its figures cannot be true. Empty if they can.
  std::string doubt{};
  /// A student's whole program in a kernel's table. It has no phases, and nothing checked its result.
  bool is_guest = false;

  // A program's row has these too.
  /// Rows that agree in it are one series: the arguments, with what grows in a weak series left as a name.
  std::string problem{};
  /// The problem grows with the ranks, so the speed-up is the scaled one, and the ideal time stays level.
  bool weak = false;
  /// The mean over its ranks, as `timing.phases.compute` is.
  double waiting_seconds = unknown;
  /// If its numbers differ from its baseline's, `check.failure` says where.
  bool output_compared = false;

  bool by_hand() const { return is_program() && machine.empty(); }
  /// Karp and Flatt's: the share of the work that would have to be serial, for Amdahl's law to give this
  /// speed-up.
  double serial_fraction() const {
    if (weak || !(ideal_speed_up > 1) || speed_up < 1) return unknown;
    return (1 / speed_up - 1 / ideal_speed_up) / (1 - 1 / ideal_speed_up);
  }
  /// The threads of all ranks together.
  double workers() const { return static_cast<double>(ranks * threads); }
  double efficiency() const { return on_gpu() ? unknown : speed_up / ideal_speed_up; }
  bool on_gpu() const;
  bool lacks_gpu() const { return !measured() && reason.starts_with(no_gpu); }
  /// Empty if the option was not given.
  std::string option(const std::string& name) const;
};

using Rows = std::vector<const Row*>;
using Label = std::function<std::string(const Row&)>;

/// The rows with each label, in the order in which the labels first appear.
std::vector<std::pair<std::string, Rows>> grouped(const Rows& rows, const Label& label);

/// Rows with equal keys keep their order. Each key is made once, and each row moves once.
template <class Key>
void sort_by(std::vector<Row>& rows, const Key& key) {
  std::vector<std::pair<decltype(key(rows.front())), Row*>> keyed;
  keyed.reserve(rows.size());
  for (Row& row : rows) keyed.emplace_back(key(row), &row);
  std::sort(keyed.begin(), keyed.end());
  std::vector<Row> sorted;
  sorted.reserve(rows.size());
  for (const auto& entry : keyed) sorted.push_back(std::move(*entry.second));
  rows = std::move(sorted);
}

/// The runs of one kernel, or one lesson, on one machine.
struct Section {
  std::string kernel;
  /// For programs, `strong` or `weak`.
  std::string lesson;
  /// Runs that differ in their threads per block get a section of their own.
  bool by_block = false;
  /// The options that all its rows share, as they would be typed.
  std::string shared_options{};
  std::vector<Row> rows{};
  /// If it had too many rows to show, what was done about that.
  std::string shortening{};
};

/// A host, with one build of kplab and its libraries. No figure ever compares two machines.
struct Machine {
  Fields description;
  std::vector<Section> sections{};

  Rows rows() const;
};

/// Sorts and numbers the runs, and works out their speed-ups. A run without a result is dropped if a sweep
/// tried it again.
std::vector<Machine> compare(std::vector<Record> runs, const Language& say);

/// Fills in each row's speed-ups.
void add_speed_ups(Section& section);

/// Fills in each row's `doubt`.
void add_doubts(Machine& machine, const Language& say);

/// The parts that are not empty, with commas between them.
std::string joined_label(std::vector<std::string> parts);

}  // namespace kplab::lab
