"""What the package's calls give: the program's own results, in arrays that are not copies."""

import ctypes
import gc
import math
import unittest
import warnings
from fractions import Fraction

from formats import is_closed, read_png, read_stl
from package import np, torus, zs
from program import DEVICE, ProgramTest, main
from vtk_samples import ball

TORUS = ("hypot(hypot(x,y)-1,z)-0.25", "--box", "-1.5:1.5")
HERE = {"device": DEVICE}


def address(array):
    return array.__array_interface__["data"][0]


class Results(ProgramTest):
    def same_files(self, first, second):
        self.assertEqual((self.folder / first).read_bytes(), (self.folder / second).read_bytes())

    def test_mesh(self):
        mesh = zs.mesh(torus, box=(-1.5, 1.5), level=6, **HERE)
        report = self.report("mesh", *TORUS, "--level", "6", "-o", "program.ply")
        mesh.save(self.folder / "package.ply")
        self.same_files("program.ply", "package.ply")
        self.assertEqual(
            (len(mesh.triangles), mesh.volume, mesh.device), (report["triangles"], report["volume"], DEVICE)
        )
        self.assertTrue(mesh.topology_proven)
        self.assertTrue(is_closed([tuple(map(tuple, corners)) for corners in mesh.vertices[mesh.triangles]]))
        self.assertLess(abs(torus(*mesh.vertices.T)).max(), 1e-4)
        self.assertGreater(torus(*(mesh.vertices + 0.01 * mesh.normals).T).min(), 0.009)
        self.assertIn("proven", repr(mesh))

    def test_mesh_options(self):
        block = zs.box(1, 1, 1).rotate(0.3)
        self.assertIsNone(zs.mesh(torus, plain=True, level=4, **HERE).normals)
        self.assertAlmostEqual(zs.mesh(block, sharp=True, level=4, **HERE).volume, 1, 4)
        self.assertLess(len(zs.mesh(block, sharp=True, simplify=0.01, level=4, **HERE).triangles), 100)
        part = zs.mesh(block, tolerance=0.01, **HERE)
        self.assertEqual((part.tolerance, part.tolerance_proven, part.parts, part.voids), (0.01, True, 1, 0))
        self.assertAlmostEqual(part.area, 6, 5)
        self.assertEqual(repr(part), "<Mesh: 8 vertices, 12 triangles, tolerance 0.01, proven>")
        self.assertEqual(
            np.ptp(zs.mesh(zs.z - 0.1, box=(-1, 1), open=True, level=3, **HERE).vertices[:, 2]), 0
        )
        self.assertEqual(zs.mesh(1, box=(-1, 1), **HERE).vertices.shape, (0, 3))
        self.assertEqual(zs.mesh(zs.sphere(1).translate(1e6), level=4, **HERE).vertices.dtype, np.float64)
        whole, pieces = (zs.mesh(torus, level=8, memory=cap, **HERE) for cap in (0, "4M"))
        self.assertEqual(pieces.triangles.shape, whole.triangles.shape)
        self.assertAlmostEqual(
            pieces.vertices[pieces.triangles].sum(dtype=float),
            whole.vertices[whole.triangles].sum(dtype=float),
        )

    def test_the_default_is_adaptive(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            block, frame = (
                zs.mesh(zs.box(2, 4, 4), **HERE),
                zs.contour(zs.rectangle(3, 4) - zs.rectangle(1, 1), **HERE),
            )
        self.assertEqual(
            (len(block.triangles), block.tolerance_proven, block.tolerance_loosened), (12, True, False)
        )
        self.assertAlmostEqual(block.tolerance, 6 / 4000, delta=2e-4)
        self.assertEqual([len(line) for line in frame.polylines], [4, 4])
        self.assertEqual((frame.tolerance_proven, frame.parts, frame.voids), (True, 1, 1))
        self.assertEqual(len(zs.Engine(zs.box(2, 4, 4), **HERE).mesh().triangles), 12)
        self.assertEqual(zs.mesh(zs.box(2, 4, 4), plain=True, **HERE).level, 7)

    def test_arguments_win_over_the_model(self):
        for call, shape in ((zs.mesh, "box(1, 1, 1)"), (zs.contour, "rectangle(1, 1)")):
            model = f"tolerance: 1/16; level: 3; {shape}"
            self.assertEqual(call(model, **HERE).tolerance, 1 / 16)
            self.assertEqual(call(model, tolerance=1 / 32, **HERE).tolerance, 1 / 32)
            self.assertIsNone(call(model, level=3, **HERE).tolerance)
            self.assertIsNone(call(f"level: 3; {shape}", **HERE).tolerance)
        self.assertEqual(len(zs.mesh("cell: 0.3; box(1, 1, 1)", level="auto", **HERE).triangles), 12)
        self.assertRaisesRegex(zs.BadInputError, "not both", zs.mesh, torus, level="auto", cell=0.1)
        self.assertEqual(zs.mesh("box(1, 1, 1)", level=14, tolerance=0.01).device, "cpu")

    def test_a_missed_part_is_told(self):
        plate = zs.box(1, 1, 0.004).translate(0, 0, 0.03)
        self.assertWarnsRegex(zs.ResultWarning, "thin", zs.mesh, plate, box=(-1, 1), level=5, **HERE)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            zs.mesh(torus, level=5, **HERE)

    def test_arrays_are_views_that_keep_their_owner(self):
        mesh = zs.mesh(torus, level=6, **HERE)
        in_c = ctypes.c_void_p()
        zs._library.lib.zs_mesh_arrays(mesh._handle, ctypes.byref(in_c), None)
        self.assertEqual(address(mesh.vertices), in_c.value)
        picture = zs.render(torus, size=64, **HERE)
        self.assertEqual(address(np.asarray(picture)), address(picture.pixels))
        views = [mesh.vertices, mesh.triangles[5:], mesh.normals, picture.pixels, picture.depths]
        views += [zs.cells(torus, level=5, **HERE).keys, zs.contour(zs.circle(1), **HERE).polylines[0]]
        copies = [view.copy() for view in views]
        del mesh, picture
        gc.collect()
        zs.mesh(zs.sphere(1), level=6, **HERE)
        for view, copy in zip(views, copies):
            np.testing.assert_array_equal(view, copy)
            self.assertFalse(view.flags.owndata or view.flags.writeable)

    def test_cells(self):
        for formula, level in (("x^2 = 2", 40), ("x^2+2y^2-1", 6), (TORUS[0], 4)):
            cells = zs.cells(formula, box=(-1.5, 1.5), level=level, **HERE)
            report = self.report("cells", formula, *TORUS[1:], "--level", str(level), "-o", "cells.csv")
            self.assertEqual((len(cells), cells.digest), (report["cells"], report["digest"]))
            self.assertEqual(
                [level.cells for level in cells.levels], [level["cells"] for level in report["levels"]]
            )
            rows = np.loadtxt(self.folder / "cells.csv", np.int64, delimiter=",", skiprows=1, ndmin=2)
            np.testing.assert_array_equal(cells.indices, rows)
            self.assertLess(abs(zs.Model(formula)(*cells.centres.T)).max(), 4 * cells.size[0])
            cells.save(self.folder / "own.csv")
            self.same_files("cells.csv", "own.csv")
        corner = zs.cells(np.hypot(zs.x - 1, zs.y - 1), box=(0, 1), level=32, **HERE)
        self.assertEqual(corner.indices.tolist()[-1], [2**32 - 1, 2**32 - 1])
        self.assertEqual(zs.cells(zs.x, box=(-1, 1), level=0, **HERE).indices.tolist(), [[0]])
        self.assertEqual(zs.cells(zs.x, box=[(1, 2), (0, 1)], **HERE).centres.shape, (0, 2))

    def test_engine(self):
        engine = zs.Engine(zs.sphere(zs.parameter("r", 1)), box=(-2, 2), level=5, **HERE)
        first = engine.mesh()
        engine.set(r=1.5)
        second, bracket = engine.mesh(), engine.measure().volume
        self.assertRaisesRegex(zs.BadInputError, "no parameter 'q'", engine.set, q=1)
        del engine
        self.assertAlmostEqual(second.volume / first.volume, 1.5**3, 1)
        self.assertTrue(bracket.lo < 4.5 * math.pi < bracket.hi)

    def test_a_found_box_follows_the_parameters(self):
        engine = zs.Engine(zs.sphere(zs.parameter("r", 1)), level=5, **HERE)
        for radius in (3, Fraction(16, 3), 0.25):
            engine.set(r=radius)
            self.assertAlmostEqual(engine.mesh().volume / radius**3, 4 / 3 * math.pi, 1)
        engine = zs.Engine("param a = 1; x^2 + y^2 + a z^2 - 1", level=5, **HERE)
        self.assertRaisesRegex(zs.LimitError, "give one", engine.set, a=0)
        self.assertAlmostEqual(engine.mesh().volume, 4 / 3 * math.pi, 1)

    def test_contour_and_measure(self):
        washer = zs.circle(2) - zs.circle(1)
        contour = zs.contour(washer, tolerance=1e-4, **HERE)
        self.assertEqual(contour.closed, [True, True])
        self.assertAlmostEqual(contour.area, 3 * math.pi, 3)
        contour.save(self.folder / "washer.svg", units="in")
        self.assertIn('in"', (self.folder / "washer.svg").read_text())
        area, centre, _ = zs.measure(washer.translate(1), tolerance=1e-5, **HERE)
        self.assertTrue(area.lo < 3 * math.pi < area.hi < area.lo + 1e-5)
        self.assertTrue(len(centre) == 2 and centre[0].lo < 1 < centre[0].hi)

    def test_bound_and_roots(self):
        lo, hi, defined = zs.bound(lambda x: x * np.exp(-x), box="0:4", tolerance=1e-9)
        self.assertTrue(lo <= 0 and 1 / math.e < hi < 1 / math.e + 1e-9 and defined == "everywhere")
        self.assertEqual(zs.bound(np.sqrt, box=(-2, -1)).defined, "nowhere")
        x, y = zs.x, zs.y
        for system in (
            "x^2+y^2 = 1; y = x^2",
            [x**2 + y**2 == 1, "y = x^2"],
            lambda x, y: (x * x + y * y - 1, y - x * x),
        ):
            roots = zs.roots(system)
            self.assertEqual([root.status for root in roots], ["unique", "unique"])
            self.assertAlmostEqual(roots[1].lo[1], (math.sqrt(5) - 1) / 2)
        self.assertEqual(len(zs.roots(np.sin, box=(1, 10))), 3)
        moved = zs.roots([x - zs.parameter("a", 0), "y - b"], box=(-9, 9), params={"a": 1, "b": 2})
        np.testing.assert_allclose(moved[0].lo, (1, 2))
        self.assertIsNone(zs.find_box(x**2 + 1))

    def test_plot(self):
        plot = zs.plot(zs.y**2 == zs.x**3 - zs.x, box=(-2, 2), size=(300, 200), title="é", **HERE)
        self.succeed(
            "plot", "y^2 = x^3-x", "--box", "-2:2", "--size", "300x200", "--title", "é", "-o", "a.png"
        )
        self.assertEqual(plot._repr_png_(), (self.folder / "a.png").read_bytes())
        np.testing.assert_array_equal(plot, read_png(self.folder / "a.png").rows[::-1])
        modes = [
            zs.plot(model, size=200, **HERE).mode
            for model in (np.sin, zs.circle(1), zs.x * zs.y - 1, "y < x")
        ]
        self.assertEqual(modes, ["graph", "region", "curve", "region"])
        self.assertEqual(zs.plot(zs.circle(1), bare=True, level=5, **HERE).pixels.shape, (32, 32, 3))

    def test_render(self):
        picture = zs.render(torus, box=(-1.5, 1.5), size=(80, 60), samples=2, colours=["#102030"], **HERE)
        self.succeed(
            "render", *TORUS, "--size", "80x60", "--samples", "2", "--colour", "102030", "-o", "a.png"
        )
        picture.save(self.folder / "b.png")
        self.same_files("a.png", "b.png")
        far = zs.render(
            "sphere(r)",
            "z - 9",
            params={"r": 2},
            box=(-3, 3),
            size=33,
            camera=(0, -9, 0),
            look_at=(0, 0, 0),
            floor=False,
            tolerance=1e-4,
            **HERE,
        )
        self.assertAlmostEqual(far.depths[16, 16], 7, 3)
        self.assertEqual(far.depths[0, 0], math.inf)
        self.assertWarnsRegex(zs.ResultWarning, "ran out", zs.render, torus, size=16, max_steps=1, **HERE)

    def test_no_result_replaces_an_input(self):
        scan, text = self.folder / "scan.vtk", self.folder / "part.zs"
        scan.write_bytes(ball(5))
        text.write_text("sphere(0.5)\n")
        for name in ("scan.png", "scan.svg"):
            (self.folder / name).symlink_to(scan)
        (self.folder / "part.stl").symlink_to(text)
        field, small = zs.Field.load(scan), {"box": (-1, 1), "level": 3, **HERE}
        flat = field(zs.x, zs.y, 0)
        heat = zs.solve("x^2+y^2-1", source=flat, **small)
        for result, name in (
            (zs.mesh(field() < 0, **small), "scan.vtk"),
            (zs.mesh(zs.Model(f'field("{scan}")').translate(0.1), **small), "scan.vtk"),
            (zs.mesh(text, **small), "part.stl"),
            (zs.cells(flat, **small), "scan.vtk"),
            (zs.contour(flat, **small), "scan.svg"),
            (zs.plot(flat, **small), "scan.svg"),
            (zs.render("sphere(0.1)", field(), size=16, box=(-1, 1), **HERE), "scan.png"),
            (heat, "scan.vtk"),
            (heat, "scan.png"),
            (heat.draw(), "scan.png"),
        ):
            with self.subTest(repr(result)):
                self.assertRaisesRegex(
                    zs.BadInputError,
                    f"{name}: it is the same file as the input",
                    result.save,
                    self.folder / name,
                )
        self.assertEqual((scan.read_bytes(), text.read_text()), (ball(5), "sphere(0.5)\n"))

    def test_an_input_that_is_gone_hinders_nothing(self):
        """The system may give its inode to the next new file."""
        scan = self.folder / "scan.vtk"
        scan.write_bytes(ball(5))
        mesh = zs.mesh(f'field("{scan}")', box=(-1, 1), level=3, **HERE)
        scan.unlink()
        for _ in range(2):
            mesh.save(self.folder / "ball.stl")
        self.assertEqual(len(read_stl(self.folder / "ball.stl")[1]), len(mesh.triangles))

    def test_models_show_themselves(self):
        for model in (torus, zs.gyroid(9, 1), zs.circle(1), np.tan):
            (self.folder / "shown.png").write_bytes(zs.Model(model)._repr_png_())
            self.assertGreater(
                len({pixel for row in read_png(self.folder / "shown.png").rows for pixel in row}), 20
            )

    def test_bad_options(self):
        for kind, words, options in (
            (TypeError, "did you mean 'level'", {"levle": 3}),
            (TypeError, "whole number", {"level": 2.5}),
            (zs.BadInputError, "level must be", {"level": 2**32 + 3}),
            (zs.Error, "21", {"level": 22}),
            (zs.BadInputError, "not both", {"level": 3, "cell": 1}),
            (zs.BadInputError, "positive", {"cell": 0}),
            (zs.BadInputError, "one such pair", {"box": [(-1, -1, -1), (1, 1, 1)]}),
            (zs.BadInputError, "2 ranges", {"box": [(-1, 1), (-1, 1)]}),
            (zs.BadInputError, "box", {"box": (1, -1)}),
            (zs.BadInputError, "'cpu'", {"device": "gpu"}),
            (zs.BadInputError, "512M", {"memory": "lots"}),
            (zs.LimitError, "cells", {"level": 7, "max_cells": 1e3}),
        ):
            with self.subTest(options):
                self.assertRaisesRegex(kind, words, zs.mesh, torus, **{**HERE, **options})
        self.assertRaisesRegex(zs.LimitError, r"box=\(-2, 2\)", zs.mesh, zs.gyroid(1, 0.1))
        self.assertRaisesRegex(zs.BadInputError, "at most 2D", zs.plot, torus)
        mesh = zs.mesh(torus, level=4, **HERE)
        self.assertRaisesRegex(zs.BadInputError, "extension", mesh.save, self.folder / "a.step")
        self.assertRaisesRegex(zs.BadInputError, "null", mesh.save, f"{self.folder}/a.stl\0.stl")
        self.assertEqual(self.listing(), [])
        mesh.save(self.folder / "a.stl")
        self.assertEqual(len(read_stl(self.folder / "a.stl")[1]), len(mesh.triangles))

    @unittest.skipIf(DEVICE == "cuda", "for the CPU and Vulkan")
    def test_no_device_arrays(self):
        mesh, picture = zs.mesh(torus, level=4, **HERE), zs.render(torus, size=8, **HERE)
        for result, name in (
            (mesh, "vertices"),
            (mesh, "normals"),
            (picture, "pixels"),
            (zs.cells(zs.x, box=(-1, 1), **HERE), "keys"),
        ):
            self.assertRaisesRegex(zs.UnsupportedError, "on CUDA", getattr, result, f"device_{name}")

    def test_capsules(self):
        """With host memory in a GPU's place, and a device that NumPy can read."""

        class OnHost(zs.DeviceArray):
            def __dlpack_device__(self):
                return 1, 7

        source = np.arange(6, dtype=np.uint32)
        array = np.from_dlpack(OnHost(source, address(source), (2, 3), np.uint32))
        self.assertEqual((address(array), array.tolist()), (address(source), [[0, 1, 2], [3, 4, 5]]))
        self.assertEqual(array.__dlpack_device__(), (1, 7))
        self.assertFalse(array.flags.writeable)
        self.assertIn('"dltensor"', repr(OnHost(source, address(source), (6,), np.uint32).__dlpack__()))
        self.assertRaises(BufferError, OnHost(source, address(source), (6,), np.uint32).__dlpack__, copy=True)

    @unittest.skipUnless(DEVICE == "cuda", "for a GPU")
    def test_dlpack(self):
        consumers = []
        for name, fetch in (("cupy", lambda a: a.get()), ("torch", lambda a: a.cpu().numpy())):
            try:
                consumers.append((__import__(name).from_dlpack, fetch))
            except ImportError:
                continue
        if not consumers:
            self.skipTest("needs CuPy or PyTorch")
        results = {
            ("vertices", "triangles", "normals"): zs.mesh(torus, level=6, **HERE),
            ("keys",): zs.cells(torus, level=6, **HERE),
            ("pixels", "depths"): zs.render(torus, size=(40, 30), **HERE),
        }
        taken = [
            (take(getattr(result, f"device_{name}")), fetch, getattr(result, name).copy())
            for names, result in results.items()
            for name in names
            for take, fetch in consumers
        ]
        results.clear()
        gc.collect()
        zs.mesh(torus, level=7, **HERE)
        for array, fetch, expected in taken:
            np.testing.assert_array_equal(fetch(array), expected)
        for take, _ in consumers:
            self.assertEqual(tuple(take(zs.mesh(1, box=(0, 1), **HERE).device_vertices).shape), (0, 3))


if __name__ == "__main__":
    main()
