"""Works out, from a program's source, which names it may give to the commands that use files.

A string stands for every value that is assigned to it anywhere. What cannot be known becomes a wildcard.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum, auto
from typing import NamedTuple

from gpu_pb.base.errors import Location
from gpu_pb.syntax import tree

# No file name holds a control code, so two of them serve as wildcards.
ANY_TEXT, ANY_NUMBER = "\1", "\2"

# A round over the arguments may take this many steps, and some more for each string and each argument.
_STEPS = 100_000
_STEPS_FOR_EACH = 200
# What it costs to look for one name on the disk, in steps.
_STEPS_FOR_A_NAME = 20
_MOST_DEPTH = 50


class Use(Enum):
    PICTURE = auto()
    SOUND = auto()
    FONT = auto()
    MAP = auto()
    READ = auto()
    TEST = auto()
    """The program asks whether the file is there, or opens it in a way that makes a missing one."""
    WRITE = auto()
    FOLDER = auto()
    CURRENT_FOLDER = auto()


_COMMANDS = {
    (
        Use.PICTURE,
    ): "LoadImage LoadFXImage LoadAFXImage LoadNewImage LoadNewFXImage LoadNewAFXImage LoadMapGfx",
    (Use.SOUND,): "LoadSound LoadNewSound LoadMusic LoadNewMusic",
    (Use.FONT,): "LoadFont LoadNewFont",
    (Use.MAP,): "LoadNewTiledMap",
    (Use.READ,): "ReadFile ReadNewFile LoadShape LoadNewShape",
    (Use.TEST,): "FileExist FileSize OpenFile",
    (Use.WRITE,): "WriteFile WriteNewFile AppendFile DeleteFile SaveShape SaveBitmap SaveImage",
    (Use.READ, Use.WRITE): "CopyFile RenameFile",
    (Use.FOLDER,): "FolderExist",
    (Use.CURRENT_FOLDER,): "Cd",
}
USES = {command.lower(): uses for uses, commands in _COMMANDS.items() for command in commands.split()}
"""What each command does with its first arguments."""


class Pattern(NamedTuple):
    text: str
    is_certain: bool = True
    """False if it may be only a part of a name, or no name at all."""


class Mention(NamedTuple):
    """One argument of a command, and the names that it may be."""

    use: Use
    at: Location
    patterns: list[Pattern]


def names_for(mentions: Iterable[Mention], *uses: Use) -> list[str]:
    """All that the program may pass to commands of these kinds, with wildcards."""
    return [pattern.text for each in mentions if each.use in uses for pattern in each.patterns]


def has_wildcard(name: str) -> bool:
    return ANY_TEXT in name or ANY_NUMBER in name


def mentions_in(program: tree.Program) -> list[Mention]:
    return _Strings(program).mentions()


class _Value(NamedTuple):
    expression: tree.Expression
    function: tree.Function
    result: int = 0
    """Which of a call's results."""


_Variable = tuple[str, str]
"""Its scope, and its name in lower case."""


@dataclass(frozen=True)
class _Context:
    function: tree.Function
    arguments: Mapping[_Variable, list[Pattern]]
    """The parameters of the call that is being followed."""
    assignments: Mapping[_Variable, int]
    """The assignment that is being followed, for each variable. Only those before it count inside it."""
    depth: int = 0


class _TooInvolved(Exception):
    pass


