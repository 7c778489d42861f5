#!/usr/bin/env python3
"""Times a lattice of struts beside OpenVDB, on one thread, from an OBJ file to a mesh in memory.

The lattice is cubic, with its nodes moved at random. With --unions it times plain unions of boxes, cylinders
and tori instead, which have no peer. Times are those of the whole process, user and system.
For the peer, make an environment with conda-forge's openvdb, tbb-devel and libboost-headers, and name it with
--openvdb. Its program is compiled there on the first run, which takes a minute or two.
"""

from __future__ import annotations

import itertools
import os
import random
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import ROOT, argument_parser, print_table, run_measured

RADIUS = 0.12
CELL = 33 / 512  # The lattice of 32 cubes a side then has 512 cells a side.


def write_lattice(folder: Path, side: int) -> int:
    """Writes lattice.obj, and for a small one the same union in lattice.zs. Returns the number of struts."""
    rng = random.Random(1)
    places = list(itertools.product(range(side + 1), repeat=3))
    nodes = [[f"{t + rng.uniform(-0.2, 0.2):.4f}" for t in place] for place in places]
    strides = (side + 1) ** 2, side + 1, 1
    ends = [(i, i + strides[k]) for i, place in enumerate(places) for k in range(3) if place[k] < side]
    with open(folder / "lattice.obj", "w") as file:
        file.writelines(f"v {' '.join(node)}\n" for node in nodes)
        file.writelines(f"l {a + 1} {b + 1}\n" for a, b in ends)
    if len(ends) < 20_000:
        struts = (f"capsule_between({RADIUS},{','.join(nodes[a] + nodes[b])})" for a, b in ends)
        (folder / "lattice.zs").write_text("union(" + ",\n".join(struts) + ")")
    return len(ends)


def union_of_shapes(count: int) -> str:
    """Turned shapes at random places, one to a unit of volume."""
    rng, side = random.Random(1), count ** (1 / 3)
    parts = []
    for _ in range(count):
        shape = rng.choice(["box(0.6,0.4,0.3)", "cylinder(0.15,0.8)", "torus(0.3,0.1)"])
        turned = f"rotate_z(rotate_x({shape},{rng.uniform(0, 3):.3f}),{rng.uniform(0, 3):.3f})"
        parts.append(f"translate({turned},{','.join(f'{rng.uniform(0, side):.4f}' for _ in 'xyz')})")
    return "union(" + ",\n".join(parts) + ")"


def time_unions(program: str, device: str, counts: Sequence[int]) -> None:
    """Each job reads the model and finds its box. The meshes have the same size of cell."""
    jobs = {
        "`mesh`, plain": ["mesh", "--cell", "0.09", "--plain"],
        "`mesh`": ["mesh", "--cell", "0.09"],
        "`measure`": ["measure", "--cell", "0.09"],
        "`render`": ["render", "-o", "union.png"],
    }
    rows = [["Job", "Parts", "CPU seconds", "MB in all"]]
    for count in counts:
        with tempfile.TemporaryDirectory() as name:
            (Path(name) / "union.zs").write_text(union_of_shapes(count))
            for job, words in jobs.items():
                command = [program, *words, "union.zs", "--json", "--threads", "1", "--device", device]
                _, usage = run_measured(command, cwd=name, stderr=subprocess.DEVNULL)
                seconds = usage.ru_utime + usage.ru_stime
                rows.append([job, f"{count:,}", f"{seconds:.2f}", f"{usage.ru_maxrss * 1024 / 1e6:,.0f}"])
    print_table(rows)


def build_peer(prefix: Path) -> str:
    program, source = prefix / "openvdb_peer", ROOT / "bench/openvdb_peer.cpp"
    if not program.exists():
        flags = ["-std=c++17", "-O3", "-march=native", "-DNDEBUG", f"-I{prefix}/include"]
        libraries = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lopenvdb", "-ltbb"]
        subprocess.run(["c++", *flags, source, *libraries, "-o", program], check=True)
    return str(program)


def measure(command: Sequence[str], folder: Path, vertex_bytes: int) -> list[str]:
    """The triangles, the seconds, and the peak of memory less that of an indexed mesh."""
    report, usage = run_measured(command, cwd=folder, stderr=subprocess.DEVNULL)
    beyond = 1024 * usage.ru_maxrss - vertex_bytes * report["vertices"] - 12 * report["triangles"]
    return [f"{report['triangles']:,}", f"{usage.ru_utime + usage.ru_stime:.2f}", f"{beyond / 1e6:,.0f}"]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--openvdb", type=Path, help="the peer's environment (default: leave it out)")
    parser.add_argument("--sides", type=int, nargs="+", default=[14, 32], help="cubes along each side")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--unions", type=int, nargs="+", metavar="PARTS", help="time unions of that many")
    arguments = parser.parse_args()
    if arguments.unions:
        time_unions(os.path.abspath(arguments.zerosieve), arguments.device, arguments.unions)
        return
    peer = arguments.openvdb and build_peer(arguments.openvdb.resolve())
    rows = [["Job", "Struts", "Triangles", "CPU seconds", "MB beyond the mesh"]]
    for side in arguments.sides:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            struts = f"{write_lattice(folder, side):,}"
            cell = max(CELL, (side + 1) / 512)
            ours = [os.path.abspath(arguments.zerosieve), "mesh", "--json", "--threads", "1"]
            ours += ["--device", arguments.device, "--box", f"-0.5:{side + 0.5}", "--cell", str(cell)]
            beams = f'beams("lattice.obj", {RADIUS})'
            jobs = [("`beams`, plain", [*ours, beams, "--plain"], 12), ("`beams`", [*ours, beams], 24)]
            if (folder / "lattice.zs").exists():
                jobs.append(("`union`, plain", [*ours, "lattice.zs", "--plain"], 12))
            for band in "32" if peer else "":  # 3 voxels is its default, and 2 are enough for a mesh.
                command = [peer, "lattice.obj", str(RADIUS), str(cell), band]
                jobs.append((f"OpenVDB, half width {band}", command, 12))
            rows += [[job, struts, *measure(command, folder, size)] for job, command, size in jobs]
    print_table(rows)


if __name__ == "__main__":
    main()
