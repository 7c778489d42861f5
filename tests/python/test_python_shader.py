"""Splicing svna and models into GLSL shaders. The demo shader_plot runs them, where there is a device."""

import math
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

from formats import read_png
from package import np, zs
from program import ProgramTest, main, skip

DEMO = Path(__file__).parents[2] / "demos/shader_plot.comp"
RUNNER = Path(os.environ["ZS_DEMOS"], "shader_plot").resolve()
START = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "zerosieve.glsl"\n'
FRAGMENT = "layout(location = 0) in vec3 p;\nlayout(location = 0) out float v;\n"
ENCLOSING = f"{START}{FRAGMENT}void main() {{ v = zs_enclose(p, p + 1).lo; }}"
INTERVAL = "struct I { float lo, hi; uint flags; };\n"

# The runner gives back three bytes of each pixel, so a word takes two pixels. Each box gets a row.
ON_BOXES = """
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Picture { uint pixels[]; };
uint at;
void put(uint word) { pixels[at++] = word & 0xffffu; pixels[at++] = word >> 16; }
void put(svna_f32_interval a) { put(floatBitsToUint(a.lo)); put(floatBitsToUint(a.hi)); put(a.flags); }
void main() {
    uint box = gl_GlobalInvocationID.x;
    if (gl_GlobalInvocationID.y != 0) return;
    at = 256 * box;
    vec4 e = uintBitsToFloat(%suvec4(0));
    svna_f32_interval x = svna_f32_interval_of(e.x, e.y), y = svna_f32_interval_of(e.z, e.w);
    svna_f32_af1 u = svna_f32_af1_variable(0, x), v = svna_f32_af1_variable(1, y);
    %s
}
"""


