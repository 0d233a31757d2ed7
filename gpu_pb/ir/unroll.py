"""Repeating the body of a small loop, so that it jumps back and asks whether to stop less often."""

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import integer
from gpu_pb.ir.rewrite import Duplicator

# The body of a loop of at most _TINY nodes is repeated _PASSES times.
_TINY = 64
_PASSES = 4
# A loop with constant limits is written out if all its passes together have no more nodes than this.
_WRITTEN_OUT = 1200
_MOST_WRITTEN_PASSES = 4


def _few_counts(loop: ir.Loop) -> range | None:
    """The counts of a loop with constant limits and few passes."""
    if not isinstance(loop, ir.CountedLoop):
        return None
    limits = [int(each.value) for each in (loop.first, loop.last, loop.step) if type(each) is ir.Const]
    if len(limits) < 3 or not limits[2]:
        return None
    first, last, step = limits
    counts = range(first, last + (1 if step > 0 else -1), step)
    return counts if 0 < len(counts) <= _MOST_WRITTEN_PASSES and abs(counts[-1] + step) < 2**31 else None


def unrolled(loop: ir.Loop) -> list[ir.Statement] | None:
    """All the passes of a short loop, each with its count as a constant."""
    counts, one_pass = _few_counts(loop), loop.body[:1]
    if not (counts and isinstance(loop, ir.CountedLoop) and isinstance(counter := loop.counter, ir.Local)):
        return None
    if len(counts) * ir.size(one_pass) > _WRITTEN_OUT or counter in ir.written_in(one_pass):
        return None
    if isinstance(block := one_pass[0], ir.Block) and block.label not in ir.jumps_out_of(block.body):
        one_pass = block.body
    code: list[ir.Statement] = []
    for count in counts:
        code += _CountedPass(one_pass, counter, count).body(one_pass)
        code.append(ir.Set(counter, integer(count + counts.step)))
    return code


class _CountedPass(Duplicator):
    def __init__(self, one_pass: list[ir.Statement], counter: ir.Local, count: int) -> None:
        super().__init__(one_pass)
        self._counter = counter
        self._count = integer(count)

    def read(self, local: ir.Local) -> ir.Expression:
        return self._count if local is self._counter else local


def unroll_partly(loop: ir.Loop) -> int:
    """Repeats the body of a tiny loop in place, and gives the number of nodes that this adds."""
    one_pass = _before_jumping_back(loop)
    if (size := ir.size(one_pass)) > _TINY or ir.has_loop(one_pass):
        return 0
    loop.body[:0] = [each for _ in range(_PASSES - 1) for each in Duplicator(one_pass).body(one_pass)]
    return size * (_PASSES - 1)


def _before_jumping_back(loop: ir.Loop) -> list[ir.Statement]:
    match loop.body:
        case [*one_pass, ir.If(condition=ir.Load(shared=True)), ir.Call(), ir.Unreachable()]:
            return one_pass
        case [*one_pass, ir.Jump(label=loop.label)]:
            return one_pass
    return []
