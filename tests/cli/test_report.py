"""report, on records with made-up times, so that every figure is known."""

import csv
import json
import random
import re
import shlex
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest


def record(seconds, ranks=1, threads=1, n=100, impl="blas", host="kp1", more=(), **changes):
    return {
        "schema": 1,
        "status": "ok",
        "kernel": "gemm",
        "impl": impl,
        "ranks": ranks,
        "threads": threads,
        "shape": {"m": n, "n": n, "k": n},
        "command": ["gemm", "--n", str(n), "--impl", impl, "--threads", str(threads), *more],
        "machine": {"host": host, "cpu": "Cortex", "cores": 4, "mpi": "MPICH 4.2.2", "blas": "OpenBLAS"},
        "seconds": {"median": seconds, "min": seconds * 0.9, "max": seconds * 1.1, "runs": 3},
        "phases": {"distribute": seconds / 4, "compute": seconds / 2, "collect": seconds / 4},
        "gflops": 8 / seconds,
        "gbytes_per_s": 1 / seconds,
        "check": {"passed": True, "error": 2e-7, "limit": 2e-4},
        "per_rank": [{"host": host}] * ranks,
        **changes,
    }


def report(kplab, records, output, *words, **how):
    (kplab.folder / "r.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
    result = kplab.run("report", "r.jsonl", "--output", output, *words, **how)
    assert result.returncode == 0, result.stderr
    return (kplab.folder / output).read_text(encoding="utf-8")


def column(kplab, records, name):
    return [row[name] for row in csv.DictReader(report(kplab, records, "r.csv").splitlines(keepends=True))]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def test_speed_up_and_efficiency(kplab):
    records = [
        record(4, ranks=4),
        record(8),
        record(5, ranks=2),
        record(2, threads=8),
        record(80, impl="serial"),
    ]
    assert column(kplab, records, "speedup") == ["1", "1", "4", "1.6", "2"]
    assert column(kplab, records, "efficiency") == ["1", "1", "0.5", "0.8", "0.5"]
    assert column(kplab, records, "speedup_over_serial") == ["1", "10", "40", "16", "20"]
    texts = Page(report(kplab, records, "r.html")).texts
    assert {"1.60", "80%", "4.50–5.50 (3)", "2.0e-07", "† 1 × 8", "4 × 1", "MPICH 4.2.2"} <= set(texts)


@pytest.mark.parametrize(
    "baseline",
    [
        record(8, status="skipped"),
        record(8, status="wrong"),
        record(8, host="laptop"),
        record(8, n=50),
        record(8, impl="simd"),
        record(8, more=["--fill", "ones"]),
        record(8, data="local"),
    ],
)
def test_no_speed_up_without_its_own_baseline(kplab, baseline):
    records = [baseline, record(4, ranks=2)]
    assert dict(zip(column(kplab, records, "ranks"), column(kplab, records, "speedup")))["2"] == ""


def test_an_edited_kernel_is_not_compared_with_its_old_self(kplab):
    old = record(8, impl="mine.cpp", sweep={"id": "1", "files": "aaaaaa"})
    new = record(1, impl="mine.cpp", ranks=2, sweep={"id": "2", "files": "bbbbbb"})
    assert column(kplab, [old, new], "speedup") == ["1", ""]


def test_a_later_result_replaces_a_failure(kplab):
    records = [record(1, status="failed", sweep={"id": "1"}), record(2, sweep={"id": "1"})]
    assert column(kplab, records, "status") == ["ok"]


def test_machines_are_kept_apart_openly(kplab):
    assert "2 different machines" in report(kplab, [record(1), record(1, host="laptop")], "r.html")


def table_rows(html):
    return [re.findall(r">([^<]*)</td>", row) for row in re.findall(r"<tr><td class=\"number.*", html)]


def test_many_repeats_become_one_row_each(kplab):
    records = [record(seconds / ranks, ranks) for seconds in range(1, 602) for ranks in (1, 2)]
    random.Random(1).shuffle(records)
    html = report(kplab, records, "r.html")
    assert [row[3:7] for row in table_rows(html)] == [
        ["1 × 1", "301", "0.900–661 (1803)", "1.00"],
        ["2 × 1", "150", "0.450–331 (1803)", "2.00"],
    ]
    assert "1202 runs (1202 passed)" in html and len(column(kplab, records, "status")) == 1202


def test_a_long_table_keeps_its_ends_its_baselines_and_its_faults(kplab):
    records = [record(n / ranks, ranks, n=n) for n in range(1, 1001) for ranks in (1, 2)]
    records += [record(1, n=n, status="skipped") for n in range(1001, 3001)]
    records.append(record(1, ranks=3, n=502, status="wrong"))
    html = report(kplab, records, "r.html", "--lang", "en")
    rows = table_rows(html)
    passed = [(int(row[1]), row[3]) for row in rows if row[-1] == "passed"]
    assert len(rows) < 600 and {"1", "1000", "3000"} <= {row[1] for row in rows}
    assert passed == [(n, workers) for n, _ in passed[::2] for workers in ("1 × 1", "2 × 1")]
    assert [row[1] for row in rows if row[-1] == "WRONG"] == ["502"]
    assert "2000 passed, 1 WRONG, 2000 skipped" in html and "More charts are left out" in html
    assert 0 < html.count("<svg") < 20
    assert "4001 次运行" in report(kplab, records, "r.md", "--lang", "zh")


def test_too_many_machines_are_counted_and_not_shown(kplab):
    html = report(kplab, [record(1, host=f"h{i}") for i in range(130)], "r.html")
    assert len(table_rows(html)) == 100 and "(30 passed)" in html


def everything():
    sizes = (100, 200)
    messages = [{"pair": "a <-> b", "bytes": size, "mbytes_per_s": size / 9} for size in (1, 1024)]
    return [
        *(record(n / 100 / r / t, r, t, n) for n in sizes for r in (1, 2) for t in (1, 2)),
        *(record(n, n=n, impl="serial") for n in sizes),
        *(record(1 / b, n=n, impl="cuda-naive", more=["--block", str(b)]) for n in sizes for b in (8, 64)),
        record(1, kernel="peak", details={"peak_gflops": 50, "memory_gbytes_per_s": 5}, gflops=0),
        record(1, kernel="pingpong", tables={"messages": messages}, gflops=0),
    ]


def test_markdown_has_every_chart_as_a_file(kplab):
    names = re.findall(r"\]\(my%20r-(.*?)\.svg\)", report(kplab, everything(), "my r.md"))
    by_count = [f"speedup-by-{what}{scale}" for what in ("ranks", "threads") for scale in ("", "-log")]
    charts = ["time-by-size", "over-serial", "over-serial-log", "phases", "time-by-block", *by_count]
    assert {"peak-roofline", "pingpong-bandwidth", *(f"gemm-{chart}" for chart in charts)} <= set(names)
    words = {
        name: "".join(ElementTree.parse(kplab.folder / f"my r-{name}.svg").getroot().itertext())
        for name in names
    }
    assert "ideal" in words["gemm-speedup-by-ranks"] and "collect" in words["gemm-phases"]
    assert "50.0 GFLOP/s, 5.00 GB/s" in words["peak-roofline"] and "a <-> b" in words["pingpong-bandwidth"]


def test_the_page_is_self_contained_and_speaks_chinese(kplab):
    page = Page(report(kplab, everything(), "r.html", "--lang", "zh"))
    assert ("lang", "zh-CN") in page.attributes and {"加速比", "每块线程数"} <= set(page.texts)
    assert not {"script", "link", "img"} & set(page.tags)
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    assert {value[1:] for name, value in page.attributes if name.endswith("href")} <= set(ids)


def test_without_gnuplot_the_tables_still_come(kplab):
    html = report(kplab, everything(), "r.html", env={"PATH": str(kplab.folder)})
    assert "<table" in html and "<svg" not in html and html.count("gnuplot-nox") == 1


@pytest.mark.parametrize(
    "name",
    [
        "<script>x</script>&",
        "'; system 'touch made'#",
        '"`touch made`@a_b^{',
        '=1+1,"中文"|',
        "a\n!touch made",
    ],
)
def test_a_name_stays_text(kplab, name):
    records = [record(1, n=n, impl=name, host=name) for n in (100, 200)]
    page = Page(report(kplab, records, "r.html"))
    assert "script" not in page.tags and "svg" in page.tags
    assert page.texts.count(name) == 4  # the host, two rows and the chart's key
    assert column(kplab, records, "host")[0] == ("'" + name if name.startswith("=") else name)
    assert shlex.split(column(kplab, records, "command")[0])[1:] == records[0]["command"]
    table = [
        line for line in report(kplab, records, "r.md").splitlines() if line.startswith(("| \\#", "| 1 "))
    ]
    assert len(table) == 2 and "<" not in table[1]
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table}) == 1
    assert not (kplab.folder / "made").exists()


