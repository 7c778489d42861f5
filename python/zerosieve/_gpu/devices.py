"""The devices of this machine."""

from __future__ import annotations

from typing import NamedTuple

from .. import _structs as c
from .._calls import Handle
from .._library import check, lib


class Device(NamedTuple):
    """A device and its abilities, or a back end without one. docs/cli.md explains the members."""

    device: str
    number: int | None
    name: str
    refusal: str | None
    memory: int
    software: bool
    selected: bool
    automatic: bool
    roundings: tuple[str, ...]
    forms: tuple[str, ...]
    hardware_f64: bool
    fused_fma: bool
    flushes_subnormals: bool
    double_words: bool


def _words_in(mask: int, kind: str) -> tuple[str, ...]:
    return tuple(word for index, word in enumerate(c.WORDS[kind]) if mask >> index & 1)


def _device_of(info: c.zs_device_info) -> Device:
    return Device(*(getattr(info, name) for name in Device._fields))._replace(
        device=c.WORDS["DEVICE"][info.device],
        number=None if info.number < 0 else info.number,
        name=info.name.decode(errors="replace"),
        refusal=info.refusal.decode(errors="replace") or None,
        roundings=_words_in(info.roundings, "ROUNDING"),
        forms=_words_in(info.forms, "FORMS"),
    )


def devices() -> list[Device]:
    """The CPU, CUDA's GPUs and Vulkan's. What cannot be used has a `refusal` that says why."""
    found = Handle(lib.zs_devices_destroy)
    check(lib.zs_devices_find(found.out))
    return [_device_of(lib.zs_devices_get(found, index)[0]) for index in range(lib.zs_devices_count(found))]
