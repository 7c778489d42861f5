"""What the benchmarks share: running zerosieve, and printing a table."""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MODELS = Path(os.environ.get("ZS_SHARED_MODELS", ROOT.parent / "shared/models"))  # prospero.vm and bear.vm


def scene(name: str) -> str:
    return str(ROOT / f"demos/scenes/{name}.zs")


QUARTIC = [scene("quartic"), "--box", "-5:5"]


def helper_program(name: str) -> str:
    """One of this folder's C programs."""
    return str(Path(os.environ.get("ZS_BUILD", ROOT / "build"), "tests", name))


def descent_ms(report: Any) -> float:
    return float(sum(level["ms"] for level in report["levels"]))


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--zerosieve", default=str(ROOT / "build/zerosieve"), help="the program (default: build/zerosieve)"
    )
    return parser


def run_measured(command: Sequence[str], **options: Any) -> tuple[Any, resource.struct_rusage]:
    """Returns the JSON that a command prints, and what it used. The options go to Popen.

    A failure ends the benchmark.
    """
    try:
        child = subprocess.Popen(command, stdout=subprocess.PIPE, **options)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    with child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"status {child.returncode} from: {' '.join(command)}")
    return json.loads(output), usage


def run_json(command: Sequence[str], **environment: str) -> Any:
    """Runs a zerosieve command and returns its report, with `peak_resident` added, in bytes.

    That is never less than the caller's own peak, which Linux hands down. A failure ends the benchmark.
    """
    report, usage = run_measured([*command, "--json"], env=os.environ | environment)
    return report | {"peak_resident": 1024 * usage.ru_maxrss}


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Prints Markdown. The first row is the heading, and every column but the first is set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print()
    for row in [rows[0], rule, *rows[1:]]:
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        print("|", " | ".join(cells), "|", flush=True)
