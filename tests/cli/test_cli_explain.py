"""--explain, and bound in narrow formats."""

from __future__ import annotations

import re
from typing import Any

from program import CIRCLE, SPHERE, ProgramTest, main

EXPANDED = ("x^2-200*x+10000+y^2-1", "--box", "98:102,-2:2")


def without_times(found: Any) -> Any:
    if isinstance(found, dict):
        return {key: without_times(value) for key, value in found.items() if not key.endswith("ms")}
    return [without_times(item) for item in found] if isinstance(found, list) else found


class Explain(ProgramTest):
    def width(self, *words: str) -> float:
        found = self.report("bound", *words)
        return float(found["hi"]) - float(found["lo"])

    def test_it_changes_no_result(self) -> None:
        jobs = {"cells": CIRCLE, "contour": CIRCLE, "measure": CIRCLE, "mesh": (*SPHERE, "--level", "4")}
        for command, words in {**jobs, "bound": CIRCLE}.items():
            found = self.report(command, *words, "--explain")
            explained = found.pop("explain")
            self.assertEqual(without_times(found), without_times(self.report(command, *words)))
            self.assertEqual(explained["level"], found.get("level", 0))
            self.assertAlmostEqual(
                explained["variation"] + explained["rounding"] + explained["approximation"], 1
            )
            self.assertRegex(self.succeed(command, *words, "--explain").stdout, r"\nmade of +[\d.]+% f's own")
            self.assertNotIn("made of", self.succeed(command, *words).stdout)

    def test_it_finds_a_cancellation(self) -> None:
        words = (*EXPANDED, "--precision", "f32", "--explain")
        found = self.report("cells", *words, "--threads", "1")["explain"]
        self.assertEqual(found, self.report("cells", *words, "--threads", "3")["explain"])
        self.assertEqual(found["causes"][0]["excerpt"], "200*x")
        self.assertEqual(found["cancellations"], found["cells"])
        self.assertGreater(found["rounding"], 0.2)
        self.assertRegex(self.succeed("cells", *words).stdout, r"add +x\^2-200\*x\+10000 +\[cancels in \d+\]")
        self.assertLess(self.report("cells", *EXPANDED, "--explain")["explain"]["rounding"], 1e-6)

    def test_advice_comes_true(self) -> None:
        for words in (
            ("exp(x)-exp(x)+y", "--box", "0:1"),
            ("x*(1-x)", "--box", "0:1", "--forms", "interval"),
            ("(x+100)^2-100^2", "--box", "0:1", "--precision", "bf16"),
        ):
            advice = self.report("bound", *words, "--explain")["explain"]["advice"]
            promise = re.fullmatch(r"(--\w+) (\w+) makes the width ([\d.]+)% of what it is", advice[0])
            assert promise, advice
            ratio = self.width(*words, promise[1], promise[2]) / self.width(*words)
            self.assertAlmostEqual(100 * ratio, float(promise[3]), delta=0.1)

    def test_an_overflow_of_a_format(self) -> None:
        found = self.report("bound", "x*300*300", "--box", "0:1", "--precision", "f16", "--explain")[
            "explain"
        ]
        self.assertEqual((found["width"], found["overflows"], found["precision"]), ("inf", 1, "e5m10"))
        self.assertIn("--precision f64 makes the width finite", found["advice"])

    def test_a_field(self) -> None:
        head = "# vtk DataFile Version 3.0\nf\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\n"
        body = "ORIGIN 0 0 0\nSPACING 1 1 1\nPOINT_DATA 8\nSCALARS f float\nLOOKUP_TABLE default\n"
        (self.folder / "f.vtk").write_text(head + body + "-1 1 1 -1 1 -1 -1 2\n")
        words = ("field('f.vtk')+x", "--box", "0.1:0.9")
        found = self.report("cells", *words, "--level", "2", "--explain")["explain"]
        self.assertIn("sample", [cause["operation"] for cause in found["causes"]])
        self.assertAlmostEqual(self.width(*words, "--precision", "e11m52"), self.width(*words))

    def test_nothing_to_explain(self) -> None:
        self.assertIn("no zero", self.succeed("cells", "x^2+1", "--box", "-1:1", "--explain").stdout)
        found = self.report("bound", "sqrt(-1-x^2)", "--box", "0:1", "--explain")["explain"]
        self.assertEqual((found["cells"], found["causes"], found["advice"]), (0, [], []))

    def test_formats(self) -> None:
        words = ("(x+1000)-1000", "--box", "1:2", "--forms", "interval", "--precision")
        for name, said, ends in (
            ("BF16", "e8m7", (0, 4)),
            ("f16", "e5m10", (1, 2)),
            ("e8m6", "e8m6", (0, 8)),
        ):
            found = self.report("bound", *words, name)
            self.assertEqual((found["precision"], (found["lo"], found["hi"])), (said, ends))
        self.assertEqual(self.report("bound", *words, "bf16", "--precision", "f32")["precision"], "f32")

    def test_refusals(self) -> None:
        for bad in (
            "e1m7",
            "e12m7",
            "e8m0",
            "e8m53",
            "e8",
            "e8m",
            "e8m-1",
            "e8m7x",
            "e99999999999999999999m7",
        ):
            self.refuse("2 to 11 bits of exponent", "bound", *CIRCLE, "--precision", bad)
        self.refuse("only bound takes", "cells", *CIRCLE, "--precision", "bf16")
        self.refuse("not in e8m7", "bound", *CIRCLE, "--precision", "bf16", "--tolerance", "0.1")
        self.refuse("not an option of roots", "roots", "x", "--box", "-1:1", "--explain")


if __name__ == "__main__":
    main()
