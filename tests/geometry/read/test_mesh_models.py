"""A mesh file is a model by itself, whether zerosieve or another program has written it.

trimesh, meshio, VTK and lib3mf are each skipped where they are absent.
"""

from __future__ import annotations

import importlib
import unittest
import zipfile
from unittest import mock

import numpy as np
import zerosieve as zs
from program import ProgramTest, main

# An L of area 3 and height 2. A fan from the first corner of its top would cover the notch.
OUTLINE = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
POINTS = np.array([(x, y, z) for z in (0, 2) for x, y in OUTLINE], dtype=float)
CAPS = [[5, 4, 3, 2, 1, 0], [6, 7, 8, 9, 10, 11]]
SIDES = [[i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6] for i in range(6)]
FANS = [[4, 3, 2, 1, 0, 5], [10, 11, 6, 7, 8, 9], *SIDES]
TRIANGLES = np.array([(f[0], f[k], f[k + 1]) for f in FANS for k in range(1, len(f) - 1)])
OBJ = "".join(f"v {x} {y} {z}\n" for x, y, z in POINTS) + "".join(
    "f " + " ".join(str(i + 1) for i in face) + "\n" for face in CAPS + SIDES
)
PROBES = np.array([(0.5, 0.25, 1), (1.25, 1.5, 2), (1.5, 0.5, 3), (-3, -4, 1), (1.5, 0.5, 0.125)])
DISTANCES = [-0.25, 0.25, 1, 5, -0.125]


