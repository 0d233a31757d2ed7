"""Which checks in a counted loop can be made once before it, and the tests that do so."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import add, is_zero, op
from gpu_pb.ir.induction import Access, BoundsCheck, Induction
from gpu_pb.ir.polynomials import Polynomial, constant

# A proved loop does no more work than this, so it need not ask whether the program is to stop.
_MOST_WORK = 1 << 28
# These keep the distance between the first and last subscripts within 32 bits.
_MOST_PASSES = 1 << 23
_LARGEST_SLOPE = 256
_LARGEST_OFFSET = 1 << 20
# How many bytes a proved pointer may move in a pass.
_LARGEST_STRIDE = 64
# Accesses share a test if their offsets round to the same multiple of this.
_NEAR = 1024


class Proof:
    """A pass that `makes_calls` might free memory, so its pointers stay checked."""

    def __init__(self, loop: ir.CountedLoop, induction: Induction, *, makes_calls: bool) -> None:
        self._loop = loop
        self._induction = induction
        self._subscripts = list(filter(_is_worth_proving, induction.checks))
        self._accesses = [] if makes_calls else self._accesses_worth_proving()
        self.checks: list[ir.Statement] = [each.statement for each in self._subscripts]
        self.checks += [each.statement for each in self._accesses]

    def code(
        self, size: int, may_access: Callable[[], ir.Function]
    ) -> tuple[list[ir.Call], list[ir.Expression]]:
        """The calls to make before a loop of that size, and the tests: true if the proof fails."""
        calls = list(self._access_calls(may_access))
        return calls, [
            *self._count_tests(min(_MOST_PASSES, _MOST_WORK // size)),
            *self._range_tests(),
            *(is_zero(call.results[0]) for call in calls),
            *(op("i32.ne", local, value) for local, value in self._induction.assumed.items()),
        ]

    def _accesses_worth_proving(self) -> list[Access]:
        """The test reads every tag in the range, so it pays only if all passes run and take small strides."""
        accesses, step = self._induction.accesses, self._loop.step
        if not (accesses and isinstance(step, ir.Const)) or ir.jumps_out_of(self._loop.body[:1]):
            return []
        return [
            each
            for each in accesses
            if each.address.slope.is_constant
            and abs(each.address.slope.constant_term * step.value) <= _LARGEST_STRIDE
            and 0 < each.size <= _LARGEST_STRIDE
        ]

    def _count_tests(self, most_passes: int) -> Iterator[ir.Expression]:
        """The loop must not be too long, and its counter must not wrap."""
        loop, (low, high) = self._loop, self._ends()
        yield is_zero(op("i32.lt_u", op("i32.sub", high, low), most_passes))
        yield is_zero(op("i32.lt_u", add(loop.last, 1 << 29), 1 << 30))
        stride = op("i32.sub", 0, loop.step) if loop.counts_down else loop.step
        yield is_zero(op("i32.lt_u", add(stride, -1), 1 << 30))

    def _range_tests(self) -> Iterator[ir.Expression]:
        """Subscripts must stay in their bounds. Neighbours such as x - 1 and x + 1 share a test."""
        offsets: dict[tuple[Polynomial, int, Polynomial], list[int]] = defaultdict(list)
        for _, (base, step), extent, _ in self._subscripts:
            offsets[base.without_constant(), step.constant_term, extent].append(base.constant_term)
        for (base, slope, extent), found in offsets.items():
            lowest, highest = self._span(base, slope, found)
            yield is_zero(op("i32.lt_u", highest, extent.expression(self._induction.unknowns)))
            if slope or min(found) != max(found):
                yield op("i32.lt_u", highest, lowest)

    def _access_calls(self, may_access: Callable[[], ir.Function]) -> Iterator[ir.Call]:
        """Each asks whether the program may reach all the bytes that some neighbouring accesses will."""
        offsets: dict[tuple[Polynomial, int, int], list[int]] = defaultdict(list)
        for _, (base, step), size in self._accesses:
            first = base.constant_term
            group = base.without_constant(), step.constant_term, round(first / _NEAR)
            offsets[group] += [first, first + size - 1]
        for (base, slope, _), found in offsets.items():
            lowest, highest = self._span(base, slope, found)
            arguments = [*self._loop.stop.arguments, lowest, add(op("i32.sub", highest, lowest), 1)]
            yield ir.Call(may_access(), arguments, [ir.Local("i32", scratch=True)])

    def _span(self, base: Polynomial, slope: int, offsets: list[int]) -> list[ir.Expression]:
        """The lowest and highest values of `base + slope * counter + offset`."""
        counts = self._ends()[:: -1 if slope < 0 else 1]
        return [
            add(op("i32.mul", count, slope), (base + constant(offset)).expression(self._induction.unknowns))
            for count, offset in zip(counts, (min(offsets), max(offsets)), strict=True)
        ]

    def _ends(self) -> tuple[ir.Expression, ir.Expression]:
        """The lowest and highest counts, just before the loop."""
        loop = self._loop
        first = loop.first if isinstance(loop.first, ir.Const) else loop.counter
        return (loop.last, first) if loop.counts_down else (first, loop.last)


def _is_worth_proving(check: BoundsCheck) -> bool:
    base, slope = check.subscript
    if not slope.is_constant or abs(slope.constant_term) > _LARGEST_SLOPE:
        return False
    # In `If x > 0 Then A(x - 1)` the subscript is out of bounds on just the pass that skips it.
    if check.conditional and slope.terms and (base.terms or slope != constant(1)):
        return False
    return abs(base.constant_term) < _LARGEST_OFFSET
