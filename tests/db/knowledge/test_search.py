import asyncio
import random
from dataclasses import replace
from uuid import uuid4

import pytest
from sqlalchemy import func, select

from db.knowledge import documents
from db.people import users
from db.tables import BatchRow, DerivedPartRow, DocumentPartRow, SqlTableRow, ThreadRow
from roundtable.documents.passages import Passage
from roundtable.documents.reading import read
from roundtable.errors import NotFound
from roundtable.search.index import Index
from roundtable.search.query import Query
from roundtable.search.ranking import rank
from roundtable.search.segment import SEGMENT_PASSAGES, Segment
from roundtable.viewer import LOCAL_USER, Viewer
from tests.support.documents import xlsx

NOTES = {
    "leave": "员工每年享有十天带薪年假，须提前一周申请。",
    "travel": "出差住宿标准为每晚500元，机票由行政部预订。",
    "vpn": "在家办公须先连接VPN，再登录GitLab。",
    "spending": "The director approves purchases above 1,200.50 euros.",
    "cafe": "The café closes at six.",
}


async def add_notes(base):
    return {name: await base.add(name, text) for name, text in NOTES.items()}


async def test_chinese_english_and_both_mixed_are_found(base):
    await add_notes(base)
    expected = {
        "年假有多少天？": "leave",
        "机票": "travel",
        "５００": "travel",
        "怎么登录gitlab": "vpn",
        "Who gives approval for a purchase?": "spending",
        "1200.5": "spending",
        "CAFE closing": "cafe",
    }
    assert {query: (await base.files_for(query))[0] for query in expected} == expected


async def test_a_query_is_text_and_one_that_shares_nothing_finds_nothing(base):
    await add_notes(base)
    for query in ("the quantum of solace", "量子力学", "", " ", "%", "\x00", "\ud800", "' OR 1=1 --", '"* NEAR('):
        assert await base.search(query) == [], query


async def test_coverage_tells_a_whole_match_from_a_chance_one(base):
    await add_notes(base)
    [whole], [chance] = await base.search("When does the café close?"), await base.search("café robbery suspects named")
    assert whole.coverage == 1
    assert 0 < chance.coverage < 0.3


@pytest.mark.process
async def test_the_same_table_as_xlsx_and_as_csv_gives_the_same_hits(base):
    rows = [["城市", "产品", "单价"], ["成都", "绿茶", 12.5], ["杭州", "龙井, 特级", 88], ["成都", "Oolong", 7]]
    untidy = [["2024年价目表"], [], rows[0], rows[1], ["", "", ""], *rows[2:], []]
    lines = "".join(";".join(map(str, row)) + "\r\n" for row in untidy)
    files = [await base.add("a.xlsx", xlsx({"价格": untidy})), await base.add("a.csv", lines.encode("gbk"))]
    for query in ("价目表", "oolong", "88", "成都绿茶的单价"):
        sheet, csv = [[(h.passage, h.score) for h in await base.search(query, among=[each])] for each in files]
        assert sheet == csv != []
    assert csv[0][0] == "2024年价目表\n城市: 成都 | 产品: 绿茶 | 单价: 12.5"


async def test_another_machine_sees_each_upload_and_removal_at_once(base, elsewhere):
    assert await elsewhere.search("机票") == []
    added = await add_notes(base)
    assert await elsewhere.files_for("机票") == ["travel"]
    for name in ("travel", "leave", "vpn"):
        await base.remove(added[name])
        assert await elsewhere.search(NOTES[name]) == []
    assert await elsewhere.files_for("café") == ["cafe"]
    assert list(base.settings.home.iterdir()) == []


async def test_an_index_that_grew_in_steps_ranks_as_a_new_one(base, elsewhere):
    gone = await base.add("gone", "The director sold the café.")
    for name, text in NOTES.items():
        await base.add(name, text)
        await base.search("café")
    await base.remove(gone)
    assert await base.search("director café 年假") == await elsewhere.search("director café 年假") != []


async def test_a_search_keeps_to_its_user_and_to_the_documents_named(base):
    stranger = replace(base, user=uuid4().hex)
    one, two, theirs = await base.add("one", "tea"), await base.add("two", "tea"), await stranger.add("theirs", "tea")
    assert await base.files_for("tea") == ["one", "two"]
    assert await base.files_for("tea", among=[two, theirs]) == ["two"]
    assert await base.files_for("tea", among=[]) == []
    assert await base.database.read(documents.owned, base.user, [two.id, theirs.id, "x", one.id, two.id]) == [two, one]


@pytest.mark.process
async def test_every_part_of_a_long_table_is_found(base):
    count = SEGMENT_PASSAGES + 150
    added = await base.add("a.csv", "Item,Code\n" + "".join(f"part,{number}\n" for number in range(count)))
    assert added.passages == count
    for number in (0, 99, 100, SEGMENT_PASSAGES - 1, SEGMENT_PASSAGES, count - 1):
        assert (await base.search(f"part {number}"))[0].passage == f"Item: part | Code: {number}"


