"""Long calls from Python: the GIL, Ctrl-C, progress, threads and forks."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from package import np, torus, zs
from program import ProgramTest, main

CPU = {"device": "cpu"}
x, y, z = zs.x, zs.y, zs.z

# Each would take minutes at the least.
ENDLESS = {
    "cells": lambda: zs.cells(torus, level=18, memory="64M", max_cells=2**50, **CPU),
    "mesh": lambda: zs.mesh(torus, level=14, memory="64M", **CPU),
    "measure": lambda: zs.measure(torus, level=18, memory="64M", max_cells=2**50, **CPU),
    "render": lambda: zs.render(zs.gyroid(1, 0.1), box=(-9, 9), samples=1000, **CPU),
    "bound": lambda: zs.bound(
        np.sin(9 * x * y + z) ** 2 + np.cos(9 * x * y + z) ** 2, box=(-1, 1), tolerance=1e-12, max_cells=2**40
    ),
    "roots": lambda: zs.roots(
        [np.sin(999 * x * y), np.sin(999 * (x + z)), np.sin(999 * y)], box=(1, 9), max_cells=2**40
    ),
}


class Alarm(BaseException):
    pass


def ring(number, frame):
    raise Alarm


class Calls(ProgramTest):
    def test_ctrl_c(self):
        """The signal comes from a Python thread, which runs only if the call has let go of the GIL."""
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        for name, call in ENDLESS.items():
            with self.subTest(name), self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                call()

    def test_a_signal_at_any_moment_is_raised_and_spoils_nothing(self):
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, ring))
        engine = zs.Engine(torus, level=6, **CPU)
        start, expected = time.perf_counter(), engine.mesh().volume
        whole, chance = time.perf_counter() - start, random.Random(1)
        for _ in range(100):
            with self.assertRaises(Alarm):
                signal.setitimer(signal.ITIMER_REAL, chance.uniform(0.01, 0.5) * whole)
                kept = [engine.mesh() for _ in range(1000)]  # so that no finalizer can take the signal
        kept = engine.mesh()
        self.assertEqual(kept.volume, expected)

    def test_progress(self):
        seen = []
        zs.cells(torus, level=6, progress=seen.append, **CPU)
        self.assertEqual((seen[-1].level, seen[-1].last_level), (6, 6))
        self.assertRaises(ZeroDivisionError, zs.mesh, torus, progress=lambda _: 1 / 0, **CPU)
        flat = np.sin(9 * x * y + z) ** 2 + np.cos(9 * x * y + z) ** 2
        with self.assertRaises(ZeroDivisionError):
            zs.bound(flat, box=(-1, 1), tolerance=1e-12, progress=lambda _: 1 / 0)
        engine = zs.Engine(torus, progress=lambda _: engine.mesh(), **CPU)
        self.assertRaisesRegex(zs.Error, "progress function", engine.mesh)

    def test_the_search_for_a_box_can_be_stopped(self):
        angles = np.linspace(0, 2 * np.pi, 20000, endpoint=False)
        outline = zs.polygon(np.stack([np.cos(angles), np.sin(angles)], 1))

        def interrupt(progress):
            self.assertLess(progress.level, 0)
            signal.raise_signal(signal.SIGALRM)

        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, ring))
        for call in (zs.find_box, zs.contour, zs.plot):
            self.assertRaises(Alarm, call, outline, progress=interrupt)

    def test_stream_0_is_a_stream(self):
        for given, passed in ((None, None), (0, 1), (2, 2), (2**40, 2**40)):
            self.assertEqual(zs._options.common_options({"cuda_stream": given})[0].cuda_stream, passed)
        self.assertIsNone(zs._options.common_options({})[0].cuda_stream)

    def test_threads_share_models_and_engines(self):
        model = zs.Model(torus)
        engine = zs.Engine(zs.Model(torus), level=5, **CPU)
        work = (lambda: zs.mesh(model, level=5, **CPU).volume, lambda: engine.mesh().volume)
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(len(set(pool.map(lambda i: work[i % 2](), range(60)))), 1)

    def test_kept_results_keep_no_threads(self):
        before = len(os.listdir("/proc/self/task"))
        meshes = [zs.mesh(torus, level=6, threads=4, **CPU) for _ in range(10)]
        deadline = time.monotonic() + 60
        while len(os.listdir("/proc/self/task")) > before and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertLessEqual(len(os.listdir("/proc/self/task")), before)
        self.assertEqual(len({mesh.volume for mesh in meshes}), 1)

    def test_fork(self):
        script = """if True:
            import multiprocessing, zerosieve as zs
            early = zs.mesh(zs.sphere(1), level=6, threads=2, device="cpu")
            def work(model):
                try:
                    early.volume
                except zs.Error as error:
                    return "fork" in str(error), round(zs.mesh(model, level=5, device="cpu").volume)
            with multiprocessing.get_context("fork").Pool(1) as pool:
                print(pool.map(work, [zs.sphere(2)]))
        """
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script], text=True), "[(True, 33)]\n")

    def test_command(self):
        module = [sys.executable, "-m", "zerosieve"]
        self.assertEqual(subprocess.check_output([*module, "--include"], text=True), zs.get_include() + "\n")
        done = subprocess.run([*module, "bound", "x +"], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (2, self.run_program("bound", "x +").stderr))


if __name__ == "__main__":
    main()
