"""The IR. Expressions have no effects; everything else is a statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from gpu_pb.ir.kinds import Cell, Kind


@dataclass(slots=True)
class Const:
    kind: Kind
    value: int | float


@dataclass(slots=True, eq=False)
class Local:
    """Starts as 0. A `scratch` local is always set before it is read, with no jump in between."""

    kind: Kind
    scratch: bool = False


@dataclass(slots=True)
class Load:
    """A `shared` word is written by another thread, so it is read afresh each time.

    `is_of_header` tells the optimiser that the word is in the header of one of the program's arrays.
    """

    kind: Kind
    cell: Cell
    address: Expression
    offset: int = 0
    shared: bool = False
    is_of_header: bool = False


@dataclass(slots=True)
class Op:
    """One of `operations.OPERATIONS`."""

    kind: Kind
    name: str
    operands: tuple[Expression, ...]


Expression = Const | Local | Load | Op


class Label:
    __slots__ = ()


class Statement:
    __slots__ = ()
    has_bodies: ClassVar[bool] = False

    def inputs(self) -> Sequence[Expression]:
        """The expressions that it evaluates itself."""
        return ()

    def outputs(self) -> Sequence[Local]:
        """The locals that it sets itself."""
        return ()

    def bodies(self) -> Sequence[list[Statement]]:
        """The lists of statements directly inside it."""
        return ()


@dataclass(slots=True)
class Set(Statement):
    local: Local
    value: Expression

    def inputs(self) -> Sequence[Expression]:
        return (self.value,)

    def outputs(self) -> Sequence[Local]:
        return (self.local,)


@dataclass(slots=True)
class Store(Statement):
    cell: Cell
    address: Expression
    offset: int
    value: Expression

    def inputs(self) -> Sequence[Expression]:
        return self.address, self.value


@dataclass(slots=True)
class Bulk(Statement):
    """Copy (the blocks may overlap) or fill `count` bytes. `source` is an address or the byte."""

    action: Literal["copy", "fill"]
    target: Expression
    source: Expression
    count: Expression

    def inputs(self) -> Sequence[Expression]:
        return self.target, self.source, self.count


@dataclass(slots=True)
class Call(Statement):
    function: Function
    arguments: list[Expression]
    results: list[Local]

    def inputs(self) -> Sequence[Expression]:
        return self.arguments

    def outputs(self) -> Sequence[Local]:
        return self.results


@dataclass(slots=True)
class CallHost(Statement):
    """Calls an import, such as `control.fail`. Its arguments and results travel in memory."""

    name: str


@dataclass(slots=True)
class Unreachable(Statement):
    """Follows a call that never returns."""


@dataclass(slots=True)
class If(Statement):
    """`rare` only advises an engine that the condition seldom holds."""

    condition: Expression
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)
    rare: bool = False
    has_bodies = True

    def inputs(self) -> Sequence[Expression]:
        return (self.condition,)

    def bodies(self) -> Sequence[list[Statement]]:
        return self.then, self.otherwise

    @property
    def fails(self) -> bool:
        """Whether it only ends the program when its condition holds."""
        return not self.otherwise and self.then[-1:] == [Unreachable()] and not jumps_out_of(self.then)


@dataclass(slots=True)
class Labelled(Statement):
    label: Label
    body: list[Statement]
    has_bodies = True

    def bodies(self) -> Sequence[list[Statement]]:
        return (self.body,)


class Block(Labelled):
    """Its label stands at its end."""

    __slots__ = ()


@dataclass(slots=True)
class AccessCheck(Block):
    """Its body fails unless the program may reach `size` bytes at `address`, and does nothing else."""

    address: Expression
    size: Expression


@dataclass(slots=True)
class Loop(Labelled):
    """Its label stands at its start. Running off its end leaves it.

    `keeps_arrays` tells the optimiser that nothing in it changes the header of an array.
    """

    keeps_arrays: bool = field(default=False, kw_only=True)


@dataclass(slots=True)
class CountedLoop(Loop):
    """A loop whose integer `counter` goes from `first` by `step` up to `last`.

    Its body starts with a Block that holds one pass, and ends with the three statements that jump back unless
    the program is to stop. When it has finished, it goes on with what follows it. The fields only describe
    the body, for the optimiser.
    """

    counter: Expression
    first: Expression
    last: Expression
    step: Expression

    @property
    def counts_down(self) -> bool:
        return isinstance(self.step, Const) and self.step.value < 0

    @property
    def stop(self) -> Call:
        """The call that ends the program as asked. It takes the loop's site and the top of the call stack."""
        call = self.body[-2]
        assert isinstance(call, Call)
        return call


