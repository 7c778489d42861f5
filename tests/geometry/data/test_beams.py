"""Beams and balls through the program and the Python package, against closed forms."""

from __future__ import annotations

import math
import pickle

from package import np, zs
from program import DEVICE, ProgramTest, main

ROD = "v 0 0 0\nv 1 2 2\nl 1 2\n"
CORNERS = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)], float)
EDGES = [(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit]


def capsule_volume(radius, length):
    return math.pi * radius**2 * (length + 4 * radius / 3)


class Text(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "rod.obj").write_text(ROD)

    def value(self, formula, *words):
        """At a point that is 3 from the rod's start, at right angles to it."""
        bound = self.report("bound", formula, "--box", "2:2,1:1,-2:-2", *words)
        self.assertLess(bound["hi"] - bound["lo"], 1e-10)
        return bound["lo"]

    def test_radii(self):
        self.assertAlmostEqual(self.value('beams("rod.obj", 0.1)'), 2.9)
        self.assertAlmostEqual(self.value('beams("rod.obj", 0)'), 3)
        self.assertAlmostEqual(self.value('beams("rod.obj", 0.1 + x/10)'), 2.7)
        self.assertAlmostEqual(self.value('param r = 0.1; beams("rod.obj", r)', "--param", "r=0.4"), 2.6)
        self.assertAlmostEqual(self.value('beams("rod.obj", 0.1) - beams("rod.obj", 0.3)'), 0.2)

    def test_blend_is_that_of_smooth_union(self):
        (self.folder / "two.obj").write_text("v 0 0 0\nv 2 1 1.25\n")
        plain = self.value("smooth_union(sphere(1), translate(sphere(1), 2, 1, 1.25), 0.7)")
        self.assertLess(plain, 2)
        self.assertAlmostEqual(self.value('beams("two.obj", 1, 0.7)'), plain)
        self.assertAlmostEqual(self.value('param k = 0; beams("two.obj", 1, k)', "--param", "k=0.7"), plain)

    def test_commands_find_a_box(self):
        volume = capsule_volume(0.5, 3)
        for words in (), ("--level", "6"):
            mesh = self.report("mesh", 'beams("rod.obj", 0.5)', *words or ("--tolerance", "0.004"))
            self.assertAlmostEqual(mesh["volume"] / volume, 1, delta=0.01)
        self.assertEqual(mesh["unresolved_cells"], 0)
        self.succeed("render", 'beams("rod.obj", 0.2 + z/10)', "--size", "32x32", "-o", "rod.png")

    def test_many_are_meshed_uniformly(self):
        (self.folder / "dots.obj").write_text(
            "".join(f"v {i % 11} {i // 11 % 11} {i // 121}\n" for i in range(1331))
        )
        mesh = self.report("mesh", 'scale(beams("dots.obj", 0.4), 10)')
        self.assertEqual(mesh["level"], 6)
        self.assertAlmostEqual(mesh["volume"] / (1331 * capsule_volume(4, 0)), 0.9, delta=0.05)

    def test_refusals(self):
        (self.folder / "face.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        (self.folder / "far.obj").write_text(ROD.replace("1 2 2", "1 2e20 2"))
        for formula, pattern in [
            ('beams("face.obj", 1)', "face.obj has faces, but no lines"),
            ('beams("far.obj", 1)', "far.obj: a node is at 1, 2e.20, 2"),
            ('beams("rod.obj", -1)', "radius of beams must be from 0"),
            ('beams("rod.obj", 1, x)', "blend of beams"),
            ('beams("rod.obj", "1")', "takes no quotes"),
            ('beams("rod.obj")', "beams"),
        ]:
            self.refuse(pattern, "mesh", formula)
        self.refuse("rod.obj", "mesh", 'beams("rod.obj", 1)', "--level", "3", "-o", "rod.obj")
        self.assertEqual((self.folder / "rod.obj").read_text(), ROD)


class Python(ProgramTest):
    def test_volume_of_a_tapered_beam(self):
        big, small, length = 1.0, 0.4, 2.0
        sine = (big - small) / length
        caps = sum(r**3 * h**2 * (3 - h) for r, h in [(big, 1 + sine), (small, 1 - sine)])
        frustum = length * (1 - sine**2) ** 2 * (big**2 + big * small + small**2)
        shape = zs.beams([[0, 0, 0], [0, 1.2, 1.6]], [big, small], [[0, 1]])
        volume = zs.measure(shape, level=6, device=DEVICE).volume
        self.assertTrue(volume.lo < math.pi * (caps + frustum) / 3 < volume.hi < 1.02 * volume.lo, volume)

    def test_forms_agree(self):
        path = self.folder / "cube.obj"
        lines = [f"v {x} {y} {z}" for x, y, z in CORNERS] + [f"l {a + 1} {b + 1}" for a, b in EDGES]
        path.write_text("\n".join(lines))
        points = np.random.default_rng(1).uniform(-1, 2, (3, 200))
        wanted = zs.union(zs.capsule_between(0.1, CORNERS[a], CORNERS[b]) for a, b in EDGES)(*points)
        frame = zs.beams(np.asfortranarray(CORNERS, np.float32), 0.1, np.array(EDGES, float))
        for shape in frame, pickle.loads(pickle.dumps(frame)), zs.beams(path, 0.1):
            np.testing.assert_allclose(shape(*points), wanted, atol=1e-12)
        graded = zs.beams(CORNERS, 0.1 + zs.z / 20, EDGES)
        np.testing.assert_allclose(graded(*points), wanted - points[2] / 20, atol=1e-12)

    def test_balls(self):
        rng = np.random.default_rng(2)
        centres, radii, points = (
            rng.uniform(0, 9, (2000, 3)),
            rng.uniform(0, 0.5, 2000),
            rng.uniform(-3, 12, (99, 3)),
        )
        wanted = (np.linalg.norm(points[:, None] - centres, axis=2) - radii).min(axis=1)
        np.testing.assert_allclose(zs.balls(centres, radii)(*points.T), wanted, atol=1e-12)
        box = np.array(zs.find_box(zs.balls(centres, radii)))
        self.assertTrue((box[:, 0] < (centres - radii[:, None]).min(axis=0)).all() and (box[:, 0] > -1).all())

    def test_a_blend_of_many_stays_small(self):
        spokes = np.random.default_rng(3).normal(size=(200, 3)) + [0, 0, 9]
        hub = zs.beams([[0, 0, 0], *spokes], 0.5, [(0, i + 1) for i in range(200)], blend=0.2)
        self.assertAlmostEqual(hub(0, 0, -1), 0.5 - 0.1 * (1 - 1 / 200))

    def test_refusals(self):
        for pattern, arguments in [
            ("beam 0 ends at node -1", (CORNERS, 1, [(0, -1)])),
            ("beam 1 ends at node 0.5", (CORNERS, 1, [(0, 1), (0.5, 1)])),
            ("rows of 3", (CORNERS.T, 1, EDGES)),
            ("each of 8 nodes", (CORNERS, [1] * 12, EDGES)),
            ("radius nan", (CORNERS, math.nan, EDGES)),
            ("no beams or balls", ([], 1, [])),
        ]:
            self.assertRaisesRegex(zs.BadInputError, pattern, zs.beams, *arguments)
        self.assertRaisesRegex(TypeError, "needs ends", zs.beams, CORNERS, 1)


if __name__ == "__main__":
    main()
