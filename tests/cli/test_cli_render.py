"""zerosieve render, and the gallery."""

import os
import unittest
from pathlib import Path

from formats import read_png
from program import DEVICE, SCENES, SPHERE, ProgramTest, main

SMALL = ("--size", "64x48")
FRONT = ("--camera", "0,-6,0", "--look-at", "0,0,0", "--no-floor")
GALLERY = SCENES.parent / "gallery"


class Render(ProgramTest):
    def picture(self, *words):
        self.succeed("render", *words, "-o", "a.png")
        return read_png(self.folder / "a.png")

    def covered(self, name):
        """The pixels of a picture of normals that show a surface."""
        return sum(colour != (0, 0, 0) for row in read_png(self.folder / name).rows for colour in row)

    def test_defaults(self):
        report = self.report("render", "sphere(1)", "-o", "a.png")
        png = read_png(self.folder / "a.png")
        self.assertEqual(
            (png.width, png.height, report["mode"], report["method"]), (1024, 768, "shaded", "window")
        )
        self.assertEqual((report["device"], report["exhausted_rays"]), (DEVICE, 0))
        self.assertGreater(report["ms"], 0)
        self.assertTrue(250_000 < report["hits"] < 400_000, report["hits"])
        red, _, blue = png.rows[384][512]
        self.assertGreater(red, blue + 50)

    def test_the_printed_camera_gives_the_picture_again(self):
        report = self.report("render", *SPHERE, *SMALL, "-o", "first.png")
        eye, target = (",".join(map(repr, report[key])) for key in ("camera", "look_at"))
        again = self.picture(*SPHERE, *SMALL, "--camera", eye, "--look-at", target)
        self.assertEqual(again.rows, read_png(self.folder / "first.png").rows)

    def test_a_vector_may_have_commas_in_any_brackets(self):
        report = self.report("render", *SPHERE, *SMALL, "--camera", "max(1,4),max[2,5],max{3,6}")
        self.assertEqual(report["camera"], [4, 5, 6])

    def test_the_window_takes_fewer_steps(self):
        window, sign = (
            self.report("render", *SPHERE, *SMALL, "--tolerance", "1e-4", "--method", m)
            for m in ("window", "sign")
        )
        self.assertEqual(window["hits"], sign["hits"])
        self.assertLess(window["steps"], 0.8 * sign["steps"])

    def test_each_model_has_its_colour_and_box(self):
        png = self.picture(
            *("y", "--box", "-2:-1,-1:1,0:1", "--colour", "red"),
            *("y", "--box", "1:2,-1:1,-1:0", "--color", "#00f"),
            *SMALL,
            *FRONT,
        )
        for (x, y), strongest in {(13, 30): 0, (51, 18): 2}.items():
            self.assertGreater(png.rows[y][x][strongest], png.rows[y][x][1] + 80)
        self.assertEqual(png.rows[18][13], png.rows[17][51 - 20])

    def test_a_parameter_serves_the_models_that_have_it(self):
        words = ("render", "x^2+y^2+z^2-r^2", "z+1.4", "--box", "-1.5:1.5", *SMALL, *FRONT)
        small, large = (self.report(*words, "--param", f"r={r}")["hits"] for r in (0.5, 1))
        self.assertGreater(large, small + 300)
        self.refuse("no model uses the parameter 'q'", *words, "--param", "r=1", "--param", "q=2")

    def test_frames(self):
        words = ("x^2+y^2+z^2-(0.5+t)^2", *SMALL, *FRONT, "--mode", "normals")
        done = self.succeed("render", *words, "--frames", "3", "--fps", "4", "-o", "grow.png")
        self.assertIn("holds the model at", done.stderr)
        names = [f"grow_000{i}.png" for i in range(3)]
        self.assertEqual(self.listing(), names)
        for name, radius in zip(names, (0.5, 0.75, 1)):
            self.assertAlmostEqual(self.covered(name) / (520 * radius**2), 1, delta=0.08)
        self.succeed("render", *words, "--box", "-2:2", "--time", "0.5", "--frames", "1", "-o", "%02d.png")
        self.assertEqual(self.covered("00.png"), self.covered(names[2]))

    def test_a_t_of_the_models_own_is_not_the_time(self):
        done = self.succeed("render", "t = 0.5; x^2+y^2+z^2-t", *SMALL, "--frames", "2")
        self.assertIn("nothing moves", done.stderr)
        words = ("render", "t = hypot(x,y)-1; hypot(t,z)-0.25", *SMALL)
        self.assertEqual(self.report(*words, "--time", "1")["hits"], self.report(*words)["hits"])

    def test_the_time_may_be_given_as_a_parameter(self):
        words = ("render", "x^2+y^2+z^2-1-t", *SMALL, *FRONT, "--frames", "2")
        self.assertEqual(
            self.report(*words, "--param", "t=2")["hits"], self.report(*words, "--time", "2")["hits"]
        )
        self.refuse("not both", *words, "--param", "t=2", "--time", "1")

    def test_a_generous_box_gives_the_same_surface(self):
        words = ("render", "hypot(hypot(x,y)-1,z)-0.25", *SMALL, *FRONT, "--box")
        self.assertAlmostEqual(
            self.report(*words, "-1e6:1e6")["hits"], self.report(*words, "-2:2")["hits"], delta=4
        )

    def test_models_share_the_memory_cap(self):
        words = ("render", *["sphere(1)"] * 6, "--box", "-2:2", *SMALL, "--threads", "1", "--memory")
        self.assertLessEqual(self.report(*words, "2M")["peak_memory"], 2 << 20)
        self.refuse("memory cap", *words, "500K")

    def test_rays_that_run_out_are_reported(self):
        words = ("render", *SPHERE, *SMALL, "--max-steps", "2")
        self.assertGreater(self.report(*words)["exhausted_rays"], 100)
        self.assertRegex(self.succeed(*words).stderr, r"warning: [\d,]+ rays ran out of steps")

    def test_notes(self):
        self.assertIn("no ray met", self.succeed("render", "x^2+y^2+z^2+1", "--box", "-1:1", *SMALL).stderr)
        self.assertIn("not rigorous", self.picture(*SPHERE, *SMALL, "--rounding", "ignore").text)

    def test_mistakes(self):
        for pattern, *words in [
            ("must be .png", "-o", "a.jpg"),
            ("cannot", "-o", "missing/a.png"),
            ("--size takes", "--size", "0x5"),
            ("--size takes", "--size", "big"),
            ("three numbers", "--camera", "1,2"),
            ("the point that it looks at", "--camera", "1,2,3", "--look-at", "1,2,3"),
            ("a direction", "--up", "0,0,0"),
            ("did you mean normals", "--mode", "normal"),
            ("did you mean blue", "--colour", "bleu"),
            ("angle of view", "--fov", "200"),
            ("too fine", "--tolerance", "1e-20"),
            ("--samples takes", "--samples", "0"),
            ("once for each of the 3 models", "x", "y", "--box", "0:1"),
            ("in quotes", "+", "1"),
        ]:
            self.refuse(pattern, "render", *SPHERE, *SMALL, *words)
        self.refuse("no MODEL", "render")
        self.refuse("--box is required", "render", "z-sin(x)")
        self.assertEqual(self.listing(), [])

    def test_gallery(self):
        """Each object stays in its box, and in sight."""
        for model in sorted(GALLERY.glob("*.zs")):
            report = self.report(
                "render", str(model), *SMALL, "--frames", "3", "--fps", "0.3", "--mode", "steps"
            )
            self.assertEqual(report["exhausted_rays"], 0)
            self.assertGreater(report["hits"], 3 * 50, model)

    @unittest.skipIf(DEVICE == "cpu" and "asan" in os.environ["ZEROSIEVE"], "forty large pictures")
    def test_bench(self):
        rows = self.report("bench", "gallery", "--repeat", "1")["rows"]
        self.assertEqual(
            [(row["work"], row["method"]) for row in rows[:2]], [("shaded", "window"), ("steps", "window")]
        )
        self.assertTrue(all(row["ms"] > 0 and row["device"] == DEVICE for row in rows))

    def test_pruning_changes_no_hit(self):
        words = ("render", str(SCENES.parent / "models/gear.zs"), "--size", "100", "--tolerance", "1e-3")
        window, sign = self.report(*words), self.report(*words, "--method", "sign", "--no-prune")
        self.assertGreater(window["hits"], 1000)
        self.assertAlmostEqual(window["hits"], sign["hits"], delta=2)

    def test_bear(self):
        bear = Path(os.environ.get("ZS_SHARED_MODELS", ""), "bear.vm")
        if not bear.exists():
            self.skipTest("no bear.vm")
        words = ("render", str(bear), "--box", "-1:1", "--size", "100", "--tolerance", "1e-3")
        self.assertAlmostEqual(self.report(*words)["hits"], 3445, delta=20)


if __name__ == "__main__":
    main()
