"""Turns Bash into `nodes`, and mends the places where tree-sitter's grammar reads it otherwise than Bash."""

import re
import time
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from agw_actors.guardian.review.inquiry import TooMuch
from agw_actors.guardian.review.marks import UNKNOWN
from agw_actors.guardian.review.shell.nodes import (
    Choice,
    Command,
    Function,
    Group,
    Loop,
    Redirect,
    Redirected,
    Statement,
    Substitution,
    Variable,
    Word,
)

_BASH = Language(tree_sitter_bash.language())
_MENDING_ROUNDS = 4
_CHUNK = 256
_MOST_PIPES = 1000
_PARSING_SECONDS = 1.0
_REDIRECTS = {"file_redirect", "heredoc_redirect", "herestring_redirect"}
_BRANCHES = {"if_statement", "elif_clause", "else_clause", "case_statement", "case_item", "while_statement"}
_SEQUENCES = {"program", "compound_statement", "do_group", "negated_command", "c_style_for_statement"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_IN_TEXT = r"\\([$`\\\n])|`((?:[^`\\]|\\.)*+)`|\$(\w+)|\$\{(\w+)\}|\$\("


def parse(text: str) -> tuple[Statement, bool]:
    """The script as far as it could be read, and whether that was all of it."""
    source = text.encode(errors="replace")
    if source.count(b"|") > _MOST_PIPES and _count_pipes(source) > _MOST_PIPES:
        raise TooMuch
    for _ in range(_MENDING_ROUNDS):
        root = _tree_of(source)
        reader = _Reader(source)
        script = reader.statement(root)
        if not reader.missed_ends:
            return script, reader.complete and not root.has_error
        cuts = [0, *sorted(reader.missed_ends), len(source)]
        source = b";".join(source[start:end] for start, end in pairwise(cuts))
    return script, False


def _count_pipes(source: bytes) -> int:
    """After an error, tree-sitter takes memory by the square of the pipes. Semicolons are harmless."""
    count, nodes = 0, [_tree_of(re.sub(rb"(?<!\|)\|(?!\|)", b";", source))]
    while nodes:
        node = nodes.pop()
        count += node.type.startswith(";") and source[node.start_byte : node.start_byte + 1] == b"|"
        nodes += node.children
    return count


def _tree_of(source: bytes) -> Node:
    """tree-sitter recovers from some errors in quadratic time, so its input ends when it takes too long."""
    if len(source) <= _CHUNK:
        return Parser(_BASH).parse(source).root_node
    deadline = time.thread_time() + _PARSING_SECONDS
    tree = Parser(_BASH).parse(lambda at, _: source[at : at + _CHUNK] * (time.thread_time() < deadline))
    if time.thread_time() >= deadline:
        raise TooMuch
    return tree.root_node


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self.missed_ends: set[int] = set()  # The grammar sometimes runs two lines into one command.
        self.complete = True

    def statement(self, node: Node) -> Statement:
        kind = node.type
        if kind in ("command", "declaration_command", "unset_command", "variable_assignments"):
            return self._command(node.children)
        if kind == "variable_assignment" or kind in _REDIRECTS:
            return self._command([node])
        if kind == "redirected_statement":
            body = node.child_by_field_name("body")
            redirects = [child for child in node.children if child.type in _REDIRECTS]
            return self._redirected(self.statement(body) if body else Command([], [], []), redirects)
        if kind == "list":
            return self._list(node)
        if kind == "pipeline":
            return Group("pipeline", self._statements(node))
        if kind == "subshell":
            return Group("subshell", self._statements(node))
        if kind in _BRANCHES:
            return Group("branch", self._statements(node))
        if kind in _SEQUENCES or kind == "ERROR":
            return Group("sequence", self._statements(node))
        if kind == "for_statement":
            values = self._words(node.children_by_field_name("value")) or [(Variable("@", False),)]
            return Loop(self._field(node, "variable"), values, self.statement(node.named_children[-1]))
        if kind == "function_definition":
            return Function(self._field(node, "name"), Group("sequence", self._statements(node)[1:]))
        return Command([("test",), self._word(node)], [], [])  # It runs only what it substitutes.

    def _statements(self, node: Node) -> list[Statement]:
        return [self.statement(child) for child in node.named_children if child.type != "comment"]

    def _list(self, node: Node) -> Statement:
        """Lists nest to the left, deeper than recursion could follow."""
        statements, only_and = [], True
        while node.type == "list":
            first, *others = node.children
            only_and &= all(other.type != "||" for other in others)
            statements.append(self.statement(others[-1]))
            node = first
        return Group("chain" if only_and else "alternatives", [self.statement(node), *reversed(statements)])

    def _command(self, children: list[Node]) -> Statement:
        words, assignments, redirects, subshells = [], [], [], []
        self._note_missed_ends(children)
        for child in children:
            if child.type == "variable_assignment":
                name, value = self._field(child, "name"), child.child_by_field_name("value")
                before = (Variable(name, True), " ") if child.children[1].type == "+=" else ()
                index = self._word(child.children[0]) if "[" in name else ()
                assignments.append((name, (*before, *index, *(self._word(value) if value else ()))))
            elif child.type in _REDIRECTS:
                redirects.append(child)
            elif child.type == "subshell":  # After `time`.
                subshells.append(self.statement(child))
            elif child.type != "comment":
                words.append(child)
        command = self._redirected(Command(self._words(words), assignments, []), redirects)
        return Group("sequence", [command, *subshells]) if subshells else command

    def _note_missed_ends(self, nodes: list[Node]) -> None:
        for before, after in pairwise(nodes):
            gap = self._source[before.end_byte : after.start_byte + 1]
            if after.type == "comment" or (b"\n" in gap and b"\n" in re.sub(rb"\\\r?\n", b"", gap)):
                self.missed_ends.add(before.end_byte)
                return

    def _redirected(self, body: Statement, nodes: list[Node]) -> Statement:
        """The grammar hangs the rest of a line on its redirect: arguments, pipes and further commands."""
        for node in nodes:
            descriptor = self._field(node, "descriptor")
            if node.type == "heredoc_redirect":
                body = self._with_heredoc(body, node)
                continue
            targets = [child for child in node.named_children if child.type != "file_descriptor"]
            self._note_missed_ends(targets)
            target, *arguments = self._words(targets) or [("-",)]
            operator = node.children[bool(descriptor)].type.replace("<<<", "<<")
            body = _attached(body, Redirect(operator, target, descriptor), arguments)
        return body

    def _with_heredoc(self, body: Statement, node: Node) -> Statement:
        parts = {child.type: child for child in node.children}
        text = self._text(parts["heredoc_body"]) if "heredoc_body" in parts else ""
        is_quoted = "heredoc_start" in parts and any(c in self._text(parts["heredoc_start"]) for c in "'\"\\")
        redirect = Redirect("<<", (text,) if is_quoted else self._interpolated(text))
        body = _attached(body, redirect, self._words(node.children_by_field_name("argument")))
        body = self._redirected(body, node.children_by_field_name("redirect"))
        if right := node.child_by_field_name("right"):
            return Group("alternatives", [body, self.statement(right)])
        if "pipeline" in parts:
            return Group("pipeline", [body, *self._statements(parts["pipeline"])])
        return body

    def _words(self, nodes: list[Node]) -> list[Word]:
        """Nodes with no space between them are one word."""
        runs: list[list[Node]] = []
        end = -1
        for node in nodes:
            if runs and self._source[end : node.start_byte] in (b"", b"\\\n"):
                runs[-1].append(node)
            else:
                runs.append([node])
            end = node.end_byte
        return [self._joined(run) for run in runs]

    def _joined(self, nodes: list[Node]) -> Word:
        if len(nodes) == 1:
            return self._word(nodes[0])
        pieces = [piece for node in nodes for piece in _pieces(node)]
        parts: list[str | Variable | Substitution | Choice] = []
        bare = ""  # The grammar cuts braces, and some variables, into several nodes.
        for piece in pieces:
            if piece.type in ("word", "number", "$", "variable_name"):
                bare += self._text(piece)
            else:
                parts += (*self._bare(bare), *self._word(piece))
                bare = ""
        return (*parts, *self._bare(bare))

    def _word(self, node: Node, quoted: bool = False) -> Word:
        kind, text = node.type, self._text(node)
        if kind == "word":
            return self._bare(text)
        if kind == "raw_string":
            return (text[1:-1],)
        if kind == "ansi_c_string":
            return (unescaped(text[2:-1]),)
        if kind == "string":
            return self._string(node)
        if kind == "simple_expansion":
            return (Variable(text.lstrip()[1:], quoted),)
        if kind == "expansion":
            return (self._expansion(node, quoted),)
        if kind in _SUBSTITUTIONS:
            opener = node.children[0].type if kind == "process_substitution" else "$("
            if text.lstrip().startswith("`") and "\\`" in text:
                return self._interpolated(text)
            return (Substitution(opener, Group("subshell", self._statements(node)), quoted),)
        if kind in ("concatenation", "command_name", "translated_string"):
            return self._joined(node.children)
        if kind == "array":
            return tuple(part for word in self._words(node.named_children) for part in (*word, " "))
        if node.named_child_count:
            return (UNKNOWN, *(part for child in node.named_children for part in self._word(child, quoted)))
        return self._interpolated(text)

    def _bare(self, text: str) -> Word:
        if "$" in text or "`" in text:
            return self._interpolated(text)
        if "," in text and (braces := re.search(r"\{([^{},]*+,[^{}]*+)\}", text)):
            before, after = text[: braces.start()], text[braces.end() :]
            return (*self._bare(before), Choice(braces[1].split(",")), *self._bare(after))
        return (re.sub(r"\\(.)", r"\1", text) if "\\" in text else text,)

    def _string(self, node: Node) -> Word:
        parts: list[str | Variable | Substitution | Choice] = []
        position = self._source.find(b'"', node.start_byte) + 1
        for child in node.named_children:
            if child.type != "string_content":
                text = self._source[child.start_byte : child.end_byte]
                start = child.end_byte - len(text.lstrip())
                parts += (_in_quotes(self._source[position:start]), *self._word(child, quoted=True))
                position = child.end_byte
        return (*parts, _in_quotes(self._source[position : node.end_byte - 1]))

    def _expansion(self, node: Node, quoted: bool) -> Variable:
        name, *others = node.named_children or [node]
        operators = "".join(self._text(operator) for operator in node.children_by_field_name("operator"))
        if name.type == "subscript":
            others += name.children_by_field_name("index")
        operand = tuple(part for other in others for part in self._word(other, quoted))
        return Variable(self._text(name).partition("[")[0], quoted, operators, operand)

    def _interpolated(self, text: str) -> Word:
        """Text in which the grammar does not look for all that Bash expands, such as a heredoc's body."""
        if "$" not in text and "`" not in text:
            return (text,)
        parts: list[str | Variable | Substitution] = []
        position, expansions = 0, re.compile(_IN_TEXT)
        while match := expansions.search(text, position):
            parts.append(text[position : match.start()])
            position = match.end()
            if match[1]:
                parts.append(match[1].strip("\n"))
            elif name := match[3] or match[4]:
                parts.append(Variable(name, True))
            elif match[2] is not None:
                parts.append(self._substitution(match[2].replace("\\`", "`")))
            else:
                end = _closing_bracket(text, position)
                parts.append(self._substitution(text[position:end]))
                position = end + 1
        return (*parts, text[position:])

    def _substitution(self, text: str) -> Substitution | str:
        if text.startswith("(") and "$(" not in text and "`" not in text and text.endswith(")"):
            return UNKNOWN  # Arithmetic.
        script, complete = parse(text)
        self.complete &= complete
        return Substitution("$(", script, True)

    def _field(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self._text(child) if child else ""

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def unescaped(text: str) -> str:
    """With the escapes of $'...' and printf replaced."""
    return re.sub(r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|0?([0-7]{1,3})|(.))", _escaped_character, text)


def _escaped_character(match: re.Match[str]) -> str:
    if match[4]:
        return {"n": "\n", "t": "\t", "r": "\r"}.get(match[4], match[4])
    return chr(int(match[3], 8) if match[3] else int(match[1] or match[2], 16))


def _in_quotes(source: bytes) -> str:
    text = source.decode(errors="replace")
    return re.sub(r'\\([$`"\\])|\\\n', r"\1", text) if "\\" in text else text


def _pieces(node: Node) -> list[Node]:
    if node.type in ("concatenation", "command_name"):
        return [piece for child in node.children for piece in _pieces(child)]
    return [node]


def _closing_bracket(text: str, start: int) -> int:
    depth = 1
    for match in re.compile(r"""[()]|'[^'\n]*'|"[^"\n]*"|\\.""").finditer(text, start):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if not depth:
            return match.start()
    return len(text)


def _attached(body: Statement, redirect: Redirect, arguments: list[Word]) -> Statement:
    """The grammar wraps a whole list or pipeline in a redirect that belongs to its last command."""
    if isinstance(body, Command):
        body.words.extend(arguments)
        body.redirects.append(redirect)
        return body
    if isinstance(body, Group) and body.kind in ("chain", "pipeline", "alternatives"):
        body.statements[-1] = _attached(body.statements[-1], redirect, arguments)
        return body
    if isinstance(body, Redirected):
        body.redirects.append(redirect)
        return body
    return Redirected(body, [redirect])
