"""Strict readers of the files that zerosieve writes, made from the formats' own descriptions."""

from __future__ import annotations

import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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
class Vtk:
    title: str
    encoding: str
    dataset: str
    point_type: str = ""
    points: list[Point] = field(default_factory=list)
    cells: list[tuple[int, ...]] = field(default_factory=list)
    cell_types: list[int] = field(default_factory=list)

    def shapes(self) -> list[tuple[Point, ...]]:
        return [tuple(self.points[i] for i in cell) for cell in self.cells]


def read_vtk(path: Path) -> Vtk:
    with path.open("rb") as file:
        version, title, encoding, dataset = (file.readline().decode("ascii").rstrip("\n") for _ in range(4))
        assert version == "# vtk DataFile Version 3.0" and len(title) < 256
        assert encoding in ("ASCII", "BINARY") and dataset.startswith("DATASET ")
        vtk = Vtk(title, encoding, dataset.split()[1])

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
    """Of PNG's many kinds, unfiltered 8-bit palettes."""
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
    assert kind_of_image == [8, 3, 0, 0, 0] and b"IEND" in chunks
    palette = groups(chunks[b"PLTE"], 3)
    lines = groups(zlib.decompress(chunks[b"IDAT"]), width + 1)
    assert len(lines) == height and all(line[0] == 0 for line in lines)
    rows = [[palette[index] for index in line[1:]] for line in reversed(lines)]
    return Png(width, height, chunks[b"tEXt"].decode("latin-1"), rows)


def cross(a: Point, b: Point) -> Point:
    return tuple(a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] for k in range(3))


def dot(a: Point, b: Point) -> float:
    return sum(p * q for p, q in zip(a, b))


def volume(triangles: Sequence[tuple[Point, ...]]) -> float:
    return sum(dot(a, cross(b, c)) for a, b, c in triangles) / 6


def is_closed(triangles: Sequence[tuple[Point, ...]]) -> bool:
    """Whether, welded by position, every edge lies in two faces, in opposite directions."""
    edges = Counter((t[k], t[k - 1]) for t in triangles for k in range(3))
    return all(count == 1 and a != b and edges[b, a] == 1 for (a, b), count in edges.items())
