"""Other programs read the meshes of seeded random CSG models: admesh, trimesh, VTK and lib3mf.

Each is skipped where it is absent. ZS_TEST_SEED and ZS_TEST_SCALE are as for the C tests.
"""

from __future__ import annotations

import importlib
import os
import random
import re
import shutil
import subprocess
import unittest
from collections.abc import Iterator, Sequence
from typing import Any

from formats import volume
from program import ProgramTest, main, skip

SEED = int(os.environ.get("ZS_TEST_SEED") or 1)
MODELS = max(1, int(6 * float(os.environ.get("ZS_TEST_SCALE") or 1)))
STYLES = (("--plain",), (), ("--sharp",))
STL = (("a.stl",), ("a.stl", "--ascii"))
INDEXED = (("a.ply",), ("a.ply", "--ascii"), ("a.obj",))


def optional(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


trimesh, vtk, lib3mf = map(optional, ("trimesh", "vtk", "lib3mf"))
admesh = shutil.which("admesh")


def random_solid(chance: random.Random, aligned: bool) -> str:
    """Parts that are joined and cut. If aligned, their faces lie on the planes of the grid."""

    def number(lo: float, hi: float) -> float:
        value = chance.uniform(lo, hi)
        return round(value * 8) / 8 if aligned else round(value, 4)

    def part() -> str:
        x, y, z = (f"({axis}{number(-0.6, 0.6):+})" for axis in chance.sample("xyz", 3))
        a, b, c = (number(0.2, 0.6) for _ in range(3))
        return chance.choice(
            (
                f"max(abs{x}-{a},abs{y}-{b},abs{z}-{c})",
                f"max(hypot({x},{y})-{a},abs{z}-{b})",
                f"hypot({x},{y},{z})-{a}",
                f"abs{x}+abs{y}+abs{z}-{a}",
            )
        )

    solid = part()
    for join in chance.choices(("min({},{})", "max({},-({}))"), k=chance.randint(2, 6)):
        solid = join.format(solid, part())
    return f"min({solid},{part()})"


class Readers(ProgramTest):
    def files(self, kinds: Sequence[Sequence[str]]) -> Iterator[str]:
        """Writes each model in each style and kind of file, and leaves its figures in self.mesh."""
        chance = random.Random(SEED)
        for index in range(MODELS):
            words = (random_solid(chance, index % 3 > 0), "--box", "-1:1", "--level", str(4 + index % 2))
            for style in STYLES:
                for name, *extra in kinds:
                    self.case = f"mesh {' '.join((*words, *style, *extra))} -o {name}"
                    self.mesh = self.report("mesh", *words, *style, *extra, "-o", name)
                    yield str(self.folder / name)

    def check(self, vertices: int, triangles: int, size: float) -> None:
        self.assertEqual((vertices, triangles), (self.mesh["vertices"], self.mesh["triangles"]), self.case)
        self.assertAlmostEqual(size / self.mesh["volume"], 1, delta=1e-6, msg=self.case)

    @unittest.skipUnless(admesh, "there is no admesh")
    def test_admesh_repairs_nothing(self) -> None:
        repairs = ["Total disconnected facets", "Degenerate facets", "Edges fixed", "Facets removed"]
        repairs += ["Facets added", "Facets reversed", "Backwards edges", "Normals fixed"]
        for path in self.files(STL):
            said = subprocess.run(
                ["admesh", path], capture_output=True, encoding="latin-1", check=True
            ).stdout
            found = dict(re.findall(r"([A-Z][a-z ]*[a-z]) *: *([\d.]+)", said))
            self.assertEqual({name: found[name] for name in repairs}, dict.fromkeys(repairs, "0"), self.case)
            self.assertEqual(int(found["Number of facets"]), self.mesh["triangles"], self.case)
            # It adds in floats, and prints six decimals.
            self.assertAlmostEqual(float(found["Volume"]), self.mesh["volume"], delta=2e-4, msg=self.case)

    @unittest.skipUnless(trimesh, "this Python has no trimesh")
    def test_trimesh(self) -> None:
        package = [("a.3mf",)] if optional("lxml") and optional("networkx") else []
        for path in self.files((*STL, *INDEXED, *package)):
            mesh = trimesh.load_mesh(path)
            self.assertTrue(mesh.is_volume, self.case)
            self.check(len(mesh.vertices), len(mesh.faces), mesh.volume)

    @unittest.skipUnless(vtk, "this Python has no vtk")
    def test_vtk(self) -> None:
        complaints = vtk.vtkStringOutputWindow()
        vtk.vtkOutputWindow.SetInstance(complaints)
        for path in self.files((*STL, *INDEXED, ("a.vtk",), ("a.vtk", "--ascii"))):
            reader = getattr(vtk, f"vtk{path[-3:].upper().replace('VTK', 'PolyData')}Reader")()
            reader.SetFileName(path)
            reader.Update()
            mesh, mass = reader.GetOutput(), vtk.vtkMassProperties()
            mass.SetInputData(mesh)
            self.check(mesh.GetNumberOfPoints(), mesh.GetNumberOfPolys(), mass.GetVolume())
            self.assertEqual(complaints.GetOutput(), "", self.case)

    @unittest.skipUnless(vtk, "this Python has no vtk")
    def test_vtk_reads_contours(self) -> None:
        for extra in ((), ("--ascii",)):
            self.succeed("contour", "abs(hypot(x,y)-2)-1", "--box", "-4:4", "-o", "a.vtk", *extra)
            reader, filled, mass = (
                vtk.vtkPolyDataReader(),
                vtk.vtkContourTriangulator(),
                vtk.vtkMassProperties(),
            )
            reader.SetFileName(str(self.folder / "a.vtk"))
            filled.SetInputConnection(reader.GetOutputPort())
            mass.SetInputConnection(filled.GetOutputPort())
            self.assertAlmostEqual(mass.GetSurfaceArea(), 25.1327, delta=0.001)

    def read_strictly(self, path: str) -> Any:
        model = lib3mf.get_wrapper().CreateModel()
        reader = model.QueryReader("3mf")
        reader.SetStrictModeActive(True)
        reader.ReadFromFile(path)
        self.assertEqual(reader.GetWarningCount(), 0)
        return model

    @unittest.skipUnless(lib3mf, "this Python has no lib3mf")
    def test_lib3mf(self) -> None:
        for path in self.files([("a.3mf", "--units", "in")]):
            model = self.read_strictly(path)
            self.assertEqual((model.GetUnit(), model.GetBuildItems().Count()), (lib3mf.ModelUnit.Inch, 1))
            mesh = model.GetMeshObjectByID(1)
            self.assertTrue(mesh.IsManifoldAndOriented(), self.case)
            points = [tuple(vertex.Coordinates) for vertex in mesh.GetVertices()]
            triangles = [tuple(points[i] for i in face.Indices) for face in mesh.GetTriangleIndices()]
            self.check(len(set(points)), len(triangles), volume(triangles))
            self.assertGreaterEqual(min(model.GetOutbox().MinCoordinate), 0, self.case)

    @unittest.skipUnless(lib3mf, "this Python has no lib3mf")
    def test_lib3mf_takes_empty_and_open_meshes(self) -> None:
        for model, objects in (("1", 0), ("z-0.1", 1)):
            self.succeed("mesh", model, "--box", "-1:1", "--level", "2", "--open", "-o", "a.3mf")
            self.assertEqual(self.read_strictly(str(self.folder / "a.3mf")).GetMeshObjects().Count(), objects)


if __name__ == "__main__":
    if not (admesh or trimesh or vtk or lib3mf):
        skip("none of the readers is here")
    main()
