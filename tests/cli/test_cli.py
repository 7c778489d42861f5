"""The command line itself: help, arguments, ways to give a model, and bad input."""

import os
import re
import subprocess
from pathlib import Path

from program import CIRCLE, PROGRAM, SPHERE, ProgramTest, main

COMMANDS = ("cells", "mesh", "measure", "bound", "bench")


class Help(ProgramTest):
    def test_overview_names_every_command(self) -> None:
        for word in ("--help", "-h", "help"):
            done = self.run_program(word)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            for command in COMMANDS:
                self.assertRegex(done.stdout, rf"\n  {command} ")

    def test_help_wins_over_mistakes(self) -> None:
        for command in COMMANDS:
            text = self.succeed(command, "--levle", "--help").stdout
            self.assertIn(f"usage: zerosieve {command} ", text)
            self.assertEqual(text, self.run_program("help", command).stdout)

    def test_manual_and_help_list_the_same_options(self) -> None:
        manual = (Path(__file__).parents[2] / "docs/cli.md").read_text(encoding="utf-8")
        helps = "".join(self.succeed(command, "--help").stdout for command in COMMANDS)
        in_help = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", helps, re.MULTILINE))
        self.assertEqual(in_help, set(re.findall(r"^\| `(?:-\w`, `)?(--[a-z-]+)", manual, re.MULTILINE)))

    def test_examples_with_formulas_run(self) -> None:
        texts = [self.run_program(*words, "--help").stdout for words in [(), *zip(COMMANDS)]]
        examples = set(re.findall(r'^  zerosieve (\w+) "(.*)" (.*)', "".join(texts), re.MULTILINE))
        self.assertGreater(len(examples), 3)
        for command, formula, rest in examples:
            self.succeed(command, formula, *rest.split())

    def test_version(self) -> None:
        self.assertRegex(self.run_program("--version").stdout, r"^zerosieve \d+\.\d+\.\d+\n$")


