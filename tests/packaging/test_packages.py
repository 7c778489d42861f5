"""FetchContent and pip, from a copy of the sources that is gone by the time that the result runs.

Each builds the library again. Unless ZS_TEST_FULL_BUILDS is set, that is without optimisation, AVX or
Vulkan, and for pip as on a machine with no CUDA Toolkit. Two builds are then left out, because pip would only
unpack the same sources in another way.
"""

import math
import os
import shutil
import sys
import tempfile
from pathlib import Path

from formats import is_closed, read_stl, volume
from manual import ROOT, first_example, installing, shell
from program import ProgramTest, main

FULL = bool(os.environ.get("ZS_TEST_FULL_BUILDS"))
QUICK = (
    ""
    if FULL
    else "-DZS_CUDA=OFF -DZS_VULKAN=OFF -DZS_AVX=OFF -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0"
)
TORUS = """\
import numpy as np, trimesh, zerosieve as zs
def torus(x, y, z): return np.hypot(np.hypot(x, y) - 1, z) - 0.25
mesh = zs.mesh(torus, level=6)
solid = trimesh.Trimesh(mesh.vertices, mesh.triangles)
print(solid.is_watertight, solid.euler_number, round(solid.volume, 1))
"""


class Packages(ProgramTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.environment = {
            "CMAKE_ARGS": QUICK,
            "CMAKE_BUILD_PARALLEL_LEVEL": os.cpu_count(),
            "PYTHONPATH": "",
            "SKBUILD_BUILD_DIR": "build",  # so that ccache sees the same relative paths each time
        }
        if shutil.which("ccache") and "CMAKE_C_COMPILER_LAUNCHER" not in os.environ:
            cls.environment.update(CMAKE_C_COMPILER_LAUNCHER="ccache", CCACHE_DIR=scratch.name)
        cls.environment.update(CCACHE_BASEDIR=tempfile.gettempdir(), CCACHE_NOHASHDIR=1)

    def setUp(self):
        super().setUp()
        self.source = self.folder / "source"
        for name in shell("git ls-files --cached --others --exclude-standard", ROOT).splitlines():
            if (ROOT / name).is_file():
                (self.source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.source / name)
        commit = "git -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false commit -qm Sources"
        shell(f"git init -q -b main && git add -A && {commit}", self.source)

    def in_new_environment(self, script, folder):
        """Runs a script that installs zerosieve, and leaves `self.active` to enter its environment."""
        self.active = f". {tempfile.mkdtemp(dir=self.folder)}/bin/activate\n"
        create = f"{sys.executable} -m venv {Path(self.active[2:]).parent.parent}\n"
        shell(create + self.active + script + "\npip install -q trimesh", folder, **self.environment)

    def check_environment(self):
        (self.folder / "torus.py").write_text(TORUS)
        uses = "python torus.py; zerosieve bound x --box 1:2; ls $(python -m zerosieve --include)/svna"
        printed = shell(self.active + uses, self.folder, PYTHONPATH="")
        for expected in ("True 0 1.2\n", "[1, 2]", "svna.hpp"):
            self.assertIn(expected, printed)

    def test_fetch_content(self):
        user = self.folder / "user"
        user.mkdir()
        (user / "hello.c").write_text(first_example())
        static = "add_executable(whole hello.c)\ntarget_link_libraries(whole PRIVATE zerosieve::static)\n"
        (user / "CMakeLists.txt").write_text(installing("FetchContent", "cmake")[0] + static)
        options = f"-DZEROSIEVE_URL={self.source.as_uri()} -DCMAKE_C_FLAGS=-ffast-math {QUICK}"
        if not FULL:
            options += " -DZS_CUDA=AUTO -DZS_STOCK_KERNELS=OFF -DCMAKE_CUDA_ARCHITECTURES=75-virtual"
        shell(f"cmake -S . -B out {options}", user, **self.environment)
        shutil.rmtree(self.source)
        built = shell("cmake --build out", user, **self.environment)
        self.assertNotRegex(built, "test_|hello_sphere|zs_commands")
        for program in ("hello", "whole"):
            shell(f"rm -f sphere.stl && out/{program}", user)
            _, triangles = read_stl(user / "sphere.stl")
            self.assertTrue(is_closed(triangles))
            self.assertAlmostEqual(volume(triangles), 4 * math.pi / 3, delta=0.01)
        self.assertNotIn("zerosieve", shell("cmake --install out --prefix nothing", user))

    def test_wheel_and_source_archive(self):
        self.in_new_environment(installing("Python")[1], self.source)
        archive = shutil.move(next((self.source / "dist").glob("*.tar.gz")), self.folder)
        self.assertRegex(next((self.source / "dist").glob("*.whl")).name, "-py3-none-manylinux")
        shutil.rmtree(self.source)
        self.check_environment()
        self.assertIn("nvidia", shell(self.active + "pip list", self.folder))
        self.assertNotIn("LLVM", shell(self.active + "pip show -f zerosieve", self.folder))
        if FULL:
            refusal = shell(self.active + "zerosieve cells x --box 0:1 --device vulkan || true", self.folder)
            self.assertNotIn("built without", refusal)
            # The wheel was built from this archive.
            self.in_new_environment(f"pip install {archive}", self.folder)
            self.check_environment()

    def test_folder_and_git_url(self):
        self.in_new_environment(installing("Python")[0], self.source)
        environments = [self.active]
        if FULL:  # The folder holds only what is committed.
            self.in_new_environment(f"pip install git+{self.source.as_uri()}", self.folder)
            environments.append(self.active)
        shutil.rmtree(self.source)
        for active in environments:
            self.active = active
            self.check_environment()


if __name__ == "__main__":
    main()
