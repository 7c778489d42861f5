"""Times reading one mesh from each format, beside trimesh, VTK and lib3mf.

trimesh writes the files. No reader welds vertices. Each figure is the least CPU time of several runs, in
milliseconds, with the file in the system's cache.
"""

from __future__ import annotations

import importlib
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from common import argument_parser, print_table

trimesh, vtk, lib3mf = map(importlib.import_module, ("trimesh", "vtk", "lib3mf"))

FILES = {
    "binary.stl": {},
    "binary.ply": {},
    "text.ply": {"encoding": "ascii"},
    "text.obj": {},
    "text.stl": {"file_type": "stl_ascii"},
    "zip.3mf": {},
}


def by_trimesh(path: Path) -> int:
    return len(trimesh.load_mesh(path, process=False).faces)


def by_vtk(path: Path) -> int:
    reader = getattr(vtk, f"vtk{path.suffix[1:].upper()}Reader")()
    if path.suffix == ".stl":
        reader.MergingOff()
    reader.SetFileName(str(path))
    reader.Update()
    return int(reader.GetOutput().GetNumberOfPolys())


def by_lib3mf(path: Path) -> int:
    model = lib3mf.get_wrapper().CreateModel()
    model.QueryReader("3mf").ReadFromFile(str(path))
    meshes = model.GetMeshObjects()
    meshes.MoveNext()
    return int(meshes.GetCurrentMeshObject().GetTriangleCount())


def least_ms(read: Callable[[Path], int], path: Path, triangles: int, runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        assert read(path) == triangles
        times.append(1000 * (time.process_time() - start))
    return min(times)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--subdivisions", type=int, default=7, help="of an icosahedron")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    program = Path(options.zerosieve).parent / "tests/read_mesh"
    mesh = trimesh.creation.icosphere(options.subdivisions, radius=25)
    triangles = len(mesh.faces)
    rows = [[f"{triangles:,} triangles", "MB", "zerosieve", "trimesh", "VTK or lib3mf"]]
    with tempfile.TemporaryDirectory() as folder:
        for name, settings in FILES.items():
            path = Path(folder, name)
            mesh.export(path, **settings)
            ours = json.loads(subprocess.check_output([program, path, str(options.runs)]))
            assert ours["triangles"] == triangles
            peers = (by_trimesh, by_lib3mf if path.suffix == ".3mf" else by_vtk)
            times = [ours["ms"], *(least_ms(peer, path, triangles, options.runs) for peer in peers)]
            rows.append([name, f"{path.stat().st_size / 1e6:.1f}", *(f"{ms:.0f}" for ms in times)])
    print_table(rows)


if __name__ == "__main__":
    main()
