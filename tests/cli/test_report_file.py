from types import SimpleNamespace

import pytest

from cli.actions.report_file import ReportFile


@pytest.mark.parametrize(
    ("name", "chosen", "asked"),
    [
        ("a.DOCX", None, "docx"),
        ("a.json", None, "json"),
        ("a.md", None, "md"),
        ("a.txt", None, "html"),
        ("a.md", "json", "json"),
    ],
)
def test_the_suffix_picks_the_format_unless_one_was_chosen(tmp_path, name, chosen, asked):
    jobs = SimpleNamespace(report=lambda job, suffix, view: suffix.encode())

    assert ReportFile(tmp_path / name, chosen).save(jobs, SimpleNamespace(step3=None, id="j")).read_text() == asked
