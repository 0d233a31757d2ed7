"""Keeping globals and the headers of arrays in locals while an innermost loop runs."""

from collections.abc import Container, Hashable

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import load, store
from gpu_pb.ir.rewrite import Rewriter


def with_memory_in_locals(
    loop: ir.Loop, variables: Container[int], users: Container[ir.Function]
) -> tuple[list[ir.Set], ir.Loop, list[ir.Statement]]:
    """Gives the loads before the loop, the loop, and the stores after it.

    Only `users` read or write the `variables`, so those stay in memory if the loop calls one of them.
    """
    statements = ir.walk(loop.body)
    loads = [each for each in ir.evaluated(statements) if type(each) is ir.Load]
    accesses: list[ir.Load | ir.Store] = []
    if not any(type(each) is ir.Call and each.function in users for each in statements):
        accesses += [each for each in statements if type(each) is ir.Store]
        accesses = [each for each in accesses + loads if ir.fixed_address(each) in variables]
    if loop.keeps_arrays:
        changing = {local for each in statements for local in each.outputs()}
        headers = [each for each in loads if each.is_of_header]
        accesses += [each for each in headers if _stays(each.address, changing)]
    if not accesses:
        return [], loop, []
    promoter = _Promoter(accesses, ir.jumps_out_of([loop]))
    (promoted,) = promoter.statement(loop)
    assert isinstance(promoted, ir.Loop)
    return promoter.loads, promoted, promoter.stores()


def _stays(address: ir.Expression, changing: Container[ir.Local]) -> bool:
    return type(address) is ir.Const or (type(address) is ir.Local and address not in changing)


def _word(access: ir.Load | ir.Store) -> Hashable:
    """What tells one word from another. The address of an array that is a parameter is in a local."""
    return (access.address, access.offset) if type(access.address) is ir.Local else ir.fixed_address(access)


class _Promoter(Rewriter):
    def __init__(self, accesses: list[ir.Load | ir.Store], exits: set[ir.Label]) -> None:
        self._exits = exits
        self._locals: dict[Hashable, ir.Local] = {}
        self._changed: dict[int, ir.Local] = {}
        self.loads: list[ir.Set] = []
        for access in accesses:
            if (word := _word(access)) not in self._locals:
                value = load(access.address, access.offset, access.cell)
                self._locals[word] = ir.Local(value.kind)
                self.loads.append(ir.Set(self._locals[word], value))
            if type(access) is ir.Store:
                self._changed[ir.fixed_address(access)] = self._locals[word]

    def stores(self) -> list[ir.Statement]:
        return [store(address, local) for address, local in self._changed.items()]

    def load(self, old: ir.Load) -> ir.Expression:
        return self._locals.get(_word(old)) or super().load(old)

    def statement(self, old: ir.Statement) -> list[ir.Statement]:
        if type(old) is ir.Store and (local := self._locals.get(_word(old))):
            return [ir.Set(local, self.expression(old.value))]
        if type(old) is ir.Jump and old.label in self._exits:
            return [*self.stores(), old]
        return super().statement(old)
