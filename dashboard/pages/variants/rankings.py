"""The sections on whole rankings: how to make one, what it found, its table, and the list of those stored."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

import pandas as pd
from dash import html

from ....core.analyses.prediction.tasks import can_predict
from ....core.analyses.variants.consequences import Status
from ....core.analyses.variants.genes import NOTABLE_CHANGE
from ....core.analyses.variants.network_scores import NETWORK_CHANGE, allele_network
from ....core.analyses.variants.stored import Standing, StoredRanking
from ....core.io.alleles import Kind
from ...blocks import Block, Button, Choice, Controls, Field, Table, Text
from ...components.controls import attributes
from ...settings import CELL_LINE
from ...view import View, link
from ...wording import EARLIER, counted
from ..model_names import model_words
from . import state
from .words import MEANINGS, variant_words

_STANDINGS: dict[Standing, str] = {
    "current": "up to date",
    "earlier method": EARLIER,
    "other inputs": "from other files or settings",
}
_HINT = "chr20:328,545 C>A or chr8:128M-129M inversion"
# In pixels, so that all up to the genes shows on a small laptop.
_COLUMN_WIDTHS = {
    "Rank": 85, "Variant": 110, "Change": 95, "Binding change": 95, "Network change": 95, "Predicted change": 100,
    "Genes": 200,
}  # fmt: skip


def _made(ranking: StoredRanking) -> str:
    return f"{datetime.fromisoformat(ranking.about['made']):%Y-%m-%d %H:%M}"


def _pick_ranking(view: View, cell: str) -> Choice:
    """A menu of the cell line's rankings. Without one on show, it opens on an entry that stands for none."""
    of_cell = [each for each in state.rankings(view).values() if each.cell == cell]
    options = {each.key: f"{each.report.file} ({_made(each)})" for each in of_cell}
    shown = None if state.is_awaited(view) else state.ranking(view)
    if not (shown and shown.key in options):
        return Choice("Stored ranking", "ranking", {"": "None", **options}, "", clears=["variant", "status", "row"])
    return Choice("Stored ranking", "ranking", options, shown.key, clears=["status", "row"])


def controls(view: View) -> Iterator[Block]:
    """The cell line, and the two ways to give variants."""
    cell = replace(view.pick("Cell line", "cell", view.study.cells), value=state.cell(view), clears=state.OF_A_RANKING)
    typed = Field("Type or paste one variant", "variant", view.text("variant"), _HINT)
    upload = [
        html.Button(
            "Upload a file of variants", **attributes(data_upload="rank-variants"), title="VCF, BED or a table"
        ),
        html.Span(id="upload-status", className="field"),
    ]
    yield Controls([cell, _pick_ranking(view, state.cell(view)), typed, *([] if view.session.read_only else upload)])
    if state.is_awaited(view):
        yield Text("The variants are being ranked, and will appear here. The bar below shows the progress.", "lead")
    elif view.text("ranking") and view.text("ranking") not in state.rankings(view):
        words = "The ranking that this address names is not in the study. It failed, or was cancelled or removed."
        yield Text(words, "warning", ("Dismiss", link("", **dict.fromkeys(state.OF_A_RANKING))))


def _title(view: View, shown: StoredRanking, what: str) -> str:
    standing = shown.standing(view.study)
    mark = "" if standing == "current" else f" ({_STANDINGS[standing]})"
    return f"{what} {shown.report.file} in {shown.cell}{mark}"


def _settings(view: View, shown: StoredRanking) -> dict[str, str]:
    standing = shown.standing(view.study)
    model = model_words(state.prediction(view).model) if standing == "current" else _STANDINGS[standing]
    return {CELL_LINE: shown.cell, "Model": model}


def _sentence(shown: StoredRanking) -> str:
    changing = shown.listed[shown.listed["predicted_change"] >= NOTABLE_CHANGE]
    total = counted(sum(shown.about["statuses"].values()), "variant")
    if changing.empty:
        return f"{shown.report.file} has {total}, and none is predicted to change a loop in {shown.cell}."
    worst_cases = (changing["status"] == Status.WORST_CASE).sum()
    share = ""
    if worst_cases:
        share = ", in the worst case" if worst_cases == len(changing) else f", {worst_cases:,} only in the worst case"
    return (
        f"{shown.report.file} has {total}, and {len(changing):,} could change loops in {shown.cell}{share}. "
        f"The largest predicted change is that of {variant_words(next(changing.itertuples()))}."
    )


def _statuses(view: View, shown: StoredRanking) -> Table:
    counts = shown.about["statuses"]
    rows = [(str(status), counts[status], meaning) for status, meaning in MEANINGS.items() if status in counts]
    caption = " ".join([f"Read as: {shown.report.layout}.", *shown.report.notes, "Click a status to list its rows."])
    return Table(
        "statuses",
        _title(view, shown, "Every row of"),
        pd.DataFrame(rows, columns=["Status", "Variants", "Meaning"]),
        caption,
        link=lambda row: link(ranking=shown.key, status=row["Status"], row=None),
        settings=_settings(view, shown),
    )