class Arguments(ProgramTest):
    def digest(self, *words: str, text: str = "") -> str:
        return str(self.report("cells", "--level", "6", *words, input=text)["digest"])

    def test_spellings_of_options(self) -> None:
        expected = self.digest(*CIRCLE)
        self.assertEqual(self.digest("--box=-2:2", "--forms=af1", "x^2+y^2-1"), expected)
        self.assertEqual(self.digest("--box", "0:1", *CIRCLE), expected)
        self.assertEqual(self.digest("--box", "-2:2", "--", "x^2+y^2-1"), expected)
        self.assertEqual(self.digest("x^2+y^2-1", "--box", "-sqrt(4):0x1p1,-max(1,2):2"), expected)
        for limit in (
            "--memory=512M",
            "--memory=1.5GiB",
            "--max-cells=1e9",
            "--max-cells=2^36",
            "--threads=1",
        ):
            self.assertEqual(self.digest(*CIRCLE, limit), expected)

    def test_formulas_that_begin_with_a_minus(self) -> None:
        for formula, value in (("-x", -2), ("--x", 2), ("-1", -1), ("-x=1", -3), ("--abs(x)", 2)):
            bound = self.report("bound", formula, "--box", "2:2")
            self.assertAlmostEqual(bound["lo"], value)

    def test_parameters(self) -> None:
        bound = self.report("bound", "a=5; a*x+b", "--box", "1:1", "--param", "a=-2", "--param=b=1/4")
        self.assertAlmostEqual(bound["lo"], -1.75)

    def test_typed_input(self) -> None:
        expected = self.digest(*CIRCLE)
        for text in (
            "x² + y² = 1",
            "X**2 + Y**2 \N{MINUS SIGN} 1",
            "x*x + y*y < 1",
            "1 >= pow(x, 2) + y·y",
            "r = 1; x^2 + y^2 = r^2;",
            "R = 1; r = 2; x^r + y^r - R",
            "f(x, y) = x^2 + y^2 - 1",
            "np.square(x) + math.pow(y, 2) - 1.0f",
        ):
            with self.subTest(text):
                (self.folder / "model.zs").write_text(text, encoding="utf-8")
                self.assertEqual(self.digest(text, "--box", "-2:2"), expected)
                self.assertEqual(self.digest("model.zs", "--box", "-2:2"), expected)
                self.assertEqual(self.digest("-", "--box", "-2:2", text=text), expected)

    def test_files_as_editors_save_them(self) -> None:
        expected = self.digest(*CIRCLE)
        vm = "a var-x\nb var-y\nc square a\nd square b\ne add c d\nf const 1\ng sub e f\n"
        for name, data in (
            ("crlf.zs", b"# a circle\r\nr = 1\r\n\r\nx^2+y^2-r\r\n"),
            ("bom.zs", "x^2+y^2-1".encode("utf-8-sig")),
            ("wide.zs", "x²+y²-1\r\n".encode("utf-16")),
            ("spaces.ZS", "\tx^2\N{NO-BREAK SPACE}+ y^2\t- 1".encode()),
            ("continued.zs", b"(x^2\n+ y^2) -\n1\n"),
            ("no extension", b"x^2+y^2-1\n"),
            ("circle (1).vm", vm.encode()),
        ):
            with self.subTest(name):
                (self.folder / name).write_bytes(data)
                self.assertEqual(self.digest(name, "--box", "-2:2"), expected)

    def test_notation_as_on_paper(self) -> None:
        for formula, value in (("2x", 8), ("2(x+1)", 10), ("6xyz", 384), ("|-x|", 4), ("√(x)", 2)):
            self.assertAlmostEqual(self.report("bound", formula, "--box", "4:4")["lo"], value)

    def test_a_file_does_not_shadow_a_formula(self) -> None:
        (self.folder / "x").write_text("100")
        self.assertAlmostEqual(self.report("bound", "x", "--box", "1:1")["hi"], 1)
        self.assertAlmostEqual(self.report("bound", "./x", "--box", "1:1")["hi"], 100)