async def test_uploads_and_searches_at_once_each_find_their_own(base, elsewhere):
    async def add_and_find(number):
        await base.add(f"note {number}", f"Code {number}")
        return await elsewhere.files_for(str(number))

    assert await asyncio.gather(*map(add_and_find, range(12))) == [[f"note {number}"] for number in range(12)]


async def test_one_file_uploaded_several_times_at_once_is_one_document(base):
    upload, reading = documents.Upload(base.user, "a.txt", b"tea"), read("a.txt", b"tea")
    assert (
        len(set(await asyncio.gather(*(base.database.write(documents.create, upload, reading) for _ in range(6))))) == 1
    )


async def test_a_file_that_was_removed_and_uploaded_again_is_found(base):
    added = await base.add("a.txt", "tea")
    assert await base.files_for("tea") == ["a.txt"]
    await base.remove(added)
    assert await base.files_for("tea") == []
    await base.add("a.txt", "tea")
    assert await base.files_for("tea") == ["a.txt"]


async def test_the_original_comes_back_whole_and_goes_with_its_document(base):
    upload = documents.Upload(base.user, "茶😀.xlsx", random.Random(0).randbytes(2_500_000))
    stored = await base.database.write(documents.create, upload, read("a.csv", b"Tea,Price\ngreen,4\nblack,5"))
    added, content = await base.database.read(documents.original, Viewer(base.user, False), stored)
    assert (added.file_name, content) == (upload.file_name, upload.content)
    await base.remove(added)
    for table in (DocumentPartRow, BatchRow, DerivedPartRow, SqlTableRow):
        left = select(func.count()).where(table.document_id == added.id)
        assert await base.database.read(lambda session, left=left: session.scalar(left)) == 0


@pytest.mark.parametrize("admin", [False, True])
async def test_an_admin_takes_over_the_local_documents_and_threads(base, admin):
    local, thread_id = replace(base, user=LOCAL_USER.id), uuid4().hex
    await local.add("before", thread_id)
    await base.database.write(lambda session: session.add(ThreadRow(id=thread_id, user_id=local.user, labels={})))
    await base.database.write(users.add, base.user, admin=admin)
    owner, other = (base, local) if admin else (local, base)
    assert ((await owner.search(thread_id))[0].passage, await other.search(thread_id)) == (thread_id, [])
    assert await base.database.read(lambda session: session.get(ThreadRow, thread_id).user_id) == owner.user


async def test_only_the_same_user_name_and_bytes_give_the_same_document(base, elsewhere):
    first, stranger = await base.add("a", "tea"), replace(base, user=uuid4().hex)
    others = [await base.add("A", "tea"), await base.add("a", "pea"), await stranger.add("a", "tea")]
    assert (await elsewhere.add("a", "tea")).id == first.id
    assert len({each.id for each in (first, *others)}) == 4


async def test_a_file_is_found_by_its_name(base):
    await base.add("望澜街 lease.txt", "Rent is due monthly.")
    await base.add("other.txt", "Rent is due weekly.")
    assert await base.files_for("望澜街") == await base.files_for("the leases") == ["望澜街 lease.txt"]


async def test_traditional_and_simplified_chinese_find_each_other(base):
    await base.add("繁", "違約賠償為十五萬元")
    await base.add("简", "装修补贴为八万元")
    assert (await base.files_for("违约赔偿"), await base.files_for("什麼是裝修補貼")) == (["繁"], ["简"])


async def test_a_replaced_document_is_searched_only_where_it_is_named(base, elsewhere):
    old = await base.add("rent.txt", "The rent is 4,000.")
    await elsewhere.search("rent")
    new = await base.add("rent.txt", "The rent is 4,200.", replaces=old)
    assert [hit.document_id for hit in await elsewhere.search("rent")] == [new.id]
    assert [hit.document_id for hit in await elsewhere.search("rent", among=[old])] == [old.id]
    assert await base.add("rent.txt", "The rent is 4,000.", replaces=new) == old
    assert [hit.document_id for hit in await elsewhere.search("rent")] == [old.id]


async def test_a_file_does_not_replace_itself_or_another_users(base):
    own, theirs = await base.add("a", "tea"), await replace(base, user=uuid4().hex).add("a", "tea")
    assert (await base.add("a", "tea", replaces=own)).replaced_by is None
    with pytest.raises(NotFound):
        await base.add("b", "coffee", replaces=theirs)
    assert await base.files_for("tea coffee") == ["a"]


def test_segments_that_are_merged_rank_as_before_and_can_still_lose_a_document():
    chance, words = random.Random(1), ["rent", "lease", "roof", "租金", "押金", "deposit"]
    made = {
        str(number): Segment.of(str(number), 1, [Passage(" ".join(chance.choices(words, k=4))) for _ in range(3)], "")
        for number in range(30)
    }
    index, versions = Index(), dict.fromkeys(made, 1)

    def ranked():
        segments = index.caught_up(versions, versions, lambda ids: [made[each] for each in ids])
        return len(segments), rank(segments, list(versions), Query.of("roof 押金"), 100, {})

    _, before = ranked()
    index.merge()
    assert ranked() == (1, before)
    del versions["7"]
    assert {match.document_id for match in ranked()[1]} == {match.document_id for match in before} - {"7"}
