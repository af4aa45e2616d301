"""Controls. They carry addresses and actions as attributes, which `assets/navigation.js` follows."""

import json
from typing import Any

from dash import dcc, html

from ..blocks import Button, Choice, Field, More
from ..view import joined, link

_MAX_BUTTON_LETTERS = 48  # options that need more room than this become a menu
_PADDING_LETTERS = 2  # what a button adds to its label


def attributes(**values: Any) -> dict[str, Any]:
    """HTML attributes from keywords: `aria_label` becomes `aria-label`."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def _choice(choice: Choice) -> Any:
    single = isinstance(choice.value, str)
    chosen = [choice.value] if isinstance(choice.value, str) else list(choice.value)
    cleared = dict.fromkeys(choice.clears)
    if single and sum(len(label) + _PADDING_LETTERS for label in choice.options.values()) > _MAX_BUTTON_LETTERS:
        options = [html.Option(label, value=value, selected=value in chosen) for value, label in choice.options.items()]
        menu = html.Select(
            options,
            name=choice.parameter,
            **attributes(data_value=choice.value, data_clears=" ".join(cleared), aria_label=choice.label),
        )
        return html.Label([html.Span(choice.label), menu], className="control")
    buttons = []
    for value, label in choice.options.items():
        after: str | list[str]
        if single:
            after = value
        elif value in chosen:
            after = [other for other in chosen if other != value]
        else:
            after = [*chosen, value]
        marks = attributes(
            data_go=link("", **{choice.parameter: after}, **cleared), aria_pressed=str(value in chosen).lower()
        )
        if not single:
            marks |= attributes(data_toggles=choice.parameter, data_item=joined([value]))
        style = {"--mark": choice.colours[value]} if value in choice.colours else None
        buttons.append(html.Button(label, style=style, **marks))
    group = html.Div(
        buttons, className="segments" if single else "ticks", role="group", **attributes(aria_label=choice.label)
    )
    return html.Div([html.Span(choice.label), group], className="control")


def _field(field: Field) -> Any:
    options: dict[str, Any] = {
        "type": "text",
        "placeholder": field.hint,
        "autoComplete": "off",
        "list": f"{field.parameter}-suggestions",
    }
    if field.limits:
        options = dict(zip(("min", "max", "step"), field.limits, strict=True), type="range")
    box = dcc.Input(id=f"field-{field.parameter}", name=field.parameter, value=field.value, **options)
    reading = [html.Output(field.value)] if field.limits else []
    return html.Label(
        [html.Span(field.label), html.Div([box, *reading], className="field")],
        className=f"control {field.parameter}",
        title=field.hint,
    )


def _off_default(choice: Choice) -> bool:
    default = choice.default or next(iter(choice.options), "")
    return isinstance(choice.value, str) and choice.value != default


def _more(more: More) -> Any:
    if not more.items:
        return None
    settings = html.Div([draw_control(item) for item in more.items], className="controls")
    notices = []
    for choice in more.items:
        if isinstance(choice, Choice) and _off_default(choice):
            words = f"{choice.label}: {choice.options[str(choice.value)]}"
            reset = html.A("Reset", href=link("", **{choice.parameter: None}))
            notices.append(html.Span([words, " ", reset], className="in-force"))
    return html.Div([html.Details([html.Summary("More"), settings]), *notices], className="more")


def draw_control(item: Any) -> Any:
    """A button, choice, field or `More` as a Dash component. What is one already passes through."""
    if isinstance(item, Button):
        target = attributes(data_go=item.link) if item.link else attributes(data_action=json.dumps(item.action))
        return html.Button(item.label, className="primary" if item.primary else "", title=item.hint, **target)
    if isinstance(item, Choice):
        return _choice(item)
    if isinstance(item, Field):
        return _field(item)
    if isinstance(item, More):
        return _more(item)
    return item