class BadInput(ProgramTest):
    def test_commands(self) -> None:
        self.refuse("usage")
        self.refuse("did you mean mesh", "mseh", *SPHERE)
        self.refuse("did you mean --version", "-version")
        self.refuse("a command comes first", *SPHERE)

    def test_options(self) -> None:
        for pattern, *words in (
            ("did you mean --level", "--levle", "3"),
            ("did you mean --level", "-level", "3"),
            ("did you mean --precision", "--prec=f64"),
            ("unknown option --frobnicate", "--frobnicate"),
            ("--open is not an option of cells", "--open"),
            ("--level needs a value", "--level"),
            ("--level needs a value", "--level", "--json"),
            ("--json takes no value", "--json=yes"),
            ("--level takes", "--level", "-1"),
            ("--level takes", "--level", "3.5"),
            ("--level takes", "--level", "99999999999999999999"),
            ("--level takes", "--level="),
            ("not both", "--level", "3", "--cell", "0.1"),
            ("--cell", "--cell", "0"),
            ("--cell", "--cell", "x"),
            ("--threads takes", "--threads", "-2"),
            ("--repeat takes", "--repeat", "0"),
            ("--memory takes", "--memory", "8X"),
            ("--memory takes", "--memory", "nan"),
            ("--max-cells takes", "--max-cells", "0"),
            ("--max-cells takes", "--max-cells", "2.5"),
            ("f32x2 or f64x2", "--precision", "f128"),
            ("did you mean emulated", "--rounding", "emulate"),
            ("auto, cpu, cuda or vulkan", "--device", "opencl"),
            ("--ascii needs", "--ascii"),
            ("radius", "--param", "radius=1"),
            ("in quotes", "+", "1"),
            ("unknown option -l", "-l", "3"),
            ("LO:HI as one word", "--box", "-2", "2"),
        ):
            with self.subTest(words):
                self.refuse(pattern, "cells", *CIRCLE, *words)

    def test_formulas(self) -> None:
        for formula, pattern in (
            ("x^2+y^2-0,25", r"(?s)comma.*0\.25"),
            ("x//2", r"(?s)floor\(x/2\).*#"),
            ("1/2x", r"(?s)ambiguous.*brackets"),
            ("sqr t(x)", r"(?s)sqr.*sqrt"),
            ("sine(x)", r"(?s)sine.*\bsin\b"),
            ("(x+1", r"(?s)\b1\b.*\(x\+1\n *\^"),
            ("", "empty|no formula"),
        ):
            with self.subTest(formula):
                self.refuse(pattern, "cells", formula, "--box", "-1:1")

    def test_model_files(self) -> None:
        self.refuse("no MODEL", "cells", "--box", "-1:1")
        for name in ("part.zs", "my part (2).VM", "models/part.txt", "./part", "x.zs"):
            self.refuse(f"{re.escape(name)}: no such file", "mesh", name, "--box", "-1:1")
        (self.folder / "typo.zs").write_text("r = 1\nx + sine(y) - r\n")
        self.refuse(r"typo\.zs\D*2\D*5", "cells", "typo.zs", "--box", "-1:1")
        (self.folder / "models").mkdir()
        self.refuse("folder", "cells", "models", "--box", "-1:1")

    def test_boxes(self) -> None:
        self.refuse("--box is required", "cells", "x")
        for box in ("1:1", "2:-2", "", "1", "0:1,", "0:1,0:1,0:1,0:1", "0:x", "0:1/0", "0:1,0:1"):
            with self.subTest(box):
                self.refuse("box", "cells", "x+y+z", "--box", box)
        self.refuse("box", "bound", "x", "--box", "2:-2")
        self.refuse("box", "mesh", "x", "--box", "0:1,0:1")

    def test_levels_past_the_limit(self) -> None:
        for formula, limit in (("x", 63), ("x+y", 32), ("x+y+z", 21)):
            self.refuse(str(limit), "cells", formula, "--box", "-1:1", "--level", str(limit + 1))

    def test_too_many_cells(self) -> None:
        self.refuse("cells", "cells", *SPHERE, "--max-cells", "1000", "-o", "out.csv")
        self.refuse("zero|0 on", "mesh", "min(0,hypot(x,y,z)-0.5)", "--box", "-1:1", "--level", "14")
        self.assertEqual(self.listing(), [])

    def test_the_memory_cap_names_the_level(self) -> None:
        self.refuse(
            "needs more memory",
            "mesh",
            *SPHERE,
            "--sharp",
            "--level",
            "7",
            "--memory",
            "1M",
            "--device",
            "cpu",
        )

    def test_no_gpu_says_why(self) -> None:
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        self.refuse("CUDA|GPU", "cells", *CIRCLE, "--device", "cuda", env=hidden)
        self.refuse("CUDA|GPU", "bench", "sphere", "--device", "cuda", env=hidden)


class Streams(ProgramTest):
    def test_a_full_standard_output_is_a_failure(self) -> None:
        with open("/dev/full", "w") as full:
            for words in (("--help",), ("cells", *CIRCLE, "--json"), ("bench", "curve", "--level", "3")):
                self.expect_failure(1, "standard output", *words, stdout=full)

    def test_a_closed_pipe_is_a_failure(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.expect_failure(1, "standard output", "cells", *CIRCLE, stdout=writer)

    def test_long_work_shows_progress(self) -> None:
        endless = [PROGRAM, "cells", *SPHERE, "--level", "9", "--repeat", "100000", "--device", "cpu"]
        with subprocess.Popen(endless, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as job:
            assert job.stderr
            line = job.stderr.readline()
            job.kill()
        self.assertRegex(line, r"level \d of 9, +\d+%")


if __name__ == "__main__":
    main()
