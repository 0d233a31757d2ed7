"""Making Cranelift work out a loop's values where the program does.

It puts off each operation until the result is needed, and repeats it in every branch that needs it. That
keeps the operands in registers meanwhile, and starts the work only after a mispredicted jump. It also
rebuilds a float constant at each use. But it does none of this to a value that might have come by another
path. So a value is pinned by a branch that is never taken, which Cranelift then removes.
"""

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import integer, zero
from gpu_pb.ir.rewrite import Rewriter

# More constants would take the registers that the loop's variables need.
_MOST_CONSTANTS = 8


def pin_values(loop: ir.Loop) -> list[ir.Statement]:
    """Changes the loop in place, and gives the code to put before it."""
    constants = _ConstantsInLocals()
    loop.body = constants.body(loop.body)
    _pin_variables(loop.body, ir.written_in(loop.body))
    before: list[ir.Statement] = []
    for value, local in constants.locals.items():
        before += ir.Set(local, ir.Const(local.kind, value)), _pin(local)
    return before


def _pin(local: ir.Local) -> ir.Statement:
    return ir.If(integer(0), [ir.Set(local, zero(local.kind))])


def _pin_variables(body: list[ir.Statement], changing: set[ir.Local]) -> None:
    """A value that is the same in each pass is left free, to be moved before the loop."""
    pinned: list[ir.Statement] = []
    for statement in body:
        pinned.append(statement)
        if type(statement) is ir.Set:
            if not statement.local.scratch and type(statement.value) is ir.Op:
                parts = ir.parts(statement.value.operands)
                if any(
                    type(each) is ir.Load or (type(each) is ir.Local and each in changing) for each in parts
                ):
                    pinned.append(_pin(statement.local))
        elif not (type(statement) is ir.If and statement.rare):
            for inner in statement.bodies():
                _pin_variables(inner, changing)
    body[:] = pinned


class _ConstantsInLocals(Rewriter):
    def __init__(self) -> None:
        self.locals: dict[float, ir.Local] = {}

    def expression(self, expression: ir.Expression) -> ir.Expression:
        if type(expression) is not ir.Const or expression.kind != "f32" or not expression.value:
            return super().expression(expression)
        if expression.value not in self.locals and len(self.locals) < _MOST_CONSTANTS:
            self.locals[expression.value] = ir.Local("f32")
        return self.locals.get(expression.value, expression)
