import os
import shutil
import subprocess
from io import BytesIO

import pytest
from openpyxl import load_workbook

from roundtable.worksheet.computing import compute
from roundtable.worksheet.excel import as_xlsx
from roundtable.worksheet.lines import Change, Line
from roundtable.worksheet.sheet import Entry
from tests.support.worksheets import business

pytestmark = pytest.mark.process

HOSTILE = '=HYPERLINK("http://localhost", "x")'
MORE = [
    Line(name="Q1", label=HOSTILE, unit="+1", basis="@SUM(1)", value=0.08),
    Line(name="月供", unit="元", formula="-PMT(Q1 / 12, 36, fit_0) + IFS(Q1 > 1, 5, TRUE, 7)"),
    Line(name="r", formula='IRR(flow) + SUMPRODUCT(flow, flow) / 10^6 + COUNTIF(flow, ">0") + (Q1 > 0)'),
    Line(name="flow", formula="IF(t = 1, -rent_0, price_0 * 400)", periods=6),
]
SHEET = business().after(Entry(2, "data", Change(lines=MORE)))


def named_values(book):
    def values(sheet, cells):
        found = book[sheet][cells.replace("$", "")]
        return [cell.value for (cell,) in found] if isinstance(found, tuple) else found.value

    return {name.removesuffix(".value"): values(*next(each.destinations)) for name, each in book.defined_names.items()}


async def test_the_file_has_live_formulas_saved_values_and_words_as_text():
    worksheet = await compute(SHEET, "zh", analyse=False)
    content = as_xlsx(worksheet, "zh")
    formulas, saved = (load_workbook(BytesIO(content), data_only=data_only) for data_only in (False, True))
    assert named_values(formulas)["npv"] == "=INDEX(worth_0, 60)"
    assert named_values(saved) == {line.name: pytest.approx(line.value) for line in worksheet.lines}
    [row] = [row for row in formulas["测算表"] if row[0].value == HOSTILE]
    assert [(cell.value, cell.data_type) for cell in (row[0], row[3], row[6])] == [
        (HOSTILE, "s"),
        ("+1", "s"),
        ("@SUM(1)", "s"),
    ]


async def test_libreoffice_recalculates_it_to_our_numbers(tmp_path):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("LibreOffice is not installed.")
    # Saved again by openpyxl, it has lost its saved values, and has another rent.
    book = load_workbook(BytesIO(as_xlsx(await compute(SHEET, "en", analyse=False), "en")))
    sheet, cell = next(book.defined_names["rent_0"].destinations)
    book[sheet][cell.replace("$", "")] = 39_000
    book.save(tmp_path / "changed.xlsx")
    command = [
        "soffice",
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "xlsx",
    ]
    subprocess.run([*command, "--outdir", "out", "changed.xlsx"], cwd=tmp_path, check=True, capture_output=True)  # noqa: ASYNC221
    ours = await compute(SHEET.trying({"rent_0": 39_000}), "en", analyse=False)
    theirs = named_values(load_workbook(tmp_path / "out" / "changed.xlsx", data_only=True))
    assert theirs == {line.name: pytest.approx(line.value) for line in ours.lines}
