"""Arrays of expressions and of conditions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable

import numpy as np

if TYPE_CHECKING:
    _Array = np.ndarray[Any, np.dtype[np.object_]]
else:
    _Array = np.ndarray


class ExprArray(_Array):
    """A NumPy array of objects, whose comparisons are arrays of conditions. `zerosieve.array` makes one."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        from ._dispatch import apply_ufunc

        return apply_ufunc(ufunc, method, inputs, keywords)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        from ._dispatch import CHOICES, matrix_product

        if function in CHOICES:
            return CHOICES[function](*arguments, **keywords)
        is_product = function is np.dot and len(arguments) == 2 and not keywords
        if is_product and (product := matrix_product(*arguments)) is not None:
            return product
        return adopt(super().__array_function__(function, (np.ndarray,), arguments, keywords))


def array(items: Any) -> Any:
    """As np.array, for expressions and numbers. It can also be compared, as in np.where(p > 0, p, 0)."""
    return np.array(items, dtype=object).view(ExprArray)


def adopt(result: Any) -> Any:
    """Makes a plain array of objects an ExprArray, and leaves anything else as it is."""
    return result.view(ExprArray) if type(result) is np.ndarray and result.dtype == object else result


def broadcast(build: Callable[..., Any], *operands: Any) -> Any:
    """Calls build on the operands, or item by item if there are arrays or lists among them."""
    if not any(isinstance(operand, (np.ndarray, list, tuple)) for operand in operands):
        return build(*operands)
    arrays = [np.asarray(operand, dtype=object) for operand in operands]
    return adopt(np.frompyfunc(build, len(arrays), 1)(*arrays))
