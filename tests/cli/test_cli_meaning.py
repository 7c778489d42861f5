"""Formulas mean what their authors mean, with no options. The right values are closed forms."""

import json
import math
import struct
from fractions import Fraction

from formats import read_png
from program import ProgramTest, main

PI = math.pi
# The adaptive mesher takes many seconds over jumps and regions where f is 0, so those cases name a grid.
GRID_2D, GRID_3D = ("--level", "10"), ("--level", "7")
STEPS = "c const 0.5\nx var-x\nzero const 0\nsign compare x zero\npositive max sign zero\nrest not positive\n"
# sqrt(x) - 0.5 if x > 0, else -x - 0.5
CHOICE_VM = (
    STEPS
    + "r sqrt x\na sub r c\nn neg x\nb sub n c\nfirst and positive a\nsecond and rest b\nf or first second\n"
)
NOISE = """
hash(i, j, k) = fract(sin(127.1i + 311.7j + 74.7k)*43758.5453)
ease(t) = t^2(3 - 2t)
i = floor(3x); j = floor(3y); k = floor(3z)
row(b, c) = lerp(hash(i, b, c), hash(i + 1, b, c), ease(3x - i))
layer(c) = lerp(row(j, c), row(j + 1, c), ease(3y - j))
hypot(x, y, z) - 1 + 0.2lerp(layer(k), layer(k + 1), ease(3z - k))
"""


def cube_of_samples(count, value):
    """A VTK file of value(i, j, k) at the whole points from 0 to count - 1."""
    line = range(count)
    values = [value(i, j, k) for k in line for j in line for i in line]
    head = (
        "# vtk DataFile Version 3.0\nsamples\nBINARY\nDATASET STRUCTURED_POINTS\n"
        f"DIMENSIONS {count} {count} {count}\nORIGIN 0 0 0\nSPACING 1 1 1\n"
        f"POINT_DATA {len(values)}\nSCALARS v float\nLOOKUP_TABLE default\n"
    )
    return head.encode() + struct.pack(f">{len(values)}f", *values)


def polynomial(coefficients):
    return "+".join(f"({a})*x^{i}" for i, a in enumerate(coefficients) if a)


def chebyshev(degree):
    before, last = [1], [0, 1]
    for _ in range(degree - 1):
        before, last = last, [2 * a - b for a, b in zip([0, *last], [*before, 0, 0])]
    return polynomial(last)


def wilkinson(degree):
    product = [1]
    for root in range(1, degree + 1):
        product = [a - root * b for a, b in zip([0, *product], [*product, 0])]
    return polynomial(product)