def test_a_file_as_windows_saves_it_with_a_broken_last_line(kplab):
    lines = [json.dumps(record(8)), "", json.dumps(record(4, ranks=2)), json.dumps(record(2, ranks=4))[:-9]]
    (kplab.folder / "r.jsonl").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    result = kplab.run("report", "r.jsonl")
    assert result.returncode == 0 and "line 4" in result.stderr
    html = (kplab.folder / "report.html").read_text(encoding="utf-8")
    assert "line 4" in html and html.count(">passed<") == 2


def test_any_key_may_hold_nonsense(kplab):
    chance = random.Random(1)
    nonsense = [None, -1, 0, 1e308, 1e-308, "nan", "inf", "x", [], [[1]], {}, {"a": {"b": 1}}, True]
    records = []
    for one in json.loads(json.dumps(everything() * 4)):
        holder = chance.choice([one, one["seconds"], one["phases"], one["shape"]])
        holder[chance.choice([key for key in holder if key not in ("schema", "kernel", "status")])] = (
            chance.choice(nonsense)
        )
        records.append(one)
    html = report(kplab, records, "r.html")
    assert html.count(">passed<") == len(records) and "gnuplot failed" not in html


def test_refusals_lose_nothing(kplab):
    (kplab.folder / "deep.jsonl").write_text("[" * 200000 + "]" * 200000)
    (kplab.folder / "old.csv").write_text("kept")
    assert "no record" in kplab.refusal("report", "deep.jsonl", "--output", "old.csv")
    assert "cannot read absent" in kplab.refusal("report", "absent", "--output", "old.csv")
    assert "cannot read ." in kplab.refusal("report", ".")
    assert "would replace" in kplab.refusal("report", "old.csv", "--output", "./old.csv")
    assert ".html" in kplab.refusal("report", "deep.jsonl", "--output", "r.pdf")
    assert (kplab.folder / "old.csv").read_text() == "kept"
