"""Certificates as JSON. docs/certificates.md is the specification. Reading checks nothing."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from prover import limits
from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation
from prover.kernel.evaluation import Block, Instance
from prover.kernel.statement import Domain, Relation, Shape, Statement
from prover.kernel.steps import Step, Subproof
from prover.kernel.terms import Term
from prover.language import vocabulary
from prover.language.binding import Roles
from prover.language.plain import parse_expression, parse_links
from prover.language.printing import show, show_claim, show_hypotheses, show_relation

VERSION = 2
_FROM_A_BATCH = 'for the output of a batch, check the "certificate" of each line'

_NO_NAMES = Roles(index="#")

_Name = Annotated[str, msgspec.Meta(pattern=rf"\A{vocabulary.NAME.pattern}\Z")]
_Label = Annotated[str, msgspec.Meta(pattern=r"\AH[1-9][0-9]{0,8}\Z")]
_Ordinal = Annotated[str, msgspec.Meta(pattern=r"\A[1-9][0-9]{0,8}\Z")]


class _Strict(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    pass


class _Step(_Strict):
    rule: str
    claim: str
    uses: tuple[str, ...] = ()
    weights: tuple[str, ...] = ()
    subproofs: tuple["_Subproof", ...] = ()


class _Subproof(_Strict, kw_only=True):
    fresh: dict[_Name, Domain] = {}
    sequences: dict[_Name, Domain] = {}
    length: _Name | None = None
    assume: Annotated[list[str], msgspec.Meta(max_length=limits.HYPOTHESES)]
    steps: list[_Step]


class _Shape(_Strict):
    curvature: Literal["convex", "concave"]
    domain: Domain


class _Block(_Strict):
    count: str
    values: dict[_Name, str]


class _Instance(_Strict):
    blocks: Annotated[list[_Block], msgspec.Meta(max_length=limits.BLOCKS)]
    scalars: dict[_Name, str]
    functions: dict[_Name, list[tuple[str, str]]] = {}


class _Header(_Strict, tag_field="verdict"):
    version: Literal[1, 2]
    statement: str
    assume: Annotated[list[str], msgspec.Meta(max_length=limits.HYPOTHESES)]
    sequences: dict[_Name, Domain]
    scalars: dict[_Name, Domain]
    length: _Name
    index: _Name
    index_set: _Name | None = None
    whole: list[_Name] = []
    subsets: list[_Name] = []
    functions: dict[_Name, _Shape] = {}


class _Case(_Strict, kw_only=True):
    when: Annotated[list[str], msgspec.Meta(max_length=limits.HYPOTHESES)]
    used: list[_Label]
    constant: str | None = None
    steps: list[_Step]


class _Proved(_Header, tag="proved", kw_only=True):
    used: list[_Label] | None = None
    constant: str | None = None
    steps: list[_Step] | None = None
    cases: Annotated[list[_Case], msgspec.Meta(max_length=limits.CASES)] | None = None


class _Refuted(_Header, tag="refuted", kw_only=True):
    link: _Ordinal
    counterexample: _Instance | None = None
    family: _Instance | None = None


class _Unknown(_Header, tag="unknown", kw_only=True):
    reason: str


def write(outcome: Outcome) -> str:
    """The certificate of a proof, a refutation or an unknown verdict, as indented JSON."""
    statement = outcome.statement
    header: dict[str, Any] = {
        "version": VERSION,
        "statement": show_claim(statement),
        "assume": show_hypotheses(statement),
        "sequences": dict(statement.sequences),
        "scalars": dict(statement.scalars),
        "length": statement.length,
        "index": statement.index,
        "index_set": statement.index_set or None,
        "whole": sorted(statement.whole),
        "subsets": sorted(statement.subsets),
        "functions": {f: _Shape(x.curvature, x.domain) for f, x in statement.functions.items()},
    }
    record: _Header
    if isinstance(outcome, Proof):
        record = _Proved(**header, **_write_steps(outcome))
    elif isinstance(outcome, Cases):
        cases = [
            _Case(when=[*map(show_relation, c.when or ())], **_write_steps(c))
            for c in outcome.cases
        ]
        record = _Proved(**header, cases=cases)
    elif isinstance(outcome, Refutation):
        instance, family = map(_write_instance, (outcome.counterexample, outcome.family))
        record = _Refuted(**header, link=str(outcome.link), counterexample=instance, family=family)
    else:
        record = _Unknown(**header, reason=outcome.reason)
    return json.dumps({"version": VERSION, **msgspec.to_builtins(record)}, indent=1)


def _write_steps(proof: Proof) -> dict[str, Any]:
    return {
        "used": [f"H{number}" for number in proof.used],
        "constant": show(proof.constant) if proof.constant else None,
        "steps": [_write_step(step, proof.statement.index) for step in proof.steps],
    }


def _write_step(step: Step, index: str) -> _Step:
    subproofs = (
        _Subproof(
            fresh=dict(x.fresh),
            sequences=dict(x.sequences),
            length=x.length or None,
            assume=[show_relation(assumption, index) for assumption in x.assume],
            steps=[_write_step(inner, index) for inner in x.steps],
        )
        for x in step.subproofs
    )
    claim, weights = show_relation(step.claim, index), (show(x, index) for x in step.weights)
    return _Step(step.rule, claim, step.uses, tuple(weights), tuple(subproofs))


def _write_instance(instance: Instance | None) -> _Instance | None:
    if instance is None:
        return None
    blocks = [_Block(show(block.count), shown(block.values)) for block in instance.blocks]
    functions = {f: [(show(a), show(b)) for a, b in x] for f, x in instance.functions.items()}
    return _Instance(blocks, shown(instance.scalars), functions)


def shown(values: Mapping[str, Term]) -> dict[str, str]:
    """The plain text of each term, by name."""
    return {name: show(value) for name, value in values.items()}


def read(certificate: str | bytes | Mapping[str, object]) -> Proof | Cases | Refutation:
    """What a certificate claims, from JSON or from a parsed mapping. It has yet to be checked."""
    record = _decode(certificate)
    if isinstance(record, _Unknown):
        raise CertificateError("the verdict is unknown, so there is nothing to check")
    roles = Roles(record.sequences, {*record.scalars, record.length}, record.index)
    statement = Statement(
        tuple(map(roles.bind_relation, parse_links(record.statement, "the statement"))),
        tuple(_relation(text, f"H{k}", roles) for k, text in enumerate(record.assume, 1)),
        record.sequences,
        record.scalars,
        record.length,
        record.index,
        record.index_set or "",
        frozenset(record.whole),
        frozenset(record.subsets),
        {name: Shape(x.curvature, x.domain) for name, x in record.functions.items()},
    )
    if isinstance(record, _Refuted):
        instance = _read_instance(record.counterexample, "the counterexample")
        family = _read_instance(record.family, "the family")
        return Refutation(statement, int(record.link), instance, family)
    in_cases = sum(_count(case.steps) for case in record.cases or ())
    if _count(record.steps or []) + in_cases > limits.STEPS:
        raise CertificateError(f"a proof has at most {limits.STEPS:,} steps")
    if record.cases is None:
        return _read_steps(statement, record, None)
    if (record.used, record.constant, record.steps) != (None, None, None):
        raise CertificateError("a proof by cases has its steps in the cases")
    return Cases(statement, tuple(_read_steps(statement, case, case.when) for case in record.cases))


def _read_steps(statement: Statement, record: _Proved | _Case, when: list[str] | None) -> Proof:
    """The proof in a certificate or, with the conditions ``when``, in one of its cases."""
    if record.used is None or record.steps is None:
        raise CertificateError("not a certificate: a proof needs `used` and `steps`")
    roles, used = Roles.of(statement), tuple(int(label[1:]) for label in record.used)
    steps = tuple(
        _read_step(step, f"S{k}", roles, roles.index) for k, step in enumerate(record.steps, 1)
    )
    constant = None if record.constant is None else _term(record.constant, "the constant", roles)
    conditions = None if when is None else tuple(_relation(x, "a case", roles) for x in when)
    return Proof(statement, steps, used, constant, conditions)


def _read_step(record: _Step, label: str, roles: Roles, index: str) -> Step:
    subproofs = []
    for part in record.subproofs:
        inner = Roles((), part.fresh, _NO_NAMES.index) if part.fresh else roles
        if part.length:
            inner = Roles(part.sequences, {*part.fresh, part.length}, index)
        assume = (_relation(x, f"an assumption of {label}", inner) for x in part.assume)
        steps = (_read_step(x, f"{label}.{k}", inner, index) for k, x in enumerate(part.steps, 1))
        names = part.fresh, part.sequences, part.length or ""
        subproofs.append(Subproof(tuple(assume), tuple(steps), *names))
    weights = tuple(_term(weight, f"a weight of {label}", roles) for weight in record.weights)
    claim = _relation(record.claim, label, roles)
    return Step(record.rule, claim, record.uses, weights, tuple(subproofs))


def _count(steps: list[_Step], depth: int = 0) -> int:
    """The number of steps, with those of their subproofs."""
    if depth > limits.SUBPROOFS:
        raise CertificateError(f"subproofs are nested more than {limits.SUBPROOFS} deep")
    return len(steps) + sum(_count(y.steps, depth + 1) for x in steps for y in x.subproofs)


def _decode(certificate: str | bytes | Mapping[str, object]) -> _Proved | _Refuted | _Unknown:
    """The certificate's fields, typed and within the limits. Raises CertificateError otherwise."""
    data: object = certificate
    try:
        if isinstance(certificate, str | bytes):
            _check_size(certificate)
            data = json.loads(certificate, object_pairs_hook=_without_repeats)
        if isinstance(data, Mapping) and "certificate" in data:
            raise ValueError(_FROM_A_BATCH)
        version = data.get("version") if isinstance(data, Mapping) else None
        if isinstance(version, int) and version > VERSION:
            raise CertificateError(f"format version {version} needs a newer pegprover")
        record: _Proved | _Refuted | _Unknown = msgspec.convert(data, _Proved | _Refuted | _Unknown)
        if data is certificate:
            _check_size(msgspec.json.encode(record))
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        message = f"not a certificate: {error}"
        if isinstance(error, json.JSONDecodeError) and error.msg == "Extra data":
            message += f"; {_FROM_A_BATCH}"
        raise CertificateError(re.sub(r"[^ -~]", "?", message)) from None
    return record


