"""Sixteen floats as one value, for kernels only.

LLVM keeps such a value in one AVX-512 register, two of AVX2 or four of NEON. Arrays are flat, and an index
here counts whole vectors. Nothing checks bounds.
"""

import itertools
import operator
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

LANES = 16
Count = TypeVar("Count", int, NDArray[np.int64])

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(_INT, LANES)
_CODES = ir.VectorType(ir.IntType(16), LANES)
_CACHE_LINE = 64


class _Lanes(types.Type):
    pass


_lanes = _Lanes("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, front: Any) -> None:
        super().__init__(manager, front, _FLOATS)


def _define(operators: tuple[Any, ...], instruction: str) -> None:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args, flags=("contract",))

    for each in operators:
        type_callable(each)(lambda _context: lambda left, right: _lanes if left == right == _lanes else None)
        lower_builtin(each, _lanes, _lanes)(emit)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul, operator.imul), "fmul")
_define((operator.truediv,), "fdiv")


def blocks_for(count: Count) -> Count:
    """Return how many vectors hold so many numbers."""
    return -(-count // LANES)


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return zeros that start on a cache line, so that no vector straddles two."""
    size = np.dtype(dtype).itemsize
    room = np.zeros(count + _CACHE_LINE // size, dtype)
    skip = -room.ctypes.data % _CACHE_LINE // size
    return room[skip : skip + count]


def _all(value: int) -> Any:
    return ir.Constant(_INTS, [value] * LANES)


def _start(context: Any, builder: Any, array_type: Any, array: Any, vector: Any = _FLOATS) -> Any:
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, vector.as_pointer())


def _everywhere(builder: Any, value: Any, vector: Any = _FLOATS) -> Any:
    first = builder.insert_element(ir.Constant(vector, None), value, _INT(0))
    return builder.shuffle_vector(first, first, _all(0))


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@intrinsic
def splat(_context: Any, _value: Any) -> Any:
    """One number in every lane."""
    return _lanes(types.float32), lambda _context, builder, _signature, args: _everywhere(builder, *args)


@intrinsic
def larger(_context: Any, _left: Any, _right: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda _context, builder, _signature, args: _larger(builder, *args)


@intrinsic
def load(_context: Any, array: Any, _index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(builder.gep(_start(context, builder, array, args[0]), [args[1]]), align=4)

    return _lanes(array, types.int64), emit


@intrinsic
def store(_context: Any, array: Any, _index: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        builder.store(args[2], builder.gep(_start(context, builder, array, args[0]), [args[1]]), align=4)

    return types.void(array, types.int64, _lanes), emit


@intrinsic
def prefetch(_context: Any, array: Any, _index: Any) -> Any:
    """Start to bring a vector of 16-bit codes into the cache. An index past the end does no harm."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        byte = ir.IntType(8).as_pointer()
        address = builder.gep(_start(context, builder, array, args[0], _CODES), [args[1]])
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, _INT, _INT, _INT])
        )
        builder.call(hint, [builder.bitcast(address, byte), _INT(0), _INT(2), _INT(1)])

    return types.void(array, types.int64), emit


class Packing(NamedTuple):
    """A positive float in 16 bits: its bits less those of ``least``, without the last ``dropped``.

    Code 0 is ``least``, and so is anything smaller, so a sum of unpacked values can always be divided by.
    """

    least: float
    dropped: int

    @property
    def offset(self) -> int:
        return struct.unpack("i", struct.pack("f", self.least))[0]

    def pack(self, values: NDArray[Any]) -> NDArray[np.uint16]:
        bits = np.maximum(values, self.least, dtype=np.float32).view(np.int32)
        return ((bits + (1 << self.dropped - 1) - self.offset) >> self.dropped).astype(np.uint16)

    def unpack(self, codes: NDArray[np.uint16]) -> NDArray[np.float32]:
        return ((codes.astype(np.int32) << self.dropped) + self.offset).view(np.float32)

    def intrinsics(self) -> tuple[Callable[..., Any], Callable[..., Any]]:
        """Return a ``load`` that unpacks and a ``store`` that packs.

        The store takes a 16-bit ``dither`` that decides which way to round. If that varies evenly from one
        iteration to the next, changes that are too small for 16 bits still add up.
        """

        def load_packed(_context: Any, array: Any, _index: Any) -> Any:
            def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
                address = builder.gep(_start(context, builder, array, args[0], _CODES), [args[1]])
                bits = builder.shl(builder.zext(builder.load(address, align=2), _INTS), _all(self.dropped))
                return builder.bitcast(builder.add(bits, _all(self.offset)), _FLOATS)

            return _lanes(array, types.int64), emit

        def store_packed(_context: Any, array: Any, _index: Any, _value: Any, _dither: Any) -> Any:
            def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
                value = _larger(builder, args[2], builder.bitcast(_all(self.offset), _FLOATS))
                extra = builder.sub(builder.lshr(args[3], _INT(16 - self.dropped)), _INT(self.offset))
                bits = builder.add(builder.bitcast(value, _INTS), _everywhere(builder, extra, _INTS))
                codes = builder.trunc(builder.lshr(bits, _all(self.dropped)), _CODES)
                address = builder.gep(_start(context, builder, array, args[0], _CODES), [args[1]])
                builder.store(codes, address, align=2)

            return types.void(array, types.int64, _lanes, types.int32), emit

        return intrinsic(load_packed), intrinsic(store_packed)


