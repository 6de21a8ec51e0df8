"""Finding the inequality that is true: solve, bound, repairs, and the case of equality."""

import itertools
import json
import random
import re
from fractions import Fraction

import pytest
from generators import case, won_board

from estimators import analyze
from prover import InputError, bound, check, clock, prove, solve
from prover.cli.main import main
from prover.search.exponents.polyhedron import Polyhedron, violates

THIRD = Fraction(1, 3)


@pytest.mark.parametrize(
    ("statement", "unknowns", "assume", "conditions"),
    [
        (case("example-1-14-all")["statement"], "eps", [], ["eps <= 0"]),
        ("sum(x) <= n^a * sum(x^2)^b", "a,b", [], ["b == 1/2", "a >= 1/2"]),
        (r"\|x\|_1 \le n^\alpha \|x\|_3", r"\alpha", [], ["alpha >= 2/3"]),
        ("sum(p^2) >= n^a", (), ["sum(p) == 1"], ["a <= -1"]),
        ("E[|X|] <= E[X^2]^a", (), [], ["a == 1/2"]),
        ("sum(x) <= n^a * n^b * max(x)", (), [], ["a + b >= 1"]),
        ("sum(x^2) <= sum(x)^a * sum(x^4)^b", (), ["b > 0"], ["a + 4*b == 2", "b <= 1/3", "b > 0"]),
        ("sum(x)^2 <= n^a * sum(x^2)", "a", ["n >= 2"], ["a >= 1"]),
        ("c * sum(x*y) <= sum(x^2) + sum(y^2)", "c", [], ["c <= 2"]),
        ("sum(x)^2 < C * n * sum(x^2)", "C", [], ["C > 1"]),
        ("3*sum(x) <= C * n^a * max(x)", "a C", [], ["a >= 1", "C >= 3"]),
    ],
)
def test_solve(statement, unknowns, assume, conditions):
    solution = solve(statement, unknowns, assume)
    assert (solution.verdict, solution.conditions) == ("solved", conditions)
    record = json.loads(solution.to_json())
    assert check(record["proof"]) and all(check(x["certificate"]) for x in record["corners"])


def test_the_solved_set_is_exact():
    statement = "sum(x^2)^2 <= sum(x)^A * sum(x^3)^B * n^C"
    solution = solve(statement)
    assert solution.best.values == {"A": 1, "B": 1, "C": 0}
    for b, c in itertools.product([Fraction(k, 3) for k in range(-1, 6)], [-THIRD, 0, THIRD, 1]):

        def at(text, b=b, c=c):
            return text.replace("A", f"({4 - 3 * b})").replace("B", f"({b})").replace("C", f"({c})")

        assert bool(prove(at(statement))) == all(prove(at(x)) for x in solution.conditions)


def test_solve_says_when_there_is_no_answer_or_only_part_of_one():
    assert solve("sum(x) <= sum(y)^a").verdict == "none"
    assert solve("2*sum(x) <= n^a * sum(x^2)^b").verdict == "none"
    assert solve("sum(x)^2 <~ sum(x^2)").verdict == "none"
    assert solve("sum(x*y) <~ sum(x^2) + 4*sum(y^2)").constant == "1/4"
    assert solve("sum(x^2) <= 2^a * sum(x)", assume="x <= 2").verdict == "unknown"
    for statement, unknowns in [
        ("sum(x^a) <= sum(x)", "a"),
        ("sum(x) <= n^(1/a)", "a"),
        ("sum(x) <= n^a", "x"),
    ]:
        with pytest.raises(InputError):
            solve(statement, unknowns)


@pytest.mark.parametrize(
    ("statement", "unknowns", "assume", "needed"),
    [
        ("mean(x) <= c * max(x)", "c", "x real", ["c >= 1"]),
        ("sum(x) < c * sum(x)", "c", "x >= 0", ["c > 1"]),
        ("sum(x)^2 <= c * n^a * sum(x^2)", "a, c", "n <= 4", []),
        ("sum(x)^2 <= c * n^a * sum(x^2)", "a, c", "n >= 2", ["a >= 1"]),
    ],
)
def test_a_best_constant_is_not_mistaken_for_the_whole_set(statement, unknowns, assume, needed):
    solution = solve(statement, unknowns, assume)
    assert (solution.verdict, solution.conditions) == ("unknown", needed)


