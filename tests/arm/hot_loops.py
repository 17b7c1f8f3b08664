#!/usr/bin/python3
"""hot_loops.py BUILD COMPILER...: judges the NEON kernels' innermost loops, as each compiler makes them.

BUILD is a configured aarch64 build, which gives each file's flags. A loop must keep its sums in registers,
and reach a share of the multiply-add rate of each of llvm-mca's processor models. These are models of the
core alone, with every load in the cache: nothing here is a measurement.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

MODELS = ["tsv110", "cortex-a57", "cortex-a55"]


class HotLoop(NamedTuple):
    source: str
    # A part of the function's name. Kernels are inlined, so name the one that calls simd::dispatch.
    function: str
    # For each of MODELS. That of the A55 issues two instructions a cycle, and both can be multiply-adds, so
    # there every load takes the place of one: no tile that fits in 32 registers can reach 90%.
    least_percents: tuple[int, int, int]
    by_lane: bool = True


HOT_LOOPS = [
    HotLoop("src/kernels/gemm/packed.cpp", "multiply_block", (90, 90, 60)),
    HotLoop("src/kernels/gemm/in_place.cpp", "multiply_strips", (90, 90, 55)),
    HotLoop("src/kernels/gemm/dot_products.cpp", "multiply_rows", (90, 90, 35), by_lane=False),
    HotLoop("src/kernels/conv/tiles.cpp", "by_tiles", (90, 90, 70)),
]


def output_of(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def assembly(build: Path, compiler: str, source: str) -> str:
    """The file as the build compiles it, but with this compiler and its own headers."""
    commands = json.loads((build / "compile_commands.json").read_text())
    (entry,) = (entry for entry in commands if entry["file"].endswith("/" + source))
    flags = [word for word in shlex.split(entry["command"]) if re.match(r"-(std=|[DIOfm])", word)]
    return output_of([*shlex.split(compiler), *flags, "-S", "-o", "-", entry["file"]])


def innermost_loops(text: str, function: str) -> list[list[str]]:
    """Each run of instructions from a label to a branch back to it, in `function` for four lanes."""
    loops = []
    for name, body in re.findall(r"^(_Z\S+):\n(.*?)^\t\.size\t", text, re.MULTILINE | re.DOTALL):
        if function not in name or "run_baselineILi4E" not in name:
            continue
        since_label: dict[str, list[str]] = {}
        for line in map(str.strip, body.splitlines()):
            if line.endswith(":"):
                since_label[line[:-1]] = []
            elif line and not line.startswith((".", "//", "#")):
                for instructions in since_label.values():
                    instructions.append(line)
                if re.match(r"(b\.?(\w\w)?|[ct]bn?z|ret)\b", line):
                    loops += [since_label[label] for label in since_label if line.split()[-1] == label]
                    since_label = {}
    return loops


def multiply_adds(loop: list[str]) -> list[str]:
    return [line for line in loop if re.match(r"fmla\s+v\d+\.4s", line)]


def multiply_adds_a_cycle(loop: list[str], model: str) -> float:
    rounds = 100
    command = ["llvm-mca", "-mtriple=aarch64", f"-mcpu={model}", f"-iterations={rounds}"]
    cycles = output_of(command, "\n".join(loop)).split("Total Cycles:")[1].split()[0]
    return rounds * len(multiply_adds(loop)) / int(cycles)


def percent_of_peak(loop: list[str], model: str) -> float:
    nothing_else = [f"fmla v{i}.4s, v30.4s, v31.s[0]" for i in range(30)]
    return 100 * multiply_adds_a_cycle(loop, model) / multiply_adds_a_cycle(nothing_else, model)


def judge(wanted: HotLoop, text: str) -> tuple[str, list[str]]:
    """The figures of the loop with the most multiply-adds, and its faults."""
    loops = [loop for loop in innermost_loops(text, wanted.function) if multiply_adds(loop)]
    if not loops:
        return "", [f"no loop with multiply-adds in {wanted.function}"]
    # Of two with as many, the longer is a prologue that also prefetches.
    loop = max(loops, key=lambda loop: (len(multiply_adds(loop)), -len(loop)))
    faults = []
    if any(re.match(r"st\w+\s+\{?[qvds]\d|ld\w+\s+\{?[qvds]\d.*\[(sp|x29)", line) for line in loop):
        faults.append("it spills vector registers")
    if wanted.by_lane and not all(line.endswith("]") for line in multiply_adds(loop)):
        faults.append("not all its multiply-adds are by lane")
    figures = f"{len(multiply_adds(loop))} multiply-adds in {len(loop)} instructions; modelled"
    for model, least in zip(MODELS, wanted.least_percents):
        percent = percent_of_peak(loop, model)
        figures += f" {model} {percent:.0f}%"
        if percent < least:
            faults.append(f"under {least}% on {model}")
    return figures, faults


def main(build: str, *compilers: str) -> int:
    failed = False
    for compiler in compilers:
        version = output_of([*shlex.split(compiler), "-dumpfullversion"]).strip()
        for wanted in HOT_LOOPS:
            figures, faults = judge(wanted, assembly(Path(build), compiler, wanted.source))
            print(f"GCC {version} {wanted.source}: {figures}", *(f"FAILED: {f}" for f in faults), sep="\n  ")
            failed = failed or bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
