"""Reusing addresses: `A(i).x` and `A(i).y` share one check and one address."""

from collections.abc import Hashable
from typing import NamedTuple

from gpu_pb.ir import nodes as ir

_CAPACITY = 32

CURRENT_ITEMS = ir.Local("i32")
"""Stands for the subscript of every list's current item, and changes when any list gains or loses one."""


class CellKey(NamedTuple):
    """The array's address and the subscripts. `record` asks for the record rather than the cell."""

    parts: tuple[Hashable, ...]
    record: bool = False


def cell_key(*parts: ir.Expression) -> CellKey:
    return CellKey(tuple([part.value if isinstance(part, ir.Const) else part for part in parts]))


Addresses = dict[CellKey, ir.Expression]


class AddressCache:
    """The cells whose addresses are in locals, at the point that lowering has reached."""

    def __init__(self, *, enabled: bool) -> None:
        self._capacity = _CAPACITY if enabled else 0
        self._addresses: Addresses = {}
        # Whether the code so far could outdate the addresses that its caller knows.
        self.has_forgotten_records = False
        # How often `forget_all` was called. Where this stays the same, no array changes its header.
        self.times_emptied = 0

    def find(self, key: CellKey) -> ir.Expression | None:
        return self._addresses.get(key)

    def remember(self, key: CellKey, address: ir.Expression) -> ir.Expression:
        self._addresses[key] = address
        if len(self._addresses) > self._capacity:
            del self._addresses[next(iter(self._addresses))]
        return address

    def forget_all(self) -> None:
        """For where an array may be resized or a record freed, or where a jump may land."""
        self._addresses = {}
        self.times_emptied += 1
        self.has_forgotten_records = True

    def forget_current_items(self) -> None:
        self.forget(CURRENT_ITEMS)
        self.has_forgotten_records = True

    def forget(self, changed: ir.Local) -> None:
        """Drops the addresses that were found with a variable that has changed."""
        if self._addresses:
            self._addresses = {key: each for key, each in self._addresses.items() if changed not in key.parts}

    def enter_branch(self) -> Addresses:
        return self._addresses.copy()

    def leave_branch(self, before: Addresses) -> None:
        """What was found in code that may not run is not known after it."""
        if self._addresses:
            self._addresses = {key: each for key, each in self._addresses.items() if before.get(key) is each}

    def start_loop(self) -> None:
        self._addresses = {}