def test_bounds_on_an_unknown_cut_the_set_but_make_no_best_choice():
    statement = "sum(x)^2 <= n^a * sum(x^2)"
    assert [corner.values for corner in solve(statement, assume="a <= 3").corners] == [{"a": 1}]
    assert solve(statement, assume="a < 1").verdict == "none"


def test_bound():
    found = bound("sum(x^2)", using=["sum(x)", "sum(x^4)"])
    assert [x.powers for x in found.upper] == [{"sum(x)": 2 * THIRD, "sum(x^4)": THIRD}]
    assert [x.result.statement for x in found.lower] == ["sum(x^2) >= sum(x^4)^(1/2)"]
    lower = bound("sum(x^2)", "sum(x), n, max(x)").lower
    assert {x.result.statement for x in lower} == {
        "sum(x^2) >= sum(x)^2 / n",
        "sum(x^2) >= max(x)^2",
    }
    assert "<= 4 * sum(x)^2" in bound("3*sum(x^2) + sum(x)^2", "sum(x)").upper[0].result.statement
    assert not bound("sum(x)", "sum(y)") and not bound("sum(x)", "sum(y)").reason


def test_a_cube_keeps_just_its_corners_under_cuts_that_touch_it():
    cube, signs = Polyhedron(5), list(itertools.product((-1, 1), repeat=5))
    cuts = [(5, *x) for x in signs]
    cuts += [(1, *(sign * (j == k) for j in range(5))) for k in range(5) for sign in (1, -1)]
    random.Random(0).shuffle(cuts)
    for cut in cuts:
        cube.cut(tuple(map(Fraction, cut)))
    assert sorted(cube.corners) == signs and not cube.directions
    assert len(cube.description()[1]) == 10


def test_the_conditions_and_corners_stand_when_time_runs_out(monkeypatch):
    def too_slow(_):
        raise clock.OutOfTimeError

    monkeypatch.setattr("prover.search.exponents.unknowns.decide_for_all", too_slow)
    solution = solve("sum(x) <= n^a * sum(x^2)^b")
    assert solution.verdict == "unknown" and "Time ran out" in solution.reason
    assert solution.conditions == ["b == 1/2", "a >= 1/2"] and solution.best.result


def test_a_polyhedron_agrees_with_its_cuts():
    rng = random.Random(0)
    grid = list(itertools.product(range(-3, 4), repeat=3))
    for _ in range(60):
        polyhedron = Polyhedron(3)
        cuts = [
            tuple(Fraction(rng.randint(-2, 2)) for _ in range(4)) for _ in range(rng.randint(1, 6))
        ]
        for cut in cuts:
            polyhedron.cut(cut)
        inside = [x for x in grid if not any(violates(x, cut) for cut in cuts)]
        assert not any(violates(corner, cut) for corner in polyhedron.corners for cut in cuts)
        assert polyhedron.corners or not inside
        if polyhedron.corners:
            equations, kept = polyhedron.description()
            kept += [tuple(sign * x for x in row) for row in equations for sign in (1, -1)]
            assert inside == [x for x in grid if not any(violates(x, cut) for cut in kept)]


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (
            "sum(p^(-1/3)*D^2) * norm(D, 1) / norm(p, 2/3) <= sum(D^2*p^(-2/3))^2",
            "sum(p^(-1/3)*D^2) * norm(D, 1)^2 / norm(p, 2/3) <= sum(D^2*p^(-2/3))^2",
        ),
        ("sum(x)^2 <= sum(x^2)", "sum(x)^2 <= n * sum(x^2)"),
        ("sum(x*y) <= sum(x^2) * sum(y^2)", "sum(x*y)^2 <= sum(x^2) * sum(y^2)"),
        ("sum(x)^2 <= 1/2 * n * sum(x^2)", "sum(x)^2 <= n * sum(x^2)"),
    ],
)
def test_a_repair(false, true):
    result = prove(false)
    assert check(result.repair.to_json()).statement == true and true in str(result)


