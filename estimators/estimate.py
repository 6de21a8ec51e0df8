"""A number with an interval."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from estimators.arguments import a_fraction
from estimators.tables import Table, Tabular

Interval = tuple[float, float]


@dataclass(frozen=True, repr=False)
class Estimate(Tabular):
    """``float(estimate)`` is its value. ``notes`` say why its interval is wide, if it is."""

    name: str
    value: float
    _ends: Callable[[float], Interval] = field(compare=False)
    notes: Sequence[str] = field(default=(), compare=False)

    def __float__(self) -> float:
        return self.value

    def __int__(self) -> int:
        return int(self.value)

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification) if specification else str(self)

    def interval(self, level: float = 0.95) -> Interval:
        """Low and high, bias included. An end that the data can't bound is infinite."""
        low, high = self._ends(a_fraction(level, "the level"))
        return float(min(low, self.value)), float(max(high, self.value))

    def mapped(self, name: str, monotone: Callable[[float], float]) -> "Estimate":
        """The estimate of a function of this quantity, which rises or falls throughout."""

        def ends(level: float) -> Interval:
            low, high = sorted(map(monotone, self.interval(level)))
            return low, high

        return Estimate(name, monotone(self.value), ends, self.notes)

    def table(self) -> Table:
        return estimates_table([self])

    def __repr__(self) -> str:
        return f"<Estimate of {self.name}: {self.value:.6g}>"


def estimates_table(estimates: list[Estimate], level: float = 0.95, caption: str = "") -> Table:
    rows = [(estimate.name, estimate.value, *estimate.interval(level)) for estimate in estimates]
    reasons = dict.fromkeys(note for estimate in estimates for note in estimate.notes)
    return Table(("quantity", "estimate", "low", "high"), rows, caption, footnote(level, reasons))


def footnote(level: float, notes: Iterable[str]) -> str:
    """The note under a table of intervals: their level, and any reasons why they are wide."""
    return "\n".join([f"Low and high are the ends of a {100 * level:g}% interval.", *notes])
