"""Every link of the docs leads somewhere, and so does every path that the docs or the code name."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
SOURCE = ("api", "benchmarks", "cli", "db", "flows", "roundtable", "tasks")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def spans_of(page):
    return [span for token in tokens_of(page) for span in token.children or ()]


def anchors_of(page):
    """As GitHub makes them."""
    tokens = tokens_of(page)
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    addresses = (urlsplit(span.attrs.get("href") or span.attrs.get("src") or "") for span in spans_of(page))
    return [
        ((page.parent / unquote(address.path)).resolve() if address.path else page, unquote(address.fragment))
        for address in addresses
        if not address.scheme and (address.path or address.fragment)
    ]


@each_page
def test_each_link_leads_to_a_file_and_a_heading(page):
    links = links_of(page)
    assert [(to, anchor) for to, anchor in links if not to.exists() or (anchor and anchor not in anchors_of(to))] == []


@each_page
def test_each_path_that_a_page_names_exists(page):
    path = re.compile(rf"(?:{'|'.join(SOURCE)}|docs|tests|web|deploy)/[\w/.-]*(?:\.\w+|/)")
    named = {span.content for span in spans_of(page) if span.type == "code_inline" and path.fullmatch(span.content)}
    assert {each for each in named - {"api/static/"} if not (ROOT / each).exists()} == set()


def test_each_page_is_linked_from_another():
    linked = {to for page in PAGES for to, _ in links_of(page) if to != page}
    assert set(PAGES) - linked == set()


def test_each_page_that_the_code_names_exists():
    files = [ROOT / "Dockerfile", *ROOT.glob("deploy/*"), *(f for top in SOURCE for f in ROOT.glob(f"{top}/**/*.py"))]
    named = {each for file in files for each in re.findall(r"docs/[\w/-]+\.md", file.read_text(encoding="utf-8"))}
    assert named
    assert {each for each in named if not (ROOT / each).exists()} == set()
