#!/usr/bin/env python3
"""Times the quartic's last level on Vulkan, beside vusvna on the same GPU, in rigorous f32.

The peer's kernel is vusvna_level.slang, with the quartic written in two ways. Its time is that of its one
dispatch on the GPU's clock, into a list that is allocated beforehand and has no order. Ours is the host's
time for the whole level, which gives a list in Morton order. Without vusvna or slangpy (see
requirements.txt), only ours is timed.
"""

from __future__ import annotations

import statistics
from pathlib import Path
from typing import Any

from common import QUARTIC, argument_parser, print_table, run_json

try:
    import numpy
    import slangpy
    import vusvna

    MISSING = ""
except ImportError as error:
    MISSING = str(error)

KERNEL = Path(__file__).with_name("vusvna_level.slang")
RUNS = 21
ROW = 1 << 16


def subdivide(device: Any, kernel: Any, lists: list[Any], count: int, level: int) -> tuple[int, float]:
    """Returns the number of children, and the milliseconds that they took."""
    counter = device.create_buffer(data=numpy.zeros(1, numpy.uint32), usage=lists[0].desc.usage)
    clock = device.create_query_pool(slangpy.QueryType.timestamp, 2)
    values = {"parents": lists[0], "children": lists[1], "child_count": counter, "parent_count": count}
    commands = device.create_command_encoder()
    commands.write_timestamp(clock, 0)
    threads = [min(count, ROW), -(-count // ROW), 1]
    kernel.dispatch(threads, vars=values | {"side": 10 / 2**level}, command_encoder=commands)
    commands.write_timestamp(clock, 1)
    device.submit_command_buffer(commands.finish())
    device.wait()
    start, end = clock.get_timestamp_results(0, 2)
    return int(counter.to_numpy().view(numpy.uint32)[0]), 1000 * (end - start)


def time_peer(device: Any, entry: str, last: int) -> tuple[int, float]:
    kernel = device.create_compute_kernel(device.load_program(str(KERNEL), [entry]))
    usage = slangpy.BufferUsage.shader_resource | slangpy.BufferUsage.unordered_access
    parents, count = device.create_buffer(data=numpy.zeros(2, numpy.uint32), usage=usage), 1
    for level in range(1, last + 1):
        lists = [parents, device.create_buffer(size=64 * count, usage=usage)]
        runs = [subdivide(device, kernel, lists, count, level) for _ in range(RUNS if level == last else 1)]
        parents, count = lists[1], runs[0][0]
    return count, statistics.median(ms for _, ms in runs)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--level", type=int, default=12)
    arguments = parser.parse_args()
    options = ["--level", str(arguments.level), "--device", "vulkan", "--repeat", str(5 * RUNS)]
    ours = run_json([arguments.zerosieve, "cells", *QUARTIC, *options])["levels"][-1]
    rows = [
        ["quartic", "cells", "ms", "times ours"],
        ["zerosieve", f"{ours['cells']:,}", f"{ours['ms']:.3f}", ""],
    ]
    if MISSING:
        print(f"vusvna is left out: {MISSING}")
    else:
        includes = slangpy.SlangCompilerOptions({"include_paths": [vusvna.get_include()]})
        device = slangpy.Device(type=slangpy.DeviceType.vulkan, compiler_options=includes)
        for entry in ("written", "regrouped"):
            cells, ms = time_peer(device, entry, arguments.level)
            rows.append([f"vusvna, {entry}", f"{cells:,}", f"{ms:.3f}", f"{ms / ours['ms']:.1f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
