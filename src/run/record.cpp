#include "run/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "run/json.hpp"

namespace kplab {
namespace {

// The `keys` functions are the one mapping between a record and its JSON. Each calls `key(path, member)`,
// which copies the member to that path when a record is written, and from it when one is read.

void keys(RankFigures& rank, const auto& key) {
  auto whole_bytes = static_cast<Index>(rank.peak_memory_bytes);
  key("/host", rank.host);
  key("/threads", rank.threads);
  key("/flops", rank.flops);
  key("/compute", rank.compute_seconds);
  key("/bytes_sent", rank.bytes_sent);
  key("/peak_memory_bytes", whole_bytes);
  key("/waiting", rank.waiting_seconds);
  key("/cpu", rank.cpu_seconds);
  key("/bytes_to_other_hosts", rank.bytes_to_other_hosts);
  rank.peak_memory_bytes = static_cast<double>(whole_bytes);
}

void keys(CallFigures& call, const auto& key) {
  key("/name", call.name);
  key("/file", call.file);
  key("/line", call.line);
  key("/count", call.count);
  key("/bytes", call.bytes);
  key("/seconds", call.seconds);
}

void keys(Place& place, const auto& key) {
  key("/file", place.file);
  key("/line", place.line);
}

void keys(Finding& finding, const auto& key) {
  key("/kind", finding.kind);
  key("/severity", finding.severity);
  key("/ranks", finding.ranks);
  key("/places", finding.places);
  key("/text", finding.text);
}

void keys(Origin& origin, const auto& key) {
  key("/id", origin.id);
  key("/launch", origin.launch);
  key("/parent", origin.parent);
  key("/lab", origin.lab);
  key("/experiment", origin.experiment);
  key("/hostfile", origin.hostfile);
  key("/files", origin.files);
  key("/build", origin.build);
  key("/date", origin.date);
  key("/wall_seconds", origin.wall_seconds);
}

void keys(Record& record, const auto& key) {
  // These follow from the members, and are in the JSON for its other readers.
  Index schema = record_schema;
  double gflops = record.gflops();
  double gbytes_per_s = record.gbytes_per_s();
  double mean_error = record.mean_error();
  bool passed = record.check.passed();

  key("/schema", schema);
  key("/status", record.status);
  key("/reason", record.reason);
  key("/kernel", record.kernel);
  key("/impl", record.impl);
  key("/ranks", record.ranks);
  key("/threads", record.threads);
  key("/hosts", record.hosts);
  key("/oversubscribed", record.oversubscribed);
  key("/data", record.data);
  key("/schedule", record.schedule);
  key("/seed", record.seed);
  key("/fill", record.fill);
  key("/shape", record.shape);
  key("/command", record.command);
  key("/machine", record.machine);
  key("/seconds/median", record.timing.median);
  key("/seconds/min", record.timing.min);
  key("/seconds/max", record.timing.max);
  key("/seconds/runs", record.timing.runs);
  key("/phases/distribute", record.timing.phases.distribute);
  key("/phases/compute", record.timing.phases.compute);
  key("/phases/collect", record.timing.phases.collect);
  key("/flops", record.flops);
  key("/bytes", record.least_memory_traffic_bytes);
  key("/gflops", gflops);
  key("/gbytes_per_s", gbytes_per_s);
  key("/value", record.value);
  key("/check/passed", passed);
  key("/check/error", record.check.error);
  key("/check/limit", record.check.limit);
  key("/check/mean_error", mean_error);
  key("/check/failure", record.check.failure);
  key("/check/seconds", record.check_seconds);
  key("/details", record.details);
  key("/per_rank", record.per_rank);
  key("/calls", record.calls);
  key("/findings", record.findings);
  key("/stdout", record.standard_output);
  key("/tables", record.tables);
  key("/lines", record.lines);
  key("/sweep", record.origin);

  record.check.error_sum = mean_error;
  record.check.compared = 1;
  if (std::isnan(record.flops)) record.flops = gflops * 1e9 * record.timing.median;
  if (std::isnan(record.least_memory_traffic_bytes))
    record.least_memory_traffic_bytes = gbytes_per_s * 1e9 * record.timing.phases.compute;
}

/// What only a kernel's run can say.
void blank_kernel_figures(Json& json) {
  for (const char* key :
       {"data", "schedule", "seed", "fill", "phases", "flops", "bytes", "gflops", "gbytes_per_s", "value"}) {
    json[key] = nullptr;
  }
}

/// What a run without a result cannot say.
void blank_figures(Json& json) {
  blank_kernel_figures(json);
  json["seconds"] = nullptr;
  json["check"] = nullptr;
  if (json["per_rank"].empty()) json["hosts"] = nullptr;
  json.erase("tables");
  json.erase("lines");
}

template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = true;

template <class T>
Json to_value(T value) {
  Json json = Json::object();
  if constexpr (std::is_same_v<T, std::monostate>) {
    json = nullptr;
  } else if constexpr (std::is_same_v<T, double>) {
    json = json_number(value);
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    json = std::move(value);
  } else if constexpr (std::is_same_v<T, Scalar>) {
    json = std::visit([](const auto& held) { return to_value(held); }, value);
  } else if constexpr (std::is_same_v<T, Fields>) {
    for (const auto& [name, scalar] : value) json[name] = to_value(scalar);
  } else if constexpr (std::is_same_v<T, std::vector<Table>>) {
    for (const Table& table : value) {
      Json& rows = json[table.name] = Json::array();
      for (const auto& row : table.rows) {
        Json& cells = rows.emplace_back();
        for (std::size_t i = 0; i < row.size(); ++i) cells[table.columns.at(i)] = to_value(row[i]);
      }
    }
  } else if constexpr (is_list<T>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(to_value(item));
  } else {
    keys(value, [&](const char* path, auto& member) { json[Json::json_pointer(path)] = to_value(member); });
  }
  return json;
}

Scalar scalar(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<Index>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  return {};
}

Fields fields(const Json& object) {
  Fields all;
  if (!object.is_object()) return all;
  for (const auto& item : object.items()) all.emplace_back(item.key(), scalar(item.value()));
  return all;
}

/// Null if there is none. A `json_pointer` would do, but takes most of the time of reading a record.
const Json& value_at(const Json& json, std::string_view path) {
  static const Json none;
  if (path.empty()) return json;
  if (!json.is_object()) return none;
  const std::string_view name = path.substr(1, path.find('/', 1) - 1);
  for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
    if (key == name) return value_at(value, path.substr(1 + name.size()));
  }
  return none;
}

/// A record may come from an editor or another program, so a key that is absent or of the wrong type is no
/// error: it gives an empty text, an unknown figure, or a count that is left as it was.
template <class T>
void read(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, Scalar>) {
    value = scalar(json);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = text_of(scalar(json));
  } else if constexpr (std::is_same_v<T, double>) {
    value = number_of(scalar(json));
  } else if constexpr (std::is_same_v<T, bool>) {
    value = json == true;
  } else if constexpr (std::is_same_v<T, Index>) {
    value = parse_integer(text_of(scalar(json))).value_or(value);
  } else if constexpr (std::is_same_v<T, Fields>) {
    value = fields(json);
  } else if constexpr (std::is_same_v<T, std::vector<Table>>) {
    for (const auto& entry : fields(json)) {
      Table table{entry.first, {}};
      for (const Json& row : json.at(table.name)) {
        const Fields named = fields(row);
        if (table.rows.empty()) {
          for (const auto& cell : named) table.columns.push_back(cell.first);
        }
        auto& cells = table.rows.emplace_back();
        for (const std::string& column : table.columns) cells.push_back(field(named, column));
      }
      if (!table.columns.empty()) value.push_back(std::move(table));
    }
  } else if constexpr (is_list<T>) {
    for (const Json& item : json) read(item, value.emplace_back());
  } else {
    keys(value, [&](const char* path, auto& member) { read(value_at(json, path), member); });
  }
}

}  // namespace

