"""From the tokens of a formula to its nodes. Layout is dropped, and nothing else is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from prover import limits
from prover.language import vocabulary
from prover.language.latex.macros.stream import Stream
from prover.language.latex.macros.tokens import Token, is_command, spelled, tokenize
from prover.refereeing.paper import commands
from prover.refereeing.paper.brackets import paired
from prover.refereeing.paper.nodes import (
    GREEK,
    Kind,
    Node,
    Nodes,
    flaw,
    has_relation,
    is_sum,
    latex,
)

_SPELLED_OUT = re.compile(r"(?=.*[aeiouAEIOU])[A-Za-z]{3,}|KL|TV|Pr|ln")
_MAY_GO_ON = frozenset("0123456789.{")
_THOUSANDS = re.compile(r"\{,\}[0-9]{3}")


def parse(tokens: Sequence[Token]) -> Nodes:
    """The nodes of a formula. What can't be followed becomes a flaw, so it never raises."""
    if len(tokens) > limits.FORMULA_TOKENS:
        return (flaw("the formula is too long"),)
    return _Parser(tokens, 0).formula()


def parse_text(text: str, line: int = 0) -> Nodes:
    return parse(tokenize(text, line=line))


class _Parser:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self._stream, self._depth = Stream(tokens), depth
        self._nodes: list[Node] = []

    def formula(self) -> Nodes:
        return paired(self._row())

    def _inner(self, tokens: Sequence[Token]) -> "_Parser":
        return _Parser(tokens, self._depth + 1)

    def _row(self) -> list[Node]:
        """The nodes before their brackets are paired, which may reach across braces."""
        if self._depth > limits.FORMULA_DEPTH:
            return [flaw("the formula is nested too deeply")]
        while self._stream:
            token = self._stream.pop()
            if token.text in (r"\over", r"\choose"):
                head = r"\frac" if token.text == r"\over" else r"\binom"
                below = self._inner(self._stream.until("")).formula()
                return [Node("command", head, (paired(self._nodes), below))]
            if token.text in ("_", "^", "'", "′"):
                self._attach(token.text)
            else:
                found = self._read(token)
                self._nodes += (x if x.line else x.at_line(token.line) for x in found)
        return self._nodes

    def _argument(self) -> Nodes:
        """The next argument. As in TeX, x^12 takes one digit, and x^\\frac12 the fraction."""
        if self._stream.takes("{"):
            return self._inner(self._stream.until("}")).formula()
        self._stream.skip_spaces()
        token = self._stream.pop()
        if not is_command(token.text):
            return self._inner([token] if token.text else []).formula()
        self._depth += 1
        found = self._read(token) if self._depth <= limits.FORMULA_DEPTH else [flaw("too deep")]
        self._depth -= 1
        return paired(found)

    def _attach(self, mark: str) -> None:
        script = self._argument() if mark in "_^" else (Node("sign", r"\prime"),)
        if not script:
            return
        base = self._nodes.pop() if self._nodes else flaw("a script stands alone")
        marks = {x.head for x in script}
        if mark != "_" and base.kind in ("letter", "word") and marks == {r"\prime"}:
            base = replace(base, head=base.head + "'" * len(script))
        elif mark != "_" and base.kind in ("letter", "word") and latex(script) in ("*", r"\star"):
            base = replace(base, head=f"{{{base.head}^*}}")
        elif (base.sub if mark == "_" else base.sup) or base.kind in ("gap", "open"):
            base = flaw("a script has two readings", f"{{{base.latex}}}{mark}{{{latex(script)}}}")
        else:
            base = replace(base, sub=script) if mark == "_" else replace(base, sup=script)
        self._nodes.append(base)

    def _read(self, token: Token) -> list[Node]:
        text, stream = commands.SPELLINGS.get(token.text, token.text), self._stream
        if text in commands.LAYOUT:
            return []
        if text == "{":
            return self._inner(stream.until("}"))._row()
        if is_command(text) and (found := self._command(text)) is not None:
            return found
        if text.isascii() and text.isdigit():
            return [Node("number", self._digits(text))]
        if text.isascii() and text.isalpha():
            return self._letters(text)
        if (
            greek := text[1:]
            if text[1:] in GREEK
            else len(text) == 1 and vocabulary.greek_name(text)
        ):
            return [Node("letter", f"\\{greek}")]
        if text in (*commands.OPENING, *commands.CLOSING):
            return [
                Node(
                    "open" if text in commands.OPENING else "close",
                    (commands.OPENING | commands.CLOSING)[text],
                )
            ]
        if text in ("|", r"\|"):
            return [Node("bar", text)]
        if text in ("&", r"\quad"):
            return [Node("gap", text)]
        return [self._sign(text)]

    def _sign(self, text: str) -> Node:
        """A relation or any other sign, some of which are typed in two parts."""
        stream, before = self._stream, self._nodes[-1] if self._nodes else None
        if text == "=" and before and before.kind in ("sign", "relation"):
            if joined := {":": ":=", "<": r"\le", ">": r"\ge", "=": "="}.get(before.head):
                return replace(self._nodes.pop(), kind="relation", head=joined)
        if text == "=" and commands.SPELLINGS.get(stream.upcoming(), stream.upcoming()) == ":":
            stream.argument()
            text = "=:"
        elif text in ("<", ">") and stream.takes(text):
            text = r"\ll" if text == "<" else r"\gg"
        elif text == "." and stream.peek() == ".":
            while stream.peek() == ".":
                stream.pop()
            text = r"\dots"
        elif text == "." and stream.peek().isdigit():
            return Node("number", self._digits("0."))
        elif text == r"\not":
            negated = stream.name()
            return Node("relation", r"\ne" if negated == "=" else rf"\not{negated}")
        return Node("relation" if text in commands.RELATIONS else "sign", text)

    def _digits(self, digits: str) -> str:
        """The whole number that begins with these digits, without its thousands separators."""
        stream = self._stream
        while stream.peek()[:1] in _MAY_GO_ON or stream.peek() in (r"\,", r"\;"):
            ahead = [stream.pop() for _ in range(6)]
            text = "".join(x.text for x in ahead)
            skipped = 3 if _THOUSANDS.match(text) else int(bool(re.match(r"\\[,;][0-9]{3}", text)))
            is_digit = re.match(r"[0-9]" if "." in digits else r"\.?[0-9]", text)
            taken = skipped or int(bool(is_digit))
            stream.push([x for x in ahead[taken:] if x.text])
            if not taken:
                break
            digits += "" if skipped else ahead[0].text
        return digits

    def _letters(self, run: str) -> list[Node]:
        """The nodes for the run of letters that begins so: a product, unless they spell a word."""
        while self._stream.peek().isascii() and self._stream.peek().isalpha():
            run += self._stream.pop().text
        is_word = _SPELLED_OUT.fullmatch(run) and (list(run) != sorted(run) or len(run) == 2)
        if is_word or f"\\{run}" in commands.FUNCTIONS or run in ("Var", "Cov"):
            return [_word(r"\mathit", run)]
        return [Node("letter", letter) for letter in run]

    def _command(self, text: str) -> list[Node] | None:
        """The nodes for a command that takes arguments. None says that it takes none."""
        stream = self._stream
        if text in (r"\frac", r"\binom"):
            return [Node("command", text, (self._argument(), self._argument()))]
        if text == r"\sqrt":
            degree = [self._inner(x).formula() for x in [stream.optional()] if x]
            return [Node("command", text, (self._argument(), *degree))]
        if text in commands.SIDES:
            found = [] if stream.takes(".") else self._inner(stream.argument())._row()
            return [_on_side(x, commands.SIDES[text]) for x in found]
        if text in commands.DELIMITED:
            stream.takes("*")
            left, right = commands.DELIMITED[text]
            return [Node("bracket", left, (self._argument(),), close=right)]
        if text in commands.WRAPPERS or text in (r"\underbrace", r"\overbrace", r"\substack"):
            return self._unwrapped(text)
        if text in commands.SWITCHES:
            return _in_font(commands.SWITCHES[text], self._inner(stream.until("")).formula())
        if text in commands.FONTS or text in commands.UPRIGHT:
            stream.takes("*")
            return _in_font(text, self._argument())
        if text in commands.ACCENTS:
            content = self._argument()
            if len(content) == 1 and content[0].kind in ("letter", "word"):
                return [replace(content[0], head=f"{text}{{{content[0].head}}}")]
            return [Node("command", text, (content,))]
        if text in (r"\stackrel", r"\overset", r"\underset"):
            return self._stacked(text)
        if text in commands.OPERATOR_WORDS:
            return [Node("word", text if text == r"\Pr" else rf"\operatorname{{{text[1:]}}}")]
        return self._aside(text)

    def _aside(self, text: str) -> list[Node] | None:
        """Text, tags, spaces and environments."""
        stream = self._stream
        if text in (r"\text", r"\tag", r"\intertext", r"\ref", r"\label"):
            stream.takes("*")
            words = stream.argument()
            if text == r"\label":
                return [Node("label", spelled(words))]
            if text == r"\ref":
                words = [Token(text), Token("{"), *words, Token("}")]
            is_formula = [x.text for x in words].count("$") == 2 and words[0].text == words[
                -1
            ].text == "$"
            if text == r"\text" and is_formula:
                return self._inner(words[1:-1])._row()
            if spelled(words) in (".", ",", ";", ""):
                return self._inner(words)._row()
            if text == r"\text" and f"\\{spelled(words)}" in commands.FUNCTIONS:
                return [_word(text, spelled(words))]
            kind: Kind = "text" if text == r"\text" else "tag"
            return [Node(kind, rf"\text{{{spelled(words)}}}", tokens=tuple(words))]
        if text == r"\\":
            stream.takes("*")
            if stream.peek() == "[":
                stream.optional()
            return [Node("gap", text)]
        if text in (r"\hspace", r"\displaybreak", *commands.DROPPED_WITH_ARGUMENT):
            stream.takes("*")
            stream.optional()
            if text != r"\displaybreak":
                stream.argument()
            return [Node("gap", r"\quad")] if text == r"\hspace" else []
        if text == r"\begin":
            name = stream.name()
            body = environment_body(stream, name)
            if name in commands.OF_ROWS:
                inner = Stream(body)
                if inner.peek() == "[":
                    inner.optional()
                if name == "alignedat":
                    inner.argument()
                return self._inner(inner.until(""))._row()
            written = rf"\begin{{{name}}}{spelled(body)}\end{{{name}}}"
            return [Node("block", written, (self._inner(body).formula(),))]
        return None

    def _unwrapped(self, command: str) -> list[Node]:
        if command not in (r"\underbrace", r"\overbrace"):
            self._stream.optional()
        if command == r"\MoveEqLeft":
            return []
        row = self._inner(self._stream.argument())._row()
        if command == r"\substack":
            return [Node("sign", ",") if x.head == r"\\" else x for x in row]
        if command.endswith("brace"):
            if self._stream.takes("_") or self._stream.takes("^"):
                self._argument()
            content = paired(row)
            if is_sum(content) and not has_relation(content):
                is_added = (
                    not self._nodes
                    or self._nodes[-1].head == "+"
                    or has_relation(tuple(self._nodes[-1:]))
                )
                if not is_added:
                    return [flaw("a brace under a sum may be meant as brackets", latex(content))]
        return row

    def _stacked(self, command: str) -> list[Node]:
        note, base = self._argument(), self._argument()
        if len(base) == 1 and base[0].kind == "relation":
            words = "".join(x.name for x in note).lower()
            if base[0].head == "=" and re.fullmatch(r"def\.?|delta|triangle|.*\bdef", words):
                return [replace(base[0], head=":=")]
            if words in ("d", "l", "law", "dist", "?", "p") or r"\to" in latex(note):
                return [replace(base[0], head=rf"\overset{{{latex(note)}}}{{{base[0].head}}}")]
            return [replace(base[0], args=(note,))]
        if len(base) == 1 and command == r"\underset" and not base[0].sub:
            return [replace(base[0], sub=note)]
        return [Node("command", command, (note, base))]