class Shaders(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "zerosieve.glsl").write_text(zs.shader_stubs())

    def tool(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def compile(self, source, *options, stage="frag"):
        (self.folder / f"in.{stage}").write_text(source)
        self.tool("glslangValidator", "-V", *options, f"in.{stage}", "-o", "in.spv")
        return (self.folder / "in.spv").read_bytes()

    def validate(self, code, target="vulkan1.0"):
        (self.folder / "out.spv").write_bytes(code)
        self.tool("spirv-val", "--target-env", target, "out.spv")


class Splicing(Shaders):
    def test_every_stub_is_valid_and_needs_no_feature(self):
        self.validate(zs.splice_shader(self.compile(ENCLOSING, "--keep-uncalled"), "x*y - sin(z)"))
        capabilities = re.findall(r"OpCapability (\w+)", self.tool("spirv-dis", "--raw-id", "out.spv"))
        self.assertEqual(capabilities, ["Shader", "RoundingModeRTE", "SignedZeroInfNanPreserve"])

    def test_versions_and_dialects(self):
        es = ENCLOSING.replace("450", "310 es").replace(FRAGMENT, "precision mediump float;\n" + FRAGMENT)
        own = "I svna_f32_interval_sin(const I a) { return a; }\n"
        own += "void main() { v = svna_f32_interval_sin(I(p.x, p.y, 0)).lo; }"
        for source, target, options in (
            (ENCLOSING, "vulkan1.3", ()),
            (ENCLOSING, "vulkan1.1", ("-g",)),
            (es.replace("p + 1", "p"), "vulkan1.0", ()),
            (f"#version 450\n{FRAGMENT}{INTERVAL}{own}", "vulkan1.2", ()),
        ):
            code = self.compile(source, "--target-env", target, *options)
            self.validate(zs.splice_shader(code, "sin(x) + y"), target)

    def test_the_program_and_python_agree(self):
        code = self.compile(ENCLOSING)
        self.assertEqual(self.run_program("spirv", "--stubs").stdout, zs.shader_stubs())
        words = ("spirv", "x/y - r", "--param", "r=2", "--into", "in.spv", "-o", "out.spv", "--fused-fma")
        self.assertEqual(self.run_program(*words).returncode, 0)
        made = (self.folder / "out.spv").read_bytes()
        self.assertEqual(made, zs.splice_shader(code, "x/y - r", params={"r": 2}, fused_fma=True))
        self.assertNotEqual(made, zs.splice_shader(code, "x/y - r", params={"r": 3}, fused_fma=True))
        self.assertLess(len(made), len(zs.splice_shader(self.folder / "in.spv", "x/y - r", params={"r": 2})))

    def expect_refused(self, pattern, *model, into="in.spv"):
        self.refuse(pattern, "spirv", *model, "--into", into, "-o", "new.spv")
        self.assertNotIn("new.spv", self.listing())

    def test_mistakes(self):
        code = self.compile(ENCLOSING)
        self.expect_refused("calls zs_model_af1, but no model")
        self.expect_refused("a model with data", "thread(5, 1, 10)")
        self.expect_refused("in.frag: this is not SPIR-V", "x", into="in.frag")
        self.expect_refused("none.spv: no such file", "x", into="none.spv")
        self.refuse("in.spv", "spirv", "x", "--into", "in.spv", "-o", "in.spv")
        self.assertEqual((self.folder / "in.spv").read_bytes(), code)
        (self.folder / "in.spv").write_bytes(zs.splice_shader(code, "x"))
        self.expect_refused("spliced already", "y")
        for pattern, stub, call in (
            (
                "no stub called svna_f32_af1_sine;",
                "float svna_f32_af1_sine(float a)",
                "svna_f32_af1_sine(p.x)",
            ),
            (r"must be float zs_model_value\(float, ", "float zs_model_value(vec3 a)", "zs_model_value(p)"),
            (
                "needs highp",
                "float zs_model_value(mediump float a, float b, float c)",
                "zs_model_value(1, 2, 3)",
            ),
        ):
            self.compile(f"#version 450\n{FRAGMENT}{stub} {{ return 0; }}\nvoid main() {{ v = {call}; }}")
            self.expect_refused(pattern, "x")

    def test_damage(self):
        code = self.compile(ENCLOSING)
        rng = random.Random(os.environ.get("ZS_TEST_SEED", "1"))
        for length in (*range(24), *rng.sample(range(len(code)), 300), len(code) - 4, len(code) - 1):
            with self.assertRaisesRegex(zs.BadInputError, "not SPIR-V|damaged"):
                zs.splice_shader(code[:length], "x")
        model, refused = zs.Model("x"), 0
        for _ in range(300):
            words = np.frombuffer(code, np.uint32).copy()
            for at in rng.sample(range(len(words)), 3):
                words[at] = rng.choice(
                    (0, rng.randrange(200), 2**32 - 1, int(words[at]) ^ 1 << rng.randrange(32))
                )
            try:
                self.assertGreater(len(zs.splice_shader(words, model)), len(code))
            except zs.BadInputError:
                refused += 1
        self.assertGreater(refused, 30)


class Running(Shaders):
    def picture(self, source, formula):
        if not RUNNER.exists():
            self.skipTest("needs Vulkan's loader")
        self.compile(source, stage="comp")
        done = subprocess.run([RUNNER, "in.spv", formula], cwd=self.folder, capture_output=True, text=True)
        if done.returncode == 77:
            self.skipTest(done.stderr)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("Validation Error", done.stdout)
        return read_png(self.folder / "shader.png")

    def enclosures(self, boxes, formula, *expressions):
        """For each box, the lo, hi and flags of each expression."""
        # Mesa's software device would take seconds to compile a table.
        rows = np.array(boxes, np.float32).view(np.uint32).reshape(-1, 4)
        ends = "".join(
            "box == {} ? uvec4({}u, {}u, {}u, {}u) : ".format(i, *row) for i, row in enumerate(rows)
        )
        source = START + ON_BOXES % (ends, "".join(f"put({one});" for one in expressions))
        pixels = np.array(self.picture(source, formula).rows[::-1][: len(boxes)], np.uint8)
        words = pixels[:, : 6 * len(expressions), :2].copy().reshape(len(boxes), -1, 12).view(np.uint32)
        return [[(*map(float, one[:2].view(np.float32)), int(one[2])) for one in row] for row in words]

    def test_the_demo_misses_nothing_where_squares_underflow(self):
        ink = self.picture(DEMO.read_text(), "sqrt((x*1e-20)^2 + (y*1e-20)^2)*1e20 - 1").ink()
        for angle in np.arange(0.01, 6.28, 0.01):
            self.assertIn((int(128 + 64 * math.cos(angle)), int(128 + 64 * math.sin(angle))), ink)

    def test_enclosures_hold_the_values_and_are_tight(self):
        formula = "0.1*x*y + y^3"
        rng = np.random.default_rng(int(os.environ.get("ZS_TEST_SEED", "1")))
        corners, sides = rng.uniform(-2, 2, (40, 2)), 10 ** rng.uniform(-7, 0, (40, 2))
        boxes = np.stack([corners, corners + sides], axis=2).astype(np.float32).astype(float)
        by_hand = "svna_sub(svna_powi(v, 3), svna_mul(svna_mul(u, v), tenth))"
        by_hand = by_hand.replace(
            "tenth", "svna_f32_af1_constant(svna_f32_interval_of(-0.1000001, -0.0999999))"
        )
        found = self.enclosures(
            boxes,
            formula,
            "zs_enclose(vec3(e.xz, 0), vec3(e.yw, 0))",
            f"svna_range({by_hand})",
            "zs_model_interval(x, y, y)",
            "svna_f32_interval(zs_model_value(e.x, e.z, 0), 0, 0)",
        )
        model = zs.Model(formula)
        for box, (*ranges, point) in zip(boxes, found):
            values = model(*np.meshgrid(np.linspace(*box[0], 5), np.linspace(*box[1], 5)))
            self.assertAlmostEqual(point[0], values[0, 0], delta=1e-5)
            for (lo, hi, flags), forms in zip(ranges, ("af1", "af1", "interval")):
                self.assertTrue(lo <= values.min() and values.max() <= hi and not flags, (box, lo, hi, flags))
                cpu = zs.bound(model, box=box, forms=forms, precision="f32", threads=1)
                self.assertLess(hi - lo, 1.1 * (cpu.hi - cpu.lo) + 2e-5, box)

    def test_awkward_ends_and_flags(self):
        tiny, inf = float(np.float32(1e-40)), math.inf
        boxes = [
            (-tiny, tiny, 1, 2),
            (-1, 4, -1, 1),
            (-2, -1, 1, 1),
            (2, 1, 1, 1),
            (math.nan, 1, 1, 1),
            (inf, inf, 1, 1),
        ]
        queries = "int(svna_is_inside(u)) + 2 * int(svna_is_outside(x)) + 4 * int(svna_possibly_zero(x))"
        more = "svna_add(svna_mul(2, x), y)", f"svna_f32_interval(0, 0, {queries})"
        found = self.enclosures(boxes, "x", "x", "svna_div(svna_sqrt(x), y)", *more)
        self.assertEqual(found[0][0], (-(2.0**-126), 2.0**-126, 0))
        self.assertEqual(found[1][1], (-inf, inf, 5))
        self.assertTrue(found[2][1][2] & 2)
        self.assertEqual([row[2] for row in found[1:3]], [(-3, 9, 0), (-3, -1, 0)])
        self.assertEqual([row[3][2] for row in found], [4, 4, 1, 4, 4, 4])
        self.assertEqual([row[0] for row in found[3:]], 3 * [(-inf, inf, 5)])


if __name__ == "__main__":
    if not all(map(shutil.which, ("glslangValidator", "spirv-val", "spirv-dis"))):
        skip("needs glslangValidator and SPIRV-Tools")
    try:
        zs.splice_shader(b"")
    except zs.UnsupportedError as error:
        skip(str(error))
    except zs.BadInputError:
        pass
    main()
