import json
import zipfile

import pytest

from tests.support.worksheets import LEASE, building


def test_a_worksheet_is_printed_tried_and_saved(service, roundtable, shared_provider, tmp_path):
    shared_provider.script = building(LEASE)
    job = service.api.wait(service.api.start())["id"]

    printed = roundtable("jobs", "worksheet", job[:8]).stdout
    for line in ("rent (月租金): ¥43,700", "27% to 33%", "over 36 periods", "flips at ¥55,000", "Worth it unless"):
        assert line in printed

    tried = roundtable("jobs", "worksheet", job, "--set", "rent=5.6万", "--set", "margin=30%", "--json")
    assert json.loads(tried.stdout)["lines"][-1]["value"] == pytest.approx(-36_000)
    assert "takes NAME=VALUE" in roundtable("jobs", "worksheet", job, "--set", "rent=dear").stderr
    assert "no input named 'gain'" in roundtable("jobs", "worksheet", job, "--set", "gain=1").stderr

    assert roundtable("jobs", "worksheet", job, "--set", "rent=1", "--out", "lease.xlsx").returncode == 2
    roundtable("jobs", "worksheet", job, "--out", "lease.xlsx")
    assert zipfile.is_zipfile(tmp_path / "lease.xlsx")