class Meaning(ProgramTest):
    def expect_measure(self, formula, right, *words, within=0.1):
        report = self.report("measure", formula, *words)
        bracket = report["area" if "area" in report else "volume"]
        self.assertTrue(bracket["lo"] <= right <= bracket["hi"], f"{formula}: {bracket}")
        self.assertLess(bracket["hi"] - bracket["lo"], within * right, formula)

    def roots(self, *words):
        done = self.run_program("roots", "--json", *words)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["roots"]

    def expect_roots(self, right, *words):
        found = self.roots(*words)
        self.assertEqual([root["status"] for root in found], ["unique"] * len(right))
        for root, x in zip(found, right):
            self.assertAlmostEqual(root["lo"][0], x, delta=1e-13 * max(abs(x), 1e-9))
            self.assertAlmostEqual(root["hi"][0], x, delta=1e-13 * max(abs(x), 1e-9))

    def expect_value(self, formula, x, right):
        report = self.report("bound", formula, "--box", f"{x}:{x}")
        self.assertAlmostEqual(report["lo"], right, delta=1e-5, msg=formula)
        self.assertAlmostEqual(report["hi"], right, delta=1e-5, msg=formula)

    def test_an_undefined_shape_erases_no_other(self):
        left, right = "translate(circle(1),-2,0)", "abs(y)-sqrt(1-(x-2)^2)"
        self.expect_measure(f"union({left}, {right})", 2 * PI)
        self.expect_measure(f"smooth_union({left}, {right}, 0.1)", 2 * PI)
        self.expect_measure("hypot(x+2,y)<1 or abs(y)<sqrt(1-(x-2)^2)", 2 * PI)
        self.expect_measure(f"repeat_linear({right}, 3, 3, 0)", 3 * PI)
        self.expect_measure("difference(box(4,4,4), abs(z)-sqrt(1-x^2-y^2))", 64 - 4 * PI / 3)
        self.expect_measure("not abs(y)<sqrt(1-x^2)", 16 - PI, "--box", "-2:2")

    def test_min_is_undefined_where_an_operand_is(self):
        self.expect_measure("min(hypot(x+2,y)-1, abs(y)-sqrt(1-(x-2)^2))", PI)

    def test_missing_samples_erase_no_other_shape(self):
        def ball(*at):
            return math.nan if {0, 10} & set(at) else math.dist(at, (5, 5, 5)) - 3

        (self.folder / "a.vtk").write_bytes(cube_of_samples(11, ball))
        alone = self.report("mesh", 'field("a.vtk")<0', "--box", "0:10")["volume"]
        both = self.report("mesh", 'union(field("a.vtk"), translate(sphere(3),20,5,5))')["volume"]
        self.assertAlmostEqual(both, alone + 36 * PI, delta=2)

    def test_the_branch_not_taken_does_not_count(self):
        (self.folder / "a.vm").write_text(CHOICE_VM)
        self.expect_roots([-0.5, 0.25], "a.vm", "--box", "-1:1")
        self.expect_roots([-0.5, 0.25], "x>0 ? sqrt(x)-0.5 : -x-0.5", "--box", "-1:1")
        self.expect_value("if(sqrt(x)<1, 1, 2)", -1, 2)

    def test_constants_on_a_jump(self):
        volume = self.report("mesh", "h=0.2; box(10,10,h*floor(12.2/h))")["volume"]
        self.assertAlmostEqual(volume, 1220, delta=1)
        for formula, area in (
            ("rectangle(10,floor(0.3/0.1))", 30),
            ("param n=0.3; rectangle(10,floor(n/0.1))", 30),
            ("rectangle(10,floor(2*sin(30°)))", 10),
            ("rectangle(10,ceil(sqrt(2)^2))", 20),
            ("param r=0.2; x^(0.4/r)+y^2-1", PI),
        ):
            self.assertAlmostEqual(self.report("contour", formula)["area"] / area, 1, delta=1e-3, msg=formula)
        self.expect_measure("param n=1; rectangle(10,floor(n/0.1))", 70, "--param", "n=0.7")

    def test_a_proof_keeps_both_sides_of_an_undecided_jump(self):
        report = self.report("bound", "x+floor(2*sin(30°))", "--box", "0:0")
        self.assertTrue(report["lo"] <= 1 <= report["hi"])

    def test_at_most_holds_where_the_sides_are_equal(self):
        self.expect_measure("floor(hypot(x,y)) <= 1", 4 * PI)
        self.expect_measure("floor(hypot(x,y)) < 1", PI)
        self.expect_value("floor(x) <= 1", 1.5, 0)
        (self.folder / "mask.vtk").write_bytes(cube_of_samples(8, lambda *at: all(2 <= i <= 5 for i in at)))
        self.expect_measure('field("mask.vtk") >= 1', 27, within=0.2)
        ball = self.report("mesh", "max(hypot(x,y,z)-1,0) <= 0")
        self.assertAlmostEqual(ball["volume"], 4 * PI / 3, delta=0.01)
        self.assertIn("0 on a region", self.run_program("mesh", "max(hypot(x,y,z)-1,0)").stderr)

    def test_rounding_hides_no_region_where_the_sides_are_equal(self):
        for formula, with_region, without, *words in (
            ("abs(round(10x)/10) ? 0.3 and abs(y)<1", 1.4, 1),
            ("floor(x)/3+floor(y)/3 ? 1", 10, 6, "--box", "0:5"),
            ("param r=1; floor(x)/3+floor(y)/3 ? r", 10, 6, "--box", "0:5"),
            ("param h=0.1; h*floor(hypot(x,y)) ? 0.2", 9 * PI, 4 * PI, "--box", "-4:4"),
            ("floor(hypot(x,y))*pi ? 2pi", 9 * PI, 4 * PI),
            ("(floor(10hypot(x,y))/10)^2 ? 0.09", 0.16 * PI, 0.09 * PI),
            ("hypot(round(x)/10, round(y)/10) ? 0.2", 13, 9),
            ("sqrt(floor(hypot(x,y))) ? sqrt(2)", 9 * PI, 4 * PI),
            ("max(0.3,abs(x),abs(y)) ? 0.3", 0.36, 0),
            ("abs(x)+abs(x-1) ? 1 and abs(y)<1", 2, 0),
            ("abs(x)+abs(x-0.3) ? 0.3 and abs(y)<1", 0.6, 0),
            ("not 1 ? abs(x)+abs(x-1) and abs(y)<1", 0, 2, "--box", "-2:2"),
            ("abs(sqrt(x))+abs(sqrt(x)-1) ? 1 and abs(y)<1", 2, 0, "--box", "-2:2"),
        ):
            for sign, area in (("<=", with_region), ("<", without)):
                text = formula.replace("?", sign)
                self.assertAlmostEqual(
                    self.report("contour", text, *words, *GRID_2D)["area"], area, delta=2e-3, msg=text
                )
                if area:
                    self.expect_measure(text, area, *words)

    def test_a_scaled_mask_keeps_its_region(self):
        mask = cube_of_samples(5, lambda *at: 255 * all(1 <= i <= 3 for i in at))
        (self.folder / "mask.vtk").write_bytes(mask)
        self.assertAlmostEqual(
            self.report("mesh", 'field("mask.vtk")/255 >= 1', *GRID_3D)["volume"], 8, delta=0.01
        )
        strict = self.run_program("mesh", 'field("mask.vtk")/255 > 1')
        self.assertIn("equal on a region", strict.stderr)
        self.assertNotIn("write the model as", strict.stderr)

    def test_an_equation_of_steps_joins_as_a_region(self):
        box = ("--box", "-3:3")
        self.expect_measure("floor(hypot(x,y))==1 and x>0", 1.5 * PI, *box)
        self.expect_measure("floor(x)==1 and floor(y)==-1", 1, *box)
        self.expect_measure("floor(hypot(x,y))==0 or floor(hypot(x,y))==2", 6 * PI, *box)
        self.expect_measure("x^2+y^2=1", PI)

    def test_odd_roots(self):
        self.expect_measure("x^(2/3)+y^(2/3)<1", 3 * PI / 8)
        self.expect_measure("p=4/6; x^p+y^p<1", 3 * PI / 8)
        self.expect_roots([-8], "x^(1/3)=-2", "--box", "-10:10")
        self.expect_value("x^(-3/5)", -32, -1 / 8)
        self.expect_roots([], "x^0.2=-1", "--box", "-10:10")

    def test_conditions(self):
        for formula in ("if(x<0,-x,x^2)", "x<0 ? -x : x^2"):
            self.expect_value(formula, -3, 3)
            self.expect_value(formula, 3, 9)
        box = ("--box", "-1:1")
        for both in ("y<x and y>0", "y<x & y>0", "y<x && y>0", "y<x ∧ y>0", "0<y<x", "x>y>0"):
            self.expect_measure(both, 0.5, *box)
        for either in ("or", "||", "∨"):
            self.expect_measure(f"x>0 {either} y>0", 3, *box)
        for bar in ("||", "|"):
            self.expect_measure(f"a=x<0; b=y<0; c=x>0.5; a {bar} b {bar} c", 3.5, *box)
        for negation in ("not ", "!"):
            self.expect_measure(f"{negation}(x>0 and y>0)", 3, *box)

    def test_a_model_may_define_the_words_of_logic(self):
        self.expect_measure("ir=1\nor=2\nor-hypot(x,y)>0", 4 * PI)
        self.expect_measure("a=circle(1)\nb=translate(circle(1),3,0)\nor(p,q)=min(p,q)\nor(a,b)", 2 * PI)
        for word in ("and", "or", "not", "mod", "if"):
            self.expect_value(f"{word}=x+1\n{word}*2", 3, 8)
            self.expect_value(f"param {word}=2\n{word} x", 3, 6)

    def test_bars_that_can_pair_up_are_absolute_values(self):
        self.expect_value("a=2; a||x|-|x-1|| x", 3, 6)
        self.expect_value("x||x|-|x-1||(x+1)", 3, 12)
        self.expect_value("x||x||x", 3, 27)
        self.expect_value("2 mod^2(x, 2)", 3, 2)
        names = "a=x>0; b=y>0; c=x+y>0; d=x>2; "
        for chain in ("a || b || c || d", "x>0 || b || x+y>0", "x>0 || y>0 || c || d", "a || b || !(x+y<0)"):
            self.expect_measure(names + chain, 3, "--box", "-1:1")

    def test_or_of_equations_has_both_curves(self):
        def inked(formula):
            self.succeed("plot", formula, "--box", "-3:3", "--level", "7", "--bare", "-o", "a.png")
            return read_png(self.folder / "a.png").ink()

        self.assertEqual(inked("y=x^2 or y=2-x"), inked("y=x^2") | inked("y=2-x"))

    def test_spellings(self):
        x = 1.3
        for formula, right in (
            ("sec(x)", 1 / math.cos(x)),
            ("csc(x)", 1 / math.sin(x)),
            ("sech(x)", 1 / math.cosh(x)),
            ("csch(x)", 1 / math.sinh(x)),
            ("coth(x)", 1 / math.tanh(x)),
            ("⌊x⌋", 1),
            ("⌈x⌉", 2),
            ("step(1, x)", 1),
            ("step(2, x)", 0),
            ("-x % 1", 0.7),
            ("x mod 1", 0.3),
            ("\\sqrt[3]{x}", x ** (1 / 3)),
            ("log_2(x)", math.log2(x)),
            ("\\log_2(x)", math.log2(x)),
            ("\\log_{10}\\left(x\\right)", math.log10(x)),
            ("||x|-2|", 0.7),
            ("9/4 x^2", 2.25 * x * x),
            ("sec = 2; step(a) = 3a; sec*step(x)", 6 * x),
        ):
            self.expect_value(formula, x, right)
        self.refuse("log", "bound", "log(x, 2)", "--box", "1:2")

    def test_roots_that_f64_cannot_isolate(self):
        for n in (50, 100):
            zeros = [-math.cos((2 * k + 1) * PI / (2 * n)) for k in range(n)]
            self.expect_roots(zeros, chebyshev(n), "--box", "-1:1")
        self.expect_roots(range(1, 21), wilkinson(20), "--box", "0:21")
        near = math.sqrt(2 * Fraction("1e-20"))
        self.expect_roots([-near, near], "cos(x)=1-1e-20", "--box", "-1:1")

    def test_roots_of_a_formula_that_contains_such_a_polynomial(self):
        self.expect_roots(range(1, 13), f"({wilkinson(12)})*exp(-x)", "--box", "0:13")
        self.expect_roots(range(1, 13), f"({wilkinson(12)})/(x-5.5)", "--box", "0:13")
        for formula in (f"{chebyshev(30)}-exp(x)/10", f"-exp(x)/10+{chebyshev(30)}"):
            found = self.roots(formula, "--box", "-1:1")
            self.assertEqual([root["status"] for root in found], ["unique"] * 30)
            for x in (root["lo"][0] for root in found):
                self.assertAlmostEqual(math.cos(30 * math.acos(x)), math.exp(x) / 10, delta=1e-11)
        laguerre = polynomial(Fraction((-1) ** k * math.comb(20, k), math.factorial(k)) for k in range(21))
        found = self.roots(f"({laguerre})*exp(-x/2)", "--box", "0:80")
        self.assertEqual([root["status"] for root in found], ["unique"] * 20)
        self.assertAlmostEqual(sum(root["lo"][0] for root in found), 20**2, delta=1e-10)

    def test_gamma_of_negative_numbers(self):
        self.expect_value("gamma(x)", -1.5, 4 * math.sqrt(PI) / 3)
        self.expect_value("lgamma(x)", -0.5, math.log(2 * math.sqrt(PI)))
        found = self.roots("gamma(x)=3", "--box", "-2.9:4")
        self.assertEqual([root["status"] for root in found], ["unique"] * 4)
        for root in found:
            self.assertAlmostEqual(math.gamma(root["lo"][0]), 3, delta=1e-12)

    def test_a_box_is_found_around_noise(self):
        volume = self.report("mesh", NOISE, *GRID_3D)["volume"]
        self.assertAlmostEqual(
            volume, self.report("mesh", NOISE, "--box", "-1.5:1.5", *GRID_3D)["volume"], delta=0.02
        )

    def test_a_box_is_found_around_the_remainder_of_a_bounded_term(self):
        noise = "a=sin(floor(4x))*43758.5453; hypot(x,y)-1+0.1*"
        area = self.report("contour", noise + "(a-floor(a))", *GRID_2D)["area"]
        self.assertAlmostEqual(area, self.report("contour", noise + "fract(a)", *GRID_2D)["area"], delta=1e-3)

    def test_messages_name_the_real_cause(self):
        (self.folder / "part.glb").write_bytes(bytes(134))
        self.refuse("convert it to STL", "mesh", "part.glb")
        self.refuse("GLSL", "mesh", "float map(vec3 p) {\n  return length(p) - 1.0;\n}")


if __name__ == "__main__":
    main()
