"""An exception for each zs_status."""

from __future__ import annotations


class Error(Exception):
    """A failure in the library. Its text is the library's message."""


class BadInputError(Error, ValueError):
    """A mistake in an argument, a formula or a file."""


class LimitError(Error):
    """Past a documented limit, or one that the caller set."""


class UnsupportedError(Error):
    """This model or this release cannot do what was asked."""


class OutOfMemoryError(Error, MemoryError):
    """On the host or the GPU."""


class DeviceError(Error):
    """The GPU failed during the work."""


class NoDeviceError(DeviceError):
    """A GPU was asked for and cannot be used."""


class FileError(Error, OSError):
    """Reading or writing failed part-way."""


class ResultWarning(UserWarning):
    """A result that may lack something: a thin part of a mesh, or rays that ran out of steps."""


BY_STATUS: dict[int, type[Error]] = {
    1: BadInputError,
    2: LimitError,
    3: UnsupportedError,
    4: OutOfMemoryError,
    5: NoDeviceError,
    6: DeviceError,
    7: FileError,
}
