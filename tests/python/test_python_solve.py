"""zs.solve: each kind of quantity and condition, and what a solution gives."""

from formats import read_png
from package import np, zs
from program import DEVICE, ProgramTest, main

SQUARE = {"box": [(0, 1), (0, 2)], "level": 5, "device": DEVICE}


def linear(x, y):
    return 1 + 2 * x - y


class Solve(ProgramTest):
    def test_it_is_the_program(self):
        solution = zs.solve("x^2+y^2-1", source=4, box=(-2, 2), level=6, exact="1-x^2-y^2", device=DEVICE)
        words = ("x^2+y^2-1", "--source", "4", "--box", "-2:2", "--level", "6", "--exact", "1-x^2-y^2")
        found = self.report("solve", *words, "-o", "program.vtk")
        solution.save(self.folder / "package.vtk")
        self.assertEqual(*((self.folder / name).read_bytes() for name in self.listing()))
        for name in ("cycles", "residual", "max_error", "min", "max", "mean", "unknowns"):
            self.assertEqual(getattr(solution, name), found[name], name)
        self.assertEqual(solution.boundaries["surface"].inflow, found["boundaries"]["surface"]["inflow"])
        self.assertEqual(np.isfinite(solution.u).sum(), solution.unknowns)

    def test_conditions_by_place(self):
        solution = zs.solve(
            -1,
            dirichlet=linear,
            neumann={"xmax": "2nx"},
            robin={"y": (3, 3 * linear(zs.x, zs.y) - zs.parameter("ny", 0))},
            **SQUARE,
        )
        x, y = np.meshgrid(*solution.centres, indexing="ij")
        self.assertLess(abs(solution.u - linear(x, y)).max(), 1e-6)
        self.assertAlmostEqual(solution(0.3, 0.7), 0.9, 6)
        self.assertLess(abs(solution.gradient([0.1, 0.5], 1) - (2, -1)).max(), 1e-5)
        self.assertAlmostEqual(solution.boundaries["xmax"].inflow, 4)
        self.assertEqual(solution([], []).shape, (0,))

    def test_arrays(self):
        grid = {"box": [(0, 1), (0, 2)], "cell": 1 / 16, "device": DEVICE, "tolerance": 1e-11}
        first = zs.solve(-1, source=linear, conductivity="1+x y", neumann={"xmin": "y"}, **grid)
        x, y = np.meshgrid(*first.centres, indexing="ij")
        second = zs.solve(-1, source=linear(x, y), conductivity=1 + x * y, neumann={"xmin": y[0]}, **grid)
        self.assertLess(abs(first.u - second.u).max(), 1e-9)
        with self.assertRaisesRegex(zs.BadInputError, r"shape \(32, 16\), but the grid has \(16, 32\)"):
            zs.solve(-1, source=x.T, **grid)

    def test_a_solution_is_data_for_the_next(self):
        disc = {"box": (-1.1, 1.1), "level": 7, "device": DEVICE}
        first = zs.solve(zs.circle(1), source=4, robin=(1, 0), **disc)  # 3 - r²
        second = zs.solve(zs.circle(1), source=first.u, robin=(1, first.u), **disc)
        self.assertAlmostEqual(second(0, 0), 2 + 5 / 4 + 3 / 4 - 1 / 16, 2)
        self.assertWarnsRegex(zs.ResultWarning, "xmin", zs.solve, zs.circle(1), dirichlet={"xmin": 1}, **disc)

    def test_periodic_in_3d(self):
        wave = np.sin(2 * zs.pi * zs.x) * np.cos(2 * zs.pi * zs.z)
        cube = {"box": (0, 1), "level": 5, "device": DEVICE}
        solution = zs.solve(-1, source=8 * zs.pi**2 * wave, periodic="xyz", exact=wave, **cube)
        self.assertEqual(solution.shape, (32, 32, 32))
        self.assertLess(solution.max_error, 4e-3)

    def test_pictures_outlive_the_next(self):
        solution = zs.solve(-1, dirichlet=linear, **SQUARE)
        first = solution.draw(size=(300, 320), title="first")
        before = first.pixels.copy()
        solution.draw(streamlines=8)
        first.save(self.folder / "first.png")
        self.assertTrue((np.array(read_png(self.folder / "first.png").rows[::-1]) == before).all())
        self.assertEqual(solution._repr_png_()[:4], b"\x89PNG")

    def test_errors(self):
        for kind, pattern, given in (
            (zs.BadInputError, "incompatible", {"source": 1, "neumann": 0}),
            (zs.LimitError, "did not converge", {"source": 1, "max_cycles": 1}),
            (zs.BadInputError, "two conditions", {"dirichlet": 1, "neumann": 0}),
            (zs.BadInputError, "two conditions", {"dirichlet": {"xmin": 1}, "periodic": "x"}),
            (zs.BadInputError, "a place must be", {"dirichlet": {"left": 1}}),
            (zs.BadInputError, "periodic must be", {"periodic": "w"}),
            (zs.BadInputError, "not a comparison", {"source": zs.x < 0.5}),
            (TypeError, "a pair", {"robin": 1}),
            (TypeError, "real numbers", {"source": np.ones((32, 32), complex)}),
        ):
            with self.subTest(given=given), self.assertRaisesRegex(kind, pattern):
                zs.solve(-1, **given, **SQUARE)


if __name__ == "__main__":
    main()
