"""Sums of blobs and networks, from arrays and written out, against NumPy's values."""

import math
import pickle
from fractions import Fraction

from package import np, zs
from program import DEVICE, TWIN_ROUNDING, ProgramTest, main

RANDOM = np.random.default_rng(1)
CENTRES, WIDTHS, WEIGHTS = (
    RANDOM.uniform(-2, 2, (40, 3)),
    RANDOM.uniform(0.4, 0.8, 40),
    RANDOM.normal(size=40),
)
POINTS = RANDOM.uniform(-2, 2, (3, 50))
LAYERS = [
    (RANDOM.normal(0, n**-0.5, (m, n)), RANDOM.normal(size=m)) for n, m in ((3, 24), (24, 24), (24, 24))
]
LAST = RANDOM.normal(size=24)


def operations(model):
    return zs._library.lib.zs_model_operations(model._handle)


def over_blobs(term):
    """The sum of term(dx, dy, dz, width) times the weights."""
    rows = list(zip(CENTRES.tolist(), WIDTHS.tolist(), WEIGHTS.tolist()))
    return lambda x, y, z: sum(w * term(x - a, y - b, z - c, s) for (a, b, c), s, w in rows)


def gaussian(x, y, z, s):
    return np.exp(-(x**2 + y**2 + z**2) / s**2)


def erf(h):
    return zs.erf(h) if h.dtype == object else np.vectorize(math.erf)(h)


def network(activation, join=lambda before, after: after):
    def function(*point):
        h = zs.array(point) if isinstance(point[0], zs.Expr) else np.stack(point, axis=-1)
        for number, (weights, biases) in enumerate(LAYERS):
            after = activation(h @ weights.T + biases)
            h = join(h, after) if number else after
        return np.dot(h, LAST) + 0.25

    return function


