"""``pegprover analyze``."""

from typing import Literal

import click

import estimators
import prover
from estimators.analysis.timing import DEFAULT_SECONDS

_NAMED = ("identity", "closeness", "collisions", "learning")
_REPEATED = "May be repeated."


@click.command()
@click.argument("subject", metavar="identity|closeness|collisions|learning|STATISTIC")
@click.option("-a", "--assume", multiple=True, metavar="CONDITION", help=_REPEATED)
@click.option("--null", multiple=True, metavar="CONDITION", help=f"A composite null. {_REPEATED}")
@click.option("--threshold", metavar="VALUE", help="By default, halfway between the means.")
@click.option("--sampling", type=click.Choice(["poisson", "fixed"]), help="fixed: exactly m draws.")
@click.option("--sizes", metavar="M1,M2", help="Of the samples behind X and Y, if they differ.")
@click.option("--statistic", help="With identity: try the same argument on this statistic.")
@click.option("--proofs", is_flag=True, help="Also print every derivation.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_SECONDS,
    metavar="SECONDS",
    show_default=True,
)
@prover.format_option("text", "latex", "json")
@prover.output_option
def analyze(
    subject: str,
    assume: tuple[str, ...],
    null: tuple[str, ...],
    threshold: str | None,
    sampling: Literal["poisson", "fixed"] | None,
    sizes: str | None,
    statistic: str | None,
    proofs: bool,
    timeout: float,
    form: str,
    output: str | None,
) -> int:
    """Check a tester's analysis with the prover.

    A STATISTIC is one cell's share: a polynomial in the count X, in a second sample's count Y,
    and in indicators such as [X == 1]. In it and in the conditions, m is the sample size, p the
    null, Delta = p - q, and n the number of cells.

    \b
      pegprover analyze identity --format latex -o appendix.tex
      pegprover analyze '(X - Y)^2 - X - Y'
      pegprover analyze 'X*(X - 1)' --sampling fixed -a 'p == 1/n' \\
          -a 'm >= sqrt(n) / norm(Delta, 1)^2'

    Exit status: 0 proved, 1 a bound is refuted, 2 bad input, 3 unknown.
    """
    name = subject.strip().lower()
    own = {
        "assume": assume,
        "null": null,
        "threshold": threshold,
        "sampling": sampling,
        "sizes": sizes,
    }
    if name in _NAMED and (given := [option for option, value in own.items() if value]):
        raise click.UsageError(f"analyze {name} has its own conditions, and takes no --{given[0]}")
    if statistic is not None and name != "identity":
        raise click.UsageError("--statistic goes with identity")
    if name.isalpha() and len(name) > 3 and name not in _NAMED:
        raise click.UsageError(f"expected {', '.join(_NAMED)} or a statistic, not {subject!r}")
    analysis: estimators.Analysis
    if statistic is not None:
        analysis = estimators.analyze_identity(statistic, timeout=timeout)
    elif name in _NAMED:
        analysis = getattr(estimators, f"analyze_{name}")(timeout=timeout)
    else:
        analysis = estimators.analyze(
            subject,
            assume,
            sampling=sampling or "poisson",
            sizes=sizes,
            null=null,
            threshold=threshold,
            timeout=timeout,
        )
    if form == "json":
        text = analysis.to_json()
    else:
        text = analysis.text(proofs=proofs) if form == "text" else analysis.latex(proofs=proofs)
    prover.write_output(text, output)
    return prover.EXIT_STATUS[analysis.verdict]
