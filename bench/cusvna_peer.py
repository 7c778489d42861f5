#!/usr/bin/env python3
"""Times zerosieve beside cusvna on one GPU, in f32, on cusvna's own two scenes.

The peer's kernel is cusvna_level.cu. It is tried with the expression as written and with its sums regrouped,
as ours are, under two limits on registers and with several block sizes, and the fastest is reported. A
further row gives both sides the quartic in a factored form. The peer's lists are allocated and its launch
sizes known before the clock starts, and it never tests the root. Both sides take the same forms and rounding.
Without cusvna or CuPy (see requirements.txt), only ours is timed.
"""

from __future__ import annotations

import itertools
import statistics
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from common import QUARTIC, argument_parser, print_table, run_json

try:
    import cupy
    import cusvna
    import numpy
    from cupy.cuda import nvrtc

    MISSING = ""
except ImportError as error:
    MISSING = str(error)

KERNEL = Path(__file__).with_name("cusvna_level.cu")
RUNS = 21
TRIAL_RUNS = 3  # to choose among the peer's kernels
FIRST_CALL_RUNS = 3
BLOCKS = (128, 256, 512)
FACTORED = "(x^2-9)^2 - 173 + (y^2-9)^2 + x^2*y^2 + (z^2-9)^2 + (x^2+y^2)*z^2 + 6*x*y*z"
ROUNDING_OPTIONS = {
    "native": [],
    "emulated": ["-DCUSVNA_EMULATED_ROUNDING"],
    "ignore": ["-DCUSVNA_IGNORE_ROUNDING"],
}


class Scene(NamedTuple):
    name: str
    dimension: int
    half_side: float
    level: int


SCENES = (Scene("quartic", 3, 5.0, 12), Scene("curve", 2, 2.0, 22))


class Job(NamedTuple):
    """What both sides are timed on."""

    scene: Scene
    forms: str = "af1"
    rounding: str = "native"
    factored: bool = False

    def __str__(self) -> str:
        return f"{self.scene.name}{', factored' if self.factored else ''}, {self.forms} {self.rounding}"


class Variant(NamedTuple):
    """One way to compile the peer's kernel."""

    job: Job
    expression: str
    use_sqr: bool
    max_block: int

    def __str__(self) -> str:
        return f"{self.expression}, {'sqr(x)' if self.use_sqr else 'x*x'}, built for {self.max_block} threads"


class Timing(NamedTuple):
    cells: int
    level_ms: float
    descent_ms: float


# ---- The peer. ----


def compile_kernel(variant: Variant, architecture: str) -> bytes:
    """Calls NVRTC directly, because CuPy's own compiler flushes subnormals to zero, which cusvna forbids."""
    toolkits = [path for path in (cupy.cuda.get_cuda_path(), "/usr/local/cuda") if path]
    options = [
        "--std=c++17",
        f"--gpu-architecture=sm_{architecture}",
        f"-I{cusvna.get_include()}",
        *(f"-I{toolkit}/{folder}" for toolkit in toolkits for folder in ("include", "include/cccl")),
        "-DNDEBUG",
        f"-DDIMENSION={variant.job.scene.dimension}",
        f"-DEXPRESSION={variant.expression}",
        f"-DUSE_AA={variant.job.forms == 'aa':d}",
        f"-DUSE_SQR={variant.use_sqr:d}",
        f"-DMAX_BLOCK={variant.max_block}",
        *ROUNDING_OPTIONS[variant.job.rounding],
    ]
    program = nvrtc.createProgram(KERNEL.read_text(), KERNEL.name, [], [])
    try:
        nvrtc.compileProgram(program, options)
        return bytes(nvrtc.getCUBIN(program)) + b"\0"  # CuPy drops the last byte, as if it ended a string
    except nvrtc.NVRTCError:
        sys.exit(f"cannot compile {KERNEL}:\n{nvrtc.getProgramLog(program)}")
    finally:
        nvrtc.destroyProgram(program)


