"""HTML, Markdown and plain text."""

import pytest

from tests.support.readings import markdown, texts, warnings


def test_html_gives_what_a_reader_sees_in_the_encoding_it_was_saved_in():
    leave = "员工每年享有十天带薪年假，须提前一周向部门经理申请。"
    page = f"<meta charset=gb2312><title>休假</title><nav>Home</nav><script>var a</script><h1>休假</h1><p>{leave}"
    assert texts("a.html", f"{page}<p>A <b>b</b>ig &lt;tag&gt;".encode("gbk")) == [f"休假\n{leave}\nA big <tag>"]


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("<ol start=4><li>a<ul><li>b</ul><li value=9><p>c<p>d<li>e</ol>", "4. a\n  - b\n9. c\nd\n10. e"),
        ("<ol type=I reversed><li>a<li>b</ol>", "II. a\nI. b"),
        ("<style>div > ol {list-style: cjk-ideographic inside}</style><div><ol><li>a</ol></div>", "一. a"),
        ("<style>.old {text-decoration: line-through}</style><s>1</s> <b class=old>2</b> 3", "~~1~~ ~~2~~ 3"),
        ("10<sup>-6</sup> H<sub>2</sub>O x<sup>a+b</sup>", "10⁻⁶ H₂O x^(a+b)"),
        ("<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>", "(a/b²)"),
        ("<input type=radio>a <input type=checkbox checked>b <input value=7>", "☐a ☒b 7"),
        ("<select><option>a<option selected>b</select>", "b"),
        ("<style>@media (max-width: 9px) {p {display: none}} div p {display: none}</style><p>a", "a"),
        ("<style>.a {display: none} .a.b {display: block}</style><p class='a b'>a", "a"),
        (
            "<p>Rent<a href=#_ftn1>[1]</a>.<div id=ftn1><p><a name=_ftn1 href=#_ftnref1>[1]</a> Net",
            "Rent. [Footnote 1: Net]",
        ),
        ("<table><tr><td><h2>a</h2><p>b<td>c</table>", "a\nb\nc"),
        ("<font>" * 1500 + "deep", "deep"),
    ],
    ids=range(13),
)
def test_html_reads_as_it_shows(page, shown):
    assert texts("a.html", page) == [shown]


def test_hidden_text_is_left_out_and_named():
    page = "<style>#x {display:none}</style><p>a<span id=x>b</span><p hidden>c<p style='visibility: hidden'>d"
    assert (texts("a.html", page), warnings("a.html", page)) == (["a"], ["Hidden text was left out."])


def test_a_cell_merged_downwards_counts_in_each_row():
    page = "<table><tr><th>Region<th>City<tr><td rowspan=2>West<td>Chengdu<tr><td>Xi'an</table>"
    assert texts("a.html", page) == ["Region: West | City: Chengdu", "Region: West | City: Xi'an"]


def test_a_nested_table_is_named_after_its_place():
    inner = "<table><tr><th>Van<th>Night<tr><td>Cold<td>260</table>"
    page = f"<table><tr><th>Service<th>Fee<tr><td>Storage<td>4<tr><td>Haulage<td>{inner}</table>"
    assert texts("a.html", page)[-1] == "Haulage · Fee\nVan: Cold | Night: 260"


def test_markdown_keeps_headings_tables_and_angle_brackets():
    text = "# Types\n\nUse *a* List<String>.<br>Or not.\n\n| 城市 | Price |\n|---|---|\n| 成都 | 12 |\n"
    assert texts("a.md", text) == ["Types\nUse a List<String>.\nOr not.", "Types\n城市: 成都 | Price: 12"]


def test_markdown_keeps_numbers_strikes_ticks_and_notes():
    text = "3. ~~a~~\n3. b[^x]\n\n- [x] c\n- [ ] d\n\n[^x]: Net.\n\n[^y]: Unused.\n"
    assert markdown("a.md", text) == "3. ~~a~~\n4. b [Footnote 1: Net.]\n- ☒ c\n- ☐ d\n[^y]: Unused."


def test_markdown_that_was_pasted_with_no_break_spaces_keeps_its_marks():
    text = "# Terms\n\n- Rent\n\n| Item | Fee |\n| --- | --- |\n| Lift | 12 |\n"
    assert markdown("a.md", text.replace(" ", "\xa0")) == markdown("a.md", text)


def test_the_colours_of_a_log_are_dropped():
    assert texts("a.log", "\x1b[1;31mFailed\x1b[0m twice") == ["Failed twice"]


def test_a_nested_table_is_named_after_merged_cells_too():
    inner = "<table><tr><th>Zone<th>Extra<tr><td>A<td>5</table>"
    head = "<thead><tr><th rowspan=2>Service<th colspan=2>Fee<tr><th>Day<th>Night</thead>"
    page = f"<table>{head}<tr><td rowspan=2>Van<td>10<td>20<tr><td>11<td>{inner}</table>"
    assert texts("a.html", page)[-1] == "Van · Fee Night\nZone: A | Extra: 5"
