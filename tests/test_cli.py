import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import prover
from prover.cli.main import main

COMMAND = str(Path(sys.executable).with_name("pegprover"))
TRUE, FALSE = "sum(x)^2 >= sum(x^2)", "sum(x)^2 <= sum(x^2)"
OPEN = "sum(sqrt(x^2 + y^2)) >= sqrt(sum(x)^2 + sum(y)^2)"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["prove", TRUE], 0),
        (["prove", "-sum(x) <= 0"], 0),
        (["prove", FALSE], 1),
        (["prove", TRUE, "--assume", "x real"], 1),
        (["prove", "sum(x"], 2),
        (["prove"], 2),
        (["prove", "--file", "missing.tex"], 2),
        (["prove", TRUE, "--format", "pdf"], 2),
        (["prove", TRUE, "--assume", "x <= 1", "--assume", "x >= 2"], 2),
        (["check", "missing.json"], 2),
        (["nonsense"], 2),
        (["prove", OPEN], 3),
    ],
)
def test_exit_status(arguments, status, capsys):
    assert main(arguments) == status
    output = capsys.readouterr()
    assert "Traceback" not in output.err
    assert bool(output.out) == (status != 2)


def test_a_crash_looks_like_no_verdict(monkeypatch):
    monkeypatch.setattr(prover, "prove", lambda *_, **__: 1 / 0)
    assert main(["prove", TRUE]) == 70


@pytest.mark.parametrize(("statement", "status"), [(TRUE, 0), (FALSE, 1)])
def test_a_written_certificate_is_checked(statement, status, tmp_path):
    path = tmp_path / "certificate.json"
    assert main(["prove", statement, "--format", "json", "-o", str(path)]) == status
    assert main(["check", str(path)]) == status
    path.write_text(json.dumps(json.loads(path.read_text()) | {"statement": "n <= 9"}))
    assert main(["check", str(path)]) == 2


def test_bad_input_leaves_the_output_file_alone(tmp_path):
    path = tmp_path / "proof.tex"
    path.write_text("earlier")
    assert main(["prove", "sum(", "-o", str(path)]) == 2
    assert main(["prove", TRUE, "-o", str(tmp_path / "missing" / "proof.tex")]) == 2
    assert [(p, p.read_text()) for p in tmp_path.iterdir()] == [(path, "earlier")]


def test_latex_from_a_file_and_from_standard_input(tmp_path, monkeypatch):
    source = "\ufeff% Cauchy-Schwarz\r\n\\[\r\n \\|x\\|_1 ≤ \\sqrt n \\|x\\|_2\r\n\\]\r\n".encode()
    (tmp_path / "claim.tex").write_bytes(source)
    assert main(["prove", "--file", str(tmp_path / "claim.tex")]) == 0
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(source)))
    assert main(["prove", "-"]) == 0


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "--help"], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "prove" in done.stdout
    assert not any(heavy in done.stderr for heavy in ("numpy", "sympy", "cvxpy", "lark"))
