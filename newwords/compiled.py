"""How hot loops are compiled."""

import logging
import sys
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

from newwords.progress import log


class _Announcer(event.Listener):
    """Explains, once, the pause that compiling causes."""

    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("newwords"):
            self.announced = True
            level = logging.WARNING if sys.stderr and sys.stderr.isatty() else logging.INFO
            log.log(level, "Compiling newwords for this machine. This takes some seconds, once for each feature.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return numba.njit(**options)(function)


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper that only kernels call. It allocates nothing, so its arrays need no reference counting."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return numba.njit(error_model="numpy", forceinline=True, **options)(function)


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, ``prefetch(array, i)`` asks the processor to start loading ``array.flat[i]``, without waiting."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        # For reading, into every level of cache, as data.
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind),
            [address, *map(flag, (0, 3, 1))],
        )

    return numba.void(array, index), generate


prefetch: Any = intrinsic(_prefetch)
