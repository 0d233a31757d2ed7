"""Running the optimisations of innermost loops, in their order, within a budget for each function."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.branchless import remove_jumps
from gpu_pb.ir.counting import as_counted
from gpu_pb.ir.latch import copy_latch
from gpu_pb.ir.pins import pin_values
from gpu_pb.ir.promotion import with_memory_in_locals
from gpu_pb.ir.spill import spill_around_rare_calls
from gpu_pb.ir.unroll import unroll_partly, unrolled
from gpu_pb.ir.versioning import versioned

# Sizes in nodes: of the largest loop that is copied, and of all the loops that one function may have copied.
_LARGEST_LOOP = 1500
_GROWTH = 2500


@dataclass
class LoopOptimiser:
    variables: Container[int]
    """The addresses of the variables that may be kept in locals. No pointer reaches them."""
    users: Container[ir.Function]
    """The only functions that read or write those variables."""
    likely_words: Mapping[int, int]
    """The likely values of arrays' extents, by address. Assuming one makes a stride constant."""
    reserve: Callable[[int], int]
    """Sets aside a number of bytes of static memory, and gives their address."""
    may_access: Callable[[], ir.Function]
    """Gives the library's MayAccess, which tells whether an AccessCheck would pass."""
    _budget: int = 0

    def optimise(self, function: ir.Function) -> None:
        """The function must be one of `users`, and no call on a rare path may lead back to it."""
        self._budget = _GROWTH
        ir.map_innermost_loops(function.body, self._optimised)

    def _optimised(self, loop: ir.Loop) -> list[ir.Statement]:
        if straight := unrolled(loop):
            return straight
        loads, loop, stores = with_memory_in_locals(loop, self.variables, self.users)
        code: list[ir.Statement] = [loop]
        if self._budget > 0 and (size := ir.size(loop.body)) <= _LARGEST_LOOP:
            if versions := versioned(as_counted(loop), size, self._likely_values(loads), self.may_access):
                code, loop = versions
                self._budget -= size
            remove_jumps(loop)
            self._budget -= unroll_partly(loop) or copy_latch(loop)
            code[:0] = pin_values(loop)
        spill_around_rare_calls(loop, self.reserve)
        return [*loads, *code, *stores]

    def _likely_values(self, loads: list[ir.Set]) -> dict[ir.Local, int]:
        reads = [(each.local, ir.fixed_address(each.value)) for each in loads]
        return {local: self.likely_words[address] for local, address in reads if address in self.likely_words}
