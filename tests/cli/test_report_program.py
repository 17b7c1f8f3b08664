"""report, on programs' records with made-up times, and on timings taken by hand."""

import csv
import re
from xml.etree import ElementTree

import pytest
from test_report import Page, column, report


def program(seconds, ranks=1, name="heat.c", n=100, stdout="sum 7\n", **changes):
    return {
        "schema": 1,
        "status": "ok",
        "kernel": "program",
        "impl": name,
        "ranks": ranks,
        "threads": 1,
        "command": ["run", name, "--ranks", str(ranks), "--", str(n), "--steps", "5"],
        "machine": {"host": "kp1", "cores": 4},
        "seconds": {"median": seconds, "min": seconds, "max": seconds, "runs": 1},
        "per_rank": [{"host": "kp1", "compute": seconds * 0.75, "waiting": seconds * 0.25}] * ranks,
        "stdout": stdout,
        **changes,
    }


def numbers(cells):
    return [round(float(cell), 6) if cell else None for cell in cells]


def test_the_serial_fraction_is_amdahls(kplab):
    records = [program(10 * (0.2 + 0.8 / ranks), ranks) for ranks in (1, 2, 4)]
    assert numbers(column(kplab, records, "serial_fraction")) == [None, 0.2, 0.2]
    assert numbers(column(kplab, records, "efficiency")) == [1, 0.833333, 0.625]
    assert numbers(column(kplab, records, "waiting")) == [2.5, 1.5, 1]
    assert {"20.0%", "25%", "same"} <= set(Page(report(kplab, records, "r.html")).texts)
    assert {"串行比例", "一致"} <= set(Page(report(kplab, records, "r.html", "--lang", "zh")).texts)


def test_other_arguments_are_another_problem(kplab):
    assert column(kplab, [program(8, n=200), program(4, 2, n=100)], "speedup") == ["", "1"]


def test_sizes_that_grow_with_the_ranks_are_a_weak_series(kplab):
    records = [program(4), program(5, 2, n=200), program(8, 4, n=400)]
    assert column(kplab, records, "scaling") == ["weak"] * 3
    assert numbers(column(kplab, records, "efficiency")) == [1, 0.8, 0.5]
    assert numbers(column(kplab, records, "speedup")) == [1, 1.6, 2]


def test_programs_share_a_chart_and_keep_their_own_baselines(kplab):
    records = [
        program(time / ranks, ranks, name) for name, time in (("a.c", 8), ("b.c", 2)) for ranks in (1, 2)
    ]
    assert column(kplab, records, "speedup") == ["1", "2", "1", "2"]
    names = re.findall(r"\]\(r-program-(.*?)\.svg\)", report(kplab, records, "r.md"))
    assert {"waiting", "waiting-2"} <= set(names)
    for chart in ("speedup-by-ranks", "efficiency-by-ranks", "time-by-ranks"):
        words = "".join(ElementTree.parse(kplab.folder / f"r-program-{chart}.svg").getroot().itertext())
        assert "a.c" in words and "b.c" in words


def test_findings_and_other_numbers_are_shown_as_text(kplab):
    deadlock = {"kind": "deadlock", "severity": "error", "text": "Deadlock <b>\n  rank 0"}
    records = [
        program(8),
        program(4, 2, stdout="sum 9\n", calls=[{"name": "MPI_Recv", "file": "heat.c", "line": 31}]),
        program(1, 3, status="failed", reason="deadlock", findings=[deadlock]),
    ]
    assert column(kplab, records, "output") == ["", "differs", ""]
    page = Page(report(kplab, records, "r.html"))
    assert {"DIFFERS", "heat.c:31", deadlock["text"]} <= set(page.texts) and "b" not in page.tags
    assert any("'sum 9'" in text and "'sum 7'" in text for text in page.texts)


