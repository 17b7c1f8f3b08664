#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

#include "cli/summary.hpp"
#include "core/duration.hpp"
#include "core/parse.hpp"
#include "core/text.hpp"
#include "report/chart.hpp"
#include "report/numbers.hpp"
#include "sweep/agenda.hpp"
#include "sweep/command.hpp"
#include "sweep/forecast.hpp"

namespace kplab::lab {
namespace {

std::vector<Trial> plan(const std::string& line) {
  return plan_trials(parse_options(sweep_usage(), split(line, ' ')));
}

double duration(const std::string& text) {
  Options options;
  options.add("budget", text);
  return duration_option(options, "budget", 0);
}

TEST(Plan, ExpandsListsAndRangesButNotText) {
  using Kind = OptionSpec::Kind;
  EXPECT_EQ(expand_list({"n", Kind::number, "", ""}, "1, 4-6,9"), (Words{"1", "4", "5", "6", "9"}));
  EXPECT_EQ(expand_list({"impl", Kind::word, "", ""}, "cuda-naive,blas"), (Words{"cuda-naive", "blas"}));
  EXPECT_EQ(expand_list({"fill", Kind::text, "", ""}, "1,2"), Words{"1,2"});
  for (const char* bad : {"", "1,", "4-1", "1-2-3", "-1", "1.5", "x", "0-9223372036854775807"}) {
    EXPECT_THROW(expand_list({"n", Kind::number, "", ""}, bad), InputError) << bad;
  }
}

TEST(Plan, MakesEveryCombinationOnce) {
  const auto trials = plan("sweep gemm --n 8,16,8 --fill 1,2 --fill ones --ranks 1-3");
  std::set<std::string> ids;
  for (const Trial& trial : trials) ids.insert(trial.request.origin.id);
  EXPECT_EQ(trials.size(), 12U);
  EXPECT_EQ(ids.size(), 12U);
  EXPECT_EQ(command_line(trials[1].launch), "mpiexec -n 2 kplab gemm --n 8 --fill 1,2");
}

TEST(Plan, ARunKeepsItsIdInAnotherSweep) {
  EXPECT_EQ(plan("sweep pool --n 8,16 --threads 1").back().request.origin.id,
            plan("sweep pooling --threads 1,2 --ranks 1 --n 16 --budget 1m").front().request.origin.id);
}

TEST(Forecast, ScalesWithTheKernelsWorkAndTrustsNoTinyRun) {
  const auto trials = plan("sweep gemm --n 100,200");
  Record run;
  run.status = "ok";
  run.timing.runs = 1;
  for (const double seconds : {3.0, 0.001}) {
    Forecast forecast;
    EXPECT_FALSE(forecast.seconds(trials[1]));
    run.timing.median = seconds;
    run.origin.wall_seconds = seconds + 1;
    forecast.learn(trials[0], run);
    EXPECT_NEAR(*forecast.seconds(trials[1]), seconds > 2 ? 25 : 1.029, 1e-9);
    EXPECT_EQ(forecast.surely_exceeds(trials[1], 0.5), seconds > 2);
    EXPECT_FALSE(forecast.surely_exceeds(trials[1], 30));
  }
}

TEST(Agenda, PutsOffASeriesThatHasProvedSlow) {
  const auto trials = plan("sweep gemm --n 200,100 --impl serial,blas");
  std::vector<const Trial*> waiting;
  waiting.reserve(trials.size());
  for (const Trial& trial : trials) waiting.push_back(&trial);
  Forecast forecast;
  Words order;
  for (Agenda agenda(waiting, forecast); const Trial* trial = agenda.next();) {
    order.push_back(trial->request.impl + text_of(field(trial->request.shape, "n")));
    Record run;
    run.timing.median = run.origin.wall_seconds = trial->request.impl == "serial" ? 9 : 3;
    forecast.learn(*trial, run);
  }
  EXPECT_EQ(order, (Words{"serial100", "blas100", "blas200", "serial200"}));
}

TEST(Summary, CallsItWaitingWhenNothingWasSent) {
  Record record;
  record.flops = 1;
  record.timing = {4e-3, 4e-3, 4e-3, 1, {3.2e-3, 0.8e-3, 0}};
  record.per_rank = {{.host = "a"}, {.host = "a"}};
  EXPECT_NE(cli::summary(record).find("waiting for other ranks took 80%"), std::string::npos);
  record.per_rank[0].bytes_sent = 5000;
  EXPECT_NE(cli::summary(record).find("3.2 ms to move 5 kB"), std::string::npos);
}

TEST(Duration, ReadsUnitsAndRefusesTheRest) {
  EXPECT_EQ(duration("90"), 90);
  EXPECT_EQ(duration("0.5s"), 0.5);
  EXPECT_EQ(duration("10min"), 600);
  EXPECT_EQ(duration("1h30m5s"), 5405);
  for (const char* bad : {"", "0", "-1", "m", "5ms", "1e3", "nan", "1s2h", "1.2.3"}) {
    EXPECT_THROW(duration(bad), InputError) << bad;
  }
  EXPECT_EQ(format_duration(59.7), "1 min");
  EXPECT_EQ(format_duration(3725), "1 h 2 min");
}

TEST(Launch, AShellReadsBackTheSameWords) {
  const Words words{"plain", "", "two words", "it's", "$HOME", "`date`", "a\nb", "*", "\\", "中文", "#;&"};
  const Finished echo =
      run_process({.words = {"sh", "-c", "printf '%s|' " + shell_line(words)}, .limit_seconds = 60});
  EXPECT_EQ(echo.output, join(words, "|") + "|");
}

TEST(Process, CarriesMoreThanAPipeHolds) {
  const std::string input(1 << 20, 'x');
  const Finished copy =
      run_process({.words = {"sh", "-c", "cat; echo done >&2; exit 7"}, .input = input, .limit_seconds = 60});
  EXPECT_TRUE(copy.output == input);
  EXPECT_EQ(copy.errors, "done\n");
  EXPECT_EQ(copy.status, 7);
  EXPECT_EQ(run_process({.words = {"/no/such/program"}}).status, Finished::not_found);
}

TEST(Records, NoPrefixOfARecordIsARecord) {
  Record asked = plan("sweep gemm --n 8 --ranks 3").front().request;
  asked.status = "failed";
  asked.reason = "a \"quoted\"\nreason";
  const std::string line = to_json(asked);
  for (std::size_t length = 0; length < line.size(); ++length)
    EXPECT_FALSE(parse_record(line.substr(0, length)));
  const auto read = parse_record(line);
  ASSERT_TRUE(read);
  EXPECT_EQ(read->reason, asked.reason);
  EXPECT_EQ(read->ranks, 3);
  EXPECT_EQ(read->origin.id, asked.origin.id);
  EXPECT_TRUE(std::isnan(read->timing.median));
}

TEST(Records, ReadBackWhatWasWritten) {
  Record record;
  record.status = "wrong";
  record.kernel = "gemm";
  record.reason = record.check.failure = "element (0, 1)";
  record.check.error = std::numeric_limits<double>::infinity();
  record.seed = std::numeric_limits<Index>::max();
  record.threads = 3;
  record.flops = 7;
  record.timing = {0.3, 0.1, 0.7, 5, {0.1, 0.15, 0.05}};
  record.shape = {{"n", Index{5}}, {"op", std::string("max")}};
  record.tables = {{"work", {"rank", "steps"}, {{Index{0}, 2.5}}}};
  record.per_rank = {{.host = "a", .bytes_sent = Index{1} << 40, .peak_memory_bytes = 4096}, {.host = "b"}};
  record.calls = {{"MPI_Recv", "heat.c", 31, 400, 3200, 0.8}};
  record.origin.id = "1";
  const Record read = parse_record(to_json(record)).value();
  EXPECT_EQ(to_json(read), to_json(record));
  EXPECT_EQ(read.calls.at(0).line, 31);
  EXPECT_EQ(read.host_names(), (Words{"a", "b"}));
}

TEST(Records, AProgramKeepsItsFindingsAndHasNoFlops) {
  Record record;
  record.kernel = "program";
  record.status = "failed";
  record.per_rank = {{.host = "a", .waiting_seconds = 1.5}};
  record.findings = {{"deadlock", "error", {0, 1}, {{"heat.c", 31}}, "死锁"}};
  const std::string line = to_json(record);
  for (const char* part : {R"("places":[{"file":"heat.c","line":31}])", R"("stdout":"")", R"("flops":null)"})
    EXPECT_NE(line.find(part), std::string::npos) << part;
  const Record read = parse_record(line).value();
  EXPECT_EQ(read.per_rank.at(0).waiting_seconds, 1.5);
  EXPECT_EQ(to_json(read), line);
}

TEST(Ruler, HoldsEveryValueWithFewTicks) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> exponent(-9, 9);
  for (int round = 0; round < 1000; ++round) {
    const double a = std::pow(10, exponent(random));
    const double b = round % 10 == 0 ? a : std::pow(10, exponent(random));
    const Axis axis{"", round % 2 == 0 ? Axis::Scale::log : Axis::Scale::linear, Axis::Unit::none,
                    round % 3 == 0};
    const Ruler ruler = ruler_for(axis, {a, b});
    EXPECT_LE(ruler.from, std::min(a, b));
    EXPECT_GE(ruler.to, std::max(a, b));
    EXPECT_LT(ruler.from, ruler.to);
    EXPECT_LE(ruler.ticks.size(), 11U);
  }
}

TEST(Numbers, HaveThreeSignificantDigits) {
  EXPECT_EQ(significant(0.0012549), "0.00125");
  EXPECT_EQ(significant(1.2), "1.20");
  EXPECT_EQ(significant(9.9996), "10.0");
  EXPECT_EQ(significant(4024.4), "4024");
  EXPECT_EQ(significant(unknown), "");
}

}  // namespace
}  // namespace kplab::lab
