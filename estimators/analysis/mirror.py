"""Counterexamples in which q is a distribution, made from ones in which its total is off.

The prover's families have blocks of one size each, and can't balance sum(Delta) == 0. Here each
block is halved, and Delta is negated in one half, as in Paninski's lower bound for uniformity.
"""

import json
import re

from estimators.analysis.setting import Setting
from prover import CertificateError, Result, check


def mirrored_refutation(statement: str, setting: Setting) -> Result | None:
    """A refutation of a ``<~`` that the kernel has checked under the setting itself, or None."""
    if setting.unbalanced is setting:
        return None
    loose = setting.unbalanced.with_more("abs(Delta) <= p").claim(statement)
    if loose.family is None:
        return None
    certificate = json.loads(loose.to_json())
    certificate["assume"] = [*setting.reading.hypotheses]
    # With 2*t for t, the counts are even.
    family = json.loads(re.sub(r"\bt\b", "(2*t)", json.dumps(certificate["family"])))
    family["blocks"] = [
        half for block in family["blocks"] for half in _halves(block["count"], block["values"])
    ]
    try:
        return check({**certificate, "family": family})
    except CertificateError:
        return None


def _halves(count: str, values: dict[str, str]) -> list[dict[str, object]]:
    """A block of a family as two of half its size, with opposite Delta."""
    mirror = {**values, "Delta": f"-({values['Delta']})"}
    if "q" in values:
        mirror["q"] = f"({values['p']}) + ({values['Delta']})"
    return [{"count": f"({count})/2", "values": x} for x in (values, mirror)]
