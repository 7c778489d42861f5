"""zerosieve view, in a real window under Xvfb, driven by xdotool."""

import ctypes.util
import os
import re
import shutil
import struct
import subprocess
import time
import unittest

from formats import read_png
from program import PROGRAM, SPHERE, ProgramTest, main

WIDTH, HEIGHT = 160, 120
MODEL = "box: -2:2\ncolour: {colour}\nmin(box(1.6, 1, 0.6), hypot(x - 0.5, y, z - 0.6) - 0.5)\n"
RED, BLUE = "1, 0.1, 0.1", "0.1, 0.1, 1"
PATIENCE = 60  # seconds; only a failure takes them
BUILT_WITH_SDL = os.environ.get("ZS_HAVE_SDL") != "0"
HAVE_WINDOWS = shutil.which("Xvfb") and shutil.which("xdotool") and ctypes.util.find_library("SDL2-2.0")


class NoDisplay(ProgramTest):
    def test_it_points_to_render(self):
        bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "SDL" not in key}
        cause = "no display" if BUILT_WITH_SDL else "libsdl2-dev"
        self.refuse(f"{cause}(.|\n)*zerosieve render", "view", *SPHERE, env=bare)
        self.refuse(
            "zerosieve render",
            "view",
            *SPHERE,
            env={**bare, "SDL_VIDEODRIVER": "dummy", "ASAN_OPTIONS": "detect_leaks=0"},
        )

    def test_a_bad_model_is_named_first(self):
        self.refuse("open bracket", "view", "(x")


@unittest.skipUnless(BUILT_WITH_SDL and HAVE_WINDOWS, "needs Xvfb, xdotool and SDL2")
class Window(ProgramTest):
    def start(self, *command, **how):
        process = subprocess.Popen(command, cwd=self.folder, **how)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def open(self, text):
        """The screen is as large as the window, and Xvfb keeps it in a file."""
        self.model = self.folder / "part.zs"
        self.model.write_text(text)
        screen = ("-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", ".", "-nolisten", "tcp", "-noreset")
        server = self.start(
            "Xvfb", "-displayfd", "1", *screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        with server.stdout:
            display = ":" + server.stdout.readline().strip()
        # X's and SDL's own libraries leak.
        self.env = {
            **os.environ,
            "DISPLAY": display,
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "ASAN_OPTIONS": "detect_leaks=0",
        }
        self.log = self.folder / "log"
        with self.log.open("w") as log:
            self.viewer = self.start(
                PROGRAM,
                "view",
                "part.zs",
                "--size",
                f"{WIDTH}x{HEIGHT}",
                "--device",
                "cpu",
                env=self.env,
                stderr=log,
            )
        self.window = self.until(lambda: self.xdo("search", "--name", "zerosieve: ").strip())
        self.xdo("mousemove", "80", "60", "windowfocus", "--sync", self.window)

    def xdo(self, *words):
        return subprocess.run(
            ["xdotool", *words], env=self.env, capture_output=True, text=True, check=False, timeout=PATIENCE
        ).stdout

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, self.log.read_text())
            self.assertIsNone(self.viewer.poll(), self.log.read_text())
            time.sleep(0.03)
        return result

    def title(self, pattern):
        return self.until(lambda: re.search(pattern, self.xdo("getwindowname", self.window)))

    def screen(self):
        """As Png.rows. An XWD file has a header, colours, and pixels as blue, green, red and a spare."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        rows = (
            data[header[0] + 12 * header[19] + y * header[12] :][: 4 * WIDTH] for y in reversed(range(HEIGHT))
        )
        return [list(zip(row[2::4], row[1::4], row[0::4])) for row in rows]

    def shows(self, *words):
        """Waits for the very picture that render gives with those options."""
        self.succeed("render", "part.zs", "--size", f"{WIDTH}x{HEIGHT}", *words, "-o", "a.png")
        rows = read_png(self.folder / "a.png").rows
        self.until(lambda: self.screen() == rows)
        return rows

    def changes(self, before):
        def apart(rows):
            return sum(
                max(abs(p - q) for p, q in zip(a, b)) > 40
                for row, old in zip(rows, before)
                for a, b in zip(row, old)
            )

        self.until(lambda: apart(self.screen()) > 300)

    def quit_by(self, key):
        self.xdo("key", key)
        self.assertEqual(self.viewer.wait(PATIENCE), 0, self.log.read_text())

    def test_keys(self):
        self.open(MODEL.format(colour=RED))
        self.shows()
        self.xdo("key", "Return")
        self.shows("--mode", "normals")
        self.xdo("key", "Return")
        self.shows("--mode", "steps")
        self.xdo("key", "m")
        self.shows("--mode", "steps", "--method", "sign")
        self.xdo("key", "Return", "M", "a")
        self.shows("--samples", "4")
        self.xdo("key", "space")
        self.title(r"paused.* ([5-9]|\d\d+) taken")
        self.quit_by("q")

    def test_mouse(self):
        self.open(MODEL.format(colour=RED))
        first = self.shows()
        for moves in [
            ("mousedown", "1", "mousemove_relative", "40", "10", "mouseup", "1"),
            ("mousedown", "3", "mousemove_relative", "--", "-30", "0", "mouseup", "3"),
            ("click", "--repeat", "3", "--delay", "10", "5"),
        ]:
            self.xdo(*moves)
            self.changes(first)
            self.xdo("key", "r")
            self.shows()
        self.quit_by("Escape")

    def test_time(self):
        self.open("box: -2:2\nhypot(x - sin(3t), y, z) - 0.9\n")
        self.title(r"taken")
        self.changes(self.screen())
        for keys, speed in [(("plus", "Up"), "2"), (("minus", "Down", "Down", "minus"), "0.5")]:
            self.xdo("key", *keys)
            self.title(rf"speed {speed} ")
        self.xdo("key", "space")
        stopped = self.title(r"t = \S+ speed 0.5, paused").group()
        self.title(re.escape(stopped) + r".* \d\d+ taken")

    def test_saving(self):
        self.open(MODEL.format(colour=RED))
        red = self.shows()
        self.model.write_text(MODEL.format(colour=BLUE))
        blue = self.shows()
        self.model.write_text("box: -2:2\nsphere(1\n")
        self.title("has an error")
        self.assertRegex(self.log.read_text(), r"part.zs:2:7: .*bracket(.|\n)*last good picture")
        self.assertEqual(self.screen(), blue)
        # As many editors save: to another file, which then takes the name.
        (self.folder / "new").write_text(MODEL.format(colour=RED))
        (self.folder / "new").rename(self.model)
        self.assertEqual(self.shows(), red)
        self.title(r"part.zs \|")


if __name__ == "__main__":
    main()
