"""What cells, mesh and bench report."""

import json
import math
import os
from itertools import product
from xml.etree import ElementTree

from program import CIRCLE, DEVICE, SCENES, SPHERE, TWIN_ROUNDING, ProgramTest, is_set, main, scene_facts

RUN_FIELDS = {
    *("dimension", "level", "box", "root", "forms", "rounding", "device", "device_name", "levels"),
    *("startup_ms", "setup_ms", "output_ms", "peak_memory", "in_pieces", "ranks"),
}


class Cells(ProgramTest):
    def test_json(self) -> None:
        found = self.report("cells", "x^2+y^2-1", "--box", "-2:2,0.1:pi", "--level", "5", "--repeat", "3")
        self.assertEqual(set(found), RUN_FIELDS | {"cells", "digest"})
        self.assertRegex(found["digest"], "^[0-9a-f]{16}$")
        self.assertEqual((found["dimension"], found["level"], found["device"]), (2, 5, DEVICE))
        self.assertEqual((found["forms"], found["rounding"]), ("af1", "native"))
        self.assertEqual(found["box"], {"lo": [-2, 0.1], "hi": [2, math.pi]})
        self.assertAlmostEqual(found["root"][1], math.pi - 0.1)
        self.assertEqual([level["level"] for level in found["levels"]], list(range(6)))
        self.assertEqual(set(found["levels"][0]), {"level", "cells", "precision", "ms"})
        self.assertEqual(found["levels"][-1]["cells"], found["cells"])

    def test_the_table_agrees_with_the_json(self) -> None:
        found = self.report("cells", *SPHERE)
        text = self.succeed("cells", *SPHERE).stdout
        for level in found["levels"]:
            self.assertRegex(text, rf"\n +{level['level']} +{level['cells']:,} .* {level['precision']} ")
        self.assertIn(found["digest"], text)
        self.assertIn(found["device_name"], text)

    def test_dimension_and_default_level(self) -> None:
        for formula, box, expected in (
            ("x", "-1:2", (1, 10)),
            ("1", "-1:2", (1, 10)),
            ("y", "-1:2", (2, 10)),
            ("x", "-1:2,0:1", (2, 10)),
            ("z", "-1:2", (3, 7)),
            ("x", "-1:2,0:1,0:1", (3, 7)),
        ):
            found = self.report("cells", formula, "--box", box)
            self.assertEqual((found["dimension"], found["level"]), expected)

    def test_cell_size_sets_the_level(self) -> None:
        found = self.report("cells", "x-y", "--box", "0:1.6,0:1", "--cell", "0.1")
        self.assertEqual(found["level"], 4)
        self.assertEqual(found["root"][0], found["root"][1])

    def test_choices_reach_the_engine(self) -> None:
        found = self.report(
            "cells", *CIRCLE, "--forms=interval", f"--rounding={TWIN_ROUNDING}", "--precision=f64"
        )
        self.assertEqual((found["forms"], found["rounding"]), ("interval", TWIN_ROUNDING))
        self.assertEqual({level["precision"] for level in found["levels"]}, {"f64"})

    def test_ignored_rounding_is_said_and_proves_nothing(self) -> None:
        nothing = ("x^2+1", "--box", "-1:1")
        self.assertIn("proven", self.succeed("cells", *nothing).stdout)
        text = self.succeed("cells", *nothing, "--rounding", "ignore").stdout
        self.assertIn("NOT RIGOROUS", text)
        self.assertNotIn("proven", text)
        self.assertEqual(self.report("cells", *nothing, "--rounding", "ignore")["rounding"], "ignore")


