"""Random pure products, whose answers are known by construction."""

import random
from fractions import Fraction

import networkx as nx
import pytest
from generators import board_of_size, lost_board, rows_as_text, won_board
from oracle import confirm_refutation

from prover import Result, check, prove
from prover.language.reading import read
from prover.matrices import echelon
from prover.search.decide import decide
from prover.search.linear import program, solver
from prover.search.linear.refinement import refine
from prover.search.linear.simplex import Feasible, solve_equations


@pytest.mark.parametrize("seed", range(60))
def test_a_board_of_legal_moves_is_proved(seed):
    rng = random.Random(seed)
    rows = won_board(rng, rng.randint(1, 10), rng.randint(1, 4))
    result = prove(rows)
    assert result.verdict == check(result.to_json()).verdict == "proved"


@pytest.mark.parametrize("digits", [0, 3, 9, 12, 16, 20])
@pytest.mark.parametrize("seed", range(8))
def test_a_planted_violation_is_refuted(seed, digits):
    rng = random.Random(seed)
    rows = lost_board(rng, rng.randint(1, 5), rng.randint(1, 3), Fraction(1, 10**digits))
    result = check(prove(rows).to_json())
    assert result.verdict == "refuted"
    assert result.family
    confirm_refutation(result, rows_as_text(rows))


@pytest.mark.parametrize("seed", range(30))
def test_a_nudged_board_is_always_decided(seed):
    rng = random.Random(seed)
    rows = [list(row) for row in won_board(rng, rng.randint(2, 8), 2)]
    nudge = Fraction(rng.choice([-1, 1]), 10 ** rng.choice([8, 13, 20]))
    pegs = [rng.choice(rows) for _ in range(2)]
    # Moving two pegs against each other keeps the degrees, so scaling alone can't decide it.
    pegs[0][0] += nudge / pegs[0][-1]
    pegs[1][0] -= nudge / pegs[1][-1]
    result = prove(rows)
    assert check(result.to_json()).verdict == result.verdict
    if not result:
        confirm_refutation(result, rows_as_text(rows))


@pytest.mark.parametrize("kind", ["true", "false", "skewed false"])
def test_a_large_board(kind):
    result = check(prove(board_of_size(random.Random(0), 150, kind)).to_json())
    assert bool(result) == (kind == "true")


def test_a_large_board_is_decided_a_hair_from_the_edge():
    rows = lost_board(random.Random(0), 25, 2, Fraction(1, 10**20), reach=12)
    sheared = [(7 * x + 3 * y, 5 * y - 11 * x, weight) for x, y, weight in rows]
    assert check(prove(sheared).to_json()).verdict == "refuted"


def test_a_huge_board_that_is_a_hair_from_homogeneous_is_refuted():
    rows = [*won_board(random.Random(0), 300, 2, reach=40), (1, 0, Fraction(1, 10**20))]
    assert "degree" in prove(rows).reason


def skewed(rows):
    return [(10 * x + 9 * y, x + y, weight) for x, y, weight in rows]


@pytest.mark.parametrize(("sign", "verdict"), [(1, "refuted"), (-1, "proved")])
def test_a_hair_on_either_side_of_the_edge_needs_no_exact_pivots(sign, verdict, monkeypatch):
    monkeypatch.delattr(program, "solve_exactly")
    rows = lost_board(random.Random(2), 35, 2, Fraction(sign, 10**20), reach=16)
    assert check(prove(skewed(rows)).to_json()).verdict == verdict


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("mean(x)^2 < mean(x^2)", "refuted"),
        ("norm(x, 1) * norm(y, 3) <= sqrt(2) * n * norm(x, 2) * norm(y, 4)", "proved"),
        ("norm(x, 1) * norm(y, 3) <= 10^9 * n^(1/2) * norm(x, 2) * norm(y, 4)", "refuted"),
        ("sum(x^(3 - 1/2)) * sum(1/x) * sum(y) >~ sum(x) * sum(x*y) * n^(1/2)", "refuted"),
        ("(-2)^2 * sum(x)^2 * sum(y)^2 <= 3 * n^2 * sum(x^2) * sum(y^2)", "refuted"),
        ("sum(x)^2 * sum(y)^2 * (sum(x) - n)^0 <= n * sum(x^2) * sum(y^2)", "refuted"),
    ],
)
def test_a_product_is_decided_however_it_is_written(statement, verdict):
    result = check(prove(statement).to_json())
    assert result.verdict == verdict
    if result.counterexample:
        confirm_refutation(result, statement)


@pytest.mark.parametrize("seed", range(25))
def test_the_board_decides_a_product_with_minima_and_maxima(seed):
    rng, factors, degree = random.Random(seed), [], 0
    for kind in ["min", *rng.choices(["sum", "sum", "max"], k=3)]:
        inner, outer = rng.choice([-2, -1, 1, 2, 3]), Fraction(rng.choice([-2, 1, 2, 5]), 3)
        factors.append(f"{kind}(x^({inner}))^({outer})")
        degree += inner * outer
    statement = f"{' * '.join(factors)} >= {rng.choice(['min', 'max'])}(x)^({degree})"
    result = Result(decide(read(statement, []).statement, thorough=False))
    assert result.verdict != "unknown"
    if not result:
        confirm_refutation(result, statement)


