"""Times the jobs that are no scene of `zerosieve bench`, and need no other tool.

Those are pictures of Fidget's models; on a GPU, deep levels and the solver; and on a CPU, a memory cap,
threads, ranks and the precision probe of `auto` precision.
"""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from common import MODELS, argument_parser, descent_ms, helper_program, print_table, run_json, scene

SINES = "sin(pi x) sin(pi y) sin(pi z)"


class Jobs:
    def __init__(self, program: str, device: str, deepest: int, folder: str) -> None:
        self.program, self.device, self.deepest, self.folder = program, device, deepest, Path(folder)

    def level(self, wanted: int) -> int:
        return min(wanted, self.deepest)

    def run(self, command: str, model: str, level: int | None, options: str = "", *more: str) -> Any:
        words = [command, model, *options.split(), *more, "--device", self.device]
        words += ["--box", "-1:1"] if model.endswith(".vm") else []
        return run_json([self.program, *words, *(["--level", str(self.level(level))] if level else [])])

    def deep_levels(self) -> None:
        rows = [["Work", "Cells", "ms", "Whole process, ms"]]
        curve = self.run("cells", scene("curve"), 25, "--repeat 21")
        rows.append(
            [
                f"curve, level {self.level(25)} alone",
                f"{curve['cells']:,}",
                f"{curve['levels'][-1]['ms']:.3f}",
                "",
            ]
        )
        self.run("cells", scene("quartic"), 8)  # so that the kernel is cached
        start = time.perf_counter()
        quartic = self.run("cells", scene("quartic"), 16)
        figures = f"{quartic['cells']:,} {descent_ms(quartic):.0f} {1e3 * (time.perf_counter() - start):.0f}"
        rows.append([f"quartic, levels 0 to {self.level(16)}", *figures.split()])
        print_table(rows)

    def pictures(self) -> None:
        if not (MODELS / "bear.vm").exists():
            return print(f"{MODELS} has no bear.vm, so its pictures are left out")
        side, output = 2 ** self.level(10), ("-o", str(self.folder / "picture.png"))
        repeat = f"--repeat {21 if self.device == 'cuda' else 3}"
        bear = self.run("render", str(MODELS / "bear.vm"), None, f"--size {side} {repeat}", *output)
        text = self.run("plot", str(MODELS / "prospero.vm"), 10, f"--mode region --bare {repeat}", *output)
        rows = [["bear.vm, shaded", f"{bear['ms']:.2f}"], ["prospero.vm, filled", f"{text['ms']:.2f}"]]
        return print_table([[f"{side}x{side}", "ms"], *rows])

    def solver(self) -> None:
        rows = [["Solving", "Unknowns", "Cycles", "ms", "Of that, assembly"]]
        cube = "--box 0:1,0:1,0:1 --repeat 5 --source"
        for name, report in (
            ("a cube, s = 1", self.run("solve", "-1", 9, cube, "1")),
            ("a cube, s of sines", self.run("solve", "-1", 9, cube, f"3pi^2 {SINES}")),
            ("a ball", self.run("solve", "x^2+y^2+z^2-1", 8, "--box -1.05:1.05 --repeat 3 --source 6")),
        ):
            figures = (
                f"{report['unknowns']:,} {report['cycles']} {report['ms']:.1f} {report['assembly_ms']:.1f}"
            )
            rows.append([name, *figures.split()])
        print_table(rows)
        print(flush=True)
        subprocess.run([helper_program("smoother_speed"), str(self.level(9)), self.device], check=True)

    def memory_cap(self) -> None:
        rows = [[f"quartic, level {self.level(11)}, to PLY", "Triangles", "Peak resident MB"]]
        for cap in ("--memory 256M", ""):
            report = self.run("mesh", scene("quartic"), 11, cap, "-o", str(self.folder / "mesh.ply"))
            rows.append([cap or "no cap", f"{report['triangles']:,}", f"{report['peak_resident'] / 1e6:.0f}"])
        print_table(rows)

    def scaling(self) -> None:
        most = min(8, len(os.sched_getaffinity(0)))
        ranks = Path(self.program).with_name("zerosieve-mpi")

        def on_threads(count: int) -> float:
            return descent_ms(self.run("cells", scene("quartic"), 11, f"--threads {count} --repeat 5"))

        def on_ranks(count: int, command: str, level: int) -> float:
            words = [
                command,
                scene("quartic"),
                "--level",
                str(self.level(level)),
                "--device",
                "cpu",
                "--threads",
                "1",
            ]
            report = run_json(["mpirun", "-np", str(count), str(ranks), *words])
            return float(report["ms"]) if command == "mesh" else descent_ms(report)

        times = {f"Threads, cells to level {self.level(11)}": [on_threads(count) for count in (1, most)]}
        trial = ["mpirun", "-np", str(most), "true"]
        if (
            not (ranks.exists() and shutil.which("mpirun"))
            or subprocess.run(trial, capture_output=True).returncode
        ):
            print(f"\nRanks are left out, for want of {ranks.name} or of a working `{' '.join(trial)}`")
        else:
            for command, level in (("cells", 12), ("mesh", 11)):
                times[f"Ranks, {command} to level {self.level(level)}"] = [
                    on_ranks(n, command, level) for n in (1, most)
                ]
        rows = [
            [name, f"{one:.1f}", f"{many:.1f}", f"{one / many:.1f}"] for name, (one, many) in times.items()
        ]
        print_table([["quartic", "ms on 1", f"ms on {most}", "Ratio"], *rows])

    def probe(self) -> None:
        models = [(Path(scene("gyroid")), 7), (Path(scene("curve")), 17), (MODELS / "bear.vm", 7)]
        models += [(MODELS / "prospero.vm", 10), (MODELS / "prospero.vm", 15)]
        rows = [["Model, level", "Precision probe, ms", "All levels, ms"]]
        for model, level in (pair for pair in models if pair[0].exists()):
            auto, f32 = (
                [self.run("cells", str(model), level, f"--threads 1 --precision {p}") for _ in range(5)]
                for p in ("auto", "f32")
            )
            with_it, without = (statistics.median(r["setup_ms"] for r in runs) for runs in (auto, f32))
            rows.append(
                [
                    f"{model.name}, {self.level(level)}",
                    f"{with_it - without:.1f}",
                    f"{statistics.median(map(descent_ms, auto)):.0f}",
                ]
            )
        print_table(rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--level", type=int, default=63, help="go no deeper than this")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jobs = Jobs(options.zerosieve, options.device, options.level, folder)
        jobs.pictures()
        for job in (
            (jobs.deep_levels, jobs.solver)
            if options.device == "cuda"
            else (jobs.memory_cap, jobs.scaling, jobs.probe)
        ):
            job()


if __name__ == "__main__":
    main()