class Mesh(ProgramTest):
    def test_json(self) -> None:
        found = self.report("mesh", *SPHERE, "--level", "5", "--plain", "--repeat", "2")
        own = {
            "vertices",
            "triangles",
            "volume",
            "cells",
            "unresolved_cells",
            "stray_cells",
            "topology",
            "ms",
        }
        self.assertEqual(set(found), RUN_FIELDS | own)
        self.assertIn(found["topology"], ("proven", "unproven"))
        self.assertIn(f"{found['triangles']:,}", self.succeed("mesh", *SPHERE, "--level", "5").stdout)
        self.assertEqual(self.listing(), [])

    def test_scenes_have_their_answers(self) -> None:
        for name, tolerance in (
            ("sphere", 0.01),
            ("torus", 0.01),
            ("quartic", 0.01),
            ("tangle", 0.01),
            ("gyroid", 0.05),
        ):
            with self.subTest(name):
                facts = scene_facts(name)
                found = self.report("mesh", str(SCENES / f"{name}.zs"), "--box", facts["box"], "--level", "7")
                self.assertAlmostEqual(found["volume"] / float(facts["volume"]), 1, delta=tolerance)
                if "euler" in facts:
                    self.assertEqual(found["vertices"] - found["triangles"] / 2, int(facts["euler"]))

    def test_a_2d_formula_is_meshed_in_3d(self) -> None:
        capped = self.report("mesh", *CIRCLE, "--level", "6")
        self.assertAlmostEqual(capped["volume"], 4 * math.pi, delta=0.1)
        tube = self.report("mesh", *CIRCLE, "--level", "6", "--open")
        self.assertTrue(0 < tube["triangles"] < capped["triangles"])

    def test_a_finer_level_proves_a_thin_ring(self) -> None:
        ring = ("mesh", "torus(0.7, 0.02)", "--box", "-1:1", "--level")
        self.assertEqual([self.report(*ring, level)["topology"] for level in "79"], ["unproven", "proven"])

    def test_an_empty_mesh_says_why(self) -> None:
        self.assertIn("proven empty", self.succeed("mesh", "x^2+y^2+z^2+1", "--box", "-1:1").stderr)
        self.assertIn("--open", self.succeed("mesh", "-1", "--box", "-1:1", "--level", "3", "--open").stderr)
        plate = "max(max(abs(x),abs(y))-0.5,abs(z-0.03)-0.002)"
        done = self.succeed("mesh", plate, "--box", "-1:1", "--level", "5", "--json")
        self.assertGreaterEqual(json.loads(done.stdout)["unresolved_cells"], 256)
        self.assertRegex(done.stderr, "warning.*part may have been missed: 289 cells.*,0:0.0625;")
        self.assertNotIn("proven", done.stderr)

    def test_the_proof_allows_for_a_box_thinner_than_a_cell(self) -> None:
        found = self.report("mesh", "x-0.1+1000*z*(y-0.1)", "--box", "-1:1,-1:1,0:0.0001", "--cell", "0.25")
        self.assertEqual(found["topology"], "proven")

    def test_rounding_is_never_ignored(self) -> None:
        done = self.succeed("mesh", *SPHERE, "--level", "4", "--rounding", "ignore", "--json")
        self.assertEqual(json.loads(done.stdout)["rounding"], "native")
        self.assertRegex(done.stderr, "rigorous .* instead")


class Devices(ProgramTest):
    def test_auto_takes_a_gpu_only_if_it_can_compile(self) -> None:
        if DEVICE != "cuda":
            self.skipTest("needs a GPU")
        without = {**os.environ, "ZEROSIEVE_NVRTC": "absent"}
        for words in (
            ("cells", str(SCENES / "gyroid.zs"), "--level", "11", "--threads", "1"),
            ("solve", "x^2+y^2+z^2 < 0.01", "--box", "-1:1", "--level", "8", "--source", "1"),
        ):
            self.assertEqual(self.report(*words, "--device", "auto")["device"], "cuda")
            self.assertNotEqual(self.report(*words, "--device", "auto", env=without)["device"], "cuda")
            no_vulkan = {**without, "VK_DRIVER_FILES": "absent", "VK_ICD_FILENAMES": "absent"}
            self.assertEqual(self.report(*words, "--device", "auto", env=no_vulkan)["device"], "cpu")

    def test_auto_takes_vulkan_where_there_is_no_cuda(self) -> None:
        if DEVICE != "vulkan" or is_set("ZS_TEST_SOFTWARE"):
            self.skipTest("needs a GPU with Vulkan")
        without = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        words = ("cells", str(SCENES / "gyroid.zs"), "--threads", "1", "--device", "auto")
        self.assertEqual(self.report(*words, "--level", "11", env=without)["device"], "vulkan")
        self.assertEqual(self.report(*words, "--level", "4", env=without)["device"], "cpu")