def optional(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


trimesh, meshio, vtk, lib3mf = map(optional, ("trimesh", "meshio", "vtk", "lib3mf"))


class MeshModels(ProgramTest):
    def write(self, name="part.obj"):
        (self.folder / name).write_text(OBJ)
        return name

    def check(self, name, probes=PROBES, scale=1):
        values = zs.Model(str(self.folder / name))(*probes.T)
        np.testing.assert_allclose(values / scale, DISTANCES, atol=1e-5, err_msg=name)

    def test_any_name_is_a_model(self):
        for name in ("PART.OBJ", "x#2.obj", "x #2.Obj", 'it\'s "größe" (1)+×\\.obj'):
            self.check(self.write(name))
            self.assertAlmostEqual(self.report("mesh", name, "--level", "5")["volume"], 6, delta=0.1)

    def test_our_own_files_read_back(self):
        solid = "union(translate(box(2, 1, 2), 1, 0.5, 1), translate(box(1, 2, 2), 0.5, 1, 1))"
        for name, *options in (
            ("a.stl",), ("b.stl", "--ascii"), ("a.ply",), ("b.ply", "--ascii"), ("a.obj",), ("a.3mf",)
        ):  # fmt: skip
            self.succeed("mesh", solid, "-o", name, *options)
            self.check(name)
        self.succeed("mesh", solid, "-o", "b.3mf", "--units", "cm")
        self.check("b.3mf", PROBES * 10, 10)

    def test_zip64_and_a_comment(self):
        self.succeed("mesh", self.write(), "-o", "a.3mf", "--level", "3")
        with zipfile.ZipFile(self.folder / "a.3mf") as old, mock.patch("zipfile.ZIP64_LIMIT", 0):
            parts = {name: old.read(name) for name in old.namelist()}
            with zipfile.ZipFile(self.folder / "b.3mf", "w", zipfile.ZIP_DEFLATED) as new:
                new.comment = b"a comment"
                for name, contents in parts.items():
                    new.writestr(name, contents)
        a, b = (zs.Model(self.folder / name)(*PROBES.T) for name in ("a.3mf", "b.3mf"))
        np.testing.assert_array_equal(a, b)

    def test_the_input_is_never_overwritten(self):
        name = self.write()
        (self.folder / "link.stl").symlink_to(name)
        for output in (name, "link.stl"):
            self.refuse("part.obj", "mesh", name, "-o", output)
        mesh = zs.mesh(self.folder / name, level=3)
        self.assertRaises(zs.BadInputError, mesh.save, self.folder / name)
        self.assertEqual((self.folder / name).read_text(), OBJ)

    def test_refusals_name_the_cause(self):
        self.refuse(r"my \(1\).STL: no such file", "mesh", "my (1).STL")
        (self.folder / "cut.obj").write_text(OBJ[:-9])
        self.refuse("cut.obj:20: the file ends", "measure", "cut.obj")
        (self.folder / "folder.ply").mkdir()
        self.refuse("this is a folder", "render", "folder.ply")
        self.refuse("does not use the parameter 'r'", "mesh", self.write(), "--param", "r=1")
        self.refuse("looks like a mesh", "mesh", "-", input="ply\nformat ascii 1.0\n")

    @unittest.skipUnless(trimesh, "needs trimesh")
    def test_trimesh(self):
        mesh = trimesh.Trimesh(POINTS, TRIANGLES, vertex_colors=np.full((12, 4), 200))
        for name, options in {
            "a.stl": {},
            "b.stl": {"file_type": "stl_ascii"},
            "a.obj": {"include_color": True},
            "a.ply": {},
            "b.ply": {"encoding": "ascii"},
        }.items():
            mesh.export(self.folder / name, **options)
            self.check(name)

    @unittest.skipUnless(meshio, "needs meshio")
    def test_meshio(self):
        mesh = meshio.Mesh(POINTS, [("triangle", TRIANGLES.astype(np.int32))], {"heat": POINTS[:, 0]})
        for name in ("a.stl", "a.ply"):
            for binary in (False, True):
                mesh.write(self.folder / name, binary=binary)
                self.check(name)
        mesh.write(self.folder / "a.obj")
        self.check("a.obj")

    @unittest.skipUnless(vtk, "needs VTK")
    def test_vtk(self):
        reader = vtk.vtkOBJReader()
        reader.SetFileName(str(self.folder / self.write()))
        for name, writer, settings in (
            ("a.obj", vtk.vtkOBJWriter(), ()),
            ("a.stl", vtk.vtkSTLWriter(), ("SetFileTypeToASCII",)),
            ("b.stl", vtk.vtkSTLWriter(), ("SetFileTypeToBinary",)),
            ("a.ply", vtk.vtkPLYWriter(), ("SetFileTypeToASCII",)),
            ("b.ply", vtk.vtkPLYWriter(), ("SetDataByteOrderToBigEndian",)),
            ("c.ply", vtk.vtkPLYWriter(), ("SetDataByteOrderToLittleEndian",)),
        ):
            for setting in settings:
                getattr(writer, setting)()
            writer.SetInputConnection(reader.GetOutputPort())
            writer.SetFileName(str(self.folder / name))
            writer.Write()
            self.check(name)

    @unittest.skipUnless(lib3mf, "needs lib3mf")
    def test_lib3mf(self):
        wrapper = lib3mf.get_wrapper()
        model = wrapper.CreateModel()
        model.SetUnit(lib3mf.ModelUnit.Inch)
        mesh = model.AddMeshObject()
        mesh.SetGeometry(
            [lib3mf.Position(tuple(p)) for p in POINTS], [lib3mf.Triangle(tuple(t)) for t in TRIANGLES]
        )
        mesh.SetPackagePart(model.FindOrCreatePackagePart("/3D/Objects/part.model"))
        group = model.AddComponentsObject()
        group.AddComponent(mesh, wrapper.GetScaleTransform(-1, 1, 1))
        model.AddBuildItem(group, wrapper.GetTranslationTransform(5, 0, 1))
        model.QueryWriter("3mf").WriteToFile(str(self.folder / "a.3mf"))
        self.check("a.3mf", (PROBES * (-1, 1, 1) + (5, 0, 1)) * 25.4, 25.4)


if __name__ == "__main__":
    main()
