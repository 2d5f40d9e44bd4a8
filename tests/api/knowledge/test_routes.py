from http.client import HTTPConnection
from urllib.parse import quote

import pytest
from httpx_sse import connect_sse

from roundtable.limits import MAX_UPLOAD_BYTES
from tests.api.jobs.shared_state import refusal
from tests.support.clients import DOCUMENTS, QUERY, SEARCH, TABLES
from tests.support.documents import pdf
from tests.support.scans import scanned_lease

MULTIPART = {"Content-Type": "multipart/form-data; boundary=edge"}


def form(file_name, pieces):
    yield f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{file_name}"\r\n\r\n'.encode()
    yield from pieces
    yield b"\r\n--edge--\r\n"


@pytest.fixture
def api(api):
    """With no documents, before or after."""
    remove_documents(api)
    yield api
    remove_documents(api)


def remove_documents(api):
    for document in api.ok("GET", DOCUMENTS, params={"limit": 1000}):
        api.ok("DELETE", f"{DOCUMENTS}/{document['id']}")


def test_a_document_is_added_found_fetched_and_removed(api):
    content = pdf("Welcome.", "员工每年享有十天带薪年假。")
    response = api.post(DOCUMENTS, files={"file": ("员工手册.pdf", content)})
    added, path = response.json(), f"{DOCUMENTS}/{response.json()['id']}"
    assert response.status_code == 201
    assert added.keys() == {"id", "fileName", "size", "passages", "createdAt", "warnings"}
    assert (added["fileName"], added["size"], added["passages"]) == ("员工手册.pdf", len(content), 2)
    assert api.add_document("员工手册.pdf", content) == added
    assert api.ok("GET", DOCUMENTS) == [api.ok("GET", path)] == [added]

    [hit] = api.search("年假")
    assert hit.pop("score") > 0
    place = {"documentId": added["id"], "fileName": "员工手册.pdf", "page": 2, "position": 2}
    assert hit == {**place, "passage": "员工每年享有十天带薪年假。", "coverage": 1}
    assert api.get(f"{path}/file").content == content

    assert api.delete(path).status_code == 204
    assert (api.search("年假"), api.get(f"{path}/file").status_code, api.delete(path).status_code) == ([], 404, 404)


def test_an_uploaded_page_comes_back_as_a_download_under_a_plain_name(api):
    body = form("../up/<b>页\x1b;.html", [b"<script>alert(1)</script>Hello"])
    added = api.ok("POST", DOCUMENTS, content=body, headers=MULTIPART)
    headers = api.get(f"{DOCUMENTS}/{added['id']}/file").headers
    assert headers["Content-Disposition"] == f"attachment; filename*=UTF-8''{quote('<b>页;.html')}"
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")


def test_an_upload_may_be_larger_than_a_json_body(api):
    added = api.add_document("wide.txt", b"tea" + b" " * 3_000_000)
    assert (added["size"], api.search("tea")[0]["passage"]) == (3_000_003, "tea")


@pytest.mark.parametrize(
    ("request_parts", "code"),
    [
        ({"files": {"file": ("locked.pdf", pdf("Secret", password="x"))}}, "locked_file"),
        ({"files": {"other": ("a.txt", b"tea")}}, "invalid_input"),
        ({"files": [("file", ("a.txt", b"tea")), ("file", ("b.txt", b"tea"))]}, "invalid_input"),
        ({"files": {"file": ("a" * 300 + ".txt", b"tea")}}, "invalid_input"),
        ({"json": {"file": "tea"}}, "invalid_input"),
        ({"content": b"no parts", "headers": MULTIPART}, "invalid_input"),
        ({"content": next(form("cut.txt", [])) + b"tea and", "headers": MULTIPART}, "invalid_input"),
    ],
)
def test_a_bad_upload_is_a_422_and_leaves_nothing(api, request_parts, code):
    assert refusal(api.post(DOCUMENTS, **request_parts)) == (422, code)
    assert api.ok("GET", DOCUMENTS) == []