class Bench(ProgramTest):
    def test_every_scene_by_default(self) -> None:
        rows = self.report("bench", "--level", "4", "--repeat", "1")["rows"]
        self.assertEqual({row["scene"] for row in rows}, {path.stem for path in SCENES.glob("*.zs")})
        fields = {
            "scene",
            "work",
            "level",
            "device",
            "forms",
            "rounding",
            "precision",
            "cells",
            "triangles",
            "ms",
        }
        for row in rows:
            self.assertEqual(set(row), fields)
            self.assertEqual(row["device"], DEVICE)
        self.assertEqual(
            [row["work"] for row in rows if row["scene"] == "curve"], ["level"] * 5 + ["descent"]
        )

    def test_rows_agree_with_the_other_commands(self) -> None:
        choices = ("--level", "5", "--forms", "interval", "--precision", "f64", "--rounding", TWIN_ROUNDING)
        model = (str(SCENES / "tangle.zs"), "--box", scene_facts("tangle")["box"])
        *levels, descent, mesh = self.report("bench", "tangle", *choices, "--repeat", "2")["rows"]
        cells = self.report("cells", *model, *choices)
        self.assertEqual([row["cells"] for row in levels], [level["cells"] for level in cells["levels"]])
        self.assertEqual(
            (descent["work"], descent["cells"], descent["triangles"]), ("descent", cells["cells"], None)
        )
        self.assertEqual(mesh["triangles"], self.report("mesh", *model, *choices)["triangles"])
        self.assertEqual(
            (mesh["forms"], mesh["precision"], mesh["rounding"]), ("interval", "f64", TWIN_ROUNDING)
        )
        self.assertRegex(
            self.succeed("bench", "tangle", *choices).stdout, rf"tangle +mesh .* {mesh['triangles']:,} "
        )

    def test_the_default_level_suits_the_device(self) -> None:
        last = self.report("bench", "curve", "--repeat", "1")["rows"][-1]
        self.assertEqual(last["level"], 18 if DEVICE == "cpu" else 22)

    def test_any_model_and_its_name_in_json(self) -> None:
        name = b'a "b"\\\t\xc3\xa9\xff\xed\xa0.zs'
        (self.folder / os.fsdecode(name)).write_text("x^2+y^2-1")
        rows = self.report("bench", os.fsdecode(name), "--box", "-2:2", "--level", "2")["rows"]
        self.assertEqual(rows[0]["scene"], 'a "b"\\\té\ufffd\ufffd\ufffd.zs')

    def test_ignored_rounding_is_said(self) -> None:
        words = ("sphere", "--level", "2", "--rounding", "ignore")
        self.assertIn("NOT RIGOROUS", self.succeed("bench", *words).stdout)
        rows = self.report("bench", *words)["rows"]
        self.assertEqual([row["rounding"] for row in rows], ["ignore"] * 4 + ["native"])

    def test_mistakes_are_found_before_any_work(self) -> None:
        self.refuse("did you mean quartic", "bench", "sphere", "quatric")
        self.refuse("needs --box", "bench", "x^2+y^2-1")
        self.refuse("is a .svg file", "bench", "sphere", "-o", "times.png")
        self.refuse("No such file", "bench", "sphere", "-o", "absent/times.svg")
        self.refuse("no levels", "bench", "gallery", "-o", "times.svg")
        (self.folder / "folder.svg").mkdir()
        self.refuse("Is a directory", "bench", "sphere", "-o", "folder.svg")
        no_python = {**os.environ, "PATH": "."}
        self.expect_failure(1, "cannot run python3", "bench", "sphere", "-o", "times.svg", env=no_python)
        self.assertEqual(self.listing(), ["folder.svg"])
        self.refuse("absent/all.py", "bench", "sphere", "--peers", "absent")

    def test_all_varies_what_is_not_given(self) -> None:
        def settings(*words):
            rows = self.report("bench", "curve", "--all", "--level", "3", "--repeat", "1", *words)["rows"]
            return [
                (row["forms"], row["rounding"], row["precision"]) for row in rows if row["work"] == "descent"
            ]

        self.assertEqual(
            settings("--forms", "af1", "--rounding", "native"),
            [("af1", "native", "f32"), ("af1", "native", "f64")],
        )
        if DEVICE == "cpu":  # on a GPU each is a compile
            every = product(("af1", "interval", "aa"), ("native", "emulated", "ignore"), ("f32", "f64"))
            self.assertEqual(settings(), list(every))

    def test_the_plot_has_a_line_for_each_setting(self) -> None:
        (self.folder / "a<&b.zs").write_text("box: -2:2\nx^2+y^2-1")
        words = ("curve", "a<&b.zs", "--all", "--forms", "af1", "--rounding", "native", "--level", "5")
        self.succeed("bench", *words, "--repeat", "1", "-o", "times.svg")
        plot = ElementTree.parse(self.folder / "times.svg")
        self.assertEqual(
            [len(line.get("points").split()) for line in plot.iterfind(".//{*}polyline")], [6] * 4
        )
        self.assertLessEqual(
            {f"a<&b.zs, {DEVICE}", "af1, native, f64"}, {text.text for text in plot.iterfind(".//{*}text")}
        )
        self.assertEqual(self.listing(), ["a<&b.zs", "times.svg"])

    def test_what_the_peers_print_is_in_the_report(self) -> None:
        printed = "## one\n\nA remark\n| Work | ms |\n|---|--:|\n| 1, plain | 1,234.5 |\n\n## two\n"
        (self.folder / "all.py").write_text(f"import sys\nprint({printed!r}, *sys.argv[3:], sep='')")
        words = ("bench", "curve", "--level", "2", "--repeat", "1", "--peers", ".")
        self.assertIn(printed, self.succeed(*words).stdout)
        one = {"name": "one", "tables": [[["Work", "ms"], ["1, plain", 1234.5]]], "remarks": ["A remark"]}
        two = {"name": "two", "tables": [], "remarks": [f"--device{DEVICE}--level2"]}
        self.assertEqual(self.report(*words)["peers"], [one, two])


if __name__ == "__main__":
    main()
