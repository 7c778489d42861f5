"""Calling into C: who owns each object, one thread at a time, and stopping on Ctrl-C."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Generator
from ctypes import byref, c_void_p
from functools import partial
from typing import Any, Callable, NamedTuple

from ._errors import Error
from ._library import check, lib
from ._structs import ProgressCallback


class Progress(NamedTuple):
    """What a `progress` function is told: `done` of `total` at `level`, on the way to `last_level`."""

    level: int
    last_level: int
    done: int
    total: int


def _listen(
    report: Callable[[Progress], object] | None, raised: list[BaseException]
) -> Generator[bool, Any, None]:
    """The progress callback, which stops the work once anything has been raised.

    Python runs signal handlers as soon as it runs at all. In a function that would be before any `try`, and
    ctypes would print the KeyboardInterrupt and drop it. A generator wakes inside its `try`.
    """
    while True:
        try:
            state = yield not raised
            while True:
                if report and not raised:
                    report(Progress(state[0].level, state[0].last_level, state[0].done, state[0].total))
                state = yield not raised
        except GeneratorExit:
            return
        except BaseException as error:
            # Whoever cleared this frame through the traceback, as unittest does, would end the generator.
            raised.append(error.with_traceback(error.__traceback__ and error.__traceback__.tb_next))


class Turns:
    """Gives one thread at a time the C objects that belong together, such as an engine and its meshes."""

    def __init__(self, report: Callable[[Progress], object] | None = None) -> None:
        self.reports = report is not None
        self._lock = threading.Lock()
        self._thread: int | None = None
        self._process = os.getpid()
        self._dead: list[tuple[Callable[[c_void_p], None], c_void_p]] = []
        self._raised: list[BaseException] = []
        listener = _listen(report, self._raised)
        next(listener)
        self.callback = ProgressCallback(listener.send)

    def call(self, function: Callable[..., int], *arguments: Any) -> None:
        """Calls a function that returns a zs_status, and raises what it or the callback has to raise."""
        self.read(lambda: self._check(function(*arguments)))

    def read(self, work: Callable[[], Any]) -> Any:
        """Runs `work` in this thread's turn."""
        if self._process != os.getpid():
            raise Error(
                "this object was made before a fork, and its threads stayed behind; make it again here"
            )
        if self._thread == threading.get_ident():
            raise Error("a progress function cannot use the object whose work it reports")
        try:
            with self._lock:
                try:
                    self._thread = threading.get_ident()
                    return work()
                finally:
                    self._thread = None
        finally:
            self._bury()

    def _check(self, status: int) -> None:
        if self._raised:
            error = self._raised[0]
            self._raised.clear()
            raise error
        check(status)

    def release(self, destroy: Callable[[c_void_p], None], pointer: c_void_p) -> None:
        """The collector may run on any thread and within a callback, so this never waits for a turn."""
        if self._process == os.getpid():
            self._dead.append((destroy, pointer))
            self._bury()

    def _bury(self) -> None:
        while self._dead and self._lock.acquire(blocking=False):
            try:
                while self._dead:
                    destroy, pointer = self._dead.pop()
                    destroy(pointer)
            finally:
                self._lock.release()


_loading = threading.local()


def load(function: Callable[..., int], *arguments: Any) -> None:
    """Calls a function that reads a model or makes data, so that Ctrl-C stops it."""
    turns = _loading.turns = Turns()  # The callback must live on if a second Ctrl-C cuts the `finally` short.
    try:
        lib.zs_set_loading_progress(turns.callback, None)
        turns.call(function, *arguments)
    finally:
        lib.zs_set_loading_progress(None, None)


class Handle:
    """Owns a C object, and destroys it with the last reference. It is passed to C as its pointer."""

    def __init__(
        self, destroy: Callable[[c_void_p], None], turns: Turns | None = None, pointer: int | None = None
    ) -> None:
        self._as_parameter_ = c_void_p(pointer)
        release = partial(turns.release, destroy) if turns else destroy
        ending = weakref.finalize(self, release, self._as_parameter_)
        ending.atexit = False  # arrays and daemon threads may still use it then

    @property
    def out(self) -> Any:
        """For the `out` of the call that makes the object."""
        return byref(self._as_parameter_)

    def __reduce__(self) -> str:
        raise TypeError("this object lives in the C library and cannot be pickled or copied; its arrays can")
