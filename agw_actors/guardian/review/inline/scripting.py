"""The calls in JavaScript, Ruby, Perl, PHP and their kin, found by their tokens and not by a grammar."""

import re
import shlex

from agw_actors.guardian.review.inline.invocation import Invocation
from agw_actors.guardian.review.marks import DOWNLOADED, ENVIRONMENT, UNKNOWN, derived_from
from agw_actors.guardian.review.rules import calls
from agw_actors.guardian.review.shell.walker import Shell

_STRING = r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|`(?:[^`\\]|\\.)*+`?"""
_VARIABLE = (
    r"""(?:process\.env|\$?ENV|getenv)(?:\.(?!fetch|to_h|each)|[\[{(]['"]?"""
    r"""|\.fetch\(['"])(?P<variable>\w++)['"]?"""
)
_NAME = r"(?:\.|->|::)?[A-Za-z_$][\w$]*+(?:(?:\.|->|::)[A-Za-z_$][\w$]*+)*+[!?]?"
_TO_SLASH = r"(?:[^/\\\n]|\\.)*+/"
_PERL_REGEX = rf"\b(?:s|tr|y)/{_TO_SLASH}{_TO_SLASH}|(?:\bif|\bunless|[=!]~|^)\s*+m?/{_TO_SLASH}|"
_BRACKETLESS = ("ruby", "perl", "php", "lua", "osascript")  # These may call without brackets.
_FETCHING = ("fetch", "https.get", "http.get", "URI.open", "Net.HTTP.get", "axios.get")
_HOMES = ("homedir", "Dir.home")
_LONGEST_CALL = 200


def invocations_in(code: str, language: str, shell: Shell) -> list[Invocation]:
    comment = r"//[^\n]*+" if language not in _BRACKETLESS else r"(?<![$\S])#[^\n]*+"
    skipped = _PERL_REGEX * (language == "perl") + comment
    pattern = rf"(?P<skipped>{skipped})|{_STRING}|{_VARIABLE}|{_NAME}|\d++|[^\s]|\n"
    matches = [match for match in re.finditer(pattern, code, re.S) if not match["skipped"]]
    tokens = [match[0] for match in matches]
    values = [_value(match, shell) for match in matches]
    has_download = DOWNLOADED in values
    invocations = []
    for at, token in enumerate(tokens):
        if token[0] == "`" and language in _BRACKETLESS:
            invocations.append(Invocation("system", [values[at]]))
        elif token == "eval" and tokens[at + 1 : at + 2] == [")"]:  # As in .then(eval).
            invocations.append(Invocation(token, [DOWNLOADED if has_download else UNKNOWN]))
        elif token.endswith(calls.TAKING_A_FUNCTION) and (passed := _deleter_in(tokens[at : at + 5])):
            invocations.append(Invocation(passed, [UNKNOWN]))
        elif token == ".exec" and tokens[at - 1] != ")":  # A regular expression's.
            continue
        elif token[-1].isalnum() or token[-1] in "_!":
            has_brackets = tokens[at + 1 : at + 2] == ["("]
            if has_brackets or (language in _BRACKETLESS and token[0] not in "'\"$"):
                span = slice(at + 1 + has_brackets, at + _LONGEST_CALL)
                arguments, source = _arguments(tokens[span], values[span], has_brackets)
                shell.inquiry.spend(len(source))
                invocations.append(Invocation(re.sub("->|::", ".", token).rstrip("!"), arguments, "", source))
    return invocations


def _deleter_in(call: list[str]) -> str | None:
    """As in `forEach(fs.unlinkSync)`, `array_map("unlink", ...)` and `File.method(:delete)`."""
    match call:
        case [method, "(", ":", name, *_]:
            name = method.removesuffix("method") + name
        case [_, "(", name, ")" | ",", *_]:
            name = name.strip("'\"")
        case _:
            return None
    return name if re.search(calls.DELETING, name) else None


def _value(match: re.Match[str], shell: Shell) -> str:
    token = match[0]
    if token[0] in "'\"`":
        text = re.sub(r"\\(.)", r"\1", token[1:-1]) or " "
        return text if token[0] == "'" else re.sub(r"[$#]\{[^{}]*+\}", UNKNOWN, text)
    if match["variable"]:
        return shell.value_of(match["variable"])
    if token in ("process.env", "ENV", "ENV.to_h", "$_ENV"):
        return ENVIRONMENT
    if token.endswith(_HOMES):
        return "~"
    if token in _FETCHING:
        return DOWNLOADED
    return UNKNOWN if token[-1].isalnum() else ""


def _arguments(tokens: list[str], values: list[str], has_brackets: bool) -> tuple[list[str], str]:
    arguments: list[list[str]] = [[]]
    lists, depth, end = set(), 0, 0
    for end, (token, value) in enumerate(zip(tokens, values, strict=True)):  # noqa: B007
        depth += (token in "([{") - (token in ")]}")
        if depth < 0 or (not has_brackets and not depth and token in (";", "\n", "or", "if")):
            break
        if token == "," and not depth:
            arguments.append([])
        elif token == "[" and not arguments[-1]:
            lists.add(len(arguments) - 1)
        elif value:
            arguments[-1].append(value)
    texts = [
        shlex.join(parts) if at in lists else _joined(parts) for at, parts in enumerate(arguments) if parts
    ]
    return texts, " ".join(tokens[:end])


def _joined(parts: list[str]) -> str:
    """A home folder starts a path, whatever calls surround it."""
    if "~" in parts:
        return "/".join(part for part in parts[parts.index("~") :] if part != UNKNOWN)
    text = "".join(parts)
    return derived_from(text) if DOWNLOADED in text else text
