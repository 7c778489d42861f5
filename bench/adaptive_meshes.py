"""Times the default mesh of each model, beside its plain uniform mesh at level 9.

Times are those of the whole process. With --manifold, the plate is also made by Manifold's exact CSG, from
cylinders whose chords are within the same tolerance.
"""

from __future__ import annotations

import math
import resource
import time
from typing import Any

from common import MODELS, ROOT, argument_parser, print_table, run_json

HOLES = [(7.5 * i - 45, y) for i in range(13) for y in (-15, 15)]
PLATE = "difference(box(100,60,5)," + ",".join(f"translate(cylinder(2,6),{x},{y},0)" for x, y in HOLES) + ")"
JOBS = {
    "An open case": "difference(box(150,100,40),translate(box(149.2,99.2,40),0,0,0.4))",
    "A plate with 26 holes": PLATE,
    "`shell(sphere(50),0.4)`": "shell(sphere(50),0.4)",
    "A rounded box with a hole": "difference(rounded_box(40,20,10,2),cylinder(4,12))",
    **{f"`{path.name}`": str(path) for path in sorted((ROOT / "demos/models").glob("*.zs"))},
    "`bear.vm`": str(MODELS / "bear.vm"),
}


def timed(command: list[str]) -> Any:
    """The command's report, with `cpu_s` and `wall_s` added."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    report = run_json(command)
    cpu_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return report | {"cpu_s": cpu_s, "wall_s": time.perf_counter() - start}


def manifold_plate(tolerance: float) -> str:
    from manifold3d import Manifold, OpType

    start = time.process_time()
    hole = Manifold.cylinder(6, 2, 2, math.ceil(math.pi / math.acos(1 - tolerance / 2)), True)
    parts = [Manifold.cube((100, 60, 5), True), *(hole.translate((x, y, 0)) for x, y in HOLES)]
    triangles = len(Manifold.batch_boolean(parts, OpType.Subtract).to_mesh().tri_verts)
    return f"Manifold's plate has {triangles:,} triangles and takes {time.process_time() - start:.3f} CPU s"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--threads", default="8", help="for the run that is compared with one thread")
    parser.add_argument("--only", default="", help="a part of the names of the jobs to run")
    parser.add_argument("--manifold", action="store_true")
    options = parser.parse_args()
    rows = [["Model", "T", "Triangles", "CPU s", "MB", f"s on {options.threads} threads", "Level 9, CPU s"]]
    for name, model in JOBS.items():
        if options.only not in name:
            continue
        command = [options.zerosieve, "mesh", model, "--device", "cpu", "--threads"]
        alone, shared = timed([*command, "1"]), timed([*command, options.threads])
        plain = timed([*command, "1", "--plain", "--level", "9"])
        remarks = " (loosened)" * alone["tolerance_loosened"] + " (unproven)" * (
            not alone["tolerance_proven"]
        )
        rows.append([name, f"{alone['tolerance']:.3g}{remarks}", f"{alone['triangles']:,}"])
        rows[-1] += [f"{alone['cpu_s']:.2f}", f"{alone['peak_resident'] / 1e6:.0f}"]
        rows[-1] += [f"{shared['wall_s']:.2f}", f"{plain['cpu_s']:.2f}"]
        if options.manifold and model == PLATE:
            print(manifold_plate(alone["tolerance"]))
    print_table(rows)


if __name__ == "__main__":
    main()
