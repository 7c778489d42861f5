"""The library's memory as NumPy arrays, and its GPU memory through DLPack. Each keeps its owner alive."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_uint64, c_void_p, py_object
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import DeviceError

# From dlpack.h: kDLCUDA, and where DLTensor.device lies in each kind of capsule, in bytes. Only the versioned
# kind has flags.
_CUDA = 2
_VERSIONED = b"dltensor_versioned"
_DEVICE_OFFSETS = {b"dltensor": 8, _VERSIONED: 40}
_FLAGS_OFFSET, _READ_ONLY = 24, 1
_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9

_capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class _Memory:
    def __init__(
        self, owner: object, address: int, shape: tuple[int, ...], dtype: DTypeLike, read_only: bool
    ) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "shape": shape,
            "typestr": np.dtype(dtype).str,
            "data": (address, read_only),
        }


def host_array(owner: object, address: int | None, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Read-only, since the library trusts what it made. C gives no address for an empty array."""
    if not address:
        return np.empty((0, *shape[1:]), dtype)
    return np.asarray(_Memory(owner, address, shape, dtype, True))


def _gpu_of(address: int) -> int:
    ordinal = c_int()
    failure = ctypes.CDLL("libcuda.so.1").cuPointerGetAttribute(
        byref(ordinal), _CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, c_uint64(address)
    )
    if failure:
        raise DeviceError(f"CUDA could not tell which GPU holds the array (error {failure})")
    return ordinal.value


class DeviceArray:
    """A read-only array in a GPU's memory, for the `from_dlpack` of CuPy, PyTorch or JAX."""

    def __init__(self, owner: object, address: int | None, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape = shape
        self.dtype = np.dtype(dtype)
        self._owner = owner
        self._address = address or 0

    def __repr__(self) -> str:
        return f"<DeviceArray of {self.dtype}, shape {self.shape}>"

    def __array__(self, *arguments: Any, **keywords: Any) -> NDArray[Any]:
        raise TypeError("this array is on the GPU; the attribute without 'device_' has it on the host")

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, _gpu_of(self._address) if self._address else 0

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The work is finished, so no stream has to wait for it.

        NumPy makes the capsule, from an array at the GPU's address that it never reads, and the device is
        then corrected. So the deleter is NumPy's, in C, which any thread may call at any time.

        A consumer that asks for no version, as JAX does, gets the old capsule, which has no read-only flag.
        """
        device = self.__dlpack_device__()
        if copy or (dl_device is not None and tuple(dl_device) != device):
            raise BufferError("zerosieve exports this array only as it is, without a copy")
        if self._address:
            stand_in = np.asarray(_Memory(self._owner, self._address, self.shape, self.dtype, False))
        else:
            stand_in = np.empty(self.shape, self.dtype)
        try:
            capsule = stand_in.__dlpack__(max_version=max_version)
        except TypeError:  # before NumPy 2.1
            capsule = stand_in.__dlpack__()
        name = _capsule_name(capsule)
        start = capsule_pointer(capsule, name)
        if name == _VERSIONED:
            c_uint64.from_address(start + _FLAGS_OFFSET).value |= _READ_ONLY
        at = start + _DEVICE_OFFSETS[name]
        ctypes.cast(at, POINTER(c_int32 * 2))[0] = device
        ctypes.cast(at - 8, POINTER(c_uint64))[0] = self._address  # DLTensor.data, which is 0 if it is empty
        return capsule
