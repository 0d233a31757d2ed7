"""Checking a loop's subscripts and pointers once, before it starts.

An innermost counted loop gets a second version, without the checks that its first and last counts prove and
with its addresses stepped from shared bases. One test chooses between them. Whenever that fails the loop runs
as it was written, so a subscript that leaves its bounds part-way still fails on the right pass.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import add, integer, is_zero, op
from gpu_pb.ir.induction import Induction, Linear
from gpu_pb.ir.polynomials import Polynomial, constant
from gpu_pb.ir.proofs import Proof
from gpu_pb.ir.rewrite import Duplicator

# Addresses that lie this close together share a base.
_NEIGHBOURHOOD = 1 << 16

_CALLS = ir.Call, ir.CallHost, ir.Bulk


def versioned(
    loop: ir.Loop, size: int, likely: Mapping[ir.Local, int], may_access: Callable[[], ir.Function]
) -> tuple[list[ir.Statement], ir.Loop] | None:
    """The code of both versions, and the proved loop in it. `likely` guesses at the values of some locals."""
    if not isinstance(loop, ir.CountedLoop):
        return None
    one_pass, counter = loop.body[0], loop.counter
    if not (isinstance(one_pass, ir.Block) and isinstance(counter, ir.Local) and _counts_steadily(loop)):
        return None
    induction = Induction(counter, loop.step, one_pass, likely)
    proof = Proof(loop, induction, makes_calls=_makes_calls(one_pass.body))
    if not proof.checks or ir.has_loop(one_pass.body):
        return None
    version = _ProvedPass(induction, proof.checks, one_pass)
    code = _with_stop_tests(loop, version.body([one_pass]))
    if not ir.callees(code):
        _drop_call_notes(code, loop)
    calls, tests = proof.code(size, may_access)
    failed = reduce(lambda a, b: op("i32.or", a, b), tests)
    done = ir.Label()
    as_written = ir.If(failed, [loop, ir.Jump(done)], rare=True)
    proved = _counting(loop, counter, code, done)
    return [ir.Block(done, [*calls, as_written, *version.before, proved])], proved


def _counts_steadily(loop: ir.CountedLoop) -> bool:
    """Whether only the loop itself changes its counter, and nothing changes its limit or its step."""
    fixed = ir.parts([loop.counter, loop.last, loop.step])
    changed = ir.written_in(loop.body[:1])
    if any(isinstance(each, ir.Load) or (isinstance(each, ir.Local) and each in changed) for each in fixed):
        return False
    return loop.counter not in ir.parts([loop.last]) and loop.step != integer(0)


def _counting(
    loop: ir.CountedLoop, counter: ir.Local, one_pass: list[ir.Statement], done: ir.Label
) -> ir.Loop:
    """The proved loop. Its counter cannot wrap, so it simply steps and then compares."""
    top = ir.Label()
    is_past = op("i32.lt_s" if loop.counts_down else "i32.gt_s", counter, loop.last)
    advance = [ir.Set(counter, add(counter, loop.step)), ir.If(is_past, [ir.Jump(done)])]
    return ir.Loop(top, [*one_pass, *advance, ir.Jump(top)])


def _with_stop_tests(loop: ir.CountedLoop, body: list[ir.Statement]) -> list[ir.Statement]:
    """Only a call or a block copy can take long, so only the paths with one ask whether to stop."""
    if any(isinstance(each, _CALLS) for each in body):
        (may_go_on,) = loop.body[-3].inputs()
        return [ir.If(is_zero(may_go_on), [loop.stop, ir.Unreachable()]), *body]
    for inner in _bodies_but_of_checks(body):
        inner[:] = _with_stop_tests(loop, inner)
    return body


def _drop_call_notes(body: list[ir.Statement], loop: ir.CountedLoop) -> None:
    """An inlined call notes its site on the call stack, but only an error would read that."""
    _, top = loop.stop.arguments
    body[:] = [each for each in body if not (type(each) is ir.Store and each.address == top)]
    for statement in body:
        for inner in statement.bodies():
            _drop_call_notes(inner, loop)


def _makes_calls(body: list[ir.Statement]) -> bool:
    return any(isinstance(each, _CALLS) for each in body) or any(
        map(_makes_calls, _bodies_but_of_checks(body))
    )


def _bodies_but_of_checks(body: list[ir.Statement]) -> Iterator[list[ir.Statement]]:
    for statement in body:
        if not (isinstance(statement, ir.If) and statement.fails):
            yield from statement.bodies()


class _ProvedPass(Duplicator):
    """Copies a pass without its proved checks. `before` works out the bases of its addresses."""

    def __init__(self, induction: Induction, checks: list[ir.Statement], one_pass: ir.Block) -> None:
        super().__init__([one_pass])
        self.before: list[ir.Statement] = []
        self._induction = induction
        self._proved = set(map(id, checks))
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
