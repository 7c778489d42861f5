"""Conditions, choices and exact numbers from Python, against closed forms and formula text."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

from package import np, zs
from program import ProgramTest, main

x, y, z = zs.x, zs.y, zs.z
THIRD = Fraction(1, 3)
PLANE = {"box": (-4, 4), "device": "cpu"}


class Case(ProgramTest):
    def has_area(self, model, area, text):
        bracket = zs.measure(model, level=10, **PLANE).volume
        self.assertTrue(bracket.lo <= area <= bracket.hi < bracket.lo + 0.5, bracket)
        self.assertEqual(bracket, zs.measure(text, level=10, **PLANE).volume)

    def has_roots(self, model, expected, box=(-10, 10)):
        found = [root.lo[0] for root in zs.roots(model, box=box) if root.status != "possible"]
        np.testing.assert_allclose(found, expected, atol=1e-9)


class Conditions(Case):
    def test_or_equal_holds_a_plateau(self):
        steps = np.floor(np.hypot(x, y))
        self.has_area(steps < 1, math.pi, "floor(hypot(x,y)) < 1")
        for model in (steps <= 1, -steps >= -1, np.less_equal(steps, 1), np.float64(1) >= steps):
            self.has_area(model, 4 * math.pi, "floor(hypot(x,y)) <= 1")
        self.has_area(steps != 0, 64 - math.pi, "floor(hypot(x,y)) != 0")
        self.has_area((steps <= 1).translate(1), 4 * math.pi, "translate(floor(hypot(x,y)) <= 1, 1, 0)")
        self.has_area(pickle.loads(pickle.dumps(steps <= 1)), 4 * math.pi, "floor(hypot(x,y)) <= 1")
        self.assertEqual((steps <= 1)(1.5, 0), 0)
        ball = zs.mesh(np.maximum(zs.hypot(x, y, z) - 1, 0) <= 0, level=6, device="cpu")
        self.assertAlmostEqual(ball.volume, 4 / 3 * math.pi, 1)

    def test_what_is_undefined_is_outside(self):
        disc, text = abs(y) < np.sqrt(1 - (x - 2) ** 2), "(abs(y) < sqrt(1-(x-2)^2))"
        self.has_area(disc | zs.circle(1), 2 * math.pi, f"{text} or circle(1)")
        self.has_area(~disc, 64 - math.pi, f"not {text}")
        self.has_area(zs.rectangle(7, 4) - disc, 28 - math.pi, f"difference(rectangle(7,4), {text})")
        self.has_area(disc & (y > 0), math.pi / 2, f"{text} and y > 0")

    def test_equations_join(self):
        both = (y == x**2) | (y == 2 - x)
        self.assertEqual(zs.cells(both, **PLANE).digest, zs.cells("y = x^2 or y = 2-x", **PLANE).digest)
        self.assertEqual(zs.plot(both, size=200, **PLANE).mode, "curve")
        self.has_roots((x**2 == 4) & (x > 0), [2])

    def test_truth_values_join(self):
        disc = zs.circle(1)
        for model in (True & disc, disc | False, np.True_ & disc, np.logical_or(disc, 0)):
            self.assertEqual(np.sign(model([0, 1.5], 0)).tolist(), [-1, 1])

    def test_a_value_is_no_condition(self):
        for value in ((x < 1).value, (x == 1).value, zs.Model("x <= 1").value, (x < 1)(x)):
            self.assertEqual(zs.plot(value, size=200, **PLANE).mode, "graph")
            self.assertEqual(repr(zs.Model(value)), repr(zs.Model(x - 1)))

    def test_the_branch_not_taken_does_not_count(self):
        for choose in (zs.select, zs.where, np.where):
            self.has_roots(choose(x > 0, np.sqrt(x) - 0.5, -x - 0.5), [-0.5, 0.25], (-1, 1))
            self.assertEqual(zs.Model(choose(np.sqrt(x) < 1, 1, 2))([-1, 0.5, 1, 4]).tolist(), [2, 1, 2, 2])
            self.assertEqual(zs.Model(choose(x <= 1, 1, 2))(1), 1)
            self.assertEqual(zs.Model(choose(x == 1, 1, 2))([0, 1]).tolist(), [2, 1])
            self.assertEqual(zs.Model(choose(False, x, 2 * x))(1), 2)
            halves = choose(x < 0, zs.circle(1), zs.circle(2))
            self.has_area(halves, 2.5 * math.pi, "if(x < 0, circle(1), circle(2))")
        self.assertEqual(zs.Model(zs.select(x, 1, 2))([-1, 0, 1]).tolist(), [1, 2, 2])
        self.assertEqual(zs.Model(np.where(x, 1, 2))([-1, 0, 1]).tolist(), [1, 2, 1])


class ExactNumbers(Case):
    def holds(self, bound, value):
        self.assertTrue(bound.lo < value < bound.hi <= bound.lo + 4 * math.ulp(bound.hi), bound)

    def test_operands(self):
        long = np.longdouble(1) / 3
        for number in (
            THIRD,
            -THIRD,
            Decimal("0.1"),
            Decimal("-3E-9"),
            2**53 + 1,
            Fraction(10**5000 + 1, 10**5000),
        ):
            for model in (x + number, number + x, np.add(x, number), zs.maximum(x - 9, number), number):
                self.holds(zs.bound(model, box=(0, 0)), number)
        self.holds(zs.bound(x + np.int64(2**62 + 1), box=(0, 0)), 2**62 + 1)
        lo, hi, _ = zs.bound(x + long, box=(0, 0))
        self.assertTrue(lo <= long <= hi)
        for double in (0.1, Fraction(0.1), Decimal(0.1), 2**70):
            self.assertEqual(zs.bound(x + double, box=(0, 0))[:2], (double, double))
        self.assertRaisesRegex(zs.BadInputError, "NaN", zs.bound, x + Decimal("NaN"), box=(0, 1))
        self.assertRaisesRegex(zs.BadInputError, "must be positive", zs.sphere, -THIRD)

    def test_constants_on_a_jump(self):
        tenth = Decimal("0.1")
        self.assertEqual(zs.bound(zs.floor(zs.constant("0.3") / tenth), box=(0, 0))[:2], (3, 3))
        self.assertEqual(zs.bound(zs.floor(zs.constant(0.3) / 0.1), box=(0, 0))[:2], (2, 2))
        disc = round(np.hypot(x, y), 1) <= Decimal("0.3")
        self.has_area(disc, math.pi * 0.35**2, "rint(10 hypot(x,y))/10 <= 0.3")

    def test_parameters(self):
        for model, params in (
            (x + zs.parameter("a", THIRD), None),
            (x + zs.parameter("a", "1/3"), None),
            (x + zs.parameter("a", 0), {"a": THIRD}),
            ("x + a", {"a": THIRD}),
            (zs.Model("param a = 0; a").value + x, {"a": THIRD}),
        ):
            self.holds(zs.bound(model, box=(0, 0), params=params), THIRD)
        height = zs.floor(zs.constant("0.3") / zs.parameter("h", 0.25))
        engine = zs.Engine(zs.box(zs.parameter("w", 1), 2, height), box=(-2.1, 2.1), level=6, device="cpu")
        for values, volume in (({"w": 2}, 4), ({"h": Decimal("0.1")}, 12), ({"w": 3}, 18), ({"h": 0.1}, 12)):
            engine.set(**values)
            self.assertAlmostEqual(engine.mesh().volume / volume, 1, 1)

    def test_boxes_and_polygons(self):
        self.holds(zs.bound(x, box=(THIRD, THIRD)), THIRD)
        self.holds(zs.bound(y, box=[(0, 0.5), (Decimal("0.1"), Decimal("0.1"))]), Decimal("0.1"))
        end = math.nextafter(1, 2)
        self.assertEqual(zs.bound(x, box=(-end, end))[:2], (-end, end))
        self.assertEqual(zs.cells(zs.circle(0.5), box=(-end, end), level=2).box, ((-end, end),) * 2)
        self.has_area(zs.polygon([(0, 0), (3, 0), (0, THIRD)]), 0.5, "polygon(0,0, 3,0, 0,1/3)")

    def test_odd_roots(self):
        power = Fraction(2, 3)
        self.has_area(x**power + y**power < 1, 3 * math.pi / 8, "x^(2/3) + y^(2/3) < 1")
        self.has_roots(x**THIRD == -2, [-8])
        self.has_roots(np.power(x, Fraction(3, 5)) == -1, [-1])
        self.has_roots(x ** zs.parameter("p", THIRD) == -2, [-8])
        for exponent in (1 / 3, Decimal("0.2"), Fraction(1, 2), Fraction(1, 6)):
            self.assertEqual(zs.bound(x**exponent, box=(-2, -1)).defined, "nowhere")


if __name__ == "__main__":
    main()
