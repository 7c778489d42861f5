#!/usr/bin/env python3
"""Gives each new row of svna/operations.h its public names, in C and Python.

A macro cannot define a macro, and a type checker reads only what is written out, so each name needs lines of
its own. Names that are there already are left as they are.
"""

from __future__ import annotations

import argparse
import re
import textwrap
from pathlib import Path

OPERANDS = {"UNARY": "a", "BINARY": "ab", "TERNARY": "abc"}
GENERIC, EXPR = "svna/generic.h", "include/zerosieve/expr.h"
FUNCTIONS, PACKAGE = "python/zerosieve/_functions.py", "python/zerosieve/__init__.py"
WIDTH = 110


def with_line_after(text: str, start: str, line: str) -> str:
    place = text.index("\n", text.index(f"\n{start}") + 1) + 1
    return f"{text[:place]}{line}\n{text[place:]}"


def with_item_after(text: str, opening: str, neighbour: str, item: str) -> str:
    """For the indented list that follows the line `opening`."""
    start = text.index(f"{opening}\n") + len(opening) + 1
    end = start + len(re.split(r"^\S", text[start:], maxsplit=1, flags=re.M)[0])
    items = text[start:end].split()
    items.insert(items.index(f"{neighbour},") + 1, f"{item},")
    lines = textwrap.wrap(" ".join(items), WIDTH - 4)
    return text[:start] + "".join(f"    {line}\n" for line in lines) + text[end:]


def add_names(texts: dict[str, str], name: str, shape: str, earlier: list[str]) -> None:
    """They go after those of the nearest earlier row. Python has some of those under other names."""
    operands, last = OPERANDS[shape], earlier[-1]
    plain, typed = ", ".join(operands), ", ".join(f"zs_expr {operand}" for operand in operands)
    lifted = ", ".join(f"ZS_LIFT({operand})" for operand in operands)
    last_in_python = next(other for other in reversed(earlier) if f"\n{other}: " in texts[FUNCTIONS])
    binding = f'{name}: {shape.title()} = _function("{name}", {len(operands)})'
    for path, start, line in (
        (GENERIC, f"#define svna_{last}(", f"#define svna_{name}({plain}) SVNA_{shape}(_{name}, {plain})"),
        (EXPR, f"ZS_API zs_expr zs_{last}(", f"ZS_API zs_expr zs_{name}({typed});"),
        (EXPR, f"#define zs_{last}(", f"#define zs_{name}({plain}) zs_{name}({lifted})"),
        (FUNCTIONS, f"{last_in_python}: ", binding),
    ):
        texts[path] = with_line_after(texts[path], start, line)
    texts[PACKAGE] = with_item_after(texts[PACKAGE], "from ._functions import (", "trunc", name)
    texts[PACKAGE] = with_item_after(texts[PACKAGE], "__all__ = [", '"trunc"', f'"{name}"')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parent.parent)
    root = parser.parse_args().root
    before = {path: (root / path).read_text() for path in (GENERIC, EXPR, FUNCTIONS, PACKAGE)}
    texts = dict(before)
    rows = re.findall(r"^ +X\(\w+, (\w+), (\w+), \d+,", (root / "svna/operations.h").read_text(), re.M)
    rows = [(name, shape) for name, shape in rows if shape in OPERANDS]
    for number, (name, shape) in enumerate(rows):
        if f"\n#define svna_{name}(" not in texts[GENERIC]:
            add_names(texts, name, shape, [other for other, _ in rows[:number]])
            print(f"added the names of {name}")
    for path, text in texts.items():
        if text != before[path]:
            (root / path).write_text(text)


if __name__ == "__main__":
    main()
