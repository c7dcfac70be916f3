"""Decorators that compile functions with Numba. Importing this module loads Numba, which is slow.

`_FaultTolerantCache` overrides Numba's private cache API, because a cache hit then needs no compiler set-up, which is
half of a short run. Numba's version is capped in pyproject.toml for that reason. Before raising the cap, run
tests/_utils/test_jit.py, which checks for a cache hit without the compiler.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from llvmlite import ir
from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic


class _FaultTolerantCache(FunctionCache):
    """A disk cache of compiled code that, unlike Numba's, does not raise on a corrupt file or a full disk."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached code for `signature`, or None if it is absent. A corrupt cache is cleared."""
        try:
            # The base method would first initialise the whole compiler. Cached code needs only the runtime.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # a corrupt pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled_function: Any) -> None:
        """Write `compiled_function` to the cache, and ignore any failure."""
        with suppress(Exception):
            super().save_overload(signature, compiled_function)


def compile_cached[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, to run without the GIL, and cache the code on disk."""
    dispatcher: Any = njit(nogil=True)(function)
    with suppress(RuntimeError):  # neither the installation nor the user's cache directory is writable
        dispatcher._cache = _FaultTolerantCache(function)
    return cast(Function, dispatcher)


def compile_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` inline into its compiled callers. Use it where a call would cost more than the body."""
    return cast(Function, njit(inline="always")(function))


def _define_prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Return the signature and code generator of the intrinsic `prefetch`, which Numba lacks."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        """Emit a call to `llvm.prefetch` for the address of `array[index]`."""
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], function_type)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, int32(0), int32(3), int32(1)])  # a read, of highest locality, of data

    return types.void(array, index), generate_code


prefetch: Any = intrinsic(_define_prefetch)
"""In compiled code, `prefetch(array, index)` hints that a contiguous array will soon be read at a flat index."""
PREFETCH_DISTANCE = 16
"""Memory is prefetched this many tokens before it is read, which hides most cache misses."""
