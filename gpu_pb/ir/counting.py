"""Recognising a While or Repeat loop that only counts, such as `While x < Width ... x++ : EndWhile`."""

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import add, integer
from gpu_pb.ir.induction import step_of

# By the comparison that goes on to another pass, or that ends the loop: the sign that the step must have,
# and what to add to the limit to get the last count.
_GOING_ON = {"i32.le_s": (1, 0), "i32.lt_s": (1, -1), "i32.ge_s": (-1, 0), "i32.gt_s": (-1, 1)}
_ENDING = {"i32.gt_s": (1, 0), "i32.ge_s": (1, -1), "i32.lt_s": (-1, 0), "i32.le_s": (-1, 1)}


def as_counted(loop: ir.Loop) -> ir.Loop:
    """The same code, described as a CountedLoop if each pass ends by stepping the local that it tests."""
    match loop.body:
        case [ir.Block(label, [*work, ir.Set() as stepping]), ir.If(condition=ends), ir.If(), ir.Call(), _]:
            pass
        case _:
            return loop
    counter, step, comparisons = stepping.local, step_of(stepping), _ENDING
    while isinstance(ends, ir.Op) and ends.name == "i32.eqz":
        ends, comparisons = ends.operands[0], _GOING_ON if comparisons is _ENDING else _ENDING
    if not (isinstance(ends, ir.Op) and ends.name in comparisons and ends.operands[0] is counter):
        return loop
    sign, adjustment = comparisons[ends.name]
    if step * sign <= 0 or label in ir.jumps_out_of(work):
        return loop
    body = [ir.Block(label, work), stepping, *loop.body[1:]]
    last = add(ends.operands[1], adjustment)
    return ir.CountedLoop(loop.label, body, counter, counter, last, integer(step))
