"""Finds the arrays of numbers and strings that GetFreeCell searches. Only stores to those need tell it."""

from collections.abc import Iterable

from gpu_pb.checker import symbols, typed
from gpu_pb.checker.program import CheckedProgram


def searched_arrays(program: CheckedProgram) -> set[symbols.Aggregate]:
    """Those that it is called on, and those that a parameter may make the same as one of them."""
    if not any(map(_is_search, set(program.uses.values()))):
        return set()
    bodies = [program.main, *(function.body for function in program.functions)]
    found = [each for body in bodies for each in _expressions_in(body.statements)]
    searches = [each for each in found if isinstance(each, typed.Call) and _is_search(each.function)]
    named = {each.aggregate for each in _parts(searches) if isinstance(each, typed.Whole)}
    parameters = {each for body in bodies for each in body.parameters}
    arrays = {each for each in program.uses.values() if isinstance(each, symbols.Aggregate)}
    return {
        array
        for array in arrays
        for searched in named
        if array is searched or (array.type == searched.type and parameters & {array, searched})
    }


def _is_search(symbol: symbols.Symbol) -> bool:
    return isinstance(symbol, symbols.Function) and symbol.is_in_library and symbol.name == "GetFreeCell"


def _expressions_in(block: list[typed.Statement]) -> list[typed.Expression]:
    return _parts(each for statement in typed.walk(block) for each in statement.expressions())


def _parts(expressions: Iterable[typed.Expression]) -> list[typed.Expression]:
    found = list(expressions)
    for expression in found:
        found += expression.operands()
    return found
