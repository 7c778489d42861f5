"""VTK itself reads the files."""

from __future__ import annotations

from typing import Any

from program import SCENES, ProgramTest, main, scene_facts, skip

try:
    import vtk
except ImportError:
    skip("this Python has no vtk")

TANGLE_VOLUME = float(scene_facts("tangle")["volume"])
ENCODINGS = ((), ("--ascii",))


class VtkReads(ProgramTest):
    def load(self, name: str) -> Any:
        """Fails on any warning or error from VTK, but for its true remark on an empty file."""
        complaints = vtk.vtkStringOutputWindow()
        vtk.vtkOutputWindow.SetInstance(complaints)
        reader = vtk.vtkSTLReader() if name.endswith(".stl") else vtk.vtkDataSetReader()
        reader.SetFileName(str(self.folder / name))
        reader.Update()
        self.assertRegex(complaints.GetOutput(), r"\A(Warning: .*\n.*No points read!\s*)?\Z")
        return reader.GetOutput()

    def test_a_mesh(self) -> None:
        for name, *extra in (("tangle.vtk",), ("tangle.vtk", "--ascii"), ("tangle.stl",)):
            with self.subTest(name=name, extra=extra):
                found = self.report("mesh", str(SCENES / "tangle.zs"), "--level", "7", "-o", name, *extra)
                mesh = self.load(name)
                self.assertEqual(mesh.GetNumberOfPoints(), found["vertices"])
                self.assertEqual(mesh.GetNumberOfPolys(), found["triangles"])
                mass = vtk.vtkMassProperties()
                mass.SetInputData(mesh)
                self.assertAlmostEqual(mass.GetVolume() / TANGLE_VOLUME, 1, delta=0.005)
                edges = vtk.vtkFeatureEdges()  # by default, boundary and non-manifold edges too
                edges.FeatureEdgesOff()
                edges.SetInputData(mesh)
                edges.Update()
                self.assertEqual(edges.GetOutput().GetNumberOfCells(), 0)

    def test_cells(self) -> None:
        for model, measure, dimension in (
            ("x^2-0.3", "Length", 1),
            ("x^2+y^2-0.3", "Area", 2),
            ("x^2+y^2+z^2-0.3", "Volume", 3),
        ):
            for extra in ENCODINGS:
                with self.subTest(measure=measure, extra=extra):
                    found = self.report(
                        "cells", str(model), "--box", "-1:1", "--level", "5", "-o", "a.vtk", *extra
                    )
                    sizes = vtk.vtkCellSizeFilter()
                    sizes.SetInputData(self.load("a.vtk"))
                    sizes.Update()
                    each = sizes.GetOutput().GetCellData().GetArray(measure)
                    self.assertEqual(each.GetNumberOfTuples(), found["cells"])
                    self.assertEqual(each.GetRange(), (16.0**-dimension,) * 2)

    def test_solutions(self) -> None:
        for shape, extra in ((shape, extra) for shape in ("-1", "sphere(0.9)") for extra in ENCODINGS):
            with self.subTest(shape=shape, extra=extra):
                problem = ("--box", "-1:1", "--level", "4", "--dirichlet", "x+2y+3z")
                found = self.report("solve", shape, *problem, "-o", "u.vtk", *extra)
                data = self.load("u.vtk")
                if shape != "-1":
                    centres = vtk.vtkCellCenters()
                    centres.SetInputData(data)
                    centres.Update()
                    data = centres.GetOutput()
                self.assertEqual(data.GetNumberOfPoints(), found["unknowns"])
                for i in range(found["unknowns"]):
                    x, y, z = data.GetPoint(i)
                    self.assertAlmostEqual(
                        data.GetPointData().GetArray("u").GetValue(i), x + 2 * y + 3 * z, 5
                    )

    def test_doubles(self) -> None:
        far = ("hypot(x-1e6,y,z)-0.001", "--box", "999999.998:1000000.002,-0.002:0.002,-0.002:0.002")
        for command in ("mesh", "cells"):
            for extra in ENCODINGS:
                self.succeed(command, *far, "--level", "5", "-o", "far.vtk", *extra)
                lo, hi, *_ = self.load("far.vtk").GetBounds()
                self.assertAlmostEqual(hi - lo, 0.002, delta=0.0003)

    def test_text_stl(self) -> None:
        found = self.report("mesh", "-1", "--box", "0:1", "--level", "2", "-o", "cube.stl", "--ascii")
        self.assertEqual(self.load("cube.stl").GetNumberOfPolys(), found["triangles"])

    def test_empty_files(self) -> None:
        for command in ("mesh", "cells"):
            for extra in ENCODINGS:
                with self.subTest(command=command, extra=extra):
                    self.succeed(command, "z+2", "--box", "0:1", "-o", "none.vtk", *extra)
                    self.assertEqual(self.load("none.vtk").GetNumberOfCells(), 0)


if __name__ == "__main__":
    main()