@dataclass(slots=True)
class Dispatch(Statement):
    """Runs its cases in order, from number `state - first`. Its own label chooses by `state` again."""

    label: Label
    state: Local
    first: int
    cases: list[tuple[Label, list[Statement]]]
    has_bodies = True

    def inputs(self) -> Sequence[Expression]:
        return (self.state,)

    def outputs(self) -> Sequence[Local]:
        return (self.state,)

    def bodies(self) -> Sequence[list[Statement]]:
        return [body for _, body in self.cases]


@dataclass(slots=True)
class Jump(Statement):
    """To the label of a Block, Loop or Dispatch that it stands in, or to any case of such a Dispatch."""

    label: Label


@dataclass(slots=True, eq=False)
class Function:
    """Returns what its `results` hold when its body ends."""

    name: str
    parameters: list[Local] = field(default_factory=list)
    results: list[Local] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list, repr=False)
    original_body: list[Statement] | None = field(default=None, repr=False)
    """Its body before calls were inlined into it, which is what its callers copy. None until then."""


@dataclass(frozen=True)
class Module:
    """A whole program. Its memory starts as zeros but for `data`, which is by address."""

    main: Function
    data: dict[int, bytes]
    initial_bytes: int
    most_bytes: int
    is_recursive: bool = False
    """Whether its calls may nest as deep as the limit allows. The library's own recursion is shallow."""


def walk(body: list[Statement]) -> list[Statement]:
    """Every statement at any depth, in no promised order."""
    found = list(body)
    for statement in found:
        if statement.has_bodies:
            for inner in statement.bodies():
                found += inner
    return found


def parts(expressions: Sequence[Expression]) -> list[Expression]:
    """The expressions and all that they are made of."""
    found = list(expressions)
    for expression in found:
        if type(expression) is Op:
            found += expression.operands
        elif type(expression) is Load:
            found.append(expression.address)
    return found


def evaluated(statements: list[Statement]) -> list[Expression]:
    """Every part of every expression that the statements evaluate themselves."""
    return parts([each for statement in statements for each in statement.inputs()])


def size(body: list[Statement]) -> int:
    """The number of nodes: the measure of every budget."""
    statements = walk(body)
    return len(statements) + len(evaluated(statements))


def fits(body: list[Statement], budget: int) -> bool:
    """Whether its size is within the budget. The expressions of a huge body are not looked at."""
    statements = walk(body)
    return len(statements) <= budget and len(statements) + len(evaluated(statements)) <= budget


def has_loop(body: list[Statement]) -> bool:
    return any(isinstance(each, (Loop, Dispatch)) for each in walk(body))


def map_innermost_loops(body: list[Statement], change: Callable[[Loop], list[Statement]]) -> bool:
    """Replaces each innermost loop by `change(loop)`. Tells if a loop is left.

    Loops on a rare path are skipped. If `change` leaves no loop, the one around it becomes innermost.
    """
    changed: list[Statement] = []
    found = False
    for statement in body:
        if statement.has_bodies and not (type(statement) is If and statement.rare):
            holds_loop = False
            for inner in statement.bodies():
                if inner and map_innermost_loops(inner, change):
                    holds_loop = True
            if not holds_loop and isinstance(statement, Loop):
                code = change(statement)
                changed += code
                found = found or has_loop(code)
                continue
            found = found or holds_loop
        changed.append(statement)
    body[:] = changed
    return found


def fixed_address(node: Statement | Expression) -> int:
    """Where a load or store goes, if that is a constant. Otherwise 0."""
    if isinstance(node, (Load, Store)) and type(node.address) is Const:
        return int(node.address.value) + node.offset
    return 0


def written_in(body: list[Statement]) -> set[Local]:
    return {local for statement in walk(body) for local in statement.outputs()}


def jumps_out_of(body: list[Statement]) -> set[Label]:
    """The labels outside the body that it jumps to."""
    statements = walk(body)
    inside = {each.label for each in statements if isinstance(each, Labelled)}
    return {each.label for each in statements if isinstance(each, Jump)} - inside


def callees(body: list[Statement]) -> list[Function]:
    return [statement.function for statement in walk(body) if type(statement) is Call]


def reachable(*start: Function, among: Callable[[Function], bool] = lambda _: True) -> Iterator[Function]:
    """`start`, then every function that they can call. Each may be changed before its calls are followed.

    A function that is not `among` those wanted is left out, and its calls are not followed.
    """
    found, seen = list(start), set(start)
    for function in filter(among, found):
        yield function
        new = [callee for callee in dict.fromkeys(callees(function.body)) if callee not in seen]
        found += new
        seen.update(new)
