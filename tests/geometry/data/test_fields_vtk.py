"""Fields from the files that VTK itself writes, with the values that VTK's own probe finds."""

from __future__ import annotations

import random
import struct
from typing import Any

from program import ProgramTest, main, skip
from vtk_samples import HEAD, RAMP

try:
    import vtk
except ImportError:
    skip("this Python has no vtk")

RANGES = {
    "Bit": (0, 1),
    "Char": (0, 127),
    "SignedChar": (-128, 127),
    "UnsignedChar": (0, 255),
    "Short": (-(2**15), 2**15 - 1),
    "UnsignedShort": (0, 2**16 - 1),
    "Int": (-(2**31), 2**31 - 1),
    "UnsignedInt": (0, 2**32 - 1),
    "Long": (-(2**31), 2**31 - 1),
    "UnsignedLong": (0, 2**32 - 1),
    "LongLong": (-(2**50), 2**50),
    "UnsignedLongLong": (0, 2**50),
    "IdType": (0, 2**30),
    "Float": (-9999, 9999),
    "Double": (-9999, 9999),
}
POINT = (0.875, 0.3125, 7.5)
POINTS, CELLS = 3 * 4 * 5, 2 * 3 * 4


def array(kind: str, name: str, tuples: int = POINTS, components: int = 1) -> Any:
    made = getattr(vtk, f"vtk{kind}Array")()
    made.SetName(name)
    made.SetNumberOfComponents(components)
    made.SetNumberOfTuples(tuples)
    for i in range(tuples * components):
        if kind == "String":
            made.SetValue(i, "a b" * (i % 3) * i)
        else:
            value = random.randint(*RANGES[kind]) / (4 if kind in ("Float", "Double") else 1)
            made.SetComponent(i // components, i % components, value)
    return made


def image() -> Any:
    made = vtk.vtkImageData()
    made.SetExtent(1, 3, -1, 2, 0, 4)
    made.SetOrigin(0, 0.125, 4)
    made.SetSpacing(0.5, 0.25, 2)
    return made


def probe(grid: Any, values: Any) -> float:
    """With the weights of VTK's cell, since its probe filter rounds to the array's type."""
    weights = [0.0] * 8
    cell = grid.GetCell(grid.FindCell(POINT, None, 0, 0.0, vtk.reference(0), [0.0] * 3, weights))
    return sum(weight * values.GetComponent(cell.GetPointId(i), 0) for i, weight in enumerate(weights))


class FieldsFromVtk(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        random.seed(1)

    def check(self, grid: Any, expected: dict[str, Any]) -> None:
        """expected holds the array that each name should give; the name "" is the default."""
        for binary in (False, True):
            writer = vtk.vtkStructuredPointsWriter()
            writer.SetInputData(grid)
            writer.SetFileName(str(self.folder / "f.vtk"))
            writer.SetFileType(vtk.VTK_BINARY if binary else vtk.VTK_ASCII)
            writer.SetWriteExtent(binary)
            self.assertTrue(writer.Write())
            for name, values in expected.items():
                formula = f'field("f.vtk", "{name}")' if name else 'field("f.vtk")'
                bound = self.report("bound", formula, "--box", ",".join(f"{c}:{c}" for c in POINT))
                slack = 1e-13 * max(map(abs, values.GetRange()))
                for end in ("lo", "hi"):
                    self.assertAlmostEqual(bound[end], probe(grid, values), delta=slack, msg=(name, binary))

    def test_scalars_of_every_type(self) -> None:
        for kind in RANGES:
            with self.subTest(kind):
                grid, values = image(), array(kind, "values")
                grid.GetPointData().SetScalars(values)
                self.check(grid, {"": values})

    def test_arrays_among_everything_else(self) -> None:
        grid = image()
        data = grid.GetPointData()
        grid.GetFieldData().AddArray(array("Double", "TIME", 1))
        grid.GetFieldData().AddArray(array("String", "notes", 200))
        mixed = vtk.vtkVariantArray()
        mixed.SetName("mixed")
        for value in (3, "two words", "", 2.5):
            mixed.InsertNextValue(vtk.vtkVariant(value))
        grid.GetFieldData().AddArray(mixed)
        grid.GetCellData().SetScalars(array("Short", "of cells", CELLS))
        data.SetVectors(array("Float", "flow", components=3))
        data.GetVectors().SetComponentName(0, "east")
        data.GetVectors().SetComponentName(2, "up")
        data.GetVectors().GetRange(-1)
        data.SetNormals(array("Double", "normals", components=3))
        data.SetTCoords(array("Float", "texture", components=2))
        data.SetTensors(array("Float", "stress", components=6))
        data.AddArray(array("UnsignedChar", "vtkGhostType"))
        data.GetArray("vtkGhostType").Fill(0)
        data.AddArray(array("String", "labels"))
        expected = {f"a {kind} 5% é": array(kind, f"a {kind} 5% é") for kind in RANGES}
        for values in expected.values():
            values.GetInformation().Set(vtk.vtkDataArray.UNITS_LABEL(), "some units")
            data.AddArray(values)
        self.check(grid, {"": expected["a Bit 5% é"], **expected})

        data.SetScalars(array("Float", "coloured"))
        table = vtk.vtkLookupTable()
        table.Build()
        data.GetScalars().SetLookupTable(table)
        self.check(grid, {"": data.GetScalars(), "a Int 5% é": expected["a Int 5% é"]})

    def test_text_that_vtk_reads(self) -> None:
        """Other programs write these. VTK's own reader says what they hold."""
        body = RAMP[len(HEAD) :]
        variants = "FIELD notes 1\nv 1 3 variant\n6 1\n13 a%20b\n11 2.5\n"
        binary = RAMP.replace("ASCII", "BINARY").replace("0 1 2 3 4 5 6 7\n", "").encode()
        for name, contents in (
            ("ramp", RAMP.replace("default\n", "default ")),
            ("ramp", HEAD + body.replace("\n", " ")),
            ("ramp", HEAD + body.replace(" ", "\n")),
            ("ramp", HEAD + variants + body),
            ("ramp", RAMP + "PEDIGREE_IDS ids variant\n" + "6 1\n" * 8),
            ("ramp", binary + struct.pack(">8f", *range(8)) + b"\n" + variants.encode()),
            ("ramp", RAMP + "LOOKUP_TABLE mine 1 0 0 0 1\n"),
            ("ramp", RAMP.replace("float", "float32")),
            ("ramp", RAMP.replace("float", "int32")),
            ("other", RAMP + "FIELD f 2 none 1 0 int other 1 8 short 9 8 7 6 5 4 3 1\n"),
            (
                "other",
                RAMP + "VECTORS v float " + "1 " * 24 + "COLOR_SCALARS other 1 0 1 0 1 0.2 0.4 0.6 1\n",
            ),
            ("température", RAMP.replace("ramp", "température")),
            ("密度 é", RAMP + "FIELD f 1\n密度%20é 1 8 int\n9 8 7 6 5 4 3 1\n"),
        ):
            with self.subTest(contents):
                path = self.folder / "f.vtk"
                path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
                reader = vtk.vtkStructuredPointsReader()
                reader.SetFileName(str(path))
                reader.ReadAllColorScalarsOn()
                reader.Update()
                values = reader.GetOutput().GetPointData().GetArray(name)
                middle = self.report("bound", f'field("f.vtk", "{name}", 1.25, 2.5, 4)', "--box", "0:1")["lo"]
                self.assertAlmostEqual(middle, sum(map(values.GetTuple1, range(8))) / 8, 12)


if __name__ == "__main__":
    main()
