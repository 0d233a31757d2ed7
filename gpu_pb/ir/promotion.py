"""Keeping variables that live in memory, such as globals, in locals while an innermost loop runs."""

from collections.abc import Container

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import load, store
from gpu_pb.ir.rewrite import Rewriter


def with_variables_in_locals(
    loop: ir.Loop, variables: Container[int], users: Container[ir.Function]
) -> tuple[list[ir.Statement], ir.Loop, list[ir.Statement]]:
    """Gives the loads before the loop, the loop, and the stores after it.

    Only `users` read or write the `variables`, so a loop that calls one of them is left as it is.
    """
    statements = ir.walk(loop.body)
    accesses = [
        each for each in (*statements, *ir.evaluated(statements)) if ir.fixed_address(each) in variables
    ]
    if not accesses or any(isinstance(each, ir.Call) and each.function in users for each in statements):
        return [], loop, []
    promoter = _Promoter(accesses, ir.jumps_out_of([loop]))
    (promoted,) = promoter.statement(loop)
    assert isinstance(promoted, ir.Loop)
    return promoter.loads, promoted, promoter.stores()


class _Promoter(Rewriter):
    def __init__(self, accesses: list[ir.Statement | ir.Expression], exits: set[ir.Label]) -> None:
        self._exits = exits
        self._locals: dict[int, ir.Local] = {}
        self._changed: dict[int, ir.Local] = {}
        self.loads: list[ir.Statement] = []
        for access in accesses:
            address = ir.fixed_address(access)
            assert isinstance(access, ir.Load | ir.Store)
            if address not in self._locals:
                value = load(address, 0, access.cell)
                self._locals[address] = ir.Local(value.kind)
                self.loads.append(ir.Set(self._locals[address], value))
            if isinstance(access, ir.Store):
                self._changed[address] = self._locals[address]

    def stores(self) -> list[ir.Statement]:
        return [store(address, local) for address, local in self._changed.items()]

    def load(self, old: ir.Load) -> ir.Expression:
        return self._locals.get(ir.fixed_address(old)) or super().load(old)

    def statement(self, old: ir.Statement) -> list[ir.Statement]:
        if isinstance(old, ir.Store) and (local := self._locals.get(ir.fixed_address(old))):
            return [ir.Set(local, self.expression(old.value))]
        if isinstance(old, ir.Jump) and old.label in self._exits:
            return [*self.stores(), old]
        return super().statement(old)