def _check_size(text: str | bytes) -> None:
    """Refuses text that is too large to parse. Each operator or bracket costs hundreds of bytes."""
    if len(text) > limits.CERTIFICATE_CHARACTERS:
        raise ValueError(f"over {limits.CERTIFICATE_CHARACTERS:,} characters long")
    data = text.encode("utf-8", "replace") if isinstance(text, str) else text
    if len(data) - len(data.translate(None, b"+-*/^,([{")) > limits.CERTIFICATE_MARKS:
        raise ValueError(f"over {limits.CERTIFICATE_MARKS:,} operators, brackets and commas")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object. With a key given twice, a person and a program might read it differently."""
    if len(unique := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return unique


def _read_instance(record: _Instance | None, source: str) -> Instance | None:
    def values(texts: dict[str, str]) -> dict[str, Term]:
        return {name: _term(text, f"{name} in {source}") for name, text in texts.items()}

    if record is None:
        return None
    blocks = [
        Block(_term(b.count, f"a count in {source}"), values(b.values)) for b in record.blocks
    ]
    functions = {
        name: [(_term(a, name), _term(b, name)) for a, b in lines]
        for name, lines in record.functions.items()
    }
    return Instance(tuple(blocks), values(record.scalars), functions)


def _term(text: str, source: str, roles: Roles = _NO_NAMES) -> Term:
    return roles.bind(parse_expression(text, source))


def _relation(text: str, source: str, roles: Roles) -> Relation:
    relation, *others = parse_links(text, source)
    if others:
        raise InputError(f"{source}: expected one relation, not a chain")
    return roles.bind_relation(relation)
