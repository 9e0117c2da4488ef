"""The manual says what the code declares, and its links lead somewhere."""

import re
from urllib.parse import unquote

import pytest

from agw_actors.channels.feishu import needs
from agw_actors.domain.commands import parse_command
from tests.manual.pages import PAGES, ROOT, prose_of, shell_lines, text_of
from tests.manual.tables import GENERATED, TABLES, with_current_tables


def links_in(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def target_of(page, link):
    return ((ROOT / page).parent / unquote(link)).resolve() if link else ROOT / page


def test_the_generated_tables_are_current():
    stale = [page for page in PAGES if with_current_tables(text_of(page)) != text_of(page)]
    assert stale == [], "`make docs` writes them again."


def test_each_generated_table_stands_once():
    placed = [name for page in PAGES for _, name in GENERATED.findall(text_of(page))]
    assert sorted(placed) == sorted(TABLES)


def test_each_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page}: {link}#{anchor}"
        for page in PAGES
        for link, anchor in links_in(page)
        if not (target := target_of(page, link)).exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert broken == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_lists_each_page(readme):
    listed = {link for link, _ in links_in(readme)}
    assert [page for page in PAGES if page not in {readme, *listed} and page.count("/") < 2] == []


def test_both_readmes_give_the_same_commands_and_figures():
    def commands(page):
        return [line.partition('"')[0] for line in shell_lines(page)]

    def figures(page):
        return sorted(re.findall(r"\d+(?:\.\d+)*", prose_of(page)))

    assert commands("README.md") == commands("README.zh.md")
    assert figures("README.md") == figures("README.zh.md")


def test_the_chat_commands_that_the_tables_of_tasks_and_approvals_explain_exist():
    rows = re.findall(r"^\| `(/.*?)`", text_of("docs/tasks.md") + text_of("docs/approvals.md"), re.MULTILINE)
    assert rows
    assert [row for row in rows if not getattr(parse_command(row), "command", None)] == []


@pytest.mark.parametrize("page", ["docs/feishu.md", "docs/feishu.zh.md"])
def test_every_scope_and_event_is_in_the_set_up_guide(page):
    guide = text_of(page)
    assert [name for name in (*needs.SCOPES, *needs.EVENTS, needs.CLICK) if f"`{name}`" not in guide] == []
