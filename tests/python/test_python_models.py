"""Models from Python: they mean what NumPy and formula text mean, and mistakes explain themselves."""

import copy
import math
import operator
import pickle
from pathlib import Path

from package import np, torus, zs
from program import ProgramTest, main

x, y, z = zs.x, zs.y, zs.z
POINTS = np.random.default_rng(1).uniform(-3, 3, (3, 200))
GEAR = Path(__file__).parents[2] / "demos/models/gear.zs"


class Meaning(ProgramTest):
    def same(self, model, expected):
        """As text, or as values."""
        expected = zs.Model(expected)(*POINTS) if isinstance(expected, str) else expected
        np.testing.assert_allclose(zs.Model(model)(*POINTS), expected, rtol=1e-11, atol=1e-12)

    def as_numpy(self, function):
        with np.errstate(all="ignore"):
            self.same(function, function(*POINTS))

    def test_ufuncs(self):
        known = [getattr(np, name, None) for name in zs._expr.UFUNCS]
        ufuncs = [u for u in known if isinstance(u, np.ufunc) and not u.types[-2].endswith("?")]
        self.assertGreater(len(ufuncs), 45)
        for u in ufuncs:
            with self.subTest(u.__name__):
                self.as_numpy(lambda x, y, z, u=u: u(*(x, y)[: u.nin]))
                self.as_numpy(lambda x, y, z, u=u: u(*(1.5, y)[-u.nin :]))

    def test_operators(self):
        for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
            apply = getattr(operator, name)
            for other in (2, -0.75, np.float32(1.5), np.int64(3), np.array(0.5)):
                with self.subTest(name=name, other=other):
                    self.as_numpy(lambda x, y, z, o=apply, n=other: o(x, n) + o(n, abs(y)))
        self.same(
            lambda x: round(x) + math.floor(x) - math.ceil(+x) * math.trunc(-x),
            "rint(x) + floor(x) + ceil(x) trunc(x)",
        )

    def test_numpy_idioms(self):
        turn = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
        self.as_numpy(
            lambda x, y, z: np.clip(x, -1, 2) + np.clip(y, None, z) + np.round(z, 1) + np.clip(0.5, x, 4)
        )
        self.as_numpy(lambda x, y, z: np.sqrt(np.sum((turn @ np.array([x, y, z])) ** 2, axis=0)))
        self.as_numpy(lambda x, y, z: np.sin(np.abs(np.array([x, y]))).sum(axis=0) + np.polyval([1, 2, 3], z))
        self.same(lambda x, y, z: np.linalg.norm(np.array([x, y, z]) - [1, 0, 0]), "hypot(x - 1, y, z)")
        self.same(lambda x: np.sum(np.cos(x * np.arange(1, 3))), "cos(x) + cos(2x)")

        def box(*point):
            beyond = np.abs(point) - (0.5, 1, 1.5)
            return np.linalg.norm(zs.maximum(beyond, 0)) + zs.minimum(zs.maximum(beyond), 0)

        self.same(box, "box(1, 2, 3)")

    def test_own_functions(self):
        for name, function in vars(zs._functions).items():
            if (getattr(function, "__doc__", None) or "").startswith("The expression "):
                call = function.__doc__.split()[2].partition("(")[0]
                operands = ("x", "y", "z")[: function.__doc__.count(",") + 1]
                with self.subTest(name):
                    self.same(
                        getattr(zs, name)(*(x, y, z)[: len(operands)]), f"{call}({', '.join(operands)})"
                    )

    def test_arguments(self):
        self.same(lambda x, y, radius=2: x * y - radius, "x y - 2")
        self.same(lambda x, y=0, z=0: x + y * z, "x + y z")
        self.same(np.sin, "sin(x)")
        self.same(lambda: zs.sphere(1), "sphere(1)")
        self.same(-1, "-1")
        self.assertEqual([zs.Model(m).dimension for m in (3, np.cos, np.hypot, torus)], [0, 1, 2, 3])

    def test_numbers_are_exact(self):
        self.assertEqual(zs.bound(x - 0.1, box=(0.1, 0.1))[:2], (0, 0))
        self.assertLess(zs.bound("x - 0.1", box=(0.1, 0.1)).lo, zs.bound("x - 0.1", box=(0.1, 0.1)).hi)
        self.assertEqual(zs.bound("x - r", box=(0.1, 0.1), params={"r": 0.1})[:2], (0, 0))
        self.assertGreater(zs.bound(zs.pi - np.pi, box=(0, 1)).hi, 0)

    def test_shapes(self):
        a, b, flat = (
            zs.box(1, 2, 3).translate(0.5, 0.25),
            zs.sphere(2),
            zs.polygon([(0, 0), (2, 0), (1, 1.5)]),
        )
        names = "a = translate(box(1, 2, 3), 0.5, 0.25); b = sphere(2); flat = polygon(0, 0, 2, 0, 1, 1.5);"
        for text, shape in {
            "union(a, b, z - 1)": a | b | (z < 1),
            "intersection(1 - z, a, x)": (z >= 1) & a & x,
            "union(x, y, z)": x | y | "z",
            "difference(a, b, 1 - x)": a - b - (np.float64(1) < x),
            "-b": ~b,
            "smooth_union(a, b, flat, 0.5)": zs.union([a, b, flat], blend=0.5),
            "smooth_intersection(a, b, 0.5)": zs.intersection(a, b, blend=0.5),
            "difference(a, b, flat)": zs.difference(shape for shape in (a, b, flat)),
            "rotate(a, 1, 1, 2, 3)": a.rotate(1, np.array([1, 2, 3])),
            "rotate_z(rotate_y(rotate_x(a, 1), 2), 30°)": a.rotate_x(1).rotate_y(2).rotate_z(zs.radians(30)),
            "scale(scale(a, 2), 1, 2, 3)": a.scale(2).scale(1, 2, 3),
            "mirror(translate(a, 0, 0, 1), 1, 2)": a.translate(dz=1).mirror((1, 2)),
            "bend(twist(a, 0.5), 9)": a.twist(0.5).bend(9),
            "repeat_polar(repeat_linear(a, 2, 1, 0, 2), 3)": a.repeat_linear(2, (1, 0, 2)).repeat_polar(3),
            "morph(extrude(flat, 2), revolve(flat), 0.25)": flat.extrude(2).morph(flat.revolve(), 0.25),
            "shell(offset(a, 0.5), 0.25)": a.offset(0.5).shell(0.25),
            "capsule_between(1, 0, 1, 2, 3, 4, 5)": zs.capsule_between(1, (0, 1, 2), (3, 4, 5)),
            "plane(1, 2, 3, 4)": zs.plane((1, 2, 3), 4),
            "extrude(circle(1 + z/4), 3)": zs.circle(1 + z / 4).extrude(3),
            "translate(a, 1, 0) + b": a(x - 1, y, z) + b.value,
        }.items():
            with self.subTest(text):
                self.same(shape, names + text)
        sized = {"rounded_box": (3, 4, 5, 1), "cone": (2, 3, 1), "ellipsoid": (1, 2, 3), "cylinder": (1, 3)}
        for name in ("capsule", "torus", "rectangle", "gyroid", "schwarz_p", "diamond", *sized):
            self.same(getattr(zs, name)(*sized.get(name, (3, 1))), f"{name}{sized.get(name, (3, 1))}")

    def test_text_and_files(self):
        path = self.folder / "größe.zs"
        path.write_bytes("\ufeffparam r = 1\r\nbox: -2r:2r\r\nlevel: 4\r\nsphere(r)\r\n".encode())
        for source in (path, str(path), path.read_text("utf-8")):
            self.same(
                zs.Model(source, {"r": "3/2"}).translate(1) - zs.sphere(1),
                "max(translate(sphere(1.5), 1, 0), -sphere(1))",
            )
            cells = zs.cells(source, params={"r": 2})
            self.assertEqual((cells.box[0], cells.level), ((-4, 4), 4))
        self.assertEqual(zs.Model(GEAR, {"teeth": 31}).params["teeth"], 31)

    def test_bytes_that_are_not_utf8(self):
        path = self.folder / "old.zs"

        def sources(text):
            path.write_bytes(text.encode("cp1252"))
            return path, path.read_text("utf-8", "surrogateescape")

        for source in sources("x - 1 # größe"):
            self.same(zs.Model(source), "x - 1")
            self.assertEqual(len(zs.roots(source, box=(0, 3))), 1)
        for source in sources("x - w # größe"):
            self.assertRaisesRegex(zs.BadInputError, "x - w # gr\ufffd+e", zs.Model, source)
        for source in sources("x² - 1"):
            self.assertRaisesRegex(zs.BadInputError, "not valid UTF-8.*iconv", zs.Model, source)

    def test_parameters(self):
        both = zs.sphere(zs.parameter("a", 1)) | zs.Model("param b = 2; param c = 3; b x + c")
        self.assertEqual(both.params, {"a": 1, "b": 2, "c": 3})
        self.same(zs.Model(both, {"a": 4, "b": 5}), "min(sphere(4), 5x + 3)")
        self.assertEqual(both.params["a"], 1)
        self.assertGreater(zs.mesh(zs.sphere(zs.parameter("r", 1)), params={"r": 3}, level=4).volume, 100)
        self.assertRaisesRegex(zs.BadInputError, "no parameter 'q'", zs.Model, both, {"q": 1})

    def test_fields(self):
        i, j, k = np.indices((4, 5, 6))
        inside = np.clip(POINTS, -1, 2)
        for dtype in ("f4", ">f8", "i2", "u1", "i8"):
            field = zs.Field((i + 2 * j + 3 * k).astype(dtype), origin=-1, spacing=(1, 2, 3))
            np.testing.assert_allclose(zs.Model(field())(*inside), inside.sum(axis=0) + 3, atol=1e-12)
        self.assertEqual(zs.find_box(zs.Model(field.box))[2][1] // 1, 14)
        self.assertEqual(zs.Model(zs.Field([[0, 1], [2, 3]], spacing=(2, 1)))(1, 1), 2)
        self.assertTrue(np.isnan(zs.Model(zs.Field(np.ma.masked_equal([1, 2, 9], 9)))(1.5)))
        self.assertRaisesRegex(zs.BadInputError, "complex", zs.Field, [1j])

    def test_long_chains(self):
        self.same(sum(x * k for k in range(20000)), POINTS[0] * 19999 * 10000)
        shape = zs.sphere(1)
        for _ in range(3000):
            shape = shape.translate(1 / 1024)
        self.same(shape, "translate(sphere(1), 3000/1024, 0)")

    def test_pickle(self):
        for model in (
            zs.Model(torus),
            zs.Model("x + r", {"r": 2}) | zs.polygon([(0, 0), (1, 0), (0, 1)]),
            zs.Model(z),
        ):
            self.same(pickle.loads(pickle.dumps(model)), model(*POINTS))

    def test_deep_models_are_pickled_and_copied(self):
        for count in (500, 50000):
            chain = x < 0
            for k in range(1, count):
                chain = chain | (x < k)
            for twin in (pickle.loads(pickle.dumps(chain)), copy.deepcopy(chain), copy.copy(chain)):
                self.assertEqual(twin(0), 1 - count)
        nested = zs.Model("x - r", {"r": 1})
        for _ in range(1500):
            nested = zs.Model(-nested(x))
        self.assertEqual(pickle.loads(pickle.dumps(nested))(3), 2)
        doubled = zs.union([x, y], blend=0.5).value
        for _ in range(60):
            doubled = doubled + doubled
        self.assertLess(len(pickle.dumps(doubled)), 5000)
        self.assertEqual(zs.Model(pickle.loads(pickle.dumps(doubled)))(1, 9), 2**60)
        self.assertEqual(copy.deepcopy(zs.Model(zs.Field([1, 3])()))(0.5), 2)


class Mistakes(ProgramTest):
    def test_what_cannot_be_traced(self):
        ball = zs.sphere(1)
        for words, functions in {
            "no truth value": (
                lambda x: x if x > 0 else -x,
                lambda x: 1 if x == 0 else x,
                lambda x: 1 if x != 0 else x,
                lambda x: x or 1,
                lambda x: 0 < x < 1,
                lambda x, y: max(x, y),
                lambda x, y: np.array([x, y]) > 0,
            ),
            "np.sin": (lambda x: math.sin(x), lambda x: float(x), lambda x: np.array([x], float)),
            r"x\*\*2": (lambda x: x ^ 2,),
            "no enclosure for nextafter": (lambda x: np.nextafter(x, 1),),
            "cut or subtract": (lambda x: ball - x, lambda x: x - ball, lambda: ball - 0.1),
            r"\.value": (
                lambda: ball + ball,
                lambda x: (x > 0) * x,
                lambda: np.sin(ball),
                lambda: zs.sin(ball),
            ),
            "returned None": (lambda x: None,),
            "not str": (lambda: zs.sphere("1"),),
        }.items():
            for index, function in enumerate(functions):
                with self.subTest(words=words, index=index):
                    self.assertRaisesRegex(TypeError, words, zs.Model, function)

    def test_messages_are_those_of_c(self):
        with self.assertRaises(zs.BadInputError) as caught:
            zs.Model("x + raduis")
        self.assertIn(str(caught.exception), self.run_program("cells", "x + raduis").stderr)
        self.assertIsInstance(caught.exception, ValueError)
        self.assertRaisesRegex(zs.BadInputError, r"^sphere\(radius\): radius must be positive", zs.sphere, -1)
        self.assertRaisesRegex(zs.BadInputError, "scale.*positive", zs.sphere(1).scale, 0)
        self.assertRaisesRegex(zs.BadInputError, "polygon", zs.polygon, [(0, 0), (1, 1), (1, 0), (0, 1)])
        self.assertRaisesRegex(zs.BadInputError, "NaN", zs.cells, x - math.nan, box=(0, 1))
        self.assertRaisesRegex(zs.BadInputError, "absent.zs", zs.Model, "absent.zs")
        self.assertRaises(zs.BadInputError, zs.Model, "x\0 + 1")


if __name__ == "__main__":
    main()
