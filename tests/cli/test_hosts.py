"""Runs across virtual hosts, each with its own network stack, name and shared memory."""

import json
import re

import pytest
from conftest import ROOT


@pytest.fixture
def across(kplab):
    """Returns a run's output, and the bytes that each host sent and received by its link's own counters."""
    if "MPICH" not in kplab.run("--version").stdout:
        pytest.skip("virtual hosts need MPICH's launcher")
    if kplab.start(["unshare", "--map-root-user", "--net", "--mount", "true"]).returncode != 0:
        pytest.skip("this system does not let users make namespaces")

    def run(layout, command, **settings):
        done = kplab.start(
            [
                ROOT / "tools/virtual-hosts",
                layout,
                kplab.executable,
                *command.split(),
                "--threads",
                1,
                "--repeat",
                1,
            ],
            env={"MPIEXEC": kplab.mpiexec, "LIMIT": "100", **settings},
        )
        assert done.returncode == 0, done.stdout + done.stderr
        counters = re.findall(r"link host\d sent (\d+) received (\d+)", done.stderr)
        return done.stdout, [(int(sent), int(received)) for sent, received in counters]

    return run


@pytest.mark.parametrize("schedule", ["phases", "overlap"])
@pytest.mark.parametrize("data", ["root", "local"])
@pytest.mark.parametrize("problem", ["gemm --n 401", "conv --m 61 --n 20000 --kernel 5"])
def test_data_crosses_the_link(across, problem, data, schedule):
    output, links = across("2,1,3", f"{problem} --data {data} --schedule {schedule} --json")
    record = json.loads(output)
    assert record["status"] == "ok"
    assert [rank["host"] for rank in record["per_rank"]] == ["host1"] * 2 + ["host2"] + ["host3"] * 3
    assert all(rank["flops"] > 0 for rank in record["per_rank"])
    # host2's one rank has no neighbour to reach through memory, so all that it sent went over its link.
    assert links[1][0] > record["per_rank"][2]["bytes_sent"] > 0


def test_b_enters_a_host_once_however_many_ranks_it_has(across):
    output, links = across("1,3", "gemm --m 1500 --n 1400 --k 1400 --impl serial --schedule overlap --json")
    record = json.loads(output)
    one_b, runs, link_probe = 4 * 1400 * 1400, 2, 2_200_000
    assert record["per_rank"][0]["bytes_sent"] <= one_b + 4 * 1500 * 1400
    assert one_b / 2 < links[1][1] < 1.1 * (runs * (one_b + 4 * 1500 * 1400) + link_probe)


def test_the_summary_says_when_the_network_took_the_time(across):
    output, _ = across("1,1", "conv --n 1024 --schedule phases", RATE="100mbit")
    assert re.search(r"finding +the network took \d+% of the time: .* to move 4.19 MB", output)
