"""Each demo runs and writes what it says. ZS_DEMOS is the folder of their programs."""

import math
import os
import re
import subprocess
from pathlib import Path

from formats import is_closed, read_png, read_stl, read_vtk, volume
from program import ProgramTest, main


class Demos(ProgramTest):
    def demo(self, name: str, output: str) -> Path:
        program = Path(os.environ["ZS_DEMOS"], name).resolve()
        self.printed = subprocess.check_output([program], cwd=self.folder, text=True)
        self.assertIn(f"wrote {output}", self.printed)
        return self.folder / output

    def test_hello_sphere(self) -> None:
        _, triangles = read_stl(self.demo("hello_sphere", "sphere.stl"))
        self.assertTrue(is_closed(triangles))
        self.assertAlmostEqual(volume(triangles), 4 * math.pi / 3, delta=0.01)

    def test_operators(self) -> None:
        if not Path(os.environ["ZS_DEMOS"], "operators").exists():
            self.skipTest("needs a C++ compiler")
        _, triangles = read_stl(self.demo("operators", "ring.stl"))
        self.assertIn("= -0.25", self.printed)
        self.assertTrue(is_closed(triangles))
        self.assertTrue(0.05 < volume(triangles) - math.pi**2 / 8 < 0.2)  # what the bead adds to the torus

    def test_quadtree_png(self) -> None:
        ink = read_png(self.demo("quadtree_png", "quadtree.png")).ink()
        self.assertIn((512, 96), ink)  # the heart's tip, at (0, -1)
        self.assertNotIn((512, 416), ink)  # the origin

    def test_ray_surface(self) -> None:
        rows = read_png(self.demo("ray_surface", "surface.png")).rows
        blue = sum(b > r + 40 for row in rows for r, _, b in row)
        self.assertTrue(0.2 < blue / (640 * 480) < 0.5, blue)

    def test_ray_gallery(self) -> None:
        rows = read_png(self.demo("ray_gallery", "gallery.png")).rows
        # The heart, the Kummer surface and the twisted box.
        for (x, y), strongest in {(735, 230): 0, (870, 370): 2, (165, 390): 1}.items():
            self.assertEqual(max(rows[y][x]), rows[y][x][strongest])
            self.assertGreater(max(rows[y][x]) - min(rows[y][x]), 40)

    def test_heat_sink(self) -> None:
        self.assertGreater(len({*sum(read_png(self.demo("heat_sink", "heat_sink.png")).rows, [])}), 200)
        watts, coolest, hottest = map(float, re.findall(r"\d+\.\d", self.printed))
        self.assertEqual(watts, 19.2)
        self.assertTrue(coolest < 25 + watts / (2.5e-5 * 17300) < hottest < coolest + 5)  # 17,300 mm² cool it

    def test_potential_flow(self) -> None:
        self.assertGreater(len({*sum(read_png(self.demo("potential_flow", "flow.png")).rows, [])}), 200)
        speed = float(re.findall(r"\d+\.\d+", self.printed)[0])
        self.assertTrue(1.1 < speed < 1.5, speed)  # the obstacle blocks a third of the channel

    def test_octree_vtk(self) -> None:
        vtk = read_vtk(self.demo("octree_vtk", "octree.vtk"))
        self.assertIn(f"level 6: {len(vtk.cells)} active cells", self.printed)
        self.assertLess(max(abs(math.hypot(math.hypot(x, y) - 1, z) - 0.25) for x, y, z in vtk.points), 0.15)

    def test_direct_callback(self) -> None:
        _, triangles = read_stl(self.demo("direct_callback", "beads.stl"))
        self.assertTrue(is_closed(triangles))
        apart = 24 * 4 / 3 * math.pi * 0.15**3  # the beads overlap a little
        self.assertTrue(0.8 * apart < volume(triangles) < apart, volume(triangles))


if __name__ == "__main__":
    main()
