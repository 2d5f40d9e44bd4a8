import json

from roundtable.limits import MAX_UPLOAD_BYTES
from tests.support.clients import DOCUMENTS
from tests.support.documents import pdf


def test_files_are_added_listed_searched_and_removed(roundtable, api, tmp_path):
    (tmp_path / "手册.pdf").write_bytes(pdf("Welcome.", "[bold]Zeppelins[/] are parked on the roof."))
    (tmp_path / "locked.pdf").write_bytes(pdf("Secret", password="x"))
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(MAX_UPLOAD_BYTES + 1)

    adding = roundtable("kb", "add", "locked.pdf", "absent.txt", "huge.txt", "手册.pdf", "--json")
    [added] = json.loads(adding.stdout)
    assert (adding.returncode, added["fileName"]) == (1, "手册.pdf")
    for complaint in ("locked.pdf: The file is locked", "absent.txt: No such file", "huge.txt: An upload is 50 MB"):
        assert complaint in adding.stderr

    assert added in json.loads(roundtable("kb", "list", "--json").stdout)
    assert roundtable("kb", "search", "zeppelin").stdout.splitlines()[:2] == [
        "1. 手册.pdf, page 2",
        "[bold]Zeppelins[/] are parked on the roof.",
    ]
    assert json.loads(roundtable("kb", "search", "zeppelin", "--json").stdout) == api.search("zeppelin")
    assert json.loads(roundtable("kb", "remove", "手册.pdf", "--json").stdout) == added
    assert api.search("zeppelin") == []


def test_a_revised_file_is_a_second_document_and_their_name_removes_neither(roundtable, api, tmp_path):
    one = api.add_document("twin.txt", b"Twins")
    (tmp_path / "twin.txt").write_bytes(b"Twine")
    adding = roundtable("kb", "add", "twin.txt", "twin.txt", "--json")
    [other] = json.loads(adding.stdout)
    assert adding.stderr.splitlines() == [
        f"An earlier twin.txt is there too, and both are searched. To drop it: roundtable kb remove {one['id'][:8]}",
        "twin.txt was already there.",
    ]

    refused = roundtable("kb", "remove", "twin.txt")
    assert refused.returncode == 1
    assert one["id"] in refused.stderr
    assert roundtable("kb", "remove", one["id"][:8]).returncode == 0
    assert [api.delete(f"{DOCUMENTS}/{each['id']}").status_code for each in (one, other)] == [404, 204]


def test_a_sheet_is_replaced_shown_and_queried(roundtable, api, tmp_path):
    old = api.add_document("fares.csv", b"Line,Fare\nRed,1\nBlue,2")
    (tmp_path / "fares.csv").write_text("Line,Fare\nRed,3\nBlue,4")
    [new] = json.loads(roundtable("kb", "add", "fares.csv", "--replace", "--json").stdout)
    assert "| Blue | 4 |" in roundtable("kb", "show", "fares.csv").stdout
    assert 'SQL table fares_2, 2 rows: "Line" VARCHAR, "Fare" BIGINT' in roundtable("kb", "tables").stdout
    assert roundtable("kb", "query", "SELECT SUM(Fare) FROM fares_2").stdout.splitlines()[-1] == "| 7 |"
    for each in (old, new):
        api.delete(f"{DOCUMENTS}/{each['id']}")
