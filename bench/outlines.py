"""Times an embossed label, a logo of 20,000 edges and a screw thread, in CPU seconds on one thread.

Each is meshed by default and at a level. The label and the logo are also made by OpenSCAD, if installed.
"""

from __future__ import annotations

import math
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import argument_parser, print_table

WORDS = "Zerosieve M20 x 2.5 bolt, no.8"
LABEL = f'union(box(130, 14, 2), translate(extrude(text("{WORDS}", 5), 2), 0, 0, 1))'
OPENSCAD = {
    "Label": f'cube([130, 14, 2], center=true); linear_extrude(2) text("{WORDS}", 4.94, "DejaVu Sans", '
    'halign="center", valign="center", $fn=40);',
    "Logo": 'linear_extrude(2) import("logo.svg");',
}


def flowers() -> list[str]:
    """A hundred rings of 200 vertices, each as a list of coordinates that repeats its first vertex."""
    source = random.Random(1)
    rings = []
    for i in range(100):
        petals, ripples, phase = source.randrange(4, 9), source.randrange(9, 15), source.uniform(0, 6)
        points = []
        for angle in (math.tau * (k % 200) / 200 for k in range(201)):
            r = 3.4 + 0.9 * math.sin(petals * angle + phase) + 0.4 * math.sin(ripples * angle)
            points.append(
                f"{i % 10 * 10 + 5 + r * math.cos(angle):.4f},{i // 10 * 10 + 5 + r * math.sin(angle):.4f}"
            )
        rings.append(",".join(points))
    return rings


def seconds(command: Sequence[str], folder: Path) -> str:
    before = os.times()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = os.times()
    return (
        f"{after.children_user + after.children_system - before.children_user - before.children_system:.1f}"
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--level", default="9")
    options = parser.parse_args()
    models = {"Label": LABEL, "Logo": 'extrude(svg("logo.svg"), 2)', "Thread": "thread(20, 2.5, 20)"}
    rows = [["Model", "By default", f"Level {options.level}", "OpenSCAD"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shapes = "".join(f'<polygon points="{ring}"/>' for ring in flowers())
        (folder / "logo.svg").write_text(
            f'<svg width="100mm" height="100mm" viewBox="0 0 100 100">{shapes}</svg>'
        )
        for title, model in models.items():
            (folder / "a.zs").write_text(model)
            command = [
                os.path.abspath(options.zerosieve),
                "mesh",
                "a.zs",
                "--device",
                "cpu",
                "--threads",
                "1",
                "-o",
                "a.stl",
            ]
            rows.append(
                [title, seconds(command, folder), seconds([*command, "--level", options.level], folder), ""]
            )
            if title in OPENSCAD and shutil.which("openscad"):
                (folder / "a.scad").write_text(OPENSCAD[title])
                rows[-1][-1] = seconds(["openscad", "-o", "a.stl", "a.scad"], folder)
    print_table(rows)


if __name__ == "__main__":
    main()
