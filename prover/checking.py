"""``check``: verify a saved certificate. It loads neither the search nor a linear program."""

from collections.abc import Mapping

from prover.errors import CertificateError, InputError
from prover.kernel.certificate import verify
from prover.language import certificate_json
from prover.result import Result


def check(certificate: str | bytes | Mapping[str, object]) -> Result:
    """The result that the JSON establishes for the statement written in it.

    Raises CertificateError, a ValueError, if it does not establish its verdict.

    >>> from prover import prove
    >>> check(prove("sum(x)^2 >= sum(x^2)").to_json())
    <Result proved: sum(x)^2 >= sum(x^2)>
    """
    try:
        outcome = certificate_json.read(certificate)
        verify(outcome)
    except InputError as error:
        raise CertificateError(str(error)) from None
    return Result(outcome)
