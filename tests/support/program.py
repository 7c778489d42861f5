"""What the tests of the zerosieve program share.

ZEROSIEVE is the program's path, ZS_SCENES the folder of scenes, and ZS_TEST_DEVICE is cpu, cuda or vulkan.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NoReturn

PROGRAM = os.path.abspath(os.environ["ZEROSIEVE"])
DEVICE = os.environ.get("ZS_TEST_DEVICE") or "cpu"
SCENES = Path(os.environ.get("ZS_SCENES") or Path(__file__).parents[2] / "demos/scenes").resolve()
# The rounding in which the device under test is compared with the CPU: see twin_rounding in support.h.
TWIN_ROUNDING = "native" if DEVICE == "vulkan" else "emulated"
SKIPPED = 77

CIRCLE = ("x^2+y^2-1", "--box", "-2:2")
SPHERE = ("x^2+y^2+z^2-1", "--box", "-1.5:1.5")


def scene_facts(name: str) -> dict[str, str]:
    """The 'key: value' lines of a scene's file, in comments or not."""
    lines = (SCENES / f"{name}.zs").read_text().splitlines()
    pairs = (line.removeprefix("# ").partition(": ") for line in lines)
    return {key: value for key, _, value in pairs if key.isalpha()}


def not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


class ProgramTest(unittest.TestCase):
    """Each test runs the program in an empty folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def listing(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def run_program(self, *words: str, **how: Any) -> subprocess.CompletedProcess[str]:
        how.setdefault("stdout", subprocess.PIPE)
        how.setdefault("input", "")
        return subprocess.run(
            [PROGRAM, *words], cwd=self.folder, stderr=subprocess.PIPE, encoding="utf-8", check=False, **how
        )

    def succeed(self, command: str, *words: str, **how: Any) -> subprocess.CompletedProcess[str]:
        """Runs a command on the device under test."""
        done = self.run_program(command, "--device", DEVICE, *words, **how)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def report(self, command: str, *words: str, **how: Any) -> Any:
        """The same with --json, parsed."""
        return json.loads(self.succeed(command, "--json", *words, **how).stdout, parse_constant=not_json)

    def expect_failure(self, status: int, pattern: str, *words: str, **how: Any) -> None:
        """The program ends with that status, names the cause, and prints no result."""
        done = self.run_program(*words, **how)
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        self.assertRegex(done.stderr, pattern)
        self.assertFalse(done.stdout)

    def refuse(self, pattern: str, *words: str, **how: Any) -> None:
        self.expect_failure(2, pattern, *words, **how)


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def is_set(name: str) -> bool:
    return os.environ.get(name, "") not in ("", "0")


def why_no_gpu() -> str:
    """Why the GPU under test cannot be used; empty if it can. A software device must be asked for."""
    words = [PROGRAM, "cells", *CIRCLE, "--level", "0", "--device", DEVICE]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if "llvmpipe" in done.stdout and not is_set("ZS_TEST_SOFTWARE"):
        return "there is no Vulkan GPU, and ZS_TEST_SOFTWARE=1 does not allow a software device"
    return done.stderr if done.returncode == 2 and DEVICE in done.stderr.lower() else ""


def main() -> None:
    if DEVICE != "cpu" and (reason := why_no_gpu()):
        if is_set("ZS_TEST_REQUIRE_GPU"):
            sys.exit(f"a GPU is required: {reason}")
        skip(reason)
    unittest.main()
