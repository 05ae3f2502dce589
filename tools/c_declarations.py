"""Reads the enumerators, numeric macros and structure fields of one of NVIDIA's headers."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
MACRO = re.compile(
    r"^[ \t]*#[ \t]*define[ \t]+((?:CU|cuda|NVML|nvml)\w+)[ \t]+(\S.*)$", re.MULTILINE
)
DIRECTIVE = re.compile(r"^[ \t]*#.*$", re.MULTILINE)
DEFINITION = re.compile(r"\b(typedef\s+)?(?:__\w+\s+)?(enum|struct|union)\b([^;{}()]*)\{")
FIELD = re.compile(r"(\w+)\s*(?:\[[^\]]*\]\s*|:\s*\d+\s*)*[;,]")
PADDING = re.compile(r"_*(reserved|pad|padding|internal_padding|oversize|unused)\d*", re.IGNORECASE)
# Last in its enumeration, such a name counts or covers the others.
SENTINEL = re.compile(
    r".*(_MAX|(?<!Float)Max|_COUNT|Count|_NUM_OPTIONS|_NUM_INPUT_TYPES|_MASK|_LIGHTWEIGHT_FLAGS)"
)
OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}


@dataclass(frozen=True)
class Declaration:
    type: str  # Empty for a macro.
    name: str
    value: int | None  # None for a field.

    @property
    def key(self) -> str:
        return f"{self.type}::{self.name}" if self.value is None else self.name


def evaluate(expression: str, known: dict[str, int]) -> int | None:
    """The value of an integer constant expression of C, or None for anything else."""

    def value_of(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name):
                return known[name]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -value_of(operand)
            case ast.BinOp(left=left, op=op, right=right):
                return OPERATORS[type(op)](value_of(left), value_of(right))
        raise KeyError(node)

    plain = re.sub(r"\b(0[xX][0-9a-fA-F]+|\d+)[uUlL]+\b", r"\1", expression)
    try:
        return value_of(ast.parse(" ".join(plain.split()), mode="eval").body)
    except (KeyError, SyntaxError):
        return None


def definitions_in(code: str) -> Iterator[tuple[str, str, str]]:
    """The keyword, name and body of each outermost enumeration, structure and union."""
    end = 0
    while found := DEFINITION.search(code, end):
        is_typedef, keyword, head = found.groups()
        depth, end = 1, found.end()
        while depth:
            depth += {"{": 1, "}": -1}.get(code[end], 0)
            end += 1
        tags = re.findall(r"\w+", head)[-1:]
        aliases = re.findall(r"\w+", code[end : code.index(";", end)])
        # A structure's alias gains a suffix with each revision, and its tag mostly does not.
        names = aliases if is_typedef and (keyword == "enum" or not tags) else tags
        if names:
            name = re.sub(r"(_v1)?_(st|union)$", "", names[0])
            yield keyword, name, code[found.end() : end - 1]


def enumerators_in(owner: str, body: str, known: dict[str, int]) -> Iterator[Declaration]:
    items = list(filter(str.strip, body.split(",")))
    following = 0
    for item in items:
        declared, _, expression = item.partition("=")
        name = declared.split()[0]
        value = evaluate(expression, known) if expression else following
        if value is None:
            raise ValueError(f"the value of {name} is not understood: {expression.strip()}")
        known[name], following = value, value + 1
        if item is not items[-1] or not SENTINEL.fullmatch(name):
            yield Declaration(owner, name, value)


def declarations_in(header: str) -> Iterator[Declaration]:
    code = COMMENT.sub(" ", header.replace("\\\n", " "))
    known: dict[str, int] = {}
    for name, expression in MACRO.findall(code):
        if (value := evaluate(expression, known)) is not None:
            known[name] = value
            yield Declaration("", name, value)
    for keyword, owner, body in definitions_in(DIRECTIVE.sub("", code)):
        if keyword == "enum":
            yield from enumerators_in(owner, body, known)
        else:
            fields = (name for name in FIELD.findall(body) if not PADDING.fullmatch(name))
            yield from (Declaration(owner, name, None) for name in fields)
