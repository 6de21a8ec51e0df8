"""``pegprover analyze``."""

import click

import estimators
import prover

_NAMED = ("identity", "collisions", "learning")


@click.command()
@click.argument("subject", metavar="identity|collisions|learning|STATISTIC")
@click.option("-a", "--assume", multiple=True, metavar="CONDITION", help="May be repeated.")
@click.option("--statistic", help="With identity: try the same argument on this statistic.")
@click.option("--proofs", is_flag=True, help="In text, also print every derivation.")
@prover.format_option("text", "latex", "json")
@prover.output_option
def analyze(
    subject: str,
    assume: tuple[str, ...],
    statistic: str | None,
    proofs: bool,
    form: str,
    output: str | None,
) -> int:
    """Check a tester's analysis with the prover.

    A STATISTIC is one cell's share, a polynomial in the count X. In it and in the conditions,
    m is the sample size, p the null, Delta = p - q, and n the number of cells.

    \b
      pegprover analyze identity --format latex -o appendix.tex
      pegprover analyze '((X - m*p)^2 - X) / p' -a 'm >= sqrt(n) / norm(Delta, 1)^2' \\
          -a 'p >= norm(Delta, 1) / n' -a 'sum(p) <= 1'

    Exit status: 0 proved, 1 a bound is refuted, 2 bad input, 3 unknown.
    """
    name = subject.strip().lower()
    if name in _NAMED and assume:
        raise click.UsageError(f"analyze {name} has its own conditions, and takes no --assume")
    if statistic is not None and name != "identity":
        raise click.UsageError("--statistic goes with identity")
    if name.isalpha() and len(name) > 3 and name not in _NAMED:
        raise click.UsageError(f"expected {', '.join(_NAMED)} or a statistic, not {subject!r}")
    analysis: estimators.Analysis
    if name == "identity" and statistic is not None:
        analysis = estimators.analyze_identity(statistic)
    elif name in _NAMED:
        analysis = getattr(estimators, f"analyze_{name}")()
    else:
        analysis = estimators.analyze(subject, assume)
    text = (
        analysis.text(proofs=proofs)
        if form == "text"
        else analysis.latex()
        if form == "latex"
        else analysis.to_json()
    )
    prover.write_output(text, output)
    return prover.EXIT_STATUS[analysis.verdict]
