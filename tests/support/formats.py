"""Strict readers of the files that zerosieve writes, made from the formats' own descriptions."""

from __future__ import annotations

import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Point = tuple[float, ...]
Colour = tuple[int, ...]


def groups(values: Sequence[Any], size: int) -> list[tuple[Any, ...]]:
    return [tuple(values[i : i + size]) for i in range(0, len(values), size)]


def to_f32(text: str | bytes) -> float:
    return float(struct.unpack("f", struct.pack("f", float(text)))[0])


def read_csv(path: Path) -> tuple[str, list[tuple[int, ...]]]:
    header, *rows, last = path.read_bytes().decode("ascii").split("\n")
    assert last == ""
    return header, [tuple(map(int, row.split(","))) for row in rows]


def read_stl(path: Path) -> tuple[list[Point], list[tuple[Point, ...]]]:
    """The normals and the triangles, of either encoding."""
    data = path.read_bytes()
    if data.startswith(b"solid "):
        first, *lines, last = (line.split() for line in data.decode("ascii").splitlines())
        assert last == ["endsolid", *first[1:]]
        keywords = ["facet", "outer", "vertex", "vertex", "vertex", "endloop", "endfacet"]
        assert [line[0] for line in lines] == keywords * (len(lines) // 7)
        points = [tuple(map(to_f32, line[-3:])) for line in lines if line[0] in ("facet", "vertex")]
    else:
        assert len(data) == 84 + 50 * struct.unpack_from("<I", data, 80)[0]
        records = list(struct.iter_unpack("<12fH", data[84:]))
        assert all(record[12] == 0 for record in records)
        points = [point for record in records for point in groups(record[:12], 3)]
    facets = groups(points, 4)
    return [facet[0] for facet in facets], [facet[1:] for facet in facets]


@dataclass
class Indexed:
    points: list[Point]
    normals: list[Point]
    cells: list[tuple[int, ...]]

    def shapes(self) -> list[tuple[Point, ...]]:
        return [tuple(self.points[i] for i in cell) for cell in self.cells]


def read_ply(path: Path) -> Indexed:
    head, body = path.read_bytes().split(b"end_header\n", 1)
    magic, encoding, *lines = (x.split() for x in head.decode("ascii").splitlines() if x[:8] != "comment ")
    vertex, *properties, face, indices = lines
    assert magic == ["ply"] and encoding[::2] == ["format", "1.0"]
    assert vertex[:2] == ["element", "vertex"] and face[:2] == ["element", "face"]
    assert indices == ["property", "list", "uchar", "int", "vertex_indices"]
    assert [name for _, _, name in properties] in (["x", "y", "z"], ["x", "y", "z", "nx", "ny", "nz"])
    codes, count = "".join({"float": "f", "double": "d"}[kind] for _, kind, _ in properties), int(vertex[2])
    if encoding[1] == "ascii":
        rows = [row.split() for row in body.splitlines()]
        assert all(len(row) == len(codes) for row in rows[:count])
        points = [tuple(to_f32(w) if c == "f" else float(w) for c, w in zip(codes, r)) for r in rows[:count]]
        faces = [tuple(map(int, row)) for row in rows[count:]]
    else:
        order = {"binary_little_endian": "<", "binary_big_endian": ">"}[encoding[1]]
        size = count * struct.calcsize(order + codes)
        points = list(struct.iter_unpack(order + codes, body[:size]))
        faces = list(struct.iter_unpack(order + "B3i", body[size:]))
    assert len(points) == count and [row[0] for row in faces] == [3] * int(face[2])
    return Indexed([p[:3] for p in points], [p[3:] for p in points if p[3:]], [row[1:] for row in faces])


def read_obj(path: Path, number: Callable[[str], float] = to_f32) -> Indexed:
    mesh = Indexed([], [], [])
    for keyword, *words in (line.split() for line in path.read_text("ascii").splitlines()):
        if keyword == "v":
            mesh.points.append(tuple(map(number, words)))
        elif keyword == "vn":
            mesh.normals.append(tuple(map(to_f32, words)))
        elif keyword != "#":
            indices = [int(word.split("/")[0]) for word in words]
            assert keyword == "f" and words == [f"{i}//{i}" if mesh.normals else str(i) for i in indices]
            assert min(indices) > 0
            mesh.cells.append(tuple(i - 1 for i in indices))
    return mesh


def read_3mf(path: Path, number: Callable[[str], float] = to_f32) -> tuple[str, list[str], Indexed]:
    """The unit, the types of the objects, and the mesh, found by way of the package's relationship."""
    with zipfile.ZipFile(path) as package:
        assert package.testzip() is None
        types = ElementTree.fromstring(package.read("[Content_Types].xml"))
        assert {name.rpartition(".")[2] for name in package.namelist()[1:]} == {
            default.attrib["Extension"] for default in types
        }
        (start,) = ElementTree.fromstring(package.read("_rels/.rels"))
        model = ElementTree.fromstring(package.read(start.attrib["Target"].removeprefix("/")))

    def every(tag: str) -> list[dict[str, str]]:
        return [
            e.attrib for e in model.iter("{http://schemas.microsoft.com/3dmanufacturing/core/2015/02}" + tag)
        ]

    assert [item["objectid"] for item in every("item")] == [thing["id"] for thing in every("object")]
    points = [tuple(number(vertex[axis]) for axis in "xyz") for vertex in every("vertex")]
    cells = [tuple(int(triangle[f"v{k}"]) for k in "123") for triangle in every("triangle")]
    return model.attrib["unit"], [thing["type"] for thing in every("object")], Indexed(points, [], cells)


@dataclass
class Vtk(Indexed):
    title: str
    encoding: str
    dataset: str
    point_type: str = ""
    cell_types: list[int] = field(default_factory=list)
    cell_data: dict[str, list[float]] = field(default_factory=dict)


def read_vtk(path: Path) -> Vtk:
    with path.open("rb") as file:
        version, title, encoding, dataset = (file.readline().decode("ascii").rstrip("\n") for _ in range(4))
        assert version == "# vtk DataFile Version 3.0" and len(title) < 256
        assert encoding in ("ASCII", "BINARY") and dataset.startswith("DATASET ")
        vtk = Vtk([], [], [], title, encoding, dataset.split()[1])

        def numbers(code: str, count: int) -> list[Any]:
            if encoding == "BINARY":
                layout = struct.Struct(f">{count}{code}")
                values = layout.unpack(file.read(layout.size))
                assert file.read(1) == b"\n"
                return list(values)
            words: list[bytes] = []
            while len(words) < count:
                words += next(file).split()
            assert len(words) == count
            return [int(w) if code == "i" else to_f32(w) if code == "f" else float(w) for w in words]

        for line in file:
            keyword, count, *rest = line.decode("ascii").split()
            if keyword == "POINTS":
                vtk.point_type = rest[0]
                vtk.points = groups(numbers({"float": "f", "double": "d"}[rest[0]], 3 * int(count)), 3)
            elif keyword == "POINT_DATA":
                assert int(count) == len(vtk.points) and next(file) == b"NORMALS normals float\n"
                vtk.normals = groups(numbers("f", 3 * int(count)), 3)
            elif keyword == "CELL_DATA":
                kind, name, *layout = next(file).decode("ascii").split()
                assert [kind, *layout] == ["SCALARS", "double", "1"] and next(
                    file
                ) == b"LOOKUP_TABLE default\n"
                vtk.cell_data[name] = numbers("d", int(count))
            elif keyword == "LINES":
                values, at = numbers("i", int(rest[0])), 0
                for _ in range(int(count)):
                    vtk.cells.append(tuple(values[at + 1 : at + 1 + values[at]]))
                    at += 1 + values[at]
                assert at == len(values)
            elif keyword == "CELL_TYPES":
                vtk.cell_types = numbers("i", int(count))
            else:
                assert keyword == {"POLYDATA": "POLYGONS", "UNSTRUCTURED_GRID": "CELLS"}[vtk.dataset]
                values = numbers("i", int(rest[0]))
                rows = groups(values, values[0] + 1) if values else []
                assert len(rows) == int(count) and all(row[0] == len(row) - 1 for row in rows)
                vtk.cells = [row[1:] for row in rows]
    return vtk


@dataclass
class Png:
    width: int
    height: int
    text: str
    rows: list[list[Colour]]  # from the bottom up

    def ink(self) -> set[tuple[int, int]]:
        """The dark pixels, with y up."""
        return {(x, y) for y, row in enumerate(self.rows) for x, colour in enumerate(row) if max(colour) < 64}


def read_png(path: Path) -> Png:
    """Of PNG's many kinds, 8-bit palettes and 8-bit RGB, unfiltered or filtered against the row above."""
    data = path.read_bytes()
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks: dict[bytes, bytes] = {}
    at = 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        body = data[at + 8 : at + 8 + size]
        assert struct.unpack_from(">I", data, at + 8 + size)[0] == zlib.crc32(kind + body)
        chunks[kind] = chunks.get(kind, b"") + body
        at += 12 + size
    width, height, *kind_of_image = struct.unpack(">2I5B", chunks[b"IHDR"])
    assert kind_of_image in ([8, 3, 0, 0, 0], [8, 2, 0, 0, 0]) and b"IEND" in chunks
    palette = groups(chunks.get(b"PLTE", b""), 3)
    size = width if palette else 3 * width
    data, line, rows = zlib.decompress(chunks[b"IDAT"]), bytes(size), []
    assert len(data) == height * (size + 1)
    for at in range(0, len(data), size + 1):
        assert data[at] in (0, 2)
        stored = data[at + 1 : at + 1 + size]
        line = bytes((a + b) & 255 for a, b in zip(stored, line)) if data[at] else stored
        rows.append(
            [palette[index] for index in line] if palette else list(zip(line[::3], line[1::3], line[2::3]))
        )
    rows.reverse()
    return Png(width, height, chunks[b"tEXt"].decode("latin-1"), rows)


def cross(a: Point, b: Point) -> Point:
    return tuple(a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] for k in range(3))


def dot(a: Point, b: Point) -> float:
    return sum(p * q for p, q in zip(a, b))


def area(loop: Sequence[Point]) -> float:
    return sum(loop[i - 1][0] * p[1] - loop[i - 1][1] * p[0] for i, p in enumerate(loop)) / 2


def volume(triangles: Sequence[tuple[Point, ...]]) -> float:
    return sum(dot(a, cross(b, c)) for a, b, c in triangles) / 6


def is_closed(triangles: Sequence[tuple[Point, ...]]) -> bool:
    """Whether, welded by position, every edge lies in two faces, in opposite directions."""
    edges = Counter((t[k], t[k - 1]) for t in triangles for k in range(3))
    return all(count == 1 and a != b and edges[b, a] == 1 for (a, b), count in edges.items())
