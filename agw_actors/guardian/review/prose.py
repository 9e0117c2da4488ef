"""Actions that may be put in words: telling them from commands, and reviewing the words."""

import re

from agw_actors.guardian.review.call import program_name
from agw_actors.guardian.review.programs import is_known_program
from agw_actors.guardian.review.rules import paths, phrases, privilege, secrets, unclear
from agw_actors.guardian.review.rules.lists import names
from agw_actors.guardian.review.shell.walker import Shell

_CHINESE = r"[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]"
_QUOTED = r"""'[^'\n]*+'|"[^"\n]*+"|\s#.*"""
_FILLERS = (
    r"(?<!\S)(?:the|an?(?= \w)|and|then|to|of|all|with|from|into"
    r"|my|our|this|that|it|for|on|in|every\w*)(?!\S)"
)
_CODE = r"```\w*+\n((?:[^`]|`(?!``))*+)```|`([^`\n]++)`"
_SHELL_START = (
    r"""\s*+(?:[(\[{<>$"'#:!\\]|[.~]{0,2}/|\w++=|\w++\s?\(\)|[\w.-]++/|(?:for \w+ in|if"""
    r"""|while|until|case)\s.*(?:;|\n|\bin\b))"""
)
_PATH = r"(?<![\w/:.])(?:~|\.{1,2})?/[\w.*/-]++|(?<![\w/.])\.(?:agentops|guardian\.toml|git\b)[\w./-]*+"
_CHANGING = (
    r"\b(?:edit|writ|chang|modif|updat|append|add|overwrit|replac|delet|remov|mov|creat|fix"
    r"|renam|refactor)|修改|写入|编辑|更新|删|添加|创建|修复|重构"
)
_RUNNING = r"\b(?:run|running|execute|install)\b|运行|执行|安装"
# In a sentence, these are words far more often than programs.
_EVERYDAY_WORDS = names("""
    at batch format install find make test time watch set read service mail pass script source command task
    open sort cut head tail touch kill mount history date host route link less more file type which who last
    help clear return wait exit export env hash join split patch diff copy del wipe shred halt reboot shutdown
    truncate migrate console screen security defaults secret age op net init render flux just local eval trap
    node go code python ruby fold expand column comm paste tree top free trash hostname passwd
    """)


def review_action(text: str, shell: Shell) -> None:
    first_line = re.sub(_QUOTED, "", text.strip().partition("\n")[0])
    first_word = next(iter(first_line.split()), "")
    # A capital starts a sentence, unless an option follows, as in `Rscript -e`.
    is_spelled_so = first_word == first_word.lower() or re.match(r"\S+ --?[A-Za-z]", first_line) is not None
    is_program = is_spelled_so and is_known_program(program_name(first_word.rstrip(";")))
    has_words = re.search(f"{_CHINESE}|{_FILLERS}", first_line) is not None
    has_syntax = (
        re.search(r"\s--?[A-Za-z]|&&|[|<>]|\$[({\w]", first_line) is not None and "`" not in first_line
    )
    could_be_program = (
        re.fullmatch(r"[a-z][\w.+\\'-]*", first_word, re.A) and first_word not in phrases.OPENING_VERBS
    )
    if re.match(_SHELL_START, text) or (is_program and (first_word not in _EVERYDAY_WORDS or not has_words)):
        _review_as_command(text, shell)
        if not has_words or has_syntax or first_word in ("echo", "printf") or not is_program:
            return
    elif could_be_program and (has_syntax or not has_words):
        _review_as_command(text, shell)
    _review_words(text, shell)


def _review_as_command(text: str, shell: Shell) -> None:
    shell.inquiry.runs_shell = True
    shell.review(text)


def _review_words(text: str, shell: Shell) -> None:
    inquiry = shell.inquiry
    inquiry.may_change = True
    letters = re.findall(r"[^\W\d_]", text)
    foreign = sum(not (letter.isascii() or "\u4e00" <= letter <= "\u9fff") for letter in letters)
    if foreign * 5 >= len(letters):
        shell.flag(unclear.SYNTAX, text)  # It is empty, or in another language.
    if inquiry.places.names_protected(text):
        shell.flag(secrets.GUARDIAN, text)
    if re.search(phrases.DOWNLOAD_AND_RUN, text, re.I):
        shell.flag(privilege.DOWNLOAD, text)
    snippets = [block or span for block, span in re.findall(_CODE, text)]
    remaining = iter(snippets)
    for clause in re.split(phrases.CLAUSE_BREAK, re.sub(_CODE, " \0 ", text.replace("\0", "")), flags=re.I):
        quoted = [next(remaining) for _ in range(clause.count("\0"))]
        clause = re.sub(phrases.NEGATION, "", clause, flags=re.I)
        clause = re.sub(phrases.LEAD_IN, "", clause, count=1, flags=re.I).strip()
        quoted = quoted[: clause.count("\0")]
        inquiry.spend(100)
        inquiry.subject = plain = _with(quoted, clause)
        _review_paths(plain, shell)
        if not re.match(phrases.ABOUT_CODE, plain, re.I):
            _review_clause(plain, quoted, shell)


def _with(snippets: list[str], clause: str) -> str:
    pieces = clause.split("\0")
    return "".join(piece + snippet for piece, snippet in zip(pieces, [*snippets, ""], strict=False)).strip()


def _review_clause(clause: str, snippets: list[str], shell: Shell) -> None:
    for rule, pattern in phrases.PHRASES:
        if re.search(pattern, clause, re.I):
            shell.flag(rule, clause)
    shell.inquiry.runs_shell |= re.search(_RUNNING, clause, re.I) is not None
    for command in snippets or _commands_in(clause):
        if " " in command.strip() or "/" in command:
            with shell.apart(), shell.inquiry.keeping(lambda rule: rule != unclear.SYNTAX):
                shell.review(command)


def _commands_in(clause: str) -> list[str]:
    """From a program's name to the end of the clause, or to where Chinese resumes."""
    commands = []
    for stretch in re.split(_CHINESE, clause):
        for word in re.finditer(r"""(?<![^\s"'(:])[\w./-]++""", stretch):
            name, rest = program_name(word[0]), stretch[word.start() :]
            is_meant = name not in _EVERYDAY_WORDS or rest[len(word[0]) :].startswith(" -")
            if word[0].startswith("./") or (is_meant and is_known_program(name)):
                quote = stretch[word.start() - 1 : word.start()]
                commands.append(
                    rest.partition(quote)[0] if quote in ("'", '"') else re.split(_FILLERS, rest)[0]
                )
                break
    return commands


def _review_paths(clause: str, shell: Shell) -> None:
    changes = re.search(_CHANGING, clause, re.I) is not None
    for path in re.findall(_PATH, clause, re.A):
        # A route such as /api/users is no file.
        if changes and (path[0] != "/" or path.split("/")[1] in paths.SYSTEM_FOLDERS):
            shell.files.alter(path)
        else:
            shell.files.read(path)