class _Strings:
    def __init__(self, program: tree.Program) -> None:
        self._functions = {function.at.key.rstrip("$#"): function for function in program.functions}
        self._nodes = [
            (node, function)
            for function in (program.main, *program.functions)
            for node in _walk([function.body, function.results])
        ]
        self._globals = {each.at.key for each in program.constants}
        self._locals: set[_Variable] = set()
        self._values: dict[_Variable, list[_Value]] = defaultdict(list)
        # How many of a parameter's values, at their start, are passed by other functions.
        self._passed: Counter[_Variable] = Counter()
        self._results: dict[str, list[list[tree.Expression]]] = defaultdict(list)
        self._data: list[Pattern] = []
        self._steps_left = 0
        for function in program.functions:
            self._locals |= {(function.at.key, each.at.key) for each in function.parameters}
            self._results[function.at.key].append(function.results)
        for node, function in self._nodes:
            if isinstance(node, tree.Declare) and node.at.kind == "global":
                self._globals |= {each.at.key for each in node.variables}
            elif isinstance(node, tree.Declare) and function is not program.main:
                self._locals |= {(function.at.key, each.at.key) for each in node.variables}
        declared = [(each, program.main) for each in program.constants]
        declared += [(each, function) for function in program.functions for each in function.parameters]
        for each, function in declared + self._nodes:
            self._note(each, function)

    def mentions(self) -> list[Mention]:
        """Of arguments that are bound to give the same names for the same use, only the first counts."""
        first: dict[Hashable, tuple[Use, Location, _Value]] = {}
        for node, function in self._nodes:
            if isinstance(node, tree.Call | tree.Apply) and node.at.key not in self._functions:
                for use, argument in zip(USES.get(node.at.key, ()), node.arguments, strict=False):
                    key = use, self._form(argument, function)
                    first.setdefault(key, (use, node.at.location, _Value(argument, function)))
        names = self._names([argument for _, _, argument in first.values()])
        return [Mention(use, at, found) for (use, at, _), found in zip(first.values(), names, strict=True)]

    def _form(self, node: tree.Expression, function: tree.Function) -> Hashable:
        """Equal for expressions that make the same thing of the same variables."""
        if isinstance(node, tree.Literal):
            return node.value
        if isinstance(node, tree.Chain):
            operands = [node.first, *(operand for _, operand in node.rest)]
            return tuple(self._form(each, function) for each in operands)
        arguments = node.arguments if isinstance(node, tree.Apply) else []
        return self._variable(node, function), *(self._form(each, function) for each in arguments)

    def _note(self, node: tree.Node, function: tree.Function) -> None:
        if isinstance(node, tree.Variable) and node.initial:
            self._values[self._variable(node, function)].append(_Value(node.initial, function))
        elif isinstance(node, tree.Assign):
            from_one_call = len(node.values) < len(node.targets)
            for index, target in enumerate(node.targets):
                expression, result = (node.values[0], index) if from_one_call else (node.values[index], 0)
                self._values[self._variable(target, function)].append(_Value(expression, function, result))
        elif isinstance(node, tree.Update):
            plus = tree.Chain(node.at, node.target, [(node.at, node.amount)])
            self._values[self._variable(node.target, function)].append(_Value(plus, function))
        elif isinstance(node, tree.Call | tree.Apply) and (called := self._called(node)):
            for parameter, argument in zip(called.parameters, node.arguments, strict=False):
                variable = called.at.key, parameter.at.key
                self._values[variable].insert(self._passed[variable], _Value(argument, function))
                self._passed[variable] += function is not called
        elif isinstance(node, tree.Simple) and node.at.kind == "exitfunction":
            self._results[function.at.key].append(node.operands)
        elif isinstance(node, tree.Simple) and node.at.kind == "data":
            values = [each.value for each in node.operands if isinstance(each, tree.Literal)]
            self._data += [Pattern(value, False) for value in values if isinstance(value, str)]

    def _called(self, node: tree.Node) -> tree.Function | None:
        return self._functions.get(node.at.key.rstrip("$#"))

    def _variable(self, node: tree.Node, function: tree.Function) -> _Variable:
        """All cells of an array count as one variable, and so do all fields of one name."""
        name, local = node.at.key, (function.at.key, node.at.key)
        if isinstance(node, tree.Field | tree.Apply):
            return type(node).__name__, name.rstrip("$")
        return ("Global", name) if name in self._globals and local not in self._locals else local

    def _names(self, arguments: list[_Value]) -> list[list[Pattern]]:
        """Each round allows an argument more steps, so involved ones cannot use up those of simple ones."""
        strings = sum(isinstance(node, tree.Literal) and node.at.kind == "string" for node, _ in self._nodes)
        steps = _STEPS + _STEPS_FOR_EACH * (strings + len(arguments))
        found: dict[int, list[Pattern]] = {}
        for allowed in (_STEPS_FOR_EACH, steps // 40, steps // 2):
            spent = 0
            for index, argument in enumerate(arguments):
                if index not in found and spent < steps:
                    self._steps_left = allowed
                    with suppress(_TooInvolved):
                        found[index] = self._names_of(argument)
                    spent += allowed - max(self._steps_left, 0)
        return [found.get(index, [Pattern(ANY_TEXT)]) for index in range(len(arguments))]

    def _names_of(self, argument: _Value) -> list[Pattern]:
        names = list(dict.fromkeys(self._patterns(argument.expression, _Context(argument.function, {}, {}))))
        self._spend(_STEPS_FOR_A_NAME * len(names))
        return names

    def _patterns(self, node: tree.Expression, context: _Context, result: int = 0) -> list[Pattern]:
        self._spend(1)
        if context.depth > _MOST_DEPTH:
            raise _TooInvolved
        if isinstance(node, tree.Literal):
            return [Pattern(node.value if isinstance(node.value, str) else ANY_NUMBER)]
        if isinstance(node, tree.Chain):
            joined = self._patterns(node.first, context)
            for _, operand in node.rest:
                ends = self._patterns(operand, context)
                self._spend(len(ends) * sum(1 + len(each.text) // 100 for each in joined))
                joined = [
                    Pattern(a.text + b.text, a.is_certain and b.is_certain) for a in joined for b in ends
                ]
            return joined
        if isinstance(node, tree.Apply) and (called := self._called(node)):
            return self._result_of(called, node, context, result)
        if self._variable(node, context.function) in self._values:
            return self._assigned(self._variable(node, context.function), context)
        return self._built_in(node, context) if isinstance(node, tree.Apply) else [Pattern(ANY_TEXT)]

    def _assigned(self, variable: _Variable, context: _Context) -> list[Pattern]:
        found = list(context.arguments.get(variable, ()))
        is_own_part = variable in context.assignments
        values = self._values[variable]
        first = self._passed[variable] if variable in context.arguments else 0
        for index in range(first, context.assignments.get(variable, len(values))):
            value, assignments = values[index], {**context.assignments, variable: index}
            inner = _Context(value.function, context.arguments, assignments, context.depth + 1)
            found += self._patterns(value.expression, inner, value.result)
        if is_own_part or not all(each.is_certain for each in found):
            found = [Pattern(each.text, False) for each in found] or [Pattern("", False)]
        return list(dict.fromkeys(found))

    def _result_of(
        self, called: tree.Function, call: tree.Apply, context: _Context, result: int
    ) -> list[Pattern]:
        arguments = {
            (called.at.key, parameter.at.key): self._patterns(argument, context)
            for parameter, argument in zip(called.parameters, call.arguments, strict=False)
            if parameter.at.key.endswith("$") or parameter.type
        }
        outer = {each: index for each, index in context.assignments.items() if each[0] != called.at.key}
        inner = _Context(called, arguments, outer, context.depth + 1)
        results = [each[result] for each in self._results[called.at.key] if result < len(each)]
        return [pattern for each in results for pattern in self._patterns(each, inner)]

    def _built_in(self, call: tree.Apply, context: _Context) -> list[Pattern]:
        first = call.arguments[0] if call.arguments else None
        match call.at.key:
            case "programdir$" | "currentdir$":
                return [Pattern("./")]
            case "str$" | "digits$":
                return [Pattern(ANY_NUMBER)]
            case "readdata$":
                self._spend(len(self._data))
                return self._data or [Pattern(ANY_TEXT)]
            case "lower$" | "upper$" | "trim$" if first:
                return self._patterns(first, context)
            case "right$" if first and all(_is_number(each) for each in self._patterns(first, context)):
                return [Pattern(ANY_NUMBER)]
            case "chr$" if isinstance(first, tree.Literal) and first.value in range(32, 127):
                return [Pattern(chr(int(first.value)))]
        return [Pattern(ANY_TEXT)]

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _TooInvolved


def _is_number(pattern: Pattern) -> bool:
    return not pattern.text.strip("0" + ANY_NUMBER)


def _walk(start: object) -> Iterator[tree.Node]:
    """Every node under one, in the order of the source."""
    waiting = [start]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list | tuple):
            waiting += reversed(item)
        elif isinstance(item, tree.Node | tree.Case) and is_dataclass(item):
            if isinstance(item, tree.Node):
                yield item
            waiting += [getattr(item, each.name, None) for each in reversed(fields(item))]
