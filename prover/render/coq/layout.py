"""Lines that fit the page: of commands, of comments, and of the theorem."""

import re
import textwrap

WIDTH = 100
_BETWEEN_TERMS = r"[-+<>=]|[<>]=|<>|->|/\\"
_BETWEEN_FACTORS = "[*/]"


def filled(text: str, indent: str = "", further: str = "  ") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + further,
        break_long_words=False,
        break_on_hyphens=False,
    )


def comment(text: str, indent: str = "") -> str:
    """Coq nests comments and reads strings inside them, so neither may open or close here."""
    plain = re.sub(r'[^ -~]|"', "?", text)
    plain = re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", plain)
    return filled(f"(* {plain} *)", indent, "   ")


def laid_out(formula: str) -> str:
    """If it is too long for a line: one term a line, and a long term broken between factors."""
    lines: list[str] = []
    for part in _split(formula, _BETWEEN_TERMS) if len(formula) > WIDTH - 2 else [formula]:
        first, *factors = _split(part, _BETWEEN_FACTORS)
        lines.append(first)
        for factor in factors:
            if len(f"  {lines[-1]} {factor}") <= WIDTH:
                lines[-1] += f" {factor}"
            else:
                lines.append(f"  {factor}")
    return "\n".join(filled(line, "  ", "    ") for line in lines)


def _split(formula: str, operators: str) -> list[str]:
    """Before each of the operators that is outside all brackets."""
    pieces, depth, start = [], 0, 0
    for found in re.finditer(f"[()]| (?=(?:{operators}) )", formula):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if found[0] == " " and not depth:
            pieces.append(formula[start : found.start()])
            start = found.end()
    return [*pieces, formula[start:]]
