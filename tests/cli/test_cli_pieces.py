"""--memory: work in pieces writes what the whole writes. Ctrl-C leaves no file."""

import random
import resource
import signal
import subprocess
from collections import Counter

from formats import is_closed, read_ply, read_stl
from program import DEVICE, PROGRAM, SPHERE, ProgramTest, main

CAP = ("--memory", "400K")


class Pieces(ProgramTest):
    def test_a_cap_does_not_end_pruning_early(self):
        """The tapes of a blend stay long, and take more than a quarter of these caps."""
        chance, shapes = random.Random(3), ("sphere(0.2)", "box(0.3,0.4,0.25)")
        places = [",".join(f"{chance.uniform(-1, 1):.2f}" for _ in range(3)) for _ in range(25)]
        parts = ",".join(f"translate({shapes[i % 2]},{place})" for i, place in enumerate(places))
        words = ("mesh", f"smooth_union({parts},0.2)", "--cell", "0.009", "--unresolved", "a.vtk")
        keys = ("cells", "triangles", "unresolved_cells")
        whole = self.report(*words)
        expected = (self.folder / "a.vtk").read_bytes()
        self.assertGreater(whole["unresolved_cells"], 10000)
        for cap in ("16M", "8M", "4M"):
            capped = self.report(*words, "--memory", cap)
            self.assertEqual([capped[key] for key in keys], [whole[key] for key in keys], cap)
            self.assertTrue((self.folder / "a.vtk").read_bytes() == expected, cap)

    def test_cells_files_are_the_same(self):
        for model, level, name in (
            (SPHERE, "8", "a.csv"),
            (SPHERE, "8", "a.vtk"),
            (("y^2=x^3-x", "--box", "-2:2"), "15", "a.png"),
        ):
            whole = self.report("cells", *model, "--level", level, "-o", name)
            expected = (self.folder / name).read_bytes()
            capped = self.report("cells", *model, "--level", level, "-o", name, *CAP)
            self.assertEqual((whole["in_pieces"], capped["in_pieces"]), (False, True))
            self.assertEqual(capped["digest"], whole["digest"])
            self.assertLessEqual(capped["peak_memory"], 400 * 1024)
            self.assertTrue((self.folder / name).read_bytes() == expected, name)

    def test_a_mesh_is_closed_and_has_the_same_triangles(self):
        whole = self.report("mesh", *SPHERE, "--level", "7", "-o", "whole.stl")
        for name in ("a.stl", "a.ply"):
            capped = self.report("mesh", *SPHERE, "--level", "7", "-o", name, *CAP)
            self.assertTrue(capped["in_pieces"])
            self.assertEqual((capped["vertices"], capped["topology"]), (whole["vertices"], "proven"))
        self.assertEqual(self.listing(), ["a.ply", "a.stl", "whole.stl"])
        expected = Counter(read_stl(self.folder / "whole.stl")[1])
        self.assertTrue(Counter(read_stl(self.folder / "a.stl")[1]) == expected)
        triangles = read_ply(self.folder / "a.ply").shapes()
        self.assertTrue(Counter(triangles) == expected and is_closed(triangles))

    def test_a_tolerance_is_reached_at_the_same_level(self):
        words = ("measure", *SPHERE, "--level", "4", "--tolerance", "1e-3")
        whole, capped = self.report(*words), self.report(*words, *CAP)
        self.assertTrue(capped["in_pieces"])
        self.assertEqual(capped["level"], whole["level"])
        self.assertAlmostEqual(capped["volume"]["lo"], whole["volume"]["lo"], 10)
        self.assertLess(capped["volume"]["lo"], 4.18879020)
        self.assertGreater(capped["volume"]["hi"], 4.18879021)

    def test_what_cannot_go_in_pieces_says_so(self):
        words = ("mesh", *SPHERE, "--level", "8", "--device", DEVICE, "-o", "a.stl")
        self.refuse("needs more memory", *words, "--sharp", *CAP)
        self.refuse("memory", *words, "--memory", "1K")
        self.assertEqual(self.listing(), [])

    def test_hopeless_work_is_refused_early(self):
        on = ("--box", "-1:1", "--device", DEVICE)
        self.refuse(
            "PLY holds at most .* vertices",
            "mesh",
            "x^2+y^2+z^2-0.8",
            *on,
            "--level",
            "16",
            "--memory",
            "64M",
            "-o",
            "a.ply",
        )
        self.refuse("zero on a whole region", "cells", "sin(x)^2+cos(x)^2-1+0*y*z", *on, "--level", "12")
        self.assertEqual(self.listing(), [])

    def test_what_cannot_fit_its_file_is_refused_before_it_is_spooled(self):
        """No file, named or not, may grow past a megabyte."""

        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

        ball, ripples = ("x^2+y^2+z^2-1",), ("sin(99x)+sin(99y)-0.5", "--box", "-1:1", "--memory", "1G")
        for pattern, command, model, level, *rest in (
            ("VTK holds at most 536870911 triangles", "mesh", ball, "14", "--plain", "-o", "a.vtk"),
            ("VTK holds at most 536870911 triangles", "mesh", ball, "14", "--open", "-o", "a.vtk"),
            ("VTK holds at most 536870911 triangles", "mesh", ("-1", "--box", "0:1"), "13", "-o", "a.vtk"),
            ("3MF is written up to 4 GB", "mesh", ball, "12", "-o", "a.3mf"),
            ("STL holds at most 4294967295 triangles", "mesh", ball, "15", "-o", "a.stl"),
            ("STL holds only 32-bit floats", "mesh", ball, "18", "--ascii", "-o", "a.stl"),
            ("32-bit indices", "mesh", ball, "16", "-o", "a.obj"),
            ("VTK holds at most 238609294 cells", "cells", ball, "15", "-o", "a.vtk"),
            ("VTK holds at most 429496729 cells", "cells", ("x^2+y^2-1",), "30", "-o", "a.vtk"),
            ("VTK holds at most 238609294 cells", "solve", ball, "10", "-o", "a.vtk"),
            ("cross the cells' sides at least", "contour", ripples, "21", "-o", "a.vtk"),
        ):
            words = (command, *model, "--level", level, *rest, "--device", DEVICE)
            self.refuse(pattern, *words, preexec_fn=limit_files)
        self.assertEqual(self.listing(), [])

    def test_zero_everywhere_and_undecidable_end_with_the_cause(self):
        on = ("--box", "-1:1,-1:1,-1:1", "--device", DEVICE, "--memory", "64M")
        for command, model in (("mesh", "0"), ("cells", "0"), ("cells", "sin(1e30 x)"), ("measure", "x-x")):
            self.refuse("zero on a whole region.*set the limit", command, model, *on, "--level", "11")
        for model in ("0", "sin(1e30 x)"):
            self.refuse("limit of 4194304 cells.*set the limit", "mesh", model, *on, "--level", "8")
        whole = ("0", "--box", "-1:1,-1:1", "--level", "14", "--memory", "64M", "--max-cells", "2^28")
        self.assertEqual(self.report("cells", *whole)["cells"], 2**28)

    def test_ctrl_c_leaves_no_file(self):
        # A shell's background job ignores the signal, and its children would too.
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        for command, name in (("mesh", "a.ply"), ("cells", "a.csv")):
            words = [
                PROGRAM,
                command,
                *SPHERE,
                "--level",
                "14",
                "--device",
                DEVICE,
                "-o",
                name,
                "--memory=4M",
            ]
            with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, text=True) as job:
                progress = job.stderr.readline()
                job.send_signal(signal.SIGINT)
                self.assertEqual(job.wait(), -signal.SIGINT)
            self.assertRegex(progress, r"level \d+ of 14, +\d+%")
            self.assertEqual(self.listing(), [])


if __name__ == "__main__":
    main()
