"""From Python's values to C's. ctypes would cut an integer or a text short without a word."""

from __future__ import annotations

import numbers
import operator
import os
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, Union

import numpy as np

from ._errors import BadInputError

Path = Union[str, "os.PathLike[str]"]
Triple = tuple[float, float, float]
Number = Union[float, Fraction, Decimal]
NUMBERS = (numbers.Real, Decimal)


def integer(name: str, value: Any, least: int = 0, most: int = 2**31 - 1) -> int:
    """Takes a float that is whole, such as 1e9."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    whole = operator.index(value)
    if not least <= whole <= most:
        raise BadInputError(f"{name} must be from {least} to {most}, not {whole}")
    return whole


def real(name: str, value: Any) -> float:
    if not isinstance(value, NUMBERS):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def exact_text(value: Any) -> str | None:
    """Formula text for a number that no double equals, and None for anything else.

    A Fraction is written as a quotient and a Decimal as a decimal, which matters in an exponent.
    """
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() and value != Decimal.from_float(float(value)) else None
    if isinstance(value, numbers.Rational):
        ratio = int(value.numerator), int(value.denominator)
    elif isinstance(value, np.longdouble) and np.isfinite(value):
        ratio = value.as_integer_ratio()
    else:
        return None
    with suppress(OverflowError):
        if (ratio[0] / ratio[1]).as_integer_ratio() == ratio:
            return None
    # Python limits the digits of str(int), but not those of a Decimal.
    return "/".join(str(Decimal(part)) for part in ratio[: 1 if ratio[1] == 1 else 2])


def formula(name: str, value: Any) -> str:
    """Formula text for exactly that number. A double is written in hex, and text stays as it is."""
    return value if isinstance(value, str) else exact_text(value) or real(name, value).hex()


def positive(name: str, value: Any) -> float:
    """0 for None, which is how C's options say that there is none."""
    if value is not None and not real(name, value) > 0:
        raise BadInputError(f"{name} must be positive, not {value!r}")
    return 0.0 if value is None else float(value)


def triple(name: str, value: Any) -> Triple:
    if np.shape(value) != (3,):
        raise BadInputError(f"{name} must be three numbers, not {value!r}")
    return real(name, value[0]), real(name, value[1]), real(name, value[2])


def text(name: str, value: Any) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {value!r}")
    return _whole(name, value.encode())


def model_text(value: str) -> bytes:
    """Python keeps bytes that it could not decode as lone surrogates. The reader allows them in comments."""
    return value.encode(errors="surrogatepass")


def path(value: Path) -> bytes:
    return _whole("a path", os.fsencode(os.path.expanduser(value)))


def _whole(name: str, encoded: bytes) -> bytes:
    if b"\0" in encoded:
        raise BadInputError(f"{name} cannot hold a null character")
    return encoded


def choice(name: str, value: Any, words: Sequence[str]) -> int:
    if not isinstance(value, str) or value.lower() not in words:
        raise BadInputError(f"{name} must be one of {', '.join(map(repr, words))}, not {value!r}")
    return words.index(value.lower())