def test_refinement_gives_the_exact_solution_or_the_miss():
    rng = random.Random(0)
    columns = [
        {
            row: Fraction(rng.randint(1, 99), rng.randint(1, 9))
            for row in {k, *rng.sample(range(60), 3)}
        }
        for k in range(60)
    ]

    def target(values):
        return {
            row: sum(c.get(row, 0) * x for c, x in zip(columns, values, strict=True))
            for row in range(60)
        }

    x = [Fraction(rng.randint(1, 99), rng.randint(1, 99)) for _ in columns]
    assert refine(columns, target(x), 60) == x
    hair = Fraction(1, 10**30)
    assert refine(columns[1:], target([hair, *x[1:]]), 60).clear.all()
    assert refine(columns, target([-hair, *x[1:]]), 60).clear.tolist() == [False] + [True] * 59


@pytest.mark.parametrize("seed", range(40))
def test_elimination_gives_a_solution_or_prices_that_rule_one_out(seed):
    rng = random.Random(seed)
    columns = [{row: Fraction(rng.randint(-2, 2)) for row in range(4)} for _ in range(3)]
    x = [Fraction(rng.randint(-1, 4)) for _ in columns]
    target = {row: sum(c[row] * x for c, x in zip(columns, x, strict=True)) for row in range(4)}
    target[0] += seed % 4 == 0
    outcome = solve_equations(columns, target, 4)
    assert (outcome is None) == (len(echelon([list(c.values()) for c in columns])) < 3)
    if isinstance(outcome, Feasible):
        assert all(value > 0 for value in outcome.values.values())
        for row, wanted in target.items():
            assert sum(columns[k][row] * x for k, x in outcome.values.items()) == wanted
    elif outcome:
        *costs, worth = (
            sum(price * column[row] for row, price in outcome.prices.items())
            for column in (*columns, target)
        )
        assert max(costs) <= 0 < worth


@pytest.mark.parametrize("digits", [160, 1000])
def test_a_violation_of_any_size_is_refuted(digits):
    rows = [(-2, -1), (-1, 3), (0, -2 - Fraction(1, 10**digits)), (1, 3), (2, -1)]
    assert check(prove(rows).to_json()).verdict == "refuted"


def test_exact_pivots_decide_when_the_solver_fails(monkeypatch):
    monkeypatch.setattr(solver, "attempt", lambda *_, **__: False)
    rng = random.Random(0)
    assert prove(won_board(rng, 8, 2)).verdict == "proved"
    assert prove(lost_board(rng, 4, 2, Fraction(1, 10**12))).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("sum(x)^2 <= (1 - 10^-30) * n * sum(x^2)", "refuted"),
        ("sum(x)^2 < (1 + 10^-30) * n * sum(x^2)", "proved"),
        ("sqrt(2*sum(x)) < sqrt(2) * sqrt(sum(x))", "refuted"),
        ("sqrt(6) * sum(x) <= sqrt(2) * sqrt(3*n*sum(x^2))", "proved"),
        ("sum(x)/sum(y) > -1", "proved"),
        ("sum(x)/sum(y) <= 0", "refuted"),
        ("sum(x)/sum(y) >= 10^-400", "refuted"),
        ("sum(x^(10^400)) * sum(x^(-10^400)) >= n^2", "proved"),
        ("n^(10^-400) <= 2", "refuted"),
        ("norm(x, 2)^2 <= norm(x, 1e-400) * norm(x, inf)", "proved"),
        ("1 <= 2", "proved"),
        ("2 < 2", "refuted"),
    ],
)
def test_constants_are_decided_exactly(statement, verdict):
    assert check(prove(statement).to_json()).verdict == verdict


def test_numbers_beyond_floats_end_in_a_verdict():
    tiny = "sum(x^-1)^-2 * sum(x^(3/2))^(1 - 10^-25) * mean(y^4)^(10^-200)"
    assert prove(f"10^50 * sum(x^-2)^2 >= sqrt(3) * {tiny}").verdict == "refuted"
    assert prove("3*sum(x) <= sum(x^1e400) + 2*n").verdict != "proved"
    assert prove("Var(X) <= 3/4", "0 <= X <= 1e4400").verdict == "refuted"


def test_the_graph_is_acyclic_and_in_the_order_of_the_text():
    graph = prove(won_board(random.Random(3), 8, 2)).graph()
    order = list(graph)
    assert nx.is_directed_acyclic_graph(graph)
    assert all(order.index(source) < order.index(target) for source, target in graph.edges)
    squares = prove("sum(x*y)^2 <= sum(x^2) * sum(y^2)").graph()
    assert set(squares.predecessors("S1")) == {"sum(x^2)", "sum(y^2)"}
    assert squares.nodes["S1"]["bounds"] == "sum(x*y)"


def test_a_large_proof_and_a_wide_counterexample_compile(compile_latex):
    rng = random.Random(1)
    results = [prove(won_board(rng, 12, 3)), prove(lost_board(rng, 6, 4, Fraction(1, 10**6)))]
    results.append(prove(f"sum(x^{7**120}) <= {7**90}/{6**90} * sum(x)^{7**120}"))
    assert compile_latex("\n\n".join(result.latex() for result in results)) == []


def test_a_board_whose_moves_all_cost_nothing_is_solved_beside_one_with_constants():
    left = "min(sum(x^4), 2)/2 + (1 + norm(x^4, 3))^3*sum(x^(1/3))/2"
    assert prove(f"{left} < norm(1/x, 3)", ["sum(x) == 1"]).verdict == "refuted"
