"""The manual's pages, and the code in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")))


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks_in(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def prose_of(page):
    return re.sub(r"^```.*?^```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def shell_lines(page):
    """Without their comments."""
    lines = (re.sub(r"(^| )# .*", "", line) for block in blocks_in(page, "sh") for line in block.splitlines())
    return [line.strip() for line in lines if line.strip()]


def files_in(page):
    """The blocks that stand under a file's name, by that name."""
    return dict(re.findall(r"^`([\w./]+)`:\n\n```\w+\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE))