def timings(kplab, contents, *names):
    (kplab.folder / "t.csv").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    result = kplab.run("report", "t.csv", "--output", "r.csv")
    assert result.returncode == 0, result.stderr
    rows = csv.DictReader((kplab.folder / "r.csv").read_text(encoding="utf-8").splitlines())
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize(
    "contents",
    [
        "ranks,seconds\n1,3\n2,1.5\n",
        "\ufeffTimings of heat, by ranks\r\n\r\n,np,Time (ms),Speed-up\r\n,1,3000,1\r\n,2,1500,2\r\n,,,\r\n",
        "sep=;\nprocesses;time\n1;3,0\n2;1,5\naverage;2,25\n",
        "进程数,运行时间（毫秒）,加速比\r\n1,3000,1\r\n2,1500,2\r\n".encode("gbk"),
        'ranks\t"time\n[us]"\n1\t3e6\n2\t1.5E+06\n'.encode("utf-16"),
        "进程数，1，2\n时间/s，3，1.5\n",
        "# procs time_ms\n1 3000\n2  1500\n",
        "| P | real |\n|---|---|\n| 1 | 0m3.000s |\n| 2 | 1500 ms |\n",
        "ranks,run 1,run 2,run 3,mean\n1,3,2,9,4.7\n2,1.5,,-,1.5\n",
        "ranks,time\n1,2\n1,4\n2,1.5\n",
        'Program,Ranks,Time\n,,(ms)\nheat,1,"3,000.0"\nHEAT,2.0,"1,500.0"\n',
        "n,1 rank,2 ranks\n1000,3,1.5\n",
    ],
)
def test_timings_by_hand_read_alike(kplab, contents):
    assert timings(kplab, contents, "ranks", "seconds", "speedup") == [("1", "3", "1"), ("2", "1.5", "2")]


def test_a_sheet_may_hold_programs_sizes_and_merged_cells(kplab):
    merged = "program,n,threads,time\nomp,10,1,8\n,,4,4\n,20,1,6\n,,4,2\n"
    assert timings(kplab, merged, "impl", "n", "threads", "speedup") == [
        ("omp", "10", "1", "1"),
        ("omp", "10", "4", "2"),
        ("omp", "20", "1", "1"),
        ("omp", "20", "4", "3"),
    ]
    assert timings(kplab, "ranks,v1,v2\n1,8,6\n2,4,2\n", "impl", "speedup")[1::2] == [
        ("v1", "2"),
        ("v2", "3"),
    ]
    assert timings(kplab, "ranks,n=10,n=20\n1,8,6\n2,4,2\n", "n", "speedup")[1::2] == [
        ("10", "2"),
        ("20", "3"),
    ]
    assert timings(kplab, "n;ranks;time\n1.000;1;8\n1,000,000;1;9\n", "n") == [("1000",), ("1000000",)]
    assert timings(kplab, "n;ranks;time\n1.000E+03;1;8\n2,048E+03;1;9\n", "n") == [("1000",), ("2048",)]
    assert kplab.run("report", "t.csv").returncode == 0
    assert "taken by hand" in (kplab.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("1,3\n2,1.5\n", "needs headings"),
        ("ranks,speedup\n1,1\n", "no column holds times"),
        ("ranks,time (ticks)\n1,3\n", "'ticks' is no unit"),
        ('ranks,time\n1,"1,500"\n', "line 2: the comma"),
        ("ranks,time\n1,3\n2,1,5\n", "line 3: '5' has no heading"),
        ("ranks,time\n1,3\n2,#DIV/0!\n", "line 3"),
        ("n,ranks,time\n9,1,3\n#DIV/0!,1,2\n", "line 3: '#DIV/0!' is no size"),
        ("ranks,time\n1,3\n2,-1\n", "line 3"),
        ("ranks,time\n1,3\n2.5,1\n", "line 3: '2.5' is no count"),
    ],
)
def test_doubtful_timings_are_refused_by_line(kplab, contents, cause):
    (kplab.folder / "t.csv").write_text(contents)
    assert cause in kplab.refusal("report", "t.csv")
