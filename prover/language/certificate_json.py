"""Certificates as JSON. docs/certificates.md is the specification. Reading checks nothing."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from prover import limits
from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation
from prover.kernel.rules import Step
from prover.kernel.syntax import Domain, Expr, Relation, Statement
from prover.kernel.valuation import Block, Instance
from prover.language import vocabulary
from prover.language.plain import parse_expression, parse_links
from prover.language.printing import show, show_claim, show_relation

VERSION = 1
_FROM_A_BATCH = 'for the output of a batch, check the "certificate" of each line'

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


class _Block(_Strict):
    count: str
    values: dict[_Name, str]


class _Instance(_Strict):
    blocks: Annotated[list[_Block], msgspec.Meta(max_length=limits.BLOCKS)]
    scalars: dict[_Name, str]


class _Header(_Strict, tag_field="verdict"):
    version: Literal[1]
    statement: str
    assume: Annotated[list[str], msgspec.Meta(max_length=limits.HYPOTHESES)]
    sequences: dict[_Name, Domain]
    scalars: dict[_Name, Domain]
    length: _Name
    index: _Name
    index_set: _Name | None = None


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
    statement = outcome.statement
    header: dict[str, Any] = {
        "version": VERSION,
        "statement": show_claim(statement),
        "assume": list(map(show_relation, statement.hypotheses)),
        "sequences": dict(statement.sequences),
        "scalars": dict(statement.scalars),
        "length": statement.length,
        "index": statement.index,
        "index_set": statement.index_set or None,
    }
    record: _Header
    if isinstance(outcome, Proof):
        record = _Proved(**header, **_write_steps(outcome))
    elif isinstance(outcome, Cases):
        cases = [
            _Case(when=[*map(show_relation, c.when)], **_write_steps(c)) for c in outcome.cases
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
        "steps": [
            _Step(step.rule, show_relation(step.claim), step.uses, tuple(map(show, step.weights)))
            for step in proof.steps
        ],
    }


def _write_instance(instance: Instance | None) -> _Instance | None:
    if instance is None:
        return None
    blocks = [_Block(show(block.count), shown(block.values)) for block in instance.blocks]
    return _Instance(blocks, shown(instance.scalars))


def shown(values: Mapping[str, Expr]) -> dict[str, str]:
    return {name: show(value) for name, value in values.items()}


def read(certificate: str | bytes | Mapping[str, object]) -> Proof | Cases | Refutation:
    record = _decode(certificate)
    if isinstance(record, _Unknown):
        raise CertificateError("the verdict is unknown, so there is nothing to check")
    statement = Statement(
        parse_links(record.statement, "the statement"),
        tuple(_relation(text, f"H{k}") for k, text in enumerate(record.assume, 1)),
        record.sequences,
        record.scalars,
        record.length,
        record.index,
        record.index_set or "",
    )
    if isinstance(record, _Refuted):
        instance = _read_instance(record.counterexample, "the counterexample")
        family = _read_instance(record.family, "the family")
        return Refutation(statement, int(record.link), instance, family)
    in_cases = sum(len(case.steps) for case in record.cases or ())
    if len(record.steps or ()) + in_cases > limits.STEPS:
        raise CertificateError(f"a proof has at most {limits.STEPS:,} steps")
    if record.cases is None:
        return _read_steps(statement, record, [])
    if (record.used, record.constant, record.steps) != (None, None, None):
        raise CertificateError("a proof by cases has its steps in the cases")
    return Cases(statement, tuple(_read_steps(statement, case, case.when) for case in record.cases))


def _read_steps(statement: Statement, record: _Proved | _Case, when: list[str]) -> Proof:
    if record.used is None or record.steps is None:
        raise CertificateError("not a certificate: a proof needs `used` and `steps`")
    steps = [
        Step(
            step.rule,
            _relation(step.claim, f"S{k}"),
            step.uses,
            tuple(parse_expression(weight, f"a weight of S{k}") for weight in step.weights),
        )
        for k, step in enumerate(record.steps, 1)
    ]
    constant = (
        None if record.constant is None else parse_expression(record.constant, "the constant")
    )
    used = tuple(int(label[1:]) for label in record.used)
    return Proof(
        statement, tuple(steps), used, constant, tuple(_relation(x, "a case") for x in when)
    )


def _decode(certificate: str | bytes | Mapping[str, object]) -> _Proved | _Refuted | _Unknown:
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
        many = isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"
        message = f"not a certificate: {error}" + f"; {_FROM_A_BATCH}" * many
        raise CertificateError(re.sub(r"[^ -~]", "?", message)) from None
    return record


def _check_size(text: str | bytes) -> None:
    """Before it is parsed: what follows each mark takes hundreds of bytes."""
    if len(text) > limits.CERTIFICATE_CHARACTERS:
        raise ValueError(f"over {limits.CERTIFICATE_CHARACTERS:,} characters long")
    data = text.encode("utf-8", "replace") if isinstance(text, str) else text
    if len(data) - len(data.translate(None, b"+-*/^,([{")) > limits.CERTIFICATE_MARKS:
        raise ValueError(f"over {limits.CERTIFICATE_MARKS:,} operators, brackets and commas")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """With a key given twice, a person and a program might read different statements."""
    if len(unique := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return unique


def _read_instance(record: _Instance | None, source: str) -> Instance | None:
    def values(texts: dict[str, str]) -> dict[str, Expr]:
        return {name: parse_expression(text, f"{name} in {source}") for name, text in texts.items()}

    if record is None:
        return None
    blocks = [
        Block(parse_expression(b.count, f"a count in {source}"), values(b.values))
        for b in record.blocks
    ]
    return Instance(tuple(blocks), values(record.scalars))


def _relation(text: str, source: str) -> Relation:
    relation, *others = parse_links(text, source)
    if others:
        raise InputError(f"{source}: expected one relation, not a chain")
    return relation
