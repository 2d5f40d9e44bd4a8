"""Makes a page of its words and rules. The words are let go here, so that a long document takes little memory."""

from collections.abc import Sequence
from dataclasses import replace

from roundtable.documents.pages.page import CHECKED, UNCHECKED, Box, Page, Text
from roundtable.documents.pages.ruled import merged_rules, ruled_tables
from roundtable.documents.pages.spans import line_of, rows_of, spans_of, strike, with_markers_joined, with_rivers_closed


def compose(width: float, height: float, words: Sequence[Text], rules: Sequence[Box], is_scan: bool) -> Page:
    strike(words, [rule for rule in rules if rule.width > rule.height])
    across, down = merged_rules(rules)
    tables, loose = ruled_tables(across, down, words, width * height)
    spans = with_markers_joined(with_rivers_closed(spans_of(loose), 5 if is_scan else 3))
    if any(span.field_name is not None for span in spans):
        spans = _with_fields_labelled(spans)
    return Page(width, height, spans, tables, across, is_scan=is_scan)


def _with_fields_labelled(spans: Sequence[Text]) -> list[Text]:
    """A label is to the left of its field or else above it. Several fields after one label are a table's row."""
    done: list[Text] = []
    for row in rows_of(spans):
        above, start = done[-12:], len(done)
        for at, span in enumerate(row):
            left = done[-1] if len(done) > start else None
            is_in_row = any(each.field_name is not None for each in row[at + 1 : at + 2])
            if span.field_name is None or (span.text[0] in (CHECKED, UNCHECKED) and len(span.text) > 1):
                done.append(span)
            elif left and left.field_name is None and not is_in_row:
                done[-1] = _labelled(left.text, span, line_of([left, span]))
            elif label := _label_above(span, above, done):
                done.remove(label)
                start -= 1
                done.append(_labelled(label.text, span, span))
            else:
                done.append(_labelled(span.field_name, span, span) if len(row) == 1 else span)
    return done


def _label_above(value: Text, above: Sequence[Text], unused: Sequence[Text]) -> Text | None:
    for label in reversed(above):
        is_over = abs(label.left - value.left) < label.size and value.top - label.bottom < 1.5 * label.size
        if is_over and label.field_name is None and label in unused:
            return label
    return None


def _labelled(label: str, value: Text, place: Text) -> Text:
    label = label.rstrip("_ ")
    colon = "" if not label or label.endswith((":", "：", "?", "？", "$", "£", "€", "¥")) else ":"
    text = f"{label}{colon} {value.text}".strip()
    return replace(place, text=text, is_bold=False)