std::string to_json(Record record) {
  const bool timed = record.timing.runs > 0;
  const bool is_program = record.is_program();
  const bool compared = record.check.limit > 0;
  Json json = to_value(std::move(record));
  const Json no_text = "";  // To JSON, no string is empty().
  const auto leave_out_if_empty = [&](Json& object, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (object[name].empty() || object[name] == no_text) object.erase(name);
    }
  };
  leave_out_if_empty(json, {"reason", "tables", "lines"});
  leave_out_if_empty(json["sweep"], {"lab", "experiment", "hostfile", "files"});
  if (json["sweep"]["id"] == no_text) json.erase("sweep");
  if (json["check"]["passed"] == true) json["check"]["failure"] = nullptr;
  if (json["threads"] == 0) json["threads"] = nullptr;
  if (is_program) {
    blank_kernel_figures(json);
    if (!compared) json["check"] = nullptr;
  } else {
    leave_out_if_empty(json, {"findings", "stdout"});
    for (Json& rank : json["per_rank"]) {
      for (const char* key : {"waiting", "cpu", "bytes_to_other_hosts"}) rank.erase(key);
    }
  }
  if (!timed) blank_figures(json);
  return one_line(json);
}

std::optional<Record> parse_record(std::string_view line) {
  constexpr int deepest = 8;  // Copying a value recurses, so absurd nesting must not be kept.
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    return depth <= deepest;
  };
  Json json = Json::parse(line.begin(), line.end(), shallow, false);
  if (!json.is_object() || number_of(scalar(json["schema"])) != record_schema) return std::nullopt;
  if (json["status"] != "ok" && json["status"] != "wrong") blank_figures(json);
  Record record;
  read(json, record);
  if (record.status.empty() || record.kernel.empty()) return std::nullopt;

  if (record.reason.empty()) record.reason = record.check.failure;
  if (record.ranks < 1 || record.ranks > max_extent) record.ranks = 1;
  if (record.threads < 1 || record.threads > max_extent) record.threads = record.measured() ? 1 : 0;
  if (record.measured() && !json["oversubscribed"].is_boolean()) {
    const double hosts = std::max<double>(1, record.host_names().size());
    record.oversubscribed = static_cast<double>(record.ranks * record.threads) >
                            hosts * number_of(field(record.machine, "cores"));
  }
  return record;
}

