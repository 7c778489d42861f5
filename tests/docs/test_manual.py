"""Runs every example of the README and the docs, by the language of its fence.

Each page gets a folder that looks like the repository's root, with the files that its examples speak of. With
ZS_TEST_DEVICE=cuda, the pages that have examples for a GPU are run, with those too.
"""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from ctypes.util import find_library
from pathlib import Path

from manual import PAGES, ROOT, anchors, examples, first_example, links, shell, without_examples
from package import np, zs
from program import DEVICE, PROGRAM, ProgramTest, main

BUILD = Path(os.environ["ZS_BUILD"])
MODELS = Path(os.environ["ZS_SHARED_MODELS"])
FOR_GPU = re.compile(r'--device cuda|device="cuda"|cupy|cusvna|_speed \d+ cuda')
FOR_SHADERS = re.compile(r"glslangValidator|\.spv\b")

# What another test runs: install.md in tests/packaging/, and these in .ci/run.
RUN_BY_CI = ("scripts/demo", "scripts/test")

# A fragment of C goes in the middle of this, and may use what it declares. No call may fail.
AROUND_FRAGMENT = """\
#include <stdio.h>
#include <string.h>
#include <svna/generic.h>
#include <zerosieve/zerosieve.%(header)s>
%(functions)s
static zs_model *model;
static zs_engine *engine;
static short samples[512 * 512 * 300];
static int fragment(void) {
%(statements)s
    return 0;
}
int main(void) {
    zs_model *traced = NULL;
    const char *text = "%(formula)s";
    if (zs_model_parse(&model, text, strlen(text), NULL) || zs_engine_create(&engine, model, NULL)) return 1;
    if (%(trace)s || fragment() || *zs_error_message()) return puts(zs_error_message()), 1;
    return 0;
}
"""


def has_module(name):
    return importlib.util.find_spec(name) is not None


def has_vulkan():
    return any(one.device == "vulkan" and not one.refusal for one in zs.devices())


def whole_program(example):
    text = example.text
    if "int main(" in text:
        return text
    if re.search("^return zs_", text, re.M):
        text = f"static zs_expr body(zs_expr x, zs_expr y, zs_expr z, void *user) {{\n{text}}}\n"
    function = re.match(r"static zs_expr (\w+)\(.*?^}\n", text, re.M | re.S)
    statements = text[function.end() :] if function else text
    return AROUND_FRAGMENT % {
        "header": "hpp" if example.language == "cpp" else "h",
        "functions": function[0] if function else "",
        "formula": "circle(0.7)" if re.search("zs_(contour|plot)_create", text) else "sphere(0.7)",
        "statements": statements,
        "trace": f"zs_model_trace(&traced, {function[1]}, NULL)" if function and not statements else "0",
    }


def why_not(line):
    """What a line of shell lacks here."""
    for pattern, present, what in (
        (FOR_GPU, DEVICE == "cuda", "a GPU"),
        ("cusvna", has_module("cusvna"), "cusvna"),
        ("flying_edges", has_module("vtk"), "VTK"),
        ("pyamg", has_module("pyamg"), "PyAMG"),
        (r"(prospero|bear)\.vm|large_models", (MODELS / "prospero.vm").exists(), "the shared models"),
        (FOR_SHADERS, shutil.which("glslangValidator") and has_vulkan(), "glslang and Vulkan"),
        ("mpirun", shutil.which("mpirun") and (BUILD / "zerosieve-mpi").exists(), "MPI"),
        ("zerosieve view", shutil.which("Xvfb") and find_library("SDL2-2.0"), "Xvfb and SDL2"),
        ("zerosieve view", os.environ.get("ZS_HAVE_SDL") != "0", "SDL2's headers"),
    ):
        if re.search(pattern, line) and not present:
            return what
    return ""


