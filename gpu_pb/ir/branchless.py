"""Removing jumps from an innermost loop: small choices become selects, and floats convert without one."""

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import add, is_zero, op
from gpu_pb.ir.rewrite import Rewriter

# The size in nodes of the largest value that is worked out whether or not it is chosen.
_CHEAP = 3
_WHOLE = ("f32.floor", "f32.ceil", "f32.trunc")
# Adding this rounds a float within 2^22 of 0 to the nearest integer, and leaves that in the low bits.
_SHIFTER = ir.Const("f32", 3.0 * 2**22)
_RANGE = 2**22


def remove_jumps(loop: ir.Loop) -> None:
    loop.body = _Branchless().body(loop.body)


class _Branchless(Rewriter):
    def __init__(self) -> None:
        self._before: list[ir.Statement] = []

    def statement(self, old: ir.Statement) -> list[ir.Statement]:
        if type(old) is ir.If and (old.rare or old.fails):
            return [old]
        outer, self._before = self._before, []
        new = list(map(_as_select, super().statement(old)))
        before, self._before = self._before, outer
        return before + new

    def expression(self, expression: ir.Expression) -> ir.Expression:
        new = super().expression(expression)
        match new:
            case ir.Op(name="i32.trunc_sat_f32_s", operands=(ir.Op() as whole,)):
                if whole.name == "f32.nearest":
                    return self._nearest_integer(whole.operands[0])
                if whole.name in _WHOLE:
                    return self._nearest_integer(whole)
        return new

    def _nearest_integer(self, value: ir.Expression) -> ir.Local:
        """Cranelift's own conversion jumps over its code for overflow every time."""
        held, result = ir.Local("f32", scratch=True), ir.Local("i32", scratch=True)
        bits = op("i32.reinterpret_f32", op("f32.add", held, _SHIFTER))
        exact = op("i32.trunc_sat_f32_s", op("f32.nearest", held))
        is_far = is_zero(op("i32.lt_u", add(result, _RANGE), 2 * _RANGE))
        self._before += [
            ir.Set(held, value),
            ir.Set(result, op("i32.sub", bits, op("i32.reinterpret_f32", _SHIFTER))),
            ir.If(is_far, [ir.Set(result, exact)], rare=True),
        ]
        return result


def _as_select(statement: ir.Statement) -> ir.Statement:
    match statement:
        case ir.If(then=[ir.Set() as then], otherwise=[] | [ir.Set()]) if then.local.kind == "i32":
            (otherwise,) = statement.otherwise or [ir.Set(then.local, then.local)]
            assert isinstance(otherwise, ir.Set)
            if otherwise.local is then.local and _is_cheap(then.value) and _is_cheap(otherwise.value):
                return ir.Set(then.local, op("select", then.value, otherwise.value, statement.condition))
    return statement


def _is_cheap(value: ir.Expression) -> bool:
    """Whether it may be worked out even if it is not chosen. A load or a division might trap."""
    parts = ir.parts([value])
    return len(parts) <= _CHEAP and not any(
        type(each) is ir.Load or (type(each) is ir.Op and each.name.endswith(("div_s", "rem_s")))
        for each in parts
    )