def _transposed(builder: Any, sources: list[Any], targets: list[Any]) -> Iterator[tuple[Any, Any]]:
    """Give 16 by 16 floats at ``sources`` turned over, eight at a time, with their places in ``targets``.

    Tiles of four by eight fit in the registers of any processor, and need only its cheapest shuffles.
    """

    def part(address: Any, length: int, index: int) -> Any:
        vector = ir.VectorType(ir.FloatType(), length)
        return builder.gep(builder.bitcast(address, vector.as_pointer()), [_INT(index)])

    def shuffled(left: Any, right: Any, order: Sequence[int]) -> Any:
        return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(_INT, 8), list(order)))

    def zipped(left: Any, right: Any, order: Sequence[int]) -> list[Any]:
        both = [*order, *(place + 4 for place in order)]
        return [shuffled(left, right, [place + half for place in both]) for half in (0, 2)]

    for half, quarter in itertools.product(range(2), range(4)):
        fours = [builder.load(part(each, 4, quarter), align=4) for each in sources[8 * half : 8 * half + 8]]
        rows = [shuffled(fours[row], fours[row + 4], range(8)) for row in range(4)]
        pairs = zip(
            zipped(rows[0], rows[1], (0, 8, 1, 9)), zipped(rows[2], rows[3], (0, 8, 1, 9)), strict=True
        )
        turned = (column for upper, lower in pairs for column in zipped(upper, lower, (0, 1, 8, 9)))
        for column, target in zip(turned, targets[4 * quarter :], strict=False):
            yield column, part(target, 8, half)


def _square(context: Any, builder: Any, signature: Any, args: Any) -> tuple[list[Any], list[Any]]:
    """Return the addresses of one vector in each of 16 rows, and of 16 vectors that follow each other."""
    rows, starts, first, block, columns = args
    rows_at = builder.gep(_start(context, builder, signature.args[0], rows), [block])
    starts_at = builder.gep(_start(context, builder, signature.args[1], starts, ir.IntType(64)), [first])
    columns_at = builder.gep(
        _start(context, builder, signature.args[4], columns), [builder.mul(block, block.type(LANES))]
    )
    return (
        [builder.gep(rows_at, [builder.load(builder.gep(starts_at, [_INT(row)]))]) for row in range(LANES)],
        [builder.gep(columns_at, [_INT(column)]) for column in range(LANES)],
    )


@intrinsic
def rows_to_lanes(_context: Any, rows: Any, starts: Any, _first: Any, _block: Any, columns: Any) -> Any:
    """Copy vector ``block`` of the rows at ``starts[first : first + 16]`` to ``columns``, a row to a lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sources, targets = _square(context, builder, signature, args)
        for vector, target in _transposed(builder, sources, targets):
            builder.store(vector, target, align=4)

    return types.void(rows, starts, types.int64, types.int64, columns), emit


@intrinsic
def add_lanes_to_rows(_context: Any, rows: Any, starts: Any, _first: Any, _block: Any, columns: Any) -> Any:
    """The way back from ``rows_to_lanes``. It adds, so several lanes may go to one row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        targets, sources = _square(context, builder, signature, args)
        for vector, target in _transposed(builder, sources, targets):
            builder.store(builder.fadd(builder.load(target, align=4), vector), target, align=4)

    return types.void(rows, starts, types.int64, types.int64, columns), emit
