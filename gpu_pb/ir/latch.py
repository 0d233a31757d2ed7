"""Ending each branch of a pass with its own copy of the latch: the code that tests and jumps back.

A branch then takes one jump to the next pass rather than two, and in a small loop jumps are much of the time.
"""

from gpu_pb.ir import nodes as ir
from gpu_pb.ir.rewrite import Duplicator

# The size of the largest latch that is copied, in nodes, and how often.
_LARGEST = 40
_MOST_COPIES = 6


def copy_latch(loop: ir.Loop) -> int:
    """Changes the loop in place, and gives the number of nodes that this adds."""
    one_pass, *latch = loop.body
    if not (latch and type(one_pass) is ir.Block and type(latch[-1]) in (ir.Jump, ir.Unreachable)):
        return 0
    branches = _final_branches([one_pass], set())
    if not branches or len(branches) > _MOST_COPIES or (size := ir.size(latch)) > _LARGEST:
        return 0
    for branch in branches:
        if type(branch[-1]) is ir.Jump:
            branch.pop()
        branch += Duplicator(latch).body(latch)
    return size * len(branches)


def _final_branches(body: list[ir.Statement], ends: set[ir.Label]) -> list[list[ir.Statement]]:
    """The branches that must jump to reach the end of `body`. `ends` gathers the labels that stand there."""
    match body[-1:]:
        case [ir.Block(label=label, body=inner)]:
            ends.add(label)
            found = _final_branches(inner, ends)
        case [ir.If(then=[*_, last] as then, otherwise=[_, *_] as otherwise)] if not _leaves(last):
            found = [then, *_final_branches(otherwise, ends)]
        case _:
            found = []
    return found + [each.then for each in body if type(each) is ir.If and _works_then_jumps(each, ends)]


def _leaves(statement: ir.Statement) -> bool:
    return type(statement) in (ir.Jump, ir.Unreachable)


def _works_then_jumps(statement: ir.If, labels: set[ir.Label]) -> bool:
    match statement.then:
        case [_, *_, ir.Jump(label=label)]:
            return label in labels and not statement.rare
    return False