class Descent:
    """The peer's list of cells for each level. Making them is also the warm-up."""

    def __init__(self, scene: Scene, cubin: bytes) -> None:
        with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
            Path(file.name).write_bytes(cubin)
            self.kernel = cupy.RawModule(path=file.name).get_function("subdivide")
        self.scene = scene
        self.counters = cupy.zeros(scene.level + 1, cupy.uint32)
        self.lists = [cupy.zeros(1, cupy.uint64)]
        self.counts = [1]
        for level in range(1, scene.level + 1):
            self.lists.append(cupy.empty(self.counts[-1] << scene.dimension, cupy.uint64))
            self.launch(level, BLOCKS[0])
            self.counts.append(int(self.counters[level]))

    def launch(self, level: int, block: int) -> None:
        parents = self.counts[level - 1]
        arguments = (
            self.lists[level - 1],
            numpy.uint32(parents),
            self.lists[level],
            self.counters[level:],
            numpy.float32(-self.scene.half_side),
            numpy.float32(2 * self.scene.half_side / 2**level),
        )
        self.kernel(((parents + block - 1) // block,), (block,), arguments)

    def median_ms(self, first_level: int, block: int, runs: int) -> float:
        """Queues each run behind the last, the first as a warm-up, so the GPU does not wait for Python."""
        events = [(cupy.cuda.Event(), cupy.cuda.Event()) for _ in range(1 + runs)]
        for start, stop in events:
            self.counters.fill(0)
            start.record()
            for level in range(first_level, self.scene.level + 1):
                self.launch(level, block)
            stop.record()
        if int(self.counters[-1]) != self.counts[-1]:  # reading it waits for the GPU
            sys.exit("the peer's count of cells changed between runs")
        return float(statistics.median(cupy.cuda.get_elapsed_time(*pair) for pair in events[1:]))


def compile_variants(jobs: Sequence[Job], try_sqr: bool) -> dict[Variant, bytes]:
    variants = [
        Variant(job, expression, use_sqr, max_block)
        for job in jobs
        for expression in (["factored"] if job.factored else ["written", "regrouped"])
        for use_sqr in ([False, True] if try_sqr else [False])
        for max_block in BLOCKS[1:]
    ]
    architecture = cupy.cuda.Device().compute_capability
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:  # NVRTC takes one thread at a time
        return dict(zip(variants, pool.map(compile_kernel, variants, itertools.repeat(architecture))))


def time_peer(job: Job, cubins: dict[Variant, bytes]) -> Timing:
    """Prints a trial of each of the job's variants, and returns the timing of the fastest."""
    scene = job.scene
    rows = [[f"cusvna: {job}", "cells", *(f"ms, block {block}" for block in BLOCKS)]]
    trials = []
    for variant, cubin in cubins.items():
        if variant.job != job:
            continue
        descent = Descent(scene, cubin)
        times = [
            descent.median_ms(scene.level, block, TRIAL_RUNS)
            for block in BLOCKS
            if block <= variant.max_block
        ]
        shown = [f"{ms:.3f}" for ms in times] + [""] * (len(BLOCKS) - len(times))
        rows.append([str(variant), f"{descent.counts[-1]:,}", *shown])
        trials += [(ms, block, cubin) for ms, block in zip(times, BLOCKS)]
    print_table(rows)

    _, block, cubin = min(trials)
    descent = Descent(scene, cubin)
    level_ms, descent_ms = (descent.median_ms(first, block, RUNS) for first in (scene.level, 1))
    return Timing(descent.counts[-1], level_ms, descent_ms)


# ---- Ours. ----


def bench_rows(program: str, job: Job, precision: str = "f32") -> dict[str, Any]:
    """The deepest row for each kind of work: level, descent and in 3D mesh."""
    model = [FACTORED, *QUARTIC[1:], "--level", str(job.scene.level)] if job.factored else [job.scene.name]
    if not job.factored and job.scene not in SCENES:
        model += ["--level", str(job.scene.level)]
    arithmetic = ["--precision", precision, "--forms", job.forms, "--rounding", job.rounding]
    report = run_json([program, "bench", *model, "--device", "cuda", "--plain", *arithmetic])
    return {row["work"]: row | {"device_name": report["device_name"]} for row in report["rows"]}


def first_call_ms(program: str, command: str, level: int) -> tuple[float, float]:
    """Set-up time less CUDA's start-up, in a new process: with an empty kernel cache, then a warm one."""
    line = [program, command, *QUARTIC, "--level", str(level), "--device", "cuda", "--precision", "f32"]
    line += ["--plain"] if command == "mesh" else []
    empty: list[float] = []
    warm: list[float] = []
    for _ in range(FIRST_CALL_RUNS):
        with tempfile.TemporaryDirectory() as cache:
            for times in (empty, warm):
                report = run_json(line, ZEROSIEVE_CACHE=cache)
                times.append(report["setup_ms"] - report["startup_ms"])
    return statistics.median(empty), statistics.median(warm)


# ---- The table. ----


def our_row(work: str, ms: float, cells: int | None = None) -> list[str]:
    return [work, f"{cells:,}" if cells else "", f"{ms:.3f}", "", "", ""]


def job_rows(job: Job, ours: dict[str, Any], cubins: dict[Variant, bytes]) -> list[list[str]]:
    scene = job.scene
    if ours["level"]["level"] != scene.level:
        sys.exit(f"zerosieve bench took {scene.name} to level {ours['level']['level']}, not {scene.level}")
    rows = [
        our_row(f"{job}, level {scene.level} alone", ours["level"]["ms"], ours["level"]["cells"]),
        our_row(f"{job}, levels 0 to {scene.level}", ours["descent"]["ms"], ours["descent"]["cells"]),
    ]
    if cubins:
        peer = time_peer(job, cubins)
        for row, work, ms in zip(rows, ("level", "descent"), (peer.level_ms, peer.descent_ms)):
            row[3:] = [f"{peer.cells:,}", f"{ms:.3f}", f"{ms / ours[work]['ms']:.1f}x"]
    return rows


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--also",
        nargs="+",
        default=[],
        choices=[f"{forms}:{rounding}" for forms in ("af1", "aa") for rounding in ROUNDING_OPTIONS],
        help="other settings than af1:native to time the quartic in",
    )
    parser.add_argument(
        "--try-sqr", action="store_true", help="also try the peer's sqr(x), which is far slower than x*x"
    )
    parser.add_argument("--level", type=int, default=63, help="go no deeper than this")
    options = parser.parse_args()
    program = options.zerosieve

    # Ours goes first, while this process holds nothing on the GPU.
    quartic, curve = (scene._replace(level=min(scene.level, options.level)) for scene in SCENES)
    jobs = [Job(quartic), Job(quartic, factored=True), Job(curve)]
    jobs += [Job(quartic, forms, rounding) for forms, rounding in (text.split(":") for text in options.also)]
    ours = [bench_rows(program, job) for job in jobs]
    mesh, f64 = ours[0]["mesh"], bench_rows(program, Job(curve), "f64")["level"]
    alone = [
        our_row(f"curve, level {f64['level']} alone, f64", f64["ms"], f64["cells"]),
        our_row(f"quartic, mesh at level {mesh['level']}", mesh["ms"], mesh["cells"]),
    ]
    for command, level in (("cells", quartic.level), ("mesh", mesh["level"])):
        for cache, ms in zip(("empty", "warm"), first_call_ms(program, command, level)):
            alone.append(our_row(f"quartic, first `{command}`, {cache} cache", ms))

    print(f"{mesh['device_name']}: medians of {RUNS} runs, or of {FIRST_CALL_RUNS} for first calls")
    if MISSING:
        print(f"cusvna is left out: {MISSING}. See bench/requirements.txt.")
    else:
        print(f"cusvna {cusvna.__version__} through CuPy {cupy.__version__}")
    cubins = {} if MISSING else compile_variants(jobs, options.try_sqr)
    rows = [row for job, timed in zip(jobs, ours) for row in job_rows(job, timed, cubins)]
    print_table([["Work", "our cells", "our ms", "cusvna's cells", "its ms", "its ms / ours"], *rows, *alone])


if __name__ == "__main__":
    main()
