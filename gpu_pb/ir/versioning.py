"""Checking a loop's subscripts once, before it starts.

An innermost counted loop gets a second version, without the checks that its first and last counts prove and
with its addresses stepped from shared bases. One test chooses between them. Whenever that fails the loop runs
as it was written, so a subscript that leaves its bounds part-way still fails on the right pass.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import add, integer, is_zero, op
from gpu_pb.ir.induction import BoundsCheck, Induction, Linear
from gpu_pb.ir.polynomials import Polynomial, constant
from gpu_pb.ir.rewrite import Duplicator

# A proved loop does no more work than this, so it need not ask whether the program is to stop.
_MOST_WORK = 1 << 28
# These keep the distance between the first and last subscripts within 32 bits.
_MOST_PASSES = 1 << 23
_LARGEST_SLOPE = 256
_LARGEST_OFFSET = 1 << 20
# Addresses that lie this close together share a base.
_NEIGHBOURHOOD = 1 << 16


def versioned(
    loop: ir.Loop, size: int, likely: Mapping[ir.Local, int]
) -> tuple[list[ir.Statement], ir.Loop] | None:
    """The code of both versions, and the proved loop in it. `likely` guesses at the values of some locals."""
    if not isinstance(loop, ir.CountedLoop):
        return None
    one_pass, counter = loop.body[0], loop.counter
    if not (isinstance(one_pass, ir.Block) and isinstance(counter, ir.Local) and _counts_steadily(loop)):
        return None
    induction = Induction(counter, one_pass, likely)
    checks = list(filter(_is_worth_proving, induction.checks))
    if not checks or ir.has_loop(one_pass.body):
        return None
    version = _ProvedPass(induction, checks, one_pass)
    code = _with_stop_tests(loop, version.body([one_pass]))
    tests = [
        *_count_tests(loop, min(_MOST_PASSES, _MOST_WORK // size)),
        *_range_tests(loop, induction, checks),
    ]
    tests += [op("i32.ne", local, value) for local, value in induction.assumed.items()]
    failed = reduce(lambda a, b: op("i32.or", a, b), tests)
    done = ir.Label()
    as_written = ir.If(failed, [loop, ir.Jump(done)], rare=True)
    proved = _counting(loop, counter, code, done)
    return [ir.Block(done, [as_written, *version.before, proved])], proved


def _counts_steadily(loop: ir.CountedLoop) -> bool:
    """Whether only the loop itself changes its counter, and nothing changes its limit or its step."""
    fixed = ir.parts([loop.counter, loop.last, loop.step])
    changed = ir.written_in(loop.body[:1])
    if any(isinstance(each, ir.Load) or (isinstance(each, ir.Local) and each in changed) for each in fixed):
        return False
    return loop.counter not in ir.parts([loop.last]) and loop.step != integer(0)


def _is_worth_proving(check: BoundsCheck) -> bool:
    base, slope = check.subscript
    if not slope.is_constant or abs(slope.constant_term) > _LARGEST_SLOPE:
        return False
    # In `If x > 0 Then A(x - 1)` the subscript is out of bounds on just the pass that skips it.
    if check.conditional and slope.terms and (base.terms or slope != constant(1)):
        return False
    return abs(base.constant_term) < _LARGEST_OFFSET


def _counts_down(loop: ir.CountedLoop) -> bool:
    return isinstance(loop.step, ir.Const) and loop.step.value < 0


def _ends(loop: ir.CountedLoop) -> tuple[ir.Expression, ir.Expression]:
    """The lowest and highest counts, just before the loop."""
    first = loop.first if isinstance(loop.first, ir.Const) else loop.counter
    return (loop.last, first) if _counts_down(loop) else (first, loop.last)


def _count_tests(loop: ir.CountedLoop, most_passes: int) -> Iterator[ir.Expression]:
    """Each is true if the loop is too long, or its counter might wrap."""
    low, high = _ends(loop)
    yield is_zero(op("i32.lt_u", op("i32.sub", high, low), most_passes))
    yield is_zero(op("i32.lt_u", add(loop.last, 1 << 29), 1 << 30))
    stride = op("i32.sub", 0, loop.step) if _counts_down(loop) else loop.step
    yield is_zero(op("i32.lt_u", add(stride, -1), 1 << 30))


def _range_tests(
    loop: ir.CountedLoop, induction: Induction, checks: list[BoundsCheck]
) -> Iterator[ir.Expression]:
    """Each is true if a subscript may leave its bounds. Neighbours such as x - 1 and x + 1 share a test."""
    offsets: dict[tuple[Polynomial, int, Polynomial], list[int]] = defaultdict(list)
    for _, (base, step), extent, _ in checks:
        offsets[base.without_constant(), step.constant_term, extent].append(base.constant_term)
    for (base, slope, extent), found in offsets.items():
        counts = _ends(loop)[:: -1 if slope < 0 else 1]
        lowest, highest = (
            add(op("i32.mul", count, slope), (base + constant(offset)).expression(induction.unknowns))
            for count, offset in zip(counts, (min(found), max(found)), strict=True)
        )
        yield is_zero(op("i32.lt_u", highest, extent.expression(induction.unknowns)))
        if slope or min(found) != max(found):
            yield op("i32.lt_u", highest, lowest)


def _counting(
    loop: ir.CountedLoop, counter: ir.Local, one_pass: list[ir.Statement], done: ir.Label
) -> ir.Loop:
    """The proved loop. Its counter cannot wrap, so it simply steps and then compares."""
    top = ir.Label()
    is_past = op("i32.lt_s" if _counts_down(loop) else "i32.gt_s", counter, loop.last)
    advance = [ir.Set(counter, add(counter, loop.step)), ir.If(is_past, [ir.Jump(done)])]
    return ir.Loop(top, [*one_pass, *advance, ir.Jump(top)])


def _with_stop_tests(loop: ir.CountedLoop, body: list[ir.Statement]) -> list[ir.Statement]:
    """Only a call or a block copy can take long, so only the paths with one ask whether to stop."""
    *_, may_go_on, stop, unreachable = loop.body
    assert isinstance(may_go_on, ir.If)
    if any(isinstance(each, (ir.Call, ir.CallHost, ir.Bulk)) for each in body):
        return [ir.If(is_zero(may_go_on.condition), [stop, unreachable]), *body]
    for statement in body:
        if not (isinstance(statement, ir.If) and statement.fails):
            for inner in statement.bodies():
                inner[:] = _with_stop_tests(loop, inner)
    return body


class _ProvedPass(Duplicator):
    """Copies a pass without its proved checks. `before` works out the bases of its addresses."""

    def __init__(self, induction: Induction, checks: list[BoundsCheck], one_pass: ir.Block) -> None:
        super().__init__([one_pass])
        self.before: list[ir.Statement] = []
        self._induction = induction
        self._proved = {id(check.statement) for check in checks}
        self._values: dict[Polynomial, ir.Expression] = {}
        self._lowest: dict[Linear, int] = {}
        for base, slope in filter(None, induction.addresses.values()):
            key = Linear(base.without_constant(), slope)
            self._lowest[key] = min(base.constant_term, self._lowest.get(key, base.constant_term))

    def statement(self, old: ir.Statement) -> list[ir.Statement]:
        return [] if id(old) in self._proved else super().statement(old)

    def address(self, access: ir.Load | ir.Store) -> tuple[ir.Expression, int]:
        linear = self._induction.addresses.get(id(access))
        if linear is None or not linear.slope.terms:
            return super().address(access)
        base, slope = linear
        offset = base.constant_term - self._lowest[Linear(base.without_constant(), slope)]
        # No array lies so near address 0 that the sum of a base and such an offset would wrap.
        offset *= offset < _NEIGHBOURHOOD
        stride = self._hoisted(slope)
        walked = op("i32.mul", self._induction.unknowns[0], stride)
        # Where the stride is no constant, x - 1 and x + 1 still share the base of x.
        if not slope.is_constant and abs(passes := base.multiple_of(slope)) == 1:
            walked = op("i32.add" if passes > 0 else "i32.sub", walked, stride)
            base -= slope * constant(passes)
        return add(walked, self._hoisted(base - constant(offset))), access.offset + offset

    def _hoisted(self, value: Polynomial) -> ir.Expression:
        """The value, worked out once before the loop."""
        if value not in self._values:
            held = value.expression(self._induction.unknowns)
            if isinstance(held, ir.Op):
                self.before.append(ir.Set(local := ir.Local("i32"), held))
                held = local
            self._values[value] = held
        return self._values[value]
