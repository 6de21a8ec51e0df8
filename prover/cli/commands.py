"""``pegprover prove`` and ``pegprover check``."""

import click

import prover
from prover import limits
from prover.cli.options import EXIT_STATUS, format_option, output_option
from prover.cli.streams import read_text, write_output

_format = format_option("text", "latex", "json")


@click.command()
@click.argument("statement", required=False)
@click.option("-f", "--file", "path", metavar="FILE", help="Read the statement from FILE.")
@click.option("-a", "--assume", multiple=True, metavar="HYPOTHESIS", help="May be repeated.")
@_format
@output_option
def prove(
    statement: str | None, path: str | None, assume: tuple[str, ...], form: str, output: str | None
) -> int:
    """Prove or refute STATEMENT, in plain syntax or LaTeX.

    A STATEMENT of - is read from standard input.

    \b
      pegprover prove 'sum(x*y)^2 <= sum(x^2) * sum(y^2)' --assume 'x, y real'
      pegprover prove '\\|p\\|_{2/3} \\le \\sqrt n' --assume '\\sum_i p_i = 1' --assume 'p_i > 0'

    Exit status: 0 proved, 1 refuted, 2 bad input, 3 unknown.
    """
    if (statement is None) == (path is None):
        raise click.UsageError("give a STATEMENT, or --file FILE, or - for standard input")
    if path is not None or statement == "-":
        statement = read_text(path or "-", limits.CHARACTERS)
    return _report(prover.prove(statement, assume), form, output)


@click.command()
@click.argument("certificate")
@_format
@output_option
def check(certificate: str, form: str, output: str | None) -> int:
    """Verify a CERTIFICATE file from prove --format json.

    A CERTIFICATE of - is read from standard input. No search is run.

    Exit status: 0 proved, 1 refuted, 2 the certificate is rejected.
    """
    return _report(
        prover.check(read_text(certificate, limits.CERTIFICATE_CHARACTERS)), form, output
    )


def _report(result: "prover.Result", form: str, output: str | None) -> int:
    write_output(
        {"text": result.__str__, "latex": result.latex, "json": result.to_json}[form](), output
    )
    if output and output != "-":
        click.echo(f"{result.verdict}; written to {output}", err=True)
    return EXIT_STATUS[result.verdict]
