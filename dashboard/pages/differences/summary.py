"""How many loops differ, and why."""

from collections.abc import Iterator

import pandas as pd

from ....core.analyses.differences.reasons import REASONS, TELLING_RATIO, UNEXPLAINED
from ....core.analyses.differences.report import outcome
from ....core.analyses.differences.status import GAINED, KEPT, LOST
from ....core.pairs.coverage import name_some
from ...blocks import Block, Chart, Text
from ...figures.charts import Marks, bars
from ...view import View
from ...wording import counted
from .locus import locus_blocks
from .state import Shown

WHY = "What the other cell line has there"
_SHARE = "Share of the loops"


def _marks(view: View, shown: Shown, series: str) -> Marks:
    return Marks(series, {label: shown.colours(view)[status] for status, label in shown.labels.items()})


def _counts(shown: Shown, loops: pd.DataFrame) -> pd.Series:
    """By status in words, and reason."""
    statuses = pd.Categorical(loops["status"].map(shown.labels), shown.labels.values())
    return loops.groupby([statuses, "reason"], observed=True).size()


def _observed_reasons(view: View, shown: Shown) -> Chart:
    counts = _counts(shown, shown.loops).unstack(fill_value=0).reindex(columns=REASONS, fill_value=0).stack()
    table = counts.rename_axis(["Loops", WHY]).reset_index(name="Count").astype({"Loops": str})
    table[_SHARE] = table["Count"] / table.groupby("Loops")["Count"].transform("sum")
    caption = (
        f"An anchor is weaker, or the way blocked, where the Xi & Beer formula scores the other cell line's sites at "
        f"least {TELLING_RATIO} times lower; its largest term names the reason. Loops in both show how often that "
        f"happens without a loop being lost. {shown.caveat(view)}"
    )
    figure = bars(table, WHY, _SHARE, _marks(view, shown, "Loops"))
    return Chart(
        "reasons", f"Why observed loops differ between {shown.subject(view)}", figure, table, caption, wide=True
    )


def _predicted_reasons(view: View, shown: Shown) -> Chart:
    table = _counts(shown, shown.differing).rename_axis(["Status", "Reason"]).reset_index(name="Loops")
    table = table.sort_values(["Status", "Loops"], ascending=[True, False]).astype({"Status": str})
    caption = f"Each reason tells of the sample in which the loop is weaker. {shown.caveat(view)}"
    figure = bars(table, "Reason", "Loops", _marks(view, shown, "Status"), ",d", stacked=True)
    return Chart("reasons", f"Why predicted loops differ: {shown.subject(view)}", figure, table, caption, wide=True)


def _observed_outcome(shown: Shown) -> str:
    (first, second), counts, differing = shown.cells, shown.loops["status"].value_counts(), shown.differing
    words = (
        f"{first} has {counted(counts.get(LOST, 0), 'observed loop')} that {second} lacks and {counts.get(KEPT, 0):,} "
        f"that it has too; {counts.get(GAINED, 0):,} of {second}'s are not in {first}."
    )
    if differing.empty:
        return words
    explained = (differing["reason"] != UNEXPLAINED).sum()
    return f"{words} For {explained:,} of these {len(differing):,}, the other line lacks a site or has worse ones."


def summary(view: View) -> Iterator[Block]:
    """The numbers of loops that differ with the limits of the comparison; then the reasons, or a locus."""
    shown = Shown.of(view, asking=True)
    if not shown:
        return
    words = f"{outcome(shown.comparison, shown.loops)}." if shown.rule else _observed_outcome(shown)
    yield Text(f"{f'In {shown.locus}' if shown.locus else 'Over the genome'}, {words}", "lead")
    notes = " ".join(shown.comparison.notes(view.study, shown.result))
    if notes:
        yield Text(notes)
    if shown.result.uncompared:
        yield Text(f"Left out, as only one of the two has loops called there: {name_some(shown.result.uncompared)}.")
    if shown.locus:
        yield from locus_blocks(view, shown, shown.locus)
    elif shown.rule and len(shown.differing):
        yield _predicted_reasons(view, shown)
    elif not shown.rule and len(shown.loops):
        yield _observed_reasons(view, shown)
