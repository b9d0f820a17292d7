"""What a benchmark gives, and the table that sets it beside its target."""

from dataclasses import dataclass

GROWTH = 12  # Ten times the work may take this many times as long.


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str  # Times are always given in "s".
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self):
        return shown(self.value, self.unit)

    @property
    def target(self):
        if self.at_most is not None:
            return f"≤ {shown(self.at_most, self.unit)}"
        return "" if self.at_least is None else f"≥ {shown(self.at_least, self.unit)}"

    @property
    def missed(self):
        too_much = self.at_most is not None and self.value > self.at_most
        return too_much or (self.at_least is not None and self.value < self.at_least)


@dataclass(frozen=True)
class Growth:
    """One job at its usual size and at ten times that. `limit` is for the usual size."""

    work: str
    usual: float
    tenfold: float
    limit: float | None = None

    def __str__(self):
        ratio = self.tenfold / self.usual
        return f"{shown(self.usual, 's')} → {shown(self.tenfold, 's')} ({shown(ratio, '×')})"

    @property
    def target(self):
        return f"≤ {shown(self.limit, 's')}, ≤ {GROWTH}×" if self.limit else f"≤ {GROWTH}×"

    @property
    def missed(self):
        return self.tenfold > GROWTH * self.usual or self.usual > (self.limit or self.usual)


def growth(usual, tenfold):
    """From two mappings of the same jobs to their times."""
    return [Growth(work, usual[work], tenfold[work]) for work in usual]


def table(by_engine):
    """In Markdown, with a column for each engine."""
    rows = {}
    for engine, figures in by_engine.items():
        for figure in figures:
            rows.setdefault(figure.work, {})[engine] = figure
    lines = [["Work", *by_engine, "Target", "Met"], ["---"] * (len(by_engine) + 3)]
    for work, found in rows.items():
        target = next(iter(found.values())).target
        figures = [str(found.get(engine, "")) for engine in by_engine]
        lines.append([work, *figures, target, target and _verdict(found)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _verdict(found):
    missed = [engine for engine, figure in found.items() if figure.missed]
    if not missed:
        return "yes"
    return "**no**" if len(missed) == len(found) else f"**not on {missed[0]}**"


def shown(value, unit):
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2):.3g}"
    return f"{number}{unit}" if unit in ("×", "%", "/s") else f"{number} {unit}"