def summary(view: View) -> Iterator[Block]:
    """One sentence on the ranking, and what became of every row of its file."""
    shown = state.ranking(view)
    if not shown:
        return
    yield Text(_sentence(shown), "lead")
    standing = shown.standing(view.study)
    if standing != "current":
        words = f"This ranking is {_STANDINGS[standing]}. Renew it to get today's numbers and to see single variants."
        yield Text(words, "warning")
        if not view.session.read_only:
            cell = state.cell(view)
            yield Controls([Button(f"Renew it in {cell}", action=["rank-again", shown.key, cell], primary=True)])
    elif not (shown.network_track or view.session.read_only) and allele_network(view.study, shown.cell):
        yield Controls(
            [Button("Add the binding network's allele scores", action=["rank-again", shown.key, shown.cell])]
        )
    yield _statuses(view, shown)


def _as_read(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows as people read them: numbered and counted from 1. A SNP or an indel starts where its alleles do."""
    spelled = rows["kind"].isin([Kind.SUBSTITUTION, Kind.INDEL]) & (rows["ref"] != "")
    columns = {
        "Rank": rows.index + 1,
        "Variant": rows["name"].replace(".", ""),
        "Chromosome": rows["chrom"],
        "Start": rows["position"].where(spelled, rows["start"]) + 1,
        "Change": (rows["ref"] + ">" + rows["alt"]).where(spelled, rows["kind"]),
        "Status": rows["status"],
        "Binding change": rows["binding_change"],
        **({"Network change": rows[NETWORK_CHANGE]} if NETWORK_CHANGE in rows else {}),
        "Predicted change": rows["predicted_change"],
        "Genes": rows["genes"],
        "Score lost": rows["lost"],
        "Score gained": rows["gained"],
        "End": rows["end"],
        "Sites hit": rows["sites_hit"],
        "Taken as": rows["edit"],
    }
    return pd.DataFrame(columns)


def ranked_table(view: View) -> Iterator[Block]:
    """The variants, the largest predicted change first."""
    shown = state.ranking(view)
    if not shown:
        return
    rows, which = state.rows(view, shown), "Ranked variants of"
    if view.text("status") and len(rows):
        status = rows["status"].iloc[0]
        which = f"Variants with the status “{status}” of"
        yield Text(f"Only the status “{status}” is listed.", link=("Back to the ranking.", link(status=None, row=None)))
    if len(rows):
        caption = (
            f"Predictions, not measurements. A variant could change loops from a predicted change of {NOTABLE_CHANGE}. "
            "A worst case takes the site as lost. Positions are 1-based. Click a row to see its motif, loops and genes."
        )
        if shown.network_track:
            caption += f" The network change is for {shown.network_track}; the ranking does not use it."
        yield Table(
            "variants",
            _title(view, shown, which),
            _as_read(rows),
            caption,
            link=lambda row: link(ranking=shown.key, row=row["Rank"]) + "#chosen",
            long=True,
            widths=_COLUMN_WIDTHS,
            settings=_settings(view, shown),
        )


def _buttons(view: View, shown: StoredRanking) -> Iterator[Block]:
    named = f"{shown.report.file} in {shown.cell}"
    if view.text("remove") == shown.key:
        yield Text(f"Remove the ranking of {named}? This cannot be undone. The file itself stays.", "warning")
        keep = Button("Keep it", link(remove=None))
        yield Controls([keep, Button("Remove it", action=["remove-ranking", shown.key])])
        return
    stored = state.rankings(view)
    others = [cell for cell in view.study.cells if can_predict(view.study, cell) and shown.key_in(cell) not in stored]
    buttons = [Button(f"Rank them in {cell} too", action=["rank-again", shown.key, cell]) for cell in others]
    yield Controls([Button(f"Remove the ranking of {named}", link(remove=shown.key)), *buttons])


def stored_list(view: View) -> Iterator[Block]:
    """The study's rankings, and what can be done with the one on show."""
    stored = list(state.rankings(view).values())
    if not stored:
        return
    rows = [
        {
            "File": each.report.file,
            CELL_LINE: each.cell,
            "Variants": sum(each.about["statuses"].values()),
            "Ranked on": _made(each),
            "State": _STANDINGS[each.standing(view.study)],
            "Key": each.key,
        }
        for each in stored
    ]
    table, shown = pd.DataFrame(rows), None if state.is_awaited(view) else state.ranking(view)
    yield Table(
        "rankings",
        "Stored rankings",
        table,
        "They stay in the study, whether they were made here or by the command loopscope variants.",
        shown=table.drop(columns="Key"),
        link=lambda row: link("/variants", cell=row[CELL_LINE], ranking=row["Key"]),
        best=frozenset((place, "File") for place, each in enumerate(stored) if shown and each.key == shown.key),
    )
    if shown and not view.session.read_only:
        yield from _buttons(view, shown)
