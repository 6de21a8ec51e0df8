"""Which branch TeX would take. Where we can't tell, both are read, and neither is trusted."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence

from prover.language.latex.macros.definitions import NO_VALUE, TRUE, Builtin, Macro, Meaning
from prover.language.latex.macros.stream import Stream
from prover.language.latex.macros.tokens import Token, is_command, spelled

# It opens a conditional that we can't decide, and stays in the text.
UNDECIDED = r"\if@undecided"

_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_XPARSE = re.compile(r"\\If(Boolean|NoValue|Value|Blank)(TF|T|F)")
# The tests that take their branches as arguments, with the number of arguments before those.
_WITH_ARGUMENTS = {
    f"\\{name}": count
    for count, names in {
        0: "@ifstar",
        1: "ifthenelse iftoggle ifbool ifstrempty ifblank ifdefempty ifdef ifundef ifcsdef "
        "ifboolexpr @ifnextchar @ifundefined @ifpackageloaded @ifclassloaded @ifmtarg IfFileExists",
        2: "ifstrequal ifdefstring ifnumequal",
    }.items()
    for name in names.split()
}


class Conditionals:
    """``expanded`` gives the text that some tokens expand to."""

    def __init__(
        self,
        stream: Stream,
        meanings: Mapping[str, Meaning],
        expanded: Callable[[Sequence[Token]], str],
    ) -> None:
        self._stream, self._meanings, self._expanded = stream, meanings, expanded
        # For each conditional that is open, whether it was decided.
        self._open: list[bool] = []

    @property
    def in_doubt(self) -> bool:
        return not all(self._open)

    def follow(self, name: str, call: Token) -> list[Token] | None:
        """What the command leaves in the text, or None if it is no part of a conditional."""
        if name in _WITH_ARGUMENTS or _XPARSE.fullmatch(name):
            self._choose_argument(name, call)
        elif _opens(name):
            holds = self._test(name)
            if holds is not False or self._skip_branch(r"\else"):
                self._open.append(holds is not None)
            return call.saying(UNDECIDED) if holds is None else []
        elif name in (r"\else", r"\fi"):
            if self._open and name == r"\fi":
                self._open.pop()
            elif self._open and self._open[-1]:
                self._skip_branch(r"\fi")
                self._open.pop()
        else:
            return None
        return []

    def _meaning(self, name: str) -> Meaning:
        return self._meanings.get(name, Builtin(name))

    def _test(self, name: str) -> bool | None:
        stream = self._stream
        if name in (r"\iftrue", r"\ifmmode", r"\iffalse"):
            return name != r"\iffalse"
        if name == r"\ifdefined":
            return self._is_defined(stream.name())
        if name == r"\ifx":
            stream.skip_spaces()
            first, second = stream.pop().text, stream.pop().text
            if second in (r"\undefined", r"\@undefined"):
                return not self._is_defined(first)
            if first == second or not (is_command(first) and is_command(second)):
                return first == second
            meanings = self._meaning(first), self._meaning(second)
            return (
                meanings[0] == meanings[1] if all(isinstance(x, Macro) for x in meanings) else None
            )
        if name == r"\ifnum":
            left = self._number()
            if left is not None and stream.upcoming() in _ORDERS:
                order, right = _ORDERS[stream.name()], self._number()
                return None if right is None else bool(order(left, right))
        return None

    def _is_defined(self, name: str) -> bool:
        """Whether the paper has defined it. It would hardly ask about one of LaTeX's own."""
        return name in self._meanings

    def _number(self) -> int | None:
        self._stream.skip_spaces()
        tokens = [self._stream.pop()]
        while tokens[0].text.isdigit() and self._stream.peek().isdigit():
            tokens.append(self._stream.pop())
        digits = self._expanded(tokens)
        return int(digits) if re.fullmatch(r"[0-9]{1,10}", digits) else None

    def _skip_branch(self, end: str) -> bool:
        """Skip to ``end`` or to the conditional's close, and say whether a branch follows."""
        depth = 0
        while self._stream:
            meaning = self._meaning(self._stream.pop().text)
            name = meaning.name if isinstance(meaning, Builtin) else ""
            if not depth and name in (end, r"\fi"):
                return name == r"\else"
            depth += _opens(name) - (name == r"\fi")
        return False

    def _choose_argument(self, name: str, call: Token) -> None:
        stream, xparse = self._stream, _XPARSE.fullmatch(name)
        tested = [stream.argument() for _ in range(_WITH_ARGUMENTS.get(name, 1))]
        branches = {letter: stream.argument() for letter in (xparse[2] if xparse else "TF")}
        yes, no = branches.get("T", []), branches.get("F", [])
        holds = self._test_arguments(xparse[1] if xparse else name[1:], tested)
        if holds is None:
            opening, middle, closing = call.saying(UNDECIDED, r"\else", r"\fi")
            stream.push([opening, *yes, middle, *no, closing])
        else:
            stream.push(yes if holds else no)

    def _test_arguments(self, test: str, tested: list[list[Token]]) -> bool | None:
        if test == "@ifstar":
            return self._stream.takes("*")
        text = spelled(tested[0])
        if test == "ifthenelse":
            inner = Stream(tested[0])
            test = {r"\equal": "equal", r"\isempty": "Blank", r"\boolean": "ifbool"}.get(
                inner.name(), ""
            )
            tested = [inner.argument() for _ in range(2 if test == "equal" else 1)]
            if inner.upcoming():
                return None
            text = spelled(tested[0])
        match test:
            case "Boolean":
                return text == TRUE
            case "NoValue" | "Value":
                return (text == NO_VALUE) == (test == "NoValue")
            case "Blank" | "ifblank" | "ifstrempty" | "@ifmtarg":
                return not text
            case "equal" | "ifstrequal":
                return self._expanded(tested[0]) == self._expanded(tested[1])
            case "@ifnextchar":
                return self._stream.upcoming() == text
            case "ifbool" | "iftoggle":
                switch = self._meaning(f"\\if{text}")
                known = {Builtin(r"\iftrue"): True, Builtin(r"\iffalse"): False}
                return known.get(switch) if isinstance(switch, Builtin) else None
        return None


def _opens(name: str) -> bool:
    return name.startswith(r"\if") and name != r"\iff" and name not in _WITH_ARGUMENTS
