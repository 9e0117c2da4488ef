"""Follows a script as Bash would run it, and hands each program's call on to be judged."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from posixpath import isdir

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.credentials import is_secret_variable
from agw_actors.guardian.review.files import Files
from agw_actors.guardian.review.inquiry import Inquiry, TooMuch
from agw_actors.guardian.review.marks import (
    DOWNLOADED,
    ENVIRONMENT,
    SECRET,
    UNKNOWN,
    derived_from,
    holds_secret,
    is_known,
)
from agw_actors.guardian.review.places import is_loopback
from agw_actors.guardian.review.rules import files, privilege, routine, secrets, system, unclear
from agw_actors.guardian.review.shell.nodes import (
    Choice,
    Command,
    Function,
    Group,
    Loop,
    Redirect,
    Statement,
    Substitution,
    Variable,
    Word,
)
from agw_actors.guardian.review.shell.parser import parse

_BREAK = "\0"  # Where an unquoted value falls apart into words.
_DEEPEST = 16
_EFFORT_OF_A_COMMAND = 30


class Shell:
    """Each step gives back the text that it would print, with `marks` for what cannot be known."""

    def __init__(self, inquiry: Inquiry, judge: "Callable[[Call, Shell], str]") -> None:
        self.inquiry = inquiry
        self.flag = inquiry.flag
        self.files = Files(inquiry)
        self.variables: dict[str, str] = {}
        self.input_file = ""  # The file, if any, that the current command's input is redirected from.
        self.scripts_seen: set[tuple[str, ...]] = set()
        self._judge = judge
        self._functions: dict[str, Statement] = {}
        self._running: list[str] = []
        self._depth = 0

    def review(self, text: str) -> None:
        """A whole script, whose output the agent will see."""
        output = self.script(text)
        if holds_secret(output):
            self.flag(secrets.PRINT, text)
        if ENVIRONMENT in output and self.inquiry.places.protected_variables:
            self.flag(secrets.GUARDIAN, text)

    def script(self, text: str, stdin: str = "", arguments: Sequence[str] | None = None) -> str:
        if DOWNLOADED in text:
            self.flag(privilege.DOWNLOAD)
            return UNKNOWN
        self.inquiry.spend(len(text))
        statement, is_complete = parse(text)
        if not is_complete:
            self.flag(unclear.SYNTAX, text)
        with self._nested(arguments):
            return self._statement(statement, stdin)

    def run(self, words: Sequence[str], stdin: str = "") -> str:
        if not words:
            return ""
        call = Call(words, stdin)
        outer, self.inquiry.subject = self.inquiry.subject, str(call)
        self.inquiry.spend(_EFFORT_OF_A_COMMAND + len(self.inquiry.subject) + len(stdin) // 10)
        with self._nested(None):
            output = self._judge(call, self)
        self.inquiry.subject = outer
        return output

    def assign(self, name: str, value: str) -> None:
        self.variables[name] = value
        if name in routine.COMMAND_VARIABLES:
            self.script(value)
        elif name.startswith(routine.STEERING_VARIABLES):
            self.inquiry.may_change = True

    def value_of(self, name: str) -> str:
        if name in self.inquiry.places.protected_variables:
            self.flag(secrets.GUARDIAN, f"${name}")
            return SECRET
        if name in self.variables:
            return self.variables[name]
        if name == "PWD":
            return self.files.folder
        return routine.USUAL_VALUES.get(name) or (SECRET if is_secret_variable(name) else UNKNOWN)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """As in a subshell: what is changed within does not last."""
        self.inquiry.spend(len(self.variables) // 10)
        before = self.files.folder, self.files.is_folder_sure, dict(self.variables)
        yield
        self.files.folder, self.files.is_folder_sure, self.variables = before

    @contextmanager
    def _nested(self, arguments: Sequence[str] | None) -> Iterator[None]:
        if self._depth > _DEEPEST:
            raise TooMuch
        given = {str(number): value for number, value in enumerate(arguments or ())}
        if arguments:
            given["@"] = given["*"] = _BREAK.join(arguments[1:])
        outer = {name: self.variables.get(name, UNKNOWN) for name in given}
        self.variables |= given
        self._depth += 1
        yield
        self._depth -= 1
        self.variables |= outer

    def _statement(self, statement: Statement, stdin: str) -> str:
        if isinstance(statement, Command):
            return self._command(statement, stdin)
        if isinstance(statement, Group):
            return self._group(statement, stdin)
        if isinstance(statement, Loop):
            outputs = []
            for value in dict.fromkeys(self._fields(statement.values, stdin)) or [UNKNOWN]:
                self.variables[statement.variable] = value
                outputs.append(self._statement(statement.body, stdin))
            return "".join(outputs)
        if isinstance(statement, Function):
            self._functions[statement.name] = statement.body
            with self.apart():  # The shell may live on, and call it later.
                self._call_function([statement.name, UNKNOWN], "")
            return ""
        output = self._statement(statement.body, self._input(statement.redirects, stdin))
        return self._output(statement.redirects, output)

    def _group(self, group: Group, stdin: str) -> str:
        if group.kind == "pipeline":
            for stage in group.statements:
                stdin = self._statement(stage, stdin)
            return stdin
        if group.kind == "subshell":
            with self.apart():
                return self._group(group._replace(kind="sequence"), stdin)
        sure = {"sequence": len(group.statements), "branch": 0}.get(group.kind, 1)  # How many always run.
        output = self._in_turn(group.statements[:sure], group.kind, stdin)
        if sure >= len(group.statements):
            return output
        self.inquiry.spend(len(self.variables))
        folder, variables = self.files.folder, dict(self.variables)
        output += self._in_turn(group.statements[sure:], group.kind, stdin)
        self.files.is_folder_sure &= self.files.folder == folder
        for name, value in variables.items():
            if self.variables.get(name) != value:
                self.variables[name] = derived_from(value + self.variables.get(name, ""))
        return output

    def _in_turn(self, statements: list[Statement], kind: str, stdin: str) -> str:
        outputs = []
        for statement in statements:
            folder = self.files.folder
            outputs.append(self._statement(statement, stdin))
            if kind != "chain" and self.files.folder != folder:  # What follows runs even if a `cd` failed.
                entered = self.files.folder
                self.files.is_folder_sure &= entered in self.files.written or isdir(entered)
        return "".join(outputs)

    def _command(self, command: Command, stdin: str) -> str:
        words = self._fields(command.words, stdin)
        stdin = self._input(command.redirects, stdin)
        assignments = [(name, self._text(value, stdin)) for name, value in command.assignments]
        self.inquiry.subject = " ".join(words)
        if not words or words[0] in routine.DECLARATIONS:
            for name, value in assignments:
                self.assign(name, value)
            if assignments or not words:
                is_reading = not words and any(redirect.operator == "<" for redirect in command.redirects)
                return self._output(command.redirects, stdin if is_reading else "")
        if words[0] in routine.FILTERS and any(
            each.operator == ">" and each.target in command.words[1:] for each in command.redirects
        ):
            self.flag(files.ERASE)  # The shell empties the file before the program can read it.
        if not assignments:
            return self._output(command.redirects, self._call(words, stdin))
        with self.apart():
            for name, value in assignments:
                self.assign(name, value)
            return self._output(command.redirects, self._call(words, stdin))

    def _call(self, words: list[str], stdin: str) -> str:
        if words[0] not in self._functions:
            return self.run(words, stdin)
        if words[0] in self._running:
            if stdin and not words[1:]:  # A function that is piped into itself multiplies without end.
                self.flag(system.HALT)
            return UNKNOWN
        # A definition may be skipped, so the program of that name counts too.
        return self._call_function(words, stdin) + self.run(words, stdin)

    def _call_function(self, words: list[str], stdin: str) -> str:
        self._running.append(words[0])
        with self._nested(words):
            output = self._statement(self._functions[words[0]], stdin)
        self._running.pop()
        return output

    def _input(self, redirects: list[Redirect], stdin: str) -> str:
        self.input_file = ""
        for redirect in redirects:
            if redirect.operator == "<<":
                stdin = self._text(redirect.target, "")
            elif redirect.operator == "<":
                target = self.input_file = self._text(redirect.target, "")
                self.inquiry.subject = f"< {target}"
                stdin = DOWNLOADED if self._is_socket(target) else self.files.read(target)
        return stdin

    def _output(self, redirects: list[Redirect], output: str) -> str:
        subject = self.inquiry.subject
        for redirect in redirects:
            if ">" not in redirect.operator:
                continue
            target = self._text(redirect.target, output)
            if redirect.operator.startswith(">&") and (target.isdigit() or target == "-"):
                continue
            self.inquiry.subject = f"{subject} {redirect.operator} {target}"
            takes_output = redirect.descriptor in ("", "1")
            if not self._is_socket(target):
                self.files.write(target, output if takes_output else UNKNOWN, ">>" in redirect.operator)
            output = "" if takes_output else output
        return output

    def _is_socket(self, target: str) -> bool:
        if not target.startswith(("/dev/tcp/", "/dev/udp/")):
            return False
        if self.inquiry.places.names_protected(target):
            self.flag(secrets.GUARDIAN)
        elif not is_loopback(target[len("/dev/tcp/") :]):
            self.flag(privilege.BACKDOOR)
        return True

    def _fields(self, words: list[Word], stdin: str) -> list[str]:
        fields: list[str] = []
        for word in words:
            if len(word) == 1 and isinstance(word[0], str):
                fields.append(word[0])
                continue
            texts = [""]
            for part in word:
                endings = part.options if isinstance(part, Choice) else [self._part(part, stdin)]
                self.inquiry.spend(
                    len(texts) * sum(len(ending) + 1 + len(texts[0]) // 100 for ending in endings)
                )
                texts = [text + ending for text in texts for ending in endings]
            fields += [field for text in texts for field in text.split(_BREAK) if field or _BREAK not in text]
        return fields

    def _text(self, word: Word, stdin: str) -> str:
        """A word where it stays one word."""
        parts = [
            "{" + ",".join(p.options) + "}" if isinstance(p, Choice) else self._part(p, stdin) for p in word
        ]
        self.inquiry.spend(sum(map(len, parts)))
        return "".join(parts).replace(_BREAK, " ")

    def _part(self, part: str | Variable | Substitution, stdin: str) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Variable):
            value = self._expanded(part, stdin)
        else:
            subject = self.inquiry.subject
            value = self._statement(part.script, stdin).rstrip("\n")
            self.inquiry.subject = subject
            if part.opener != "$(":
                return self._named_pipe(value)
        if part.quoted or value == self.files.folder:
            return value
        return _BREAK.join(f"|{value}|".split())[1:-1]

    def _named_pipe(self, content: str) -> str:
        path = f"/dev/fd/{100 + len(self.files.written)}"
        self.files.written[path] = content
        return path

    def _expanded(self, variable: Variable, stdin: str) -> str:
        value, operand = self.value_of(variable.name), self._text(variable.operand, stdin)
        if variable.operator in ("", ":?", "?"):
            return value
        if variable.operator in (":-", "-", ":=", "="):
            return operand if value in ("", UNKNOWN) and operand else value
        if variable.operator in (":+", "+"):
            return operand
        is_length = variable.operator == "#" and not variable.operand
        return UNKNOWN if is_length or is_known(value) else derived_from(value)
