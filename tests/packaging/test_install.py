"""The installed prefix and the Debian package, used as docs/install.md says. ZS_BUILD is the build folder."""

import math
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from formats import is_closed, read_stl, volume
from manual import ROOT, first_example, installing, shell
from program import ProgramTest, main

BUILD = Path(os.environ["ZS_BUILD"])
ONLY_C = {"CXX": "/nonexistent", "CUDACXX": "/nonexistent"}
SVNA_ALONE = """\
#include "svna/generic.h"
#include "svna/words.h"
int main(void) { return !(svna_sin(svna_f64_interval_of(1, 2)).hi == 1); }
"""


def needs(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' and '.join(programs)}")


class Installed(ProgramTest):
    @classmethod
    def setUpClass(cls):
        """Installs, and then moves the prefix."""
        cls.scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cls.scratch.cleanup)
        checkout, cls.home = Path(cls.scratch.name, "checkout"), Path(cls.scratch.name, "home")
        checkout.mkdir()
        (checkout / "build").symlink_to(BUILD)
        shell(*installing("C and C++"), checkout, HOME=checkout / "first")
        (checkout / "first").rename(cls.home)
        cls.prefix = cls.home / ".local"
        cls.lib = next(cls.prefix.glob("lib*/**/libzerosieve.a")).parent
        if cls.lib.name != "lib":
            raise unittest.SkipTest("the examples take the libraries to be in lib/")

    def setUp(self):
        super().setUp()
        (self.folder / "hello.c").write_text(first_example())

    def shell(self, script, **environment):
        return shell(script, self.folder, HOME=self.home, **ONLY_C, **environment)

    def check_sphere(self):
        _, triangles = read_stl(self.folder / "sphere.stl")
        self.assertTrue(is_closed(triangles))
        self.assertAlmostEqual(volume(triangles), 4 * math.pi / 3, delta=0.01)
        (self.folder / "sphere.stl").unlink()

    def test_find_package(self):
        (self.folder / "alone.c").write_text(SVNA_ALONE)
        (self.folder / "CMakeLists.txt").write_text(
            installing("find_package", "cmake")[0]
            + "find_package(zerosieve REQUIRED)\n"
            + "add_executable(whole hello.c)\ntarget_link_libraries(whole PRIVATE zerosieve::static)\n"
            + "add_executable(alone alone.c)\ntarget_link_libraries(alone PRIVATE zerosieve::svna)\n"
        )
        self.shell(*installing("find_package"))
        self.check_sphere()
        self.assertIn("libzerosieve.so.1", self.shell("readelf -d out/hello"))
        self.assertNotIn(
            "libzerosieve", self.shell("out/whole && out/alone && readelf -d out/whole out/alone")
        )
        self.check_sphere()

    @needs("pkg-config")
    def test_pkg_config(self):
        self.shell(*installing("pkg-config"))
        self.check_sphere()
        flags = "$(pkg-config --static --cflags --libs zerosieve | sed s/-lzerosieve/-l:libzerosieve.a/)"
        self.shell(f"cc hello.c {flags} -o whole && ./whole", PKG_CONFIG_PATH=self.lib / "pkgconfig")
        self.check_sphere()

    def test_only_the_api_is_exported(self):
        headers = "".join(path.read_text() for path in (self.prefix / "include/zerosieve").glob("*.h"))
        declared = set(re.findall(r"^ZS_API [^(]*?(\w+)\(", headers, re.M))
        for listing in ("-D libzerosieve.so", "-g libzerosieve.a"):
            lines = shell(f"nm --defined-only {listing}", self.lib).splitlines()
            self.assertEqual({line.split()[2] for line in lines if line.count(" ") == 2}, declared, listing)

    def test_nothing_points_to_the_checkout(self):
        texts = [path for path in self.lib.rglob("*") if path.suffix in (".cmake", ".pc")]
        self.assertGreater(len(texts), 3)
        linked = self.shell(f"readelf -d {self.prefix}/bin/* {self.lib}/libzerosieve.so")
        for text in (linked, *(path.read_text() for path in texts)):
            for place in (ROOT, BUILD):
                self.assertNotIn(f"{place}/", text)
        self.assertNotRegex(linked, "libcud|libnvrtc|SDL|LLVM|libvulkan")

    def test_program(self):
        self.shell(f"{self.prefix}/bin/zerosieve mesh 'sphere(1)' -o sphere.stl")
        self.check_sphere()
        for path in (
            "man/man1/zerosieve.1",
            "bash-completion/completions/zerosieve",
            "doc/zerosieve/docs/cli.md",
        ):
            self.assertIn("simplify", (self.prefix / "share" / path).read_text())
        path = f"{self.prefix}/bin:{os.environ['PATH']}"
        self.assertIn(
            "_zerosieve", self.shell(installing("Completion")[0] + "complete -p zerosieve", PATH=path)
        )

    @needs("dpkg-shlibdeps", "file", "apt-get")
    def test_deb(self):
        """In place of installing it, apt checks what it depends on and dpkg unpacks it here."""
        (self.folder / "build").symlink_to(BUILD)
        sudo = 'sudo() { apt-get --simulate "$2" "$3" && dpkg -x "$3" root && dpkg -f "$3" Depends; }\n'
        depends = self.shell(sudo + installing("A Debian package")[0]).splitlines()[-1]
        self.assertIn("libpng", depends)
        self.assertNotRegex(depends, "cuda|llvm|vulkan|mpi|zerosieve")
        self.assertEqual(os.listdir(self.folder / "root/usr/bin"), ["zerosieve"])
        self.shell(
            "cc hello.c -Iroot/usr/include -Lroot/usr/lib -lzerosieve && LD_LIBRARY_PATH=root/usr/lib ./a.out"
        )
        self.check_sphere()


if __name__ == "__main__":
    main()
