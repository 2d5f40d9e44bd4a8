"""Whatever users and models write stays text, in its own place."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from roundtable.report.content import Content
from roundtable.report.render.formats import FORMATS
from roundtable.report.render.html import CONTENT_SECURITY_POLICY, render_html
from roundtable.report.render.markdown import render_markdown, safe_blocks
from tests.roundtable.report.reading import text_in, word_file
from tests.roundtable.report.talks import ENGLISH, saying_everywhere

# A reader of our Markdown that lets all HTML and images through.
_TRUSTING = MarkdownIt("js-default", {"html": True})

_PIECES = [
    *("<script>x</script>", "<img src=x>", "<!--", "</title>", "&lt;b&gt;", '"', "![a](picture.png)", "!"),
    *(
        "![](https://example.invalid/p.png)",
        "[a](https://example.invalid/a|b)",
        "[a](javascript:x)",
        "[",
        "]",
    ),
    *(
        "[a]: https://example.invalid",
        "|",
        "\\",
        "`",
        "```",
        "~~~",
        "**",
        "*",
        "_",
        "# ",
        "## ",
        "> ",
        "- ",
        "1. ",
    ),
    *("[1]", "[T4]", "45%", "\x01", "\x0b", "\u202e", "&#x202e;", "</text></svg>"),
    *("---", "===", "\n", "\n", "\n\n", "\r", "\t", "    ", " ", "word", "结论：", "|a|b|\n|-|-|\n|c|d|"),
]
awkward_text = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=14).map("".join)


class _Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.attributes = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.names.append(tag)
        self.attributes += attrs


def _said(text) -> str:
    turn = ENGLISH.turns[3].model_copy(update={"content": text, "sources": ()})
    return render_html(ENGLISH.but(turns=(turn,)).report()).split('id="turn-4"')[1]


def _outline(markdown):
    """The headings, and the number of cells in the report's own tables."""
    html = re.sub("<h2>Where the figures.*?(?=<h2>)", "", _TRUSTING.render(markdown), flags=re.DOTALL)
    tables = html[html.index("<h2>Options compared") : html.index("<h2>Assumptions")]
    return re.findall("<h[1-6]>", html), tables.count("<td>"), html.endswith("v4-pro</p>\n")


@given(awkward_text, st.booleans())
def test_the_page_runs_and_fetches_nothing(text, degraded):
    talk = saying_everywhere(text)
    tags = _Tags(render_html((talk.but(content=None) if degraded else talk).report()))

    assert not {"script", "img", "iframe", "link"} & {*tags.names}
    assert tags.names.count("h1") == 1
    assert all(value.startswith(("#", "https://")) for name, value in tags.attributes if name == "href")


@given(awkward_text)
def test_the_markdown_keeps_its_shape_and_holds_no_html_or_image(text):
    markdown = render_markdown(saying_everywhere(text).report())
    blocks = _TRUSTING.parse(markdown)
    kinds = {token.type for block in blocks for token in [block, *(block.children or [])]}

    assert not kinds & {"html_block", "html_inline", "image"}
    assert _outline(markdown) == _outline(render_markdown(saying_everywhere("word").report()))
    assert _TRUSTING.render(markdown).count("<td>Low</td>\n<td>High</td>") == 1


@settings(max_examples=25)
@given(awkward_text)
def test_the_word_file_keeps_its_outline_and_its_links_lead_somewhere(text):
    def outline(document):
        return [each.style.name for each in document.paragraphs if each.style.name.startswith(("Title", "Heading"))]

    document = word_file(saying_everywhere(f"7% {text}").report())

    assert outline(document) == outline(word_file(saying_everywhere("7%").report()))
    assert {*document.element.xpath("//@w:anchor")} <= {*document.element.xpath("//w:bookmarkStart/@w:name")}


@pytest.mark.parametrize("suffix", FORMATS)
def test_control_characters_reach_no_file(suffix):
    text = text_in(saying_everywhere("be\x00f\x1b[31more\x0b\u202e\x9bafter").report(), suffix)

    assert "after" in text
    assert not re.search("[\x00\x1b\x0b\u202e\x9b]", text)


def test_the_policy_is_in_the_header_and_in_the_saved_file():
    sandbox, rest = CONTENT_SECURITY_POLICY.split("; ", 1)

    assert sandbox == "sandbox"
    assert rest.startswith("default-src 'none'")
    assert f'<meta http-equiv="Content-Security-Policy" content="{rest}">' in render_html(ENGLISH.report())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Use <b>this</b>", "Use &lt;b&gt;this&lt;/b&gt;"),
        ("![A chart](https://example.invalid/c.png)", "<p>A chart</p>"),
        ("[Mail](mailto:a@example.invalid)", "[Mail](mailto:a@example.invalid)"),
        ("[Site](https://example.invalid/)", '<a href="https://example.invalid/" rel="noopener noreferrer">'),
        ("[1]: https://example.invalid/", "[1]: https://example.invalid/"),
        ("# Heading", '<p class="heading">Heading</p>'),
        ("**结论：**先试点", "<strong>结论：</strong>先试点"),
        (
            "达到**“40 家”**再说，**（约）**2 年",
            "达到<strong>“40 家”</strong>再说，<strong>（约）</strong>2 年",
        ),
        ("单价 * 数量 * 天数", "单价 * 数量 * 天数"),
    ],
)
def test_markdown_on_the_page(written, shown):
    assert shown in _said(written)


@pytest.mark.parametrize(
    "written",
    [
        "Plain, **bold**, *leaning*, ~~struck~~, `code`, snake_case, R&D and [a link](https://example.invalid/a).",
        "3. Third\n   - inner\n4. Fourth",
        "> Quoted\n>\n> twice",
        "````\n<b>\n```\n````",
        "| a | b |\n|---|---|\n| 1 \\| 2 | 3 |",
    ],
)
def test_a_speakers_markdown_means_the_same_when_written_afresh(written):
    def meaning(markdown):
        return re.sub(r"</?p>|\n", "", _TRUSTING.render(markdown))

    assert meaning(safe_blocks(written)) == meaning(written)


def test_chinese_bold_is_written_so_that_other_renderers_read_it():
    assert "<strong>“40 家”</strong>" in _TRUSTING.render(safe_blocks("达到**“40 家”**再说"))


@pytest.mark.parametrize("text", ["*" * 3000 + "deep" + "*" * 3000, "> " * 3000 + "x\n\ndeep"], ids=["*", ">"])
def test_deep_nesting_is_drawn(text):
    report = ENGLISH.but(content=Content(recommendation=text)).report()

    assert "deep" in render_html(report).split('class="lead"')[1].split("<section")[0]
    assert "deep" in render_markdown(report).split("## Recommendation")[1].split("##")[0]
    assert text_in(report, "docx").index("deep") < text_in(report, "docx").index("Appendix")
