"""What the search makes of one step, in the form in which the cache keeps it."""

from typing import Literal

import msgspec

from prover.refereeing.reading.problems import Reading

Status = Literal["proved", "question", "refuted", "unknown", "skipped"]
VERDICTS = ("proved", "question", "refuted")


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a step comes to, with nothing in it that depends on where the step stands.

    The ``certificate`` is for that ``reading`` of the step, under its givens ``used``. For a proof
    the ``witness`` shows that these can all hold. ``hinted`` are the step's premises of which the
    reason speaks.
    """

    status: Status
    reason: str = ""
    statement: str = ""
    reading: Reading = "sums"
    used: tuple[int, ...] = ()
    certificate: str = ""
    witness: str = ""
    suffices: tuple[str, ...] = ()
    hinted: tuple[int, ...] = ()