class Sums(ProgramTest):
    def expect(self, function, most_operations=None, model=None):
        """It has NumPy's values, and they lie within its bounds. With no limit it must stay as written."""
        model = zs.Model(function) if model is None else model
        if most_operations is None:
            self.assertGreater(operations(model), 100)
        else:
            self.assertLessEqual(operations(model), most_operations)
        points, values = POINTS[: model.dimension], function(*POINTS)
        np.testing.assert_allclose(model(*points), values, rtol=1e-10, atol=1e-11)
        for point, value in zip(points.T[:2], values):
            bound = zs.bound(model, box=[(at - 1e-3, at + 1e-3) for at in point])
            self.assertTrue(value - 0.2 < bound.lo <= value <= bound.hi < value + 0.2, (bound, value))

    def test_blobs_as_people_write_them(self):
        terms = [
            gaussian,
            lambda x, y, z, s: np.exp(-0.5 * ((x / s) ** 2 + (y / (2 * s)) ** 2 + (3 * z) ** 2)) / s,
            lambda x, y, z, s: np.exp(-((np.hypot(np.hypot(x, y), z) / s) ** 2)),
            lambda x, y, z, s: np.exp(-(np.sqrt(x * x + y * y + z * z) ** 2) * s),
            lambda x, y, z, s: np.exp(-s * x * x - y * y / s - z * z),
            lambda x, y, z, s: np.exp(-(x**2)) * np.exp(-((1 - y) ** 2) / s) * np.exp(-(z**2)),
            lambda x, y, z, s: np.exp(-2.3 * ((x**2 + y**2 + z**2) / s**2 - 1)),
            lambda x, y, z, s: np.exp(-4 * (np.sqrt(x**2 + y**2 + z**2) - s)),
            lambda x, y, z, s: np.exp(-np.hypot(x, y) / s),
            lambda x, y, z, s: np.maximum(4 * s**2 - x**2 - y**2 - z**2, 0) ** 3 / 9,
            lambda x, y, z, s: np.exp(-(x**2 + y**2) / s),
            lambda x, y, z, s: gaussian(x, y, z, s) - 2 * np.exp(-np.hypot(x, z)),
        ]
        for number, term in enumerate(terms):
            with self.subTest(number):
                self.expect(over_blobs(term), 3)

    def test_blobs_among_other_things(self):
        blobs = over_blobs(gaussian)
        self.expect(lambda x, y, z: np.sin(x) - 3 * (blobs(x, y, z) + y * z) / 7 + 1, 8)
        self.expect(lambda x, y, z: blobs(x, y, z) * blobs(y, z, x) + blobs(x, y, z), 4)
        self.expect(lambda x, y, z: blobs(blobs(x, y, z), y, z), 2)
        self.expect(
            lambda x, y, z: blobs(y - 2, 1 - x, z), 3, zs.Model(blobs).rotate_z(zs.pi / 2).translate(1, 2, 0)
        )
        self.expect(lambda x, y, z: blobs(0.6 * x + 0.8 * y, 0.6 * y - 0.8 * x, z), 7)
        squares = ((zs.array([zs.x, zs.y, zs.z]) - CENTRES) ** 2).sum(axis=1)
        self.expect(blobs, 1, zs.Model(WEIGHTS @ np.exp(-squares / WIDTHS**2)))
        model = zs.Model(blobs(zs.x, zs.y, zs.z) + gaussian(zs.x, zs.y, zs.z, zs.parameter("s", 1)))
        self.expect(lambda *p: blobs(*p) + gaussian(*p, 2), 12, zs.Model(model, {"s": 2}))

    def test_a_sum_of_blobs_as_a_coordinate_of_another(self):
        def warped(x, y, z):
            w = (x + sum(np.exp(-((x - i / 64) ** 2) - (y - i / 32) ** 2) for i in range(32))) / 8
            return sum(np.exp(-(w**2) - (y - i / 16) ** 2) for i in range(32)) - 10

        bound = zs.bound(warped, box=(0.5, 0.5001))
        self.assertLessEqual(bound.lo, warped(0.5, 0.5, 0.5))
        self.assertLessEqual(warped(0.5, 0.5, 0.5), bound.hi)

    def test_a_deep_network_that_is_zero_on_a_region_stays(self):
        def plateau(x, y, z):
            h = np.maximum(LAYERS[0][0] @ zs.array([x, y, z]) - 4, 0)
            return np.abs(LAST) @ np.maximum(np.abs(LAYERS[1][0]) @ h - 0.1, 0) <= 0

        self.assertAlmostEqual(zs.measure(plateau, box=(-1, 1), level=3).volume.lo, 8)

    def test_what_is_no_blob_stays(self):
        for number, term in enumerate(
            [
                lambda x, y, z, s: np.exp(-(x**2) - y**2 + z**2 / 9),
                lambda x, y, z, s: np.exp(-(x**2) - y**2 - (x - s) ** 2),
                lambda x, y, z, s: np.exp(-(x**2) - y**2 - s * z / 9),
                lambda x, y, z, s: np.exp(-np.sqrt(x**2 + y**2 + s)),
                lambda x, y, z, s: np.exp(-((np.hypot(x, y) - s) ** 2) - z**2),
                lambda x, y, z, s: np.maximum(s - x**2 - y**2, 0.5) ** 3,
                lambda x, y, z, s: np.exp(-(x**2) / s),
            ]
        ):
            with self.subTest(number):
                self.expect(over_blobs(term))

    def test_decimals_are_exact(self):
        """Each centre is a tenth past a large number, where a double is 2e-8 off."""
        far = 2**28
        text = "+".join(f"exp(-((x-{far}.1)^2+(y-{40 * i})^2))" for i in range(40))
        self.assertEqual(operations(zs.Model(text)), 1)
        bound = zs.bound(text, box=[(far + 1, far + 1), (0, 0)])
        self.assertTrue(bound.lo <= math.exp(-float(Fraction(81, 100))) <= bound.hi < bound.lo + 1e-5, bound)

    def test_double_words_take_the_terms(self):
        model = over_blobs(lambda x, y, z, s: gaussian(x, y, 0, s))(zs.x, zs.y, 0) < 0.3
        counts = [
            zs.cells(model, box=(-2, 2), level=4, precision=p).levels[-1].cells for p in ("f64", "f64x2")
        ]
        self.assertAlmostEqual(counts[0] / counts[1], 1, delta=0.3)

    def test_blobs_from_arrays(self):
        self.expect(
            over_blobs(gaussian), 1, pickle.loads(pickle.dumps(zs.Model(zs.blobs(CENTRES, WIDTHS, WEIGHTS))))
        )
        flat = zs.blobs(
            CENTRES[:, :2], np.outer(WIDTHS, [1, 2]), WEIGHTS, kernel="exponential", at=(zs.x, -zs.z)
        )
        self.expect(
            lambda x, y, z: over_blobs(lambda x, y, _, s: np.exp(-np.hypot(x, y / 2) / s))(x, -z, 0),
            2,
            zs.Model(flat),
        )
        for arguments, message in [
            ((CENTRES.T, 1), r"shape \(n, 3\)"),
            ((CENTRES, [1, 2]), "widths of the shape"),
            ((CENTRES, 1, WEIGHTS[1:]), "weights of the shape"),
            ((CENTRES, -1), "width of blob 0"),
            ((CENTRES, zs.x), "real numbers"),
            ((CENTRES[:0], 1), "at least one"),
        ]:
            with self.assertRaisesRegex(zs.BadInputError, message):
                zs.blobs(*arguments)

    def test_a_logarithm_far_from_the_blobs(self):
        model = zs.Model(-np.log(zs.blobs(CENTRES, 0.1, kernel="exponential")))
        distances = np.linalg.norm(CENTRES - [30, 0, 0], axis=1)
        self.assertAlmostEqual(model(30, 0, 0), -np.logaddexp.reduce(-distances / 0.1), delta=1e-11)

    def test_volumes_with_no_box(self):
        """Blobs that are far apart are balls."""
        for kernel, radius in (
            ("gaussian", 1),
            ("exponential", 1),
            ("compact", math.sqrt(1 - math.exp(-1 / 3))),
        ):
            solid = zs.blobs([(0, 0, 0), (12, 1, 0)], 1, kernel=kernel) > math.exp(-1)
            mesh = zs.mesh(solid, tolerance=0.005)
            self.assertTrue(mesh.tolerance_proven)
            self.assertAlmostEqual(mesh.volume, 8 / 3 * math.pi * radius**3, delta=0.005 * mesh.area)

    def test_networks_as_people_write_them(self):
        activations = [
            np.tanh,
            np.sin,
            np.cos,
            np.abs,
            lambda h: np.maximum(h, 0),
            lambda h: np.maximum(0.01 * h, h),
            lambda h: np.where(h > 0, h, 0.2 * h),
            lambda h: np.logaddexp(0, 100 * h) / 100,
            lambda h: np.log(1 + np.exp(h)),
            lambda h: np.log1p(np.exp(h)),
            lambda h: 1 / (1 + np.exp(-h)),
            lambda h: np.maximum(h, 0) + np.log1p(np.exp(-abs(h))),
            lambda h: h / (1 + np.exp(-h)),
            lambda h: 3 * h * (1 / (1 + np.exp(-1.702 * h))),
            lambda h: h * (0.5 - 0.5 * np.tanh(h / 2)),
            lambda h: 0.5 * h * (1 + erf(h / math.sqrt(2))),
            lambda h: (1 - erf(-0.7 * h)) / 3 * h,
            lambda h: 0.5 * h * (1 + np.tanh(math.sqrt(2 / math.pi) * (h + 0.044715 * h**3))),
            lambda h: 0.5 * h * (1 + np.tanh(0.7978845608 * h * (1 + 0.044715 * h * h))),
        ]
        for number, activation in enumerate(activations):
            with self.subTest(number):
                self.expect(network(activation), 2)
        self.expect(network(np.tanh, lambda before, after: before + after), 2)
        self.expect(network(np.tanh, lambda before, after: np.sin(before) - after), 2)

    def test_what_is_no_activation_stays(self):
        for number, activation in enumerate(
            [
                lambda h: h * np.tanh(h),
                lambda h: h / (1 + np.exp(1 - h)),
                lambda h: h * (1 + np.tanh(h + h**3)) / 2,
                lambda h: h * (1 + erf(h + 0.01 * h**3)) / 2,
            ]
        ):
            with self.subTest(number):
                self.expect(network(activation))

    def test_networks_among_other_things(self):
        net = network(np.tanh)
        self.expect(lambda x, y, z: np.maximum(abs(net(x, y, z)) - 0.1, x * y) + z * z, 8)
        self.expect(lambda x, y, z: net(x * np.cos(z) - y * np.sin(z), x * np.sin(z) + y * np.cos(z), z), 10)
        self.expect(
            lambda x, y, z: net(y - 2, 1 - x, z), 2, zs.Model(net).rotate_z(zs.pi / 2).translate(1, 2, 0)
        )
        self.expect(lambda x, y, z: net(x, y, 0 * x + 1), 2)
        self.expect(net, 2, pickle.loads(pickle.dumps(zs.Model(net))))
        moved = zs.Model(net(zs.x - zs.parameter("t", 0), zs.y, zs.z), {"t": 1})
        self.expect(lambda x, y, z: net(x - 1, y, z), 3, moved)

    def test_a_sum_that_is_zero_on_a_region_stays(self):
        normals = RANDOM.normal(size=(200, 3))
        self.expect(lambda x, y, z: sum(np.maximum(a * x + b * y + c * z - 1, 0) for a, b, c in normals) / 99)

    def test_a_network_in_text(self):
        lines, names = [], ["x", "y", "z"]
        for number, (weights, biases) in enumerate(LAYERS):
            sums = [" + ".join(f"({w!r})*{name}" for w, name in zip(row, names)) for row in weights.tolist()]
            names = [f"h{number}_{i}" for i in range(len(sums))]
            lines += [f"{h} = max({s} + ({b!r}), 0)" for h, s, b in zip(names, sums, biases.tolist())]
        lines.append(" + ".join(f"({w!r})*{name}" for w, name in zip(LAST.tolist(), names)) + " + 0.25")
        self.expect(network(lambda h: np.maximum(h, 0)), 2, zs.Model("\n".join(lines)))

    def test_a_box_is_found_by_how_a_network_grows(self):
        net = network(lambda h: np.maximum(h, 0))
        box = zs.find_box(lambda x, y, z: x * x + y * y + z * z - 1 + net(x, y, z) / 1000)
        np.testing.assert_allclose(np.abs(box), 1, atol=0.1)

    def test_devices_agree(self):
        solids = [zs.blobs(CENTRES, 2 * WIDTHS, WEIGHTS, kernel=kernel) > 0.3 for kernel in zs._blobs.KERNELS]
        solids.append(zs.Model(network(np.tanh, lambda a, b: np.sin(a) + np.logaddexp(b, 0) - abs(b))))
        solids.append(zs.Model(network(lambda h: h * (1 + erf(h)) / 2 - h / (1 + np.exp(h)) / 2)))
        for solid in solids:
            for precision in ("f32", "f64"):
                options = {"box": (-2, 2), "level": 4, "rounding": TWIN_ROUNDING, "precision": precision}
                ours, theirs = (zs.mesh(solid, device=device, **options) for device in (DEVICE, "cpu"))
                self.assertGreater(len(ours.triangles), 100)
                np.testing.assert_array_equal(ours.vertices, theirs.vertices)
                np.testing.assert_array_equal(ours.normals, theirs.normals)


if __name__ == "__main__":
    main()