class Manual(ProgramTest):
    def lay_out(self, name):
        self.root = self.folder / name
        self.root.mkdir()
        for part in ("demos", "include", "svna", "bench"):
            (self.root / part).symlink_to(ROOT / part)
        (self.root / "build").symlink_to(BUILD)
        for name in ("prospero.vm", "bear.vm"):
            (self.root / name).symlink_to(MODELS / name)
        shutil.copy(ROOT / "demos/models/gear.zs", self.root / "part.zs")
        head = 1000 - 90 * np.linalg.norm(np.indices((16, 16, 16)) - 7.5, axis=0)
        header = "# vtk DataFile Version 3.0\nhead\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 16 16 16\n"
        header += "ORIGIN 0 0 0\nSPACING 1 1 1\nPOINT_DATA 4096\nSCALARS v float\nLOOKUP_TABLE default"
        np.savetxt(self.root / "head.vtk", head.ravel(), header=header, comments="")

    def shell(self, script):
        return shell(
            script,
            self.root,
            PATH=f"{Path(PROGRAM).parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            PYTHONDONTWRITEBYTECODE=1,
            OMPI_ALLOW_RUN_AS_ROOT=1,
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1,
            OMPI_MCA_rmaps_base_oversubscribe=1,
        )

    def run_sh(self, example):
        for line in example.text.replace("\\\n", "").splitlines():
            if line.startswith(RUN_BY_CI):
                self.assertRegex((ROOT / ".ci/run").read_text(), f"(?m)^{line.split()[0]}\\b")
            elif lacking := why_not(line):
                print(f"not run without {lacking}: {line}")
            elif "--peers" in line:  # at full size it takes most of an hour
                self.shell(f"{line.partition(' #')[0]} --level 4 --repeat 1 --device cpu")
            elif "zerosieve view" in line:
                self.run_viewer(line.partition(" #")[0])
            else:
                self.shell(line)

    def run_viewer(self, line):
        """It must still be going when it is stopped."""
        words = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                display = f"DISPLAY=:{server.stdout.readline().strip()} SDL_VIDEODRIVER=x11"
                self.shell(f"status=0; {display} timeout 2 {line} || status=$?; test $status = 124")
            finally:
                server.terminate()

    def run_console(self, example):
        """Each line that is shown is printed, in that order. A line of dots stands for any others."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", example.text, re.M):
            fails = shown.startswith("zerosieve: ")
            printed = iter(self.shell(f"! {{ {command}; }}" if fails else command).splitlines())
            for line in shown.splitlines():
                self.assertTrue(line in ("", "...") or line in printed, f"{command} did not print: {line}")

    def run_c(self, example):
        compiler = "c++ -std=c++17" if example.language == "cpp" else "cc -std=c11"
        if not shutil.which(compiler.split()[0]):
            return print(f"not run without {compiler}")
        source = self.root / f"example.{example.language}"
        source.write_text(whole_program(example))
        flags = f"-Wall -Wno-unused -Werror -I include -I . -L build -lzerosieve -Wl,-rpath,{BUILD} -lm"
        self.shell(f"{compiler} {source.name} {flags} -o example && ./example")

    run_cpp = run_c

    def run_zs(self, example):
        (self.root / f"example.{example.language}").write_text(example.text)
        if example.page == "tutorial.md":
            (self.root / "part.zs").write_text(example.text)
        report = self.shell(f"zerosieve cells example.{example.language} --json 2>/dev/null")
        self.assertGreater(json.loads(report)["cells"], 0)

    run_vm = run_zs

    def run_glsl(self, example):
        """It is a fragment shader, which the later examples of its page compile."""
        (self.root / "example.frag").write_text(example.text)

    def run_text(self, example):
        self.assertIn(
            example.page, ("architecture.md", "vulkan_back_end.md"), "only a diagram goes unchecked"
        )

    def run_python(self, blocks):
        """A page's examples are one script."""
        on_gpu = DEVICE == "cuda" and has_module("cupy")
        (self.root / "example.py").write_text("".join(b for b in blocks if on_gpu or not FOR_GPU.search(b)))
        self.shell(f"{sys.executable} example.py")

    def test_pages(self):
        count = 0
        for page in PAGES:
            found = examples(page)
            if page.name == "install.md" or (
                DEVICE == "cuda" and not any(FOR_GPU.search(e.text) for e in found)
            ):
                continue
            self.lay_out(page.stem)
            for example in found:
                count += 1
                with self.subTest(page=page.name, heading=example.heading):
                    self.assertTrue(
                        hasattr(self, f"run_{example.language}"), "a fence needs a known language"
                    )
                    if example.language != "python":
                        getattr(self, f"run_{example.language}")(example)
            if blocks := [example.text for example in found if example.language == "python"]:
                with self.subTest(page=page.name):
                    self.run_python(blocks)
        self.assertGreater(count, 5)

    def test_each_example_of_installing_has_its_test(self):
        tests = "".join(
            (ROOT / f"tests/packaging/test_{name}.py").read_text() for name in ("install", "packages")
        )
        for example in examples(ROOT / "docs/install.md"):
            self.assertIn(f'installing("{example.heading}"', tests)

    def test_the_first_example_is_the_demo(self):
        self.assertIn(first_example(), (ROOT / "demos/hello_sphere.c").read_text())

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in links(page):
                with self.subTest(page=page.name, target=path.name, anchor=anchor):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(path))

    def test_the_readme_lists_every_page(self):
        listed = {path for path, _ in links(ROOT / "README.md")}
        self.assertEqual(set(PAGES) - listed, {ROOT / "README.md"})


class References(ProgramTest):
    def expect_named(self, names, text):
        """Each of them is in a span of code."""
        spans = " ".join(re.findall(r"`([^`]+)`", without_examples(text)))
        self.assertEqual(set(names) - set(re.findall(r"[\w-]+", spans)), set())

    def test_every_function_of_c_is_under_its_header(self):
        page = (ROOT / "docs/library.md").read_text()
        sections = dict(re.findall(r"(?ms)^### \[(\w+\.h)\](.*?)(?=^##+ |\Z)", page))
        for header in (ROOT / "include/zerosieve").glob("*.h"):
            declared = re.findall(r"(?m)^(?:ZS_API|static inline) [^(]*\b(zs_\w+)\(", header.read_text())
            listed = re.findall(
                r"`(zs_\w+)`", "".join(re.findall(r"(?m)^\|[^|]*", sections.get(header.name, "")))
            )
            self.assertEqual(set(listed), set(declared) - {"zs_expr_itself"}, header.name)  # a macro's helper

    def test_every_name_of_python(self):
        self.expect_named(zs.__all__, (ROOT / "docs/python.md").read_text())

    def test_every_command_and_option(self):
        page = (ROOT / "docs/cli.md").read_text()
        commands = re.findall(
            r"(?m)^  ([a-z]+) +[a-z]", self.run_program("--help").stdout.split("examples:")[0]
        )
        self.assertIn("solve", commands)
        for command in commands:
            self.assertRegex(page, rf"(?m)^### .*\b{command}\b")
            text = self.run_program(command, "--help").stdout
            self.expect_named(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", text), page)


if __name__ == "__main__":
    main()