std::vector<Record> read_records(const std::string& path, Sink& sink, std::vector<std::string>* problems) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr Index most_notes = 3;
  std::ifstream file(path);
  std::vector<Record> records;
  std::vector<std::string> notes;
  Index line_number = 0;
  Index broken = 0;
  for (std::string line; std::getline(file, line);) {
    ++line_number;
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (trim(line).empty()) continue;
    if (auto record = parse_record(line)) {
      records.push_back(std::move(*record));
    } else if (++broken <= most_notes) {
      notes.push_back(fmt::format("{}: line {} is not a whole record of schema {}, and is left out", path,
                                  line_number, record_schema));
    }
  }
  if (!file.eof()) throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  if (broken > most_notes) notes.push_back(fmt::format("{}: and so are {} more", path, broken - most_notes));
  for (const std::string& note : notes) sink.note(note);
  if (problems != nullptr) problems->insert(problems->end(), notes.begin(), notes.end());
  return records;
}

std::vector<std::string> Record::host_names() const {
  std::vector<std::string> names;
  for (const RankFigures& rank : per_rank) {
    if (std::find(names.begin(), names.end(), rank.host) == names.end()) names.push_back(rank.host);
  }
  return names;
}

Scalar field(const Fields& fields, std::string_view name) {
  for (const auto& [key, value] : fields) {
    if (key == name) return value;
  }
  return {};
}

double number_of(const Scalar& scalar) {
  if (const auto* whole = std::get_if<Index>(&scalar)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&scalar)) return *real;
  if (const auto* word = std::get_if<std::string>(&scalar)) return parse_real(*word).value_or(unknown);
  return unknown;
}

std::string text_of(const Scalar& scalar, int digits) {
  if (const auto* flag = std::get_if<bool>(&scalar)) return *flag ? "true" : "false";
  if (const auto* whole = std::get_if<Index>(&scalar)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&scalar)) return fmt::format("{:.{}g}", *real, digits);
  if (const auto* word = std::get_if<std::string>(&scalar)) return *word;
  return "";
}

}  // namespace kplab
