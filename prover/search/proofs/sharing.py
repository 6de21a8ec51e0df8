"""Which boards' solutions to try, when the constant matters.

The terms of the smaller side (needs) share those of the larger (resources) through AM-GM. The
best constant is a relative-entropy program. It is solved in floats, and its weights are then
rounded to fractions, ever finer, and made exact by the linear program.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from prover.kernel.ratios import Exponent
from prover.search.floats import Floats
from prover.search.linear.program import Program
from prover.search.linear.solver import attempt
from prover.search.proofs.board import Board
from prover.search.proofs.knowledge import Link, log_coefficient

Solution = dict[int, Exponent]

DENOMINATORS = (12, 100, 2000, 10**6)
_PIN_COST = 1e3
_STRICT_BONUS = 1e-3


def solutions(boards: Sequence[Board], *, strict: bool, thorough: bool) -> Iterator[list[Solution]]:
    """One solution for each board at a time, from the quickest to find to the sharpest."""
    first = []
    for board in boards:
        costs = board.costs() if board.program.has_choice else np.zeros(0)
        solution = board.program.solve(costs, thorough=thorough, any_will_do=board.is_plain)
        if solution is None:
            return
        first.append(solution)
    yield first
    resources = len(boards[0].resources)
    if strict and any(map(_strict_columns, boards)):
        yield from _all([_favouring_strict(board) for board in boards])
    if len(boards) > 1 and resources > 1:
        yield from _all(_tight_at_ones(boards))
    if resources > 1 or any(board.mixtures() for board in boards):
        yield from _rounded_optimum(boards)
    elif any(any(board.log_constants[1:]) for board in boards):
        yield from _all(
            [b.program.solve(_sharpened(b.costs(tidy=False)), thorough=False) for b in boards]
        )


def _all(found: Sequence[Solution | None]) -> Iterator[list[Solution]]:
    if None not in found:
        yield [solution for solution in found if solution is not None]


def _sharpened(costs: Floats) -> Floats:
    largest = float(abs(costs).max())
    return costs * (1e4 / largest) if largest else costs


def _strict_columns(board: Board) -> list[int]:
    links = [(k, source) for k, (_, source) in enumerate(board.roles) if isinstance(source, Link)]
    return [k for k, link in links if link.lemma.op == "<"]


def _favouring_strict(board: Board) -> Solution | None:
    costs = board.costs()
    for column in _strict_columns(board):
        costs[column] = board.log_constants[column] - _STRICT_BONUS
    return board.program.solve(costs, thorough=False)


def _tight_at_ones(boards: Sequence[Board]) -> list[Solution | None]:
    """Most sharp inequalities are equalities where every term's product is 1. There the
    resources' coefficients cap the weights, which is linear."""
    resources = boards[0].resources
    columns: list[dict[int, Exponent]] = [{row: Fraction(1)} for row in range(len(resources))]
    target: dict[int, Exponent] = {
        row: resource.single()[1] for row, resource in enumerate(resources)
    }
    costs, rows, starts = [0.0] * len(resources), len(resources), []
    for board in boards:
        starts.append(len(columns))
        columns += [
            {rows + row: x for row, x in column.items()}
            for column in board.program.copied_columns()
        ]
        for row in range(len(resources)):
            columns[starts[-1] + row][row] = board.need.single()[1]
        target |= {rows + row: x for row, x in board.target.items()}
        costs += [0.0] * len(resources) + board.costs()[len(resources) :].tolist()
        rows += board.program.rows
    joint = Program(rows, columns, target).solve(np.array(costs), thorough=False)
    if joint is None:
        return [None]
    return [
        {k - start: x for k, x in joint.items() if 0 <= k - start < len(board.program)}
        for board, start in zip(boards, starts, strict=True)
    ]


def _rounded_optimum(boards: Sequence[Board]) -> Iterator[list[Solution]]:
    import cvxpy as cp

    count = len(boards[0].resources)
    usage = cp.Variable((len(boards), count), nonneg=True)
    excess = cp.Variable()
    variables = [cp.Variable(len(board.program), nonneg=True) for board in boards]
    constraints = [cp.sum(usage, axis=0) <= 1]
    for row, (board, x) in enumerate(zip(boards, variables, strict=True)):
        log_factor = log_coefficient(board.need) + board.costs(tidy=False) @ x
        log_factor += cp.sum(cp.rel_entr(x[:count], usage[row]))
        for parts in board.mixtures():
            log_factor += cp.sum(cp.rel_entr(x[parts], cp.sum(x[parts]) * np.ones(len(parts))))
        # The cap keeps the optimum finite where multipliers can grow for free.
        cap = 100 * (1 + abs(board.program.rough_target).sum())
        constraints += [board.program.matrix @ x == board.program.rough_target]
        constraints += [log_factor <= excess, cp.sum(x) <= cap]
    if not attempt(cp.Problem(cp.Minimize(excess), constraints), cp.CLARABEL):
        return
    if excess.value is None or excess.value > 1e-5:
        return
    for denominator in DENOMINATORS:
        pairs = zip(boards, variables, strict=True)
        yield from _all([_pinned(b, np.asarray(x.value), denominator) for b, x in pairs])


def _pinned(board: Board, optimum: Floats, denominator: int) -> Solution | None:
    """An exact solution whose AM-GM weights are as near as can be to the rounded optimum's."""
    columns, target = board.program.copied_columns(), dict(board.target)
    costs, rows = board.costs().tolist(), board.program.rows
    for parts in [list(range(len(board.resources))), *board.mixtures()]:
        whole = optimum[parts].sum()
        for pinned in parts[1:] if whole > 1e-6 else []:
            # Ratios are pinned, not sizes: the linear program has the last word on those.
            share = Fraction(optimum[pinned] / whole).limit_denominator(denominator)
            for column in parts:
                columns[column][rows] = (column == pinned) - share
            columns += [{rows: Fraction(1)}, {rows: Fraction(-1)}]
            costs += [_PIN_COST, _PIN_COST]
            rows += 1
        if whole > 1e-6 and parts[0] >= len(board.resources):
            for column in parts:
                costs[column] += np.log(max(optimum[column] / whole, 1e-9))
    solution = Program(rows, columns, target).solve(np.array(costs), thorough=False)
    return solution and {k: x for k, x in solution.items() if k < len(board.program)}
