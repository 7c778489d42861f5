"""NumPy code gives on arrays of expressions what it gives on arrays of numbers."""

import math
from decimal import Decimal
from fractions import Fraction

from package import np, zs
from program import ProgramTest, main

POINTS = np.random.default_rng(2).uniform(-3, 3, (3, 40))


class Arrays(ProgramTest):
    def as_numpy(self, function, makers=(np.array, zs.array)):
        """function takes the point as one array, and gives a number or an array."""
        with np.errstate(all="ignore"):
            expected = np.array([np.ravel(function(point.copy())) for point in POINTS.T], float)
            for make in makers:
                items = np.asarray(function(make([zs.x, zs.y, zs.z])), object).ravel()
                found = [zs.Model(item)(*POINTS) for item in items]
                np.testing.assert_allclose(np.transpose(found), expected, rtol=1e-11, atol=1e-12)

    def each_as_numpy(self, *functions, **keywords):
        for index, function in enumerate(functions):
            with self.subTest(index):
                self.as_numpy(function, **keywords)

    def test_every_ufunc(self):
        known = {getattr(np, name, None) for name in zs._expr.UFUNCS}
        ufuncs = [u for u in known if isinstance(u, np.ufunc) and not u.types[0].endswith("?")]
        ufuncs += [np.maximum, np.minimum, np.fmax, np.fmin, np.add, np.multiply, np.absolute]
        self.assertGreater(len(ufuncs), 45)
        for u in ufuncs:
            with self.subTest(u.__name__):
                self.as_numpy(lambda p, u=u: u(*(p, p[::-1] + 0.5)[: u.nin]))
                self.as_numpy(lambda p, u=u: u(*(1.5, p)[-u.nin :]))
                self.as_numpy(lambda p, u=u: u(*(p[0], np.array([1, 2]))[: u.nin]))
                number = 1.5 if u is np.arccosh else 0.75
                self.as_numpy(lambda p, u=u, n=number: u(*([p[0], n], 2)[: u.nin]))

    def test_idioms(self):
        def in_place(p):
            p += p[0]
            p *= 2
            return np.maximum(p, 1, out=p)

        self.each_as_numpy(
            lambda p: np.linalg.norm(np.maximum(np.abs(p) - 1, 0)) + np.minimum(np.max(np.abs(p) - 1), 0),
            lambda p: np.clip(p, 0, 1) + p.clip(None, p[0]) + np.clip(p[1], [0, 1, 2], 2.5),
            lambda p: p.min() + np.ptp(p) + p.mean() + p.prod() + np.max(p[0]) + np.sum(p[1]),
            lambda p: np.linalg.norm(p, np.inf) + np.linalg.norm(p, 1),
            lambda p: np.linalg.norm(p - np.eye(3), axis=1),
            lambda p: np.max(np.outer(p, [1, -2]), axis=1),
            lambda p: np.logaddexp.reduce(p) + np.hypot.reduce(p) + np.maximum.accumulate(p),
            lambda p: np.cross(p, [1, 2, 3]) + np.eye(3)[::-1] @ p + np.dot(p, p),
            lambda p: np.round(p, 1) + round(p[0], 2) + round(40 * p[1], -1) + round(p[2]),
            lambda p: math.floor(p[0]) + math.ceil(p[1]) * math.trunc(p[2]),
            lambda p: np.fmin(np.sqrt(p), 1) + np.fmax(np.log(p), -1),
            in_place,
        )

    def test_choices(self):
        self.each_as_numpy(
            lambda p: np.where(p[0] > 0, p, 0.5),
            lambda p: np.where([True, False, True], p, 2),
            lambda p: np.where([True, False], p[0], [1, p[1]]),
            lambda p: np.where(p[0] < np.arange(3), 1, p),
            lambda p: np.where((p[0] > 0) & ~(p[1] > p[2]) | (p[2] != p[2]), [p[1], 1], -1),
            lambda p: np.where(np.logical_and(p[0] > 0, np.logical_not(p[1] > 0)), 1, 0),
            lambda p: np.select([p[0] < -1, p[0] < 1], [p[1], 5], p[2]),
            lambda p: np.piecewise(p[0], [p[0] < 1, p[0] < -1], [np.sin, 4, lambda t: t * t]),
        )

    def test_comparing_arrays(self):
        self.each_as_numpy(
            lambda p: np.where(p > 0, np.sqrt(p), -p),
            lambda p: np.where((np.abs(p) <= 2) & (p[::-1] < p + 1), 1, 0),
            lambda p: np.where(np.all(np.abs(p) < 2), 1, 0) + np.where((p > 2).any(), 2, 0),
            lambda p: np.where(np.stack([p, -p]) > 1, p, 0).sum(axis=0),
            makers=(zs.array,),
        )

    def test_other_objects_keep_their_results(self):
        words = np.array(["b", "a", "c"], object)
        self.assertEqual((words.max(), words.min(), words.clip("b", "b").tolist()), ("c", "a", ["b"] * 3))
        ratios = np.array([Fraction(-1, 3), Fraction(0), 10**30])
        self.assertEqual(np.sign(ratios).tolist(), [-1, 0, 1])
        self.assertIs(np.maximum(ratios, 0)[1], ratios[1])
        self.assertEqual(np.sqrt(np.array([Decimal(2)]))[0], Decimal(2).sqrt())
        self.assertRaises(TypeError, np.maximum, words, 1)
        self.assertRaises(TypeError, np.sqrt, words)
        self.assertRaises(TypeError, np.sign, np.array([math.nan], object))
        for kind in (np.float16, np.float32, np.float64, np.longdouble):
            self.assertEqual(np.logaddexp(np.zeros(2, kind), kind(0)).dtype, kind)
        self.assertEqual(np.float_power(np.arange(3), 2).dtype, np.float64)


if __name__ == "__main__":
    main()
