"""mesh("FILE") in formula text, through each command of the program."""

import math
import struct

from program import ProgramTest, main

QUADS = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def box(lo, hi):
    corners = [[(lo, hi)[i >> k & 1][k] for k in range(3)] for i in range(8)]
    return [[corners[i] for i in face] for a, b, c, d in QUADS for face in ((a, b, c), (a, c, d))]


def grown_volume(a, b, c, r):
    """Steiner's formula for a box."""
    return (
        a * b * c + 2 * r * (a * b + b * c + c * a) + math.pi * r * r * (a + b + c) + 4 / 3 * math.pi * r**3
    )


class ImportedMeshes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("box.stl", box((0, 0, 0), (3, 2, 1)))

    def save(self, name, triangles):
        faces = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles)
        (self.folder / name).write_bytes(struct.pack("<80xI", len(triangles)) + b"".join(faces))

    def expect_volume(self, formula, volume, width):
        found = self.report("measure", formula, "--level", "6")["volume"]
        self.assertTrue(found["lo"] <= volume <= found["hi"] < found["lo"] + width, (formula, found, volume))

    def test_an_offset_box_has_its_volume(self):
        self.expect_volume('offset(mesh("box.stl"), 0.5)', grown_volume(3, 2, 1, 0.5), 0.05)
        self.expect_volume('offset(mesh("box.stl"), -0.25)', 2.5 * 1.5 * 0.5, 0.1)
        self.expect_volume('mesh("box.stl", z, 2x, y) < 0.25', grown_volume(3, 2, 1, 0.25) / 2, 0.05)

    def test_both_meshers_give_that_volume(self):
        formula, volume = 'offset(mesh("box.stl"), 0.5)', grown_volume(3, 2, 1, 0.5)
        uniform = self.report("mesh", formula, "--level", "6")
        self.assertAlmostEqual(uniform["volume"], volume, delta=0.02)
        self.assertEqual(uniform["unresolved_cells"], 0)
        adaptive = self.report("mesh", formula, "--tolerance", "0.01")
        self.assertAlmostEqual(adaptive["volume"], volume, delta=0.1)
        self.assertTrue(adaptive["tolerance_proven"])

    def test_buried_faces_do_not_show_in_a_shell(self):
        self.save(
            "parts.stl", box((0, 0, 0), (1, 2, 1)) + box((1, 0, 0), (2.5, 2, 1)) + box((2, 0, 0), (3, 2, 1))
        )
        self.expect_volume('shell(mesh("parts.stl"), 0.25)', 6 - 2.5 * 1.5 * 0.5, 0.25)

    def test_a_part_far_from_the_origin(self):
        self.save("far.stl", box((1e6, -1e6, 0), (1e6 + 3, 2 - 1e6, 1)))
        self.expect_volume('offset(mesh("far.stl"), 0.5)', grown_volume(3, 2, 1, 0.5), 0.05)

    def test_the_device_gives_the_same_bytes_as_the_cpu(self):
        self.save("parts.stl", box((0, 0, 0), (3, 2, 1)) + box((1, 0.5, 0.5), (2.2, 2.4, 1.7)))
        words = ('shell(offset(mesh("parts.stl"), 0.3), 0.4)', "--level", "5", "--rounding", "emulated")
        for precision in ("f32", "f64"):
            self.succeed("mesh", *words, "--precision", precision, "-o", "device.ply")
            done = self.run_program(
                "mesh", *words, "--precision", precision, "--device", "cpu", "--threads", "1", "-o", "cpu.ply"
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(
                (self.folder / "device.ply").read_bytes(), (self.folder / "cpu.ply").read_bytes()
            )

    def test_refusals(self):
        self.save("sheet.stl", box((0, 0, 0), (3, 2, 1))[:2])
        self.refuse(
            "sheet.stl: the mesh has no inside: 100% of its area is in open sheets",
            "mesh",
            'mesh("sheet.stl")',
        )
        self.refuse("mesh", "mesh", 'mesh("box.stl", x)')
        before = (self.folder / "box.stl").read_bytes()
        self.assertNotEqual(
            self.run_program("mesh", 'mesh("box.stl")', "--level", "3", "-o", "box.stl").returncode, 0
        )
        self.assertEqual((self.folder / "box.stl").read_bytes(), before)

    def test_an_older_model_may_define_the_name(self):
        self.expect_volume("mesh = sphere(1); mesh", 4 / 3 * math.pi, 0.05)


if __name__ == "__main__":
    main()
