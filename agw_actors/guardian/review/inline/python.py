"""The calls in Python code."""

import ast
import re
import shlex
import warnings

from agw_actors.guardian.review.inline.invocation import Invocation
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, derived_from
from agw_actors.guardian.review.rules import calls
from agw_actors.guardian.review.shell.walker import Shell

_PASS_THROUGH = {"Path", "str", "expanduser", "abspath", "resolve", "realpath", "Request", "text", "split"}
_FETCHING = ("urllib.", "requests.", "httpx.", "urllib2.")
_PRINTING = ("print", "pprint.pprint", "sys.stdout.write")


def invocations_in(code: str, shell: Shell) -> list[Invocation]:
    """Raises SyntaxError or ValueError if the code is not Python."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(code)
        except SyntaxError:  # The shell may have put a value of its own among the code.
            tree = ast.parse(code.replace(UNKNOWN, "_"))
    reader = _Reader(shell)
    reader.visit(tree)
    return reader.invocations


class _Reader(ast.NodeVisitor):
    def __init__(self, shell: Shell) -> None:
        self.invocations: list[Invocation] = []
        self._shell = shell
        self._imports: dict[str, str] = {}
        self._values: dict[str, str] = {}

    def visit_Import(self, node: ast.Import) -> None:
        self._imports |= {alias.asname: alias.name for alias in node.names if alias.asname}

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self._imports |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}

    def visit_Assign(self, node: ast.Assign) -> None:
        self._bind(node.targets, node.value)

    def visit_For(self, node: ast.For) -> None:
        self._bind([node.target], node.iter, is_each=True)
        for statement in (*node.body, *node.orelse):
            self.visit(statement)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> None:
        for generator in node.generators:
            self._bind([generator.target], generator.iter, is_each=True)
            for condition in generator.ifs:
                self.visit(condition)
        self.visit(node.elt)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> None:
        self.visit_ListComp(node)

    def visit_Call(self, node: ast.Call) -> None:
        receiver = self._value(node.func.value) if isinstance(node.func, ast.Attribute) else ""
        arguments = [
            self._value(each) for each in (*node.args, *(keyword.value for keyword in node.keywords))
        ]
        self.invocations.append(Invocation(self._name(node.func), arguments, receiver))
        for at, argument in enumerate(node.args):  # As in map(os.remove, names).
            name = "" if isinstance(argument, ast.Call) else self._name(argument)
            if "." in name and re.search(calls.DELETING, name):
                self.invocations.append(Invocation(name, arguments[at + 1 :]))
        self.generic_visit(node)

    def _bind(self, targets: list[ast.expr], source: ast.expr, is_each: bool = False) -> None:
        self.visit(source)
        value = self._value(source)
        if is_each and isinstance(source, ast.List | ast.Tuple):
            value = derived_from(value)
        for target in targets:
            self.visit(target)
            for node in ast.walk(target):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    is_plain = node is target and self._values.get(node.id, value) == value
                    self._values[node.id] = value if is_plain else derived_from(value)

    def _name(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name):
            return self._imports.get(node.id, node.id)
        if isinstance(node, ast.Attribute):
            return f"{self._name(node.value)}.{node.attr}"
        if isinstance(node, ast.Call) and node.args:
            called = self._name(node.func)
            if called in ("__import__", "importlib.import_module"):
                return self._value(node.args[0])
            if called == "getattr" and len(node.args) > 1:
                return f"{self._name(node.args[0])}.{self._value(node.args[1])}"
        return ""

    def _value(self, node: ast.AST) -> str:
        value = self._evaluate(node)
        self._shell.inquiry.spend(len(value) + 5)
        return value

    def _evaluate(self, node: ast.AST) -> str:
        match node:
            case ast.Constant(value=bytes() as value):
                return value.decode(errors="replace")
            case ast.Constant(value=value):
                return str(value)
            case ast.Name(id=name) if name in self._values:
                return self._values[name]
            case ast.JoinedStr(values=parts):
                return "".join(map(self._value, parts))
            case ast.FormattedValue(value=inner):
                return self._value(inner)
            case ast.BinOp(left=left, op=ast.Add() | ast.Div() as operator, right=right):
                return self._value(left) + "/" * isinstance(operator, ast.Div) + self._value(right)
            case ast.List(elts=words) | ast.Tuple(elts=words):
                return f" {shlex.join(map(self._value, words))} "
            case ast.Subscript(value=mapping, slice=key) if self._name(mapping) == "os.environ":
                return self._shell.value_of(self._value(key))
            case ast.Call():
                return self._result(node)
            case ast.Name() | ast.Attribute() if self._name(node) in ("os.environ", "sys.executable"):
                return self._shell.run(["printenv"]) if self._name(node) == "os.environ" else "python"
            case ast.Compare() | ast.Lambda():
                return UNKNOWN
        return derived_from("".join(map(self._value, ast.iter_child_nodes(node))))

    def _result(self, node: ast.Call) -> str:
        name = self._name(node.func)
        method = name.rpartition(".")[2]
        arguments = list(map(self._value, node.args))
        if name in ("os.getenv", "os.environ.get") and arguments:
            return self._shell.value_of(arguments[0])
        if name == "os.path.join":
            return "/".join(arguments)
        if name.startswith("tempfile."):
            return self._shell.run(["mktemp"])
        if method in ("len", "bool", "keys") or name in _PRINTING:
            return UNKNOWN
        if name.startswith(_FETCHING) and method != "Request":
            return DOWNLOADED
        receiver = self._value(node.func.value) if isinstance(node.func, ast.Attribute) else ""
        if method in ("home", "cwd", "getcwd"):
            return "~" if method == "home" else "."
        if method in ("glob", "rglob") and arguments:
            return arguments[0] if name == "glob.glob" else f"{receiver}/**/{arguments[0]}"
        if method in _PASS_THROUGH:
            return arguments[0] if arguments and method != "split" else receiver or "."
        return derived_from(receiver + "".join(arguments))