@pytest.mark.parametrize("name", ["eq-1-1-as-printed", "vv-eq-1-1-as-printed"])
def test_eq_1_1_is_repaired_by_one_square(name):
    result = prove(case(name)["statement"], case(name)["assume"])
    assert result.repair and str(result).count("the power of") == 1
    assert re.search(r"power of norm\((D|Delta), 1\) from 1 to 2", str(result))


def test_a_repair_tells_every_change():
    told = " ".join(str(prove("2 * sum(x)^2 < sum(x^2)")).split())
    assert "n from 0 to 1, multiplying the larger side by 2 and allowing equality" in told


def test_a_board_with_one_power_spoiled_is_repaired_in_one_place():
    rng = random.Random(2)
    for _ in range(10):
        rows = [list(row) for row in won_board(rng, 2, 3)]
        rng.choice([row for row in rows if any(row[:-1])])[-1] *= 2
        result = prove(rows)
        assert result.repair and str(result).count("the power of") == 1


@pytest.mark.parametrize(
    ("statement", "assume", "condition", "equal", "unequal"),
    [
        ("sum(x*y)^2 <= sum(x^2)*sum(y^2)", [], "x is proportional to y", "x == 3*y", "x == y^2"),
        (
            "sum(x*y) <= sum(x^3)^(1/3)*sum(y^(3/2))^(2/3)",
            [],
            "x^2 is proportional to y",
            "y == 4*x^2",
            "x == y",
        ),
        ("sum(x)^2 <= n*sum(x^2)", [], "x is constant", "x == 5", "n == 2"),
        ("sum(x^2) <= sum(x)*max(x)", [], "x is constant", "x == 5", "n == 2"),
        (case("eq-1-3")["statement"], [], "n = 1", None, "x == y"),
        ("sum(x)^2 <= 2*n*sum(x^2)", [], "never", None, "x == 1"),
    ],
)
def test_when_equality_holds(statement, assume, condition, equal, unequal):
    assert condition in prove(statement, assume).equality
    equation = statement.replace("<=", "==").replace(">=", "==")
    assert prove(equation, unequal).verdict == "refuted"
    assert equal is None or prove(equation, equal).verdict != "refuted"


def test_analyze_finds_the_two_conditions_of_the_identity_tester():
    statistic = "((X - m*p)^2 - X) / p^(2/3)"
    analysis = analyze(statistic)
    assert analysis.verdict == "refuted" and analyze(statistic, analysis.sufficient)
    published = [
        "norm(p, 2/3) / norm(Delta, 1)^2",
        "norm(p, 2/3)^(1/3) / (norm(Delta, 1) * min(p)^(1/3))",
    ]
    for found, known in zip(analysis.sufficient, published, strict=True):
        assert prove(f"{found.removeprefix('m >= ')} == {known}", "p > 0")


def test_the_commands(capsys, compile_latex):
    assert main(["solve", "sum(x) <= n^a * sum(x^2)^b", "--for", "a,b"]) == 0
    assert "exactly when b = 1/2, a >= 1/2" in capsys.readouterr().out
    assert (
        main(["solve", "sum(x) <= sum(y)^a"]) == main(["bound", "sum(x)", "--using", "sum(y)"]) == 1
    )
    capsys.readouterr()
    assert main(["solve", "sum(x) <= C * n^a * max(x)", "--for", "a,C", "--format", "latex"]) == 0
    assert main(["bound", "sum(x^2)", "--using", "sum(x), sum(x^4)", "--format", "latex"]) == 0
    assert compile_latex(capsys.readouterr().out) == []
