"""Sets subdivision, meshing and rays beside the limits of the hardware: the whole GPU, or one AVX2 core.

A limit is the longer of two times: the instructions that the work issues, at the most that the device can
issue, and the bytes that it must move, at the speed of a copy. The program `rates` measures both in this run.
Nsight Compute or Valgrind counts the instructions, as the difference between doing the work twice and once.
"""

from __future__ import annotations

import csv
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from common import ROOT, argument_parser, helper_program, print_table, run_json, scene

COUNTERS = {"cuda": "ncu", "cpu": "valgrind"}


class Work(NamedTuple):
    name: str
    words: list[str]
    less: list[str] | None = None  # what to take away, to leave one level alone


def works(level: int, size: str, picture: str) -> list[Work]:
    def at(command: str, name: str, level: int, *rest: str) -> list[str]:
        return [command, scene(name), "--level", str(level), *rest]

    def one_level(name: str, level: int) -> Work:
        return Work(f"{name}, level {level} alone", at("cells", name, level), at("cells", name, level - 1))

    return [
        one_level("quartic", level),
        one_level("gyroid", level - 1),
        Work(f"quartic, plain mesh at level {level - 1}", at("mesh", "quartic", level - 1, "--plain")),
        Work(f"quartic, full mesh at level {level - 1}", at("mesh", "quartic", level - 1)),
        *(
            Work(f"{name}, rays at {size}", ["render", scene(name), "--size", size, "-o", picture])
            for name in ("quartic", "gyroid")
        ),
    ]


def instructions(command: Sequence[str], device: str) -> float:
    """Of the whole process on a CPU, and of all its kernels on a GPU."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        if device == "cuda":
            counter = ["ncu", "--clock-control", "none", "--metrics", "smsp__inst_executed.sum", "--csv"]
            counter += ["--print-units", "base", "--log-file", str(log)]
        else:
            counter = [
                "valgrind",
                "--tool=cachegrind",
                "--cache-sim=no",
                f"--cachegrind-out-file={log}",
                "-q",
            ]
        done = subprocess.run([*counter, *command], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{counter[0]} could not count {' '.join(command)}:\n{done.stderr}")
        text = log.read_text()
    if device == "cpu":
        return float(re.findall(r"^summary: (\d+)", text, re.M)[0])
    rows = csv.DictReader(line for line in text.splitlines() if line.startswith('"'))
    return sum(float(row["Metric Value"].replace(",", "")) for row in rows)


def least_bytes(work: Work, report: Any) -> float:
    """Each input read once and each result written once. A level also writes a mask for each parent."""
    if work.words[0] == "cells":
        return float(9 * report["levels"][-2]["cells"] + 8 * report["cells"])
    if work.words[0] == "mesh":
        return float(12 * report["triangles"] + (12 if "--plain" in work.words else 24) * report["vertices"])
    return float(4 * report["width"] * report["height"])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--device", choices=list(COUNTERS), default="cpu")
    parser.add_argument(
        "--level", type=int, help="of the quartic's cells (default: 12 on a GPU and 9 on a CPU)"
    )
    options = parser.parse_args()
    device, gpu = options.device, options.device == "cuda"
    level = max(options.level or (12 if gpu else 9), 3)
    side = 2 ** min(level - 1, 11)
    os.environ["ZEROSIEVE_SIMD"] = "avx2"  # the widest that Valgrind runs

    def command(words: list[str], repeat: int) -> list[str]:
        return [options.zerosieve, *words, "--device", device, "--threads", "1", "--repeat", str(repeat)]

    with tempfile.TemporaryDirectory() as folder:
        chosen = works(level, f"{2 * side}x{3 * side // 2}", f"{folder}/picture.png")
        issue, copy = map(float, subprocess.check_output([helper_program("rates"), device], cwd=ROOT).split())
        reports = [run_json(command(work.words, 41 if gpu else 11)) for work in chosen]

        def once(words: list[str] | None) -> float:
            return (
                instructions(command(words, 2), device) - instructions(command(words, 1), device)
                if words
                else 0
            )

        with ThreadPoolExecutor(1 if gpu else os.cpu_count()) as pool:
            counts = list(pool.map(lambda work: once(work.words) - once(work.less), chosen))

    print(
        reports[0]["device_name"],
        f"issues {issue / 1e9:.1f} billion instructions a second, and copies {copy / 1e9:.1f} GB",
    )
    rows = [["Work", "Million instructions", "Their ms", "MB", "Their ms", "Measured ms", "Over the limit"]]
    for work, report, count in zip(chosen, reports, counts):
        ms = report["levels"][-1]["ms"] if work.less else report["ms"]
        size = least_bytes(work, report)
        limits = 1e3 * count / issue, 1e3 * size / copy
        figures = f"{count / 1e6:.1f} {limits[0]:.3f} {size / 1e6:.1f} {limits[1]:.3f} {ms:.3f}"
        rows.append([work.name, *figures.split(), f"{ms / max(limits):.2f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
