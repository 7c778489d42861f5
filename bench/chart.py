"""Draws the chart of `zerosieve bench -o FILE.svg`: time against level, for each scene and device.

The program holds a copy of this script, and runs it with the file's path as its argument. So it may import
only the standard library. Standard input has the fields of each Row in turn, each ended by a zero byte. With
no rows, the script only checks that the file could be written. If it fails, it prints the cause.
"""

from __future__ import annotations

import errno
import html
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

COLUMNS, PANEL_WIDTH, PANEL_HEIGHT = 3, 360, 280
LEFT, RIGHT, TOP, BOTTOM = 56, 344, 30, 236  # the edges of the axes within a panel
KEY_COLUMNS, KEY_WIDTH, KEY_HEIGHT = 6, 180, 18
LONGEST_NAME = 36

# The forms choose the hue, and the rounding chooses the shade.
COLOURS = {
    "af1": {"native": "#0b3c8c", "emulated": "#2f7fe0", "ignore": "#9cc4f2"},
    "interval": {"native": "#8f3400", "emulated": "#e8731a", "ignore": "#f5bd8c"},
    "aa": {"native": "#14562a", "emulated": "#33a852", "ignore": "#a2d9ae"},
}


class Setting(NamedTuple):
    forms: str
    rounding: str
    precision: str


class Row(NamedTuple):
    scene: str
    device: str
    setting: Setting
    level: int
    power: float  # the logarithm to base 10 of the time in milliseconds


def read_rows() -> list[Row]:
    fields = sys.stdin.buffer.read().decode(errors="replace").split("\0")
    records = zip(*[iter(fields)] * 7)
    return [
        Row(scene, device, Setting(*setting), int(level), math.log10(max(float(ms), 1e-4)))
        for scene, device, *setting, level, ms in records
    ]


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    printable = "".join(character if character.isprintable() else "?" for character in text)
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{html.escape(printable)}</text>'


def stroke(setting: Setting) -> str:
    dashes = "" if setting.precision in ("auto", "f32") else ' stroke-dasharray="5 3"'
    return f'fill="none" stroke-width="1.5" stroke="{COLOURS[setting.forms][setting.rounding]}"{dashes}'


def panel(rows: list[Row], powers: range) -> Iterator[str]:
    last_level = max(1, *(row.level for row in rows))

    def x_of(level: int) -> float:
        return LEFT + (RIGHT - LEFT) * level / last_level

    def y_of(power: float) -> float:
        return BOTTOM + (TOP - BOTTOM) * (power - powers[0]) / (powers[-1] - powers[0])

    title = label(LEFT + 8, TOP - 12, f"{rows[0].scene[:LONGEST_NAME]}, {rows[0].device}")
    yield f'<g font-weight="bold">{title}</g>'
    yield label(LEFT - 6, TOP - 12, "ms", "end")
    yield label((LEFT + RIGHT) / 2, BOTTOM + 32, "level", "middle")
    for power in powers:
        yield f'<path d="M{LEFT} {y_of(power):.1f}H{RIGHT}" stroke="#ddd"/>'
        yield label(LEFT - 6, y_of(power) + 4, f"{10**power:g}", "end")
    for level in range(0, last_level + 1, last_level // 13 + 1):
        yield label(x_of(level), BOTTOM + 16, str(level), "middle")
    starts = [index for index, row in enumerate(rows) if row.level == 0]
    for start, end in zip(starts, [*starts[1:], len(rows)]):
        points = " ".join(f"{x_of(row.level):.1f},{y_of(row.power):.1f}" for row in rows[start:end])
        yield f'<polyline points="{points}" {stroke(rows[start].setting)}/>'


def chart(rows: list[Row]) -> Iterator[str]:
    settings = list(dict.fromkeys(row.setting for row in rows))
    panels: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        panels.setdefault((row.scene, row.device), []).append(row)
    # All panels share one scale of time, so that they can be compared.
    powers = range(math.floor(min(row.power for row in rows)), math.floor(max(row.power for row in rows)) + 2)
    top = (math.ceil(len(settings) / KEY_COLUMNS) + 1) * KEY_HEIGHT
    size = f'width="{COLUMNS * PANEL_WIDTH}" height="{top + math.ceil(len(panels) / COLUMNS) * PANEL_HEIGHT}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    for index, setting in enumerate(settings):
        x, y = index % KEY_COLUMNS * KEY_WIDTH + 12, (index // KEY_COLUMNS + 1) * KEY_HEIGHT
        yield f'<path d="M{x} {y - 4}h22" {stroke(setting)}/>'
        yield label(x + 27, y, ", ".join(setting))
    for index, own_rows in enumerate(panels.values()):
        x, y = index % COLUMNS * PANEL_WIDTH, top + index // COLUMNS * PANEL_HEIGHT
        yield f'<g transform="translate({x} {y})">'
        yield from panel(own_rows, powers)
        yield "</g>"
    yield "</svg>\n"


def write(path: str, contents: bytes) -> None:
    """Writes a file whole or not at all, and a pipe or a device directly. Empty contents only check."""
    if os.path.isdir(path):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if os.path.exists(path) and not os.path.isfile(path):
        if contents:
            with open(path, "wb") as file:
                file.write(contents)
        return
    target = os.path.realpath(path)
    with tempfile.TemporaryDirectory(".part", ".zerosieve-", os.path.dirname(target)) as folder:
        draft = os.path.join(folder, os.path.basename(target))
        with open(draft, "wb") as file:
            file.write(contents)
        if os.path.exists(target):
            shutil.copymode(target, draft)
        if contents:
            os.replace(draft, target)


def main() -> int:
    rows = read_rows()
    try:
        write(sys.argv[1], "\n".join(chart(rows)).encode() if rows else b"")
    except OSError as error:
        print(error.strerror, end="")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
