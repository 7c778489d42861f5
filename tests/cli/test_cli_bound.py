"""zerosieve bound, and the decimals that it prints."""

from __future__ import annotations

import json
import math
import os
import random
import struct
import sys
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from program import DEVICE, ProgramTest, main


class Bound(ProgramTest):
    def exact_bound(self, *words: str) -> tuple[Decimal, Decimal]:
        found = json.loads(self.succeed("bound", "--json", *words).stdout, parse_float=Decimal)
        return Decimal(found["lo"]), Decimal(found["hi"])

    def test_hard_cases(self) -> None:
        for formula, box, least, most in (
            ("((x+1e17)+3)-1e17", "-1:1", 2, 4),
            ("x*((1.1-1)-0.1)", "1:2", 0, 0),
            ("(8*x)^(1/3)", "1:8", 2, 4),
            ("x^(0.2*10)", "-3:-2", 4, 9),
            ("exp(x)-exp(x)", "700:800", 0, 0),
            ("x*x*1e60", "1e-30:2e-30", 1, 4),
        ):
            for choice in ("--precision=f32", "--forms=aa", "--forms=interval", "--rounding=emulated"):
                if DEVICE == "vulkan" and choice in ("--forms=aa", "--rounding=emulated"):
                    continue
                with self.subTest(formula=formula, choice=choice):
                    lo, hi = self.exact_bound(formula, "--box", box, choice)
                    self.assertLessEqual(lo, least)
                    self.assertGreaterEqual(hi, most)

    def test_single_functions_are_within_a_few_ulps(self) -> None:
        for formula, box, lo, hi, defined in (
            ("exp(x)", "0:1", 1, math.e, "everywhere"),
            ("sin(x)", "-4.41:1.21", -1, math.sin(-4.41), "everywhere"),
            ("abs(x)", "-1:1", 0, 1, "everywhere"),
            ("sqrt(x)", "-4:4", 0, 2, "maybe"),
            ("arctan(x)", "0:1", 0, math.pi / 4, "everywhere"),
            ("floor(x/10)", "10:15", 1, 1, "everywhere"),
            ("sqrt(1-x/3)", "0:3", 0, 1, "everywhere"),
            ("(x-y)+1", "2^60:2^60", 1, 1, "everywhere"),
            ("mod(x, 3)", "-2:-1", 1, 2, "everywhere"),
        ):
            with self.subTest(formula=formula):
                found = self.report("bound", formula, "--box", box)
                self.assertEqual((found["lo"], found["defined"]), (lo, defined))
                self.assertLessEqual(abs(found["hi"] - hi), 8 * math.ulp(hi))
        self.assertEqual(self.report("bound", "log(x)", "--box", "-2:-1")["defined"], "nowhere")

    def test_tolerance(self) -> None:
        lo, hi = self.exact_bound("x*(1-x)", "--box", "0.1:0.7", "--tolerance", "1e-9")
        self.assertTrue(0 <= Decimal("0.09") - lo <= Decimal("1e-9"), lo)
        self.assertTrue(0 <= hi - Decimal("0.25") <= Decimal("1e-9"), hi)

    def test_a_tenth_is_one_tenth(self) -> None:
        lo, hi = self.exact_bound("x", "--box", "0.1:0.1")
        self.assertTrue(lo < Decimal("0.1") < hi and hi - lo < Decimal("1e-16"), (lo, hi))

    def test_json(self) -> None:
        found = self.report("bound", "x", "--box", "1:2", "--repeat", "3")
        self.assertEqual(
            set(found), {"lo", "hi", "defined", "forms", "rounding", "precision", "device", "ms"}
        )
        self.assertEqual((found["defined"], found["precision"]), ("everywhere", "f64"))

    def test_undefined_and_infinite(self) -> None:
        for formula, expected in (
            ("1/x", ("-inf", "inf", "maybe")),
            ("log(x-2)", ("inf", "-inf", "nowhere")),
        ):
            found = self.report("bound", formula, "--box", "-1:1")
            self.assertEqual((found["lo"], found["hi"], found["defined"]), expected)
        self.assertRegex(self.succeed("bound", "log(x)", "--box", "-2:-1").stdout, r"empty\ndefined +nowhere")

    def test_text_has_the_same_digits(self) -> None:
        words = ("exp(x)", "--box", "-1:1")
        self.assertIn("[{}, {}]".format(*self.exact_bound(*words)), self.succeed("bound", *words).stdout)
        self.assertIn("NOT RIGOROUS", self.succeed("bound", *words, "--rounding", "ignore").stdout)

    def test_decimals_are_outward_and_shortest(self) -> None:
        def shortest(value: float, rounding: str) -> Decimal:
            cuts = (Context(digits, rounding).create_decimal(value) for digits in range(1, 20))
            return next(cut for cut in cuts if float(cut) == value)

        if DEVICE != "cpu":
            self.skipTest("printing does not depend on the device")
        chance = random.Random(int(os.environ.get("ZS_TEST_SEED") or 1))
        values = [0, 1, 0.1, 0.3, 1e23, 1e22, 1e16, 123456.0, 1e-5, 9.5e-7, 5e-324, sys.float_info.max]
        values += [math.nextafter(10.0**k, toward) for k in (-3, 0, 15) for toward in (0, math.inf)]
        values += [struct.unpack("d", chance.randbytes(8))[0] for _ in range(25)]
        values += [chance.random() * 10 ** chance.randint(-7, 18) for _ in range(25)]
        for value in (sign * float(v) for v in values if math.isfinite(v) for sign in (1, -1)):
            with self.subTest(value.hex()):
                printed = self.exact_bound(
                    "x", "--box", f"{value.hex()}:{value.hex()}", "--forms", "interval"
                )
                self.assertEqual(printed, (shortest(value, ROUND_FLOOR), shortest(value, ROUND_CEILING)))


if __name__ == "__main__":
    main()