def test_a_stated_size_past_the_limit_is_refused_before_the_body_is_sent(service):
    connection = HTTPConnection("127.0.0.1", service.ports[0], timeout=60)
    connection.request("POST", DOCUMENTS, headers={**MULTIPART, "Content-Length": str(10**10)})
    with connection.getresponse() as response:
        assert (response.status, b"50 MB" in response.read()) == (413, True)
    connection.close()


@pytest.mark.parametrize("last", [b"a", bytes(2**20)], ids=["by a byte", "by a megabyte"])
def test_a_body_of_no_stated_size_is_refused_past_the_limit(api, last):
    body = form("a.txt", [*[b"a" * 2**20] * (MAX_UPLOAD_BYTES // 2**20), last])
    assert refusal(api.post(DOCUMENTS, content=body, headers=MULTIPART)) == (413, "too_large")


def test_a_search_takes_a_count_and_refuses_a_bad_one(api):
    for number in range(3):
        api.add_document(f"{number}.txt", b"tea")
    assert len(api.search("tea", k=2)) == 2
    for params in ({}, {"q": ""}, {"q": "a" * 2001}, {"q": "tea", "k": 0}, {"q": "tea", "k": 101}):
        assert api.get(SEARCH, params=params).status_code == 422


def test_a_documents_text_excerpts_and_tables_are_served_and_queried(api):
    added = api.add_document(
        "Rents.md", "# Shops\n| Shop | Rent |\n|-|-|\n| Mill | €1,200.50 |\n| Quay | €800 |".encode()
    )
    text = "# Shops\n\n| Shop | Rent |\n| --- | --- |\n| Mill | €1,200.50 |\n| Quay | €800 |"
    assert api.ok("GET", f"{DOCUMENTS}/{added['id']}/text") == {"text": text, "warnings": []}
    assert api.ok("GET", f"{DOCUMENTS}/{added['id']}/excerpts") == [{"markdown": text, "position": 1, "span": 2}]
    [table] = api.ok("GET", TABLES, params={"documentId": added["id"]})
    assert (table["name"], table["documentId"], table["rows"]) == ("rents", added["id"], 2)
    assert table["columns"] == [
        {"name": "Shop", "type": "VARCHAR"},
        {"name": "Rent", "type": "DECIMAL(38,2)", "unit": "€"},
    ]

    result = api.ok("POST", QUERY, json={"sql": "SELECT SUM(Rent) AS rent FROM rents"})
    assert result == {"columns": ["rent"], "rows": [[2000.5]], "truncated": False}
    assert refusal(api.post(QUERY, json={"sql": "DROP TABLE rents"})) == (422, "not_a_query")
    assert refusal(api.post(QUERY, json={"sql": "FROM rents", "documentIds": []})) == (422, "unknown_table")
    assert refusal(api.post(QUERY, json={"sql": "FROM rents", "documentIds": ["gone"]})) == (404, "not_found")


def test_an_upload_replaces_the_document_that_it_names(api):
    old = api.add_document("rent.txt", b"Rent 400")
    new = api.ok("POST", DOCUMENTS, files={"file": ("rent.txt", b"Rent 420")}, data={"replaces": old["id"]})
    assert [hit["passage"] for hit in api.search("rent")] == ["Rent 420"]
    assert api.ok("GET", DOCUMENTS, params={"fileName": "rent.txt"}) == [new, {**old, "replacedBy": new["id"]}]


def test_a_scan_tells_of_its_progress_and_warns_in_the_language_asked_for(api):
    def events(name, content):
        with connect_sse(api, "POST", DOCUMENTS, files={"file": (name, content)}) as source:
            return [(each.event, each.json()) for each in source.iter_sse() if each.data]

    *progress, (kind, added) = events("scan.pdf", scanned_lease(1))
    assert (progress[0], kind) == (("progress", {"done": 0, "total": 1}), "document")
    in_chinese = api.ok("GET", f"{DOCUMENTS}/{added['id']}", headers={"Accept-Language": "zh-CN"})
    assert (added["warnings"][0].isascii(), in_chinese["warnings"][0].isascii()) == (True, False)
    assert events("empty.txt", b"") == [("error", {"detail": "The file holds no text.", "code": "empty_file"})]
