"""svna's headers compile cleanly as C11, C++17 and CUDA and under NVRTC, and not under fast-math.

CC, CXX, NVCC and NVRTC (the library) name the tools; a test without its tool is skipped.
"""

from __future__ import annotations

import ctypes
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STRICT = ("-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-fsyntax-only")
NO_SUBNORMALS = "svna_needs_subnormals"

PLAIN = '#include "svna/svna.h"\n'
GENERIC = """#include "svna/generic.h"
svna_f32_aa f(svna_f32_aa x, svna_f32_af1 y) { return (void)y, svna_add(svna_sin(x), OTHER); }
"""
OPERATORS = """#include "svna/svna.hpp"
svna::f32_aa f(svna::f32_aa x, svna::f32_af1 y) { return (void)y, svna::sin(x) + OTHER; }
"""
KERNEL = """#include "svna/svna.hpp"
static_assert(sizeof(svna_f32_form) == (SVNA_SYMBOLS + 3) * sizeof(float), "aa.h changed a setting");
__global__ void f(svna::f32_af1 *x, svna::f64_interval *y) {
    svna::counter counter = {0};
    *x = svna::sqrt(*x) * 0.1;
    *y = svna::range(1 - svna::sqr(svna_f64_aa_variable(&counter, *y)));
}
"""
UNQUALIFIED = """#include "svna/svna.hpp"
#include "tests/svna/svna_unqualified.hpp"
template <class T> PLACE void use(T *x) {
    apply_all(x[0], x[1], x[2], x + 3);
    x[0] = blend(x[0], user::torus(x[0], x[1], x[2]));
}
ENTRY void f(float *a, double *b, svna::f32_af1 *c, svna::f64_interval *d) {
    use(a);
    use(b);
    c[0] = blend(c[0], user::torus(c[0], c[1], c[2])) + int(user::may_cross(*c));
    d[0] = blend(d[0], d[1]);
}
"""
STANDARD = (
    "#include <algorithm>\n#include <cmath>\n#include <complex>\n#include <cstdlib>\nusing namespace std;\n"
)
ON_DEVICE = ("-DPLACE=__device__", "-DENTRY=__global__", "-DSVNA_SHARE_CODE")
WORDS = """#include "svna/words.h"
PLACE void f(svna_f32x2_real *x) { *x = svna_f32x2_value_exp(*x); }
"""
SUM_KERNEL = PLAIN + "__global__ void f(svna_f32_interval *x) { x[0] = svna_f32_interval_add(x[1], x[2]); }\n"


class Compiles(unittest.TestCase):
    def tool(self, name: str) -> str:
        return os.environ.get(name) or self.skipTest(f"no {name}")

    def errors(self, tool: str, suffix: str, source: str, *options: str) -> str:
        """What the compiler printed if it failed, and otherwise nothing."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, f"use{suffix}").write_text(source)
            command = [self.tool(tool), f"-I{ROOT}", *options, f"use{suffix}"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        return f"failed: {done.stdout}{done.stderr}" if done.returncode else ""

    def nvrtc_errors(self, source: str, *options: str) -> str:
        nvrtc = ctypes.CDLL(self.tool("NVRTC"))
        program, size = ctypes.c_void_p(), ctypes.c_size_t()
        self.assertEqual(
            nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"use.cu", 0, None, None), 0
        )
        words = [word.encode() for word in (f"-I{ROOT}", "--std=c++17", "-arch=sm_80", *options)]
        status = nvrtc.nvrtcCompileProgram(program, len(words), (ctypes.c_char_p * len(words))(*words))
        nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        nvrtc.nvrtcGetProgramLog(program, log)
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
        return f"failed: {log.value.decode()}" if status else log.value.decode()

    def test_c11(self) -> None:
        self.assertEqual(self.errors("CC", ".c", GENERIC, "-std=c11", "-DOTHER=0.1", *STRICT), "")

    def test_cxx17(self) -> None:
        self.assertEqual(self.errors("CXX", ".cpp", OPERATORS, "-std=c++17", "-DOTHER=0.1", *STRICT), "")

    def test_unqualified_calls(self) -> None:
        """The standard library's names may be in sight, from before svna's or after."""
        for source in (
            UNQUALIFIED,
            STANDARD + UNQUALIFIED,
            '#include "svna/svna.hpp"\n' + STANDARD + UNQUALIFIED,
        ):
            for standard in ("-std=c++17", "-std=c++20"):
                self.assertEqual(self.errors("CXX", ".cpp", source, standard, "-DENTRY=", *STRICT), "")

    def test_unqualified_calls_on_a_device(self) -> None:
        options = ("-std=c++17", "-ptx", "-Werror=all-warnings", *ON_DEVICE)
        self.assertEqual(self.errors("NVCC", ".cu", UNQUALIFIED, *options), "")
        self.assertEqual(self.nvrtc_errors(UNQUALIFIED, *ON_DEVICE), "")

    def test_settings(self) -> None:
        for settings in (
            (
                "-DSVNA_ONLY_BITS=32",
                "-DSVNA_SYMBOLS=1",
                "-DSVNA_AA_CAPACITY=1",
                "-DSVNA_ROUNDING=SVNA_IGNORE",
            ),
            ("-DSVNA_ONLY_BITS=64", "-DSVNA_SYMBOLS=32", "-DSVNA_AA_CAPACITY=16", "-DSVNA_SHARE_CODE"),
        ):
            self.assertEqual(
                self.errors("CC", ".c", '#include "svna/aa.h"\n', "-std=c11", *settings, *STRICT), ""
            )

    def test_double_words(self) -> None:
        self.assertEqual(self.errors("CC", ".c", WORDS, "-std=c11", "-DPLACE=", *STRICT), "")
        self.assertEqual(self.errors("CXX", ".cpp", WORDS, "-std=c++17", "-DPLACE=", *STRICT), "")
        options = ("-std=c++17", "-ptx", "-DPLACE=__global__", "-DSVNA_ONLY_BITS=32", "-Werror=all-warnings")
        self.assertEqual(self.errors("NVCC", ".cu", WORDS, *options), "")

    def test_two_kinds_of_form_do_not_mix(self) -> None:
        self.assertIn("too many arguments", self.errors("CC", ".c", GENERIC, "-DOTHER=y", *STRICT))
        self.assertIn("failed", self.errors("CXX", ".cpp", OPERATORS, "-std=c++17", "-DOTHER=y", *STRICT))

    def test_fast_math(self) -> None:
        for option in ("-ffast-math", "-ffinite-math-only"):
            self.assertIn("without fast-math", self.errors("CC", ".c", PLAIN, option, "-fsyntax-only"))

    def test_nvcc(self) -> None:
        self.assertEqual(
            self.errors("NVCC", ".cu", KERNEL, "-std=c++17", "-cubin", "-Werror=all-warnings"), ""
        )
        self.assertIn(NO_SUBNORMALS, self.errors("NVCC", ".cu", SUM_KERNEL, "-cubin", "--use_fast_math"))

    def test_nvrtc(self) -> None:
        self.assertEqual(self.nvrtc_errors(KERNEL), "")
        for option in ("--use_fast_math", "--ftz=true"):
            self.assertIn(NO_SUBNORMALS, self.nvrtc_errors(SUM_KERNEL, option))


if __name__ == "__main__":
    unittest.main()
