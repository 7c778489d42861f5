"""Times writing the quartic's mesh in each format, beside writing as many raw bytes to the same folder.

Each time is the least of several runs, to a new file. A format's leaves out what the program reports as
output with no file, which is reading the mesh back and finding its volume.
"""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from common import QUARTIC, argument_parser, print_table, run_json

FORMATS = (".stl", ".ply", ".vtk", ".stl --ascii", ".ply --ascii", ".vtk --ascii", ".obj", ".3mf")


def raw_ms(path: Path, size: int) -> float:
    """From one buffer that stays in the cache."""
    piece = memoryview(b"z" * (1 << 18))
    start = time.perf_counter()
    with path.open("wb", buffering=0) as file:
        while size:
            size -= file.write(piece[:size])
    ms = 1000 * (time.perf_counter() - start)
    path.unlink()
    return ms


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--level", default="9")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--folder", help="where to write (default: the temporary folder)")
    parser.add_argument("--binary", action="store_true", help="leave out the text formats")
    options = parser.parse_args()
    command = [options.zerosieve, "mesh", *QUARTIC, "--level", options.level]
    unwritten = [run_json(command) for _ in range(options.runs)]
    rest = min(report["output_ms"] for report in unwritten)
    rows = [[f"{unwritten[0]['triangles']:,} triangles", "MB", "ms", "raw ms", "ratio"]]
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        for name in FORMATS[:3] if options.binary else FORMATS:
            extension, *extra = name.split()
            path, ours, raw, size = Path(folder, "mesh" + extension), [], [], 0
            for _ in range(options.runs):
                ours.append(run_json([*command, *extra, "-o", str(path)])["output_ms"] - rest)
                size = path.stat().st_size
                path.unlink()
                raw.append(raw_ms(path, size))
            figures = (size / 1e6, min(ours), min(raw))
            rows.append([name, *(f"{figure:.1f}" for figure in figures), f"{min(ours) / min(raw):.2f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
