"""Small legacy VTK files of sampled fields."""

import math
import struct

HEAD = "# vtk DataFile Version 3.0\na title\nASCII\nDATASET STRUCTURED_POINTS\n"
GRID = "DIMENSIONS 2 2 2\nORIGIN 1 2 3\nSPACING 0.5 1 2\n"
RAMP = HEAD + GRID + "POINT_DATA 8\nSCALARS ramp float 1\nLOOKUP_TABLE default\n0 1 2 3 4 5 6 7\n"


def ball(count: int) -> bytes:
    """The distance from a sphere of radius 0.7, from -1 to 1."""
    line = [2 * i / (count - 1) - 1 for i in range(count)]
    values = [math.hypot(x, y, z) - 0.7 for z in line for y in line for x in line]
    grid = f"DIMENSIONS {count} {count} {count}\nORIGIN -1 -1 -1\nSPACING" + f" {2 / (count - 1)}" * 3
    head = (
        HEAD.replace("ASCII", "BINARY")
        + f"{grid}\nPOINT_DATA {len(values)}\nSCALARS d float\nLOOKUP_TABLE default\n"
    )
    return head.encode() + struct.pack(f">{len(values)}f", *values)