def _on_side(node: Node, side: Kind) -> Node:
    """The bracket after ``\\left`` or ``\\right``. A ] on the left is no opening that we know."""
    if node.head in ("<", ">"):
        return Node(side, r"\langle" if node.head == "<" else r"\rangle")
    return replace(node, kind=side) if node.kind == "bar" else node


def _word(font: str, spelling: str) -> Node:
    if f"\\{spelling}" in commands.FUNCTIONS:
        return Node("sign", f"\\{spelling}")
    return Node("word", f"{font}{{{spelling}}}")


def _in_font(font: str, content: Nodes) -> list[Node]:
    is_plain = all(x.kind in ("letter", "word") and "\\" + x.name != x.head for x in content)
    if content and is_plain and not any(x.sub or x.sup for x in content[:-1]):
        spelling = "".join(x.name if x.head.startswith(r"\mathit") else x.head for x in content)
        if font == r"\operatorname" or (
            len(spelling) > 1 and spelling.isalpha() and font != r"\boldsymbol"
        ):
            return [replace(_word(font, spelling), sub=content[-1].sub, sup=content[-1].sup)]
    done = []
    for node in content:
        if node.kind == "letter" and font != r"\mathit":
            node = replace(node, head=f"{font}{{{node.head}}}")
        elif node.head == "1" and font in commands.FONTS:
            node = replace(node, kind="word", head=f"{font}{{1}}")
        done.append(node)
    return done


def environment_body(stream: Stream, name: str) -> list[Token]:
    """All up to the end of this environment, which is taken too."""
    body: list[Token] = []
    depth = 0
    while stream:
        body.append(token := stream.pop())
        if token.text in (r"\begin", r"\end"):
            written = stream.argument()
            if spelled(written) == name:
                depth += 1 if token.text == r"\begin" else -1
                if depth < 0:
                    return body[:-1]
            body += [*token.saying("{"), *written, *token.saying("}")]
    return body
