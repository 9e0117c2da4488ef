"""Programs that search and reshape text. A pattern or a script among their arguments is not a file."""

import re

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.credentials import finds_no_secret, is_secret_variable
from agw_actors.guardian.review.marks import ENVIRONMENT, SECRET, UNKNOWN, derived_from
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import files, unclear
from agw_actors.guardian.review.shell.walker import Shell

_SED_ADDRESS = r"(?:^|[;{}\n])\s*+(?:\d++|\$|/[^/\n]*+/)?+(?:,(?:\d++|\$|/[^/\n]*+/))?+\s*+"
_SED_SUBSTITUTION = r"s([/|#,@:])(?:\\.|(?!\1).)*+\1(?:\\.|(?!\1).)*+\1[gipI\d]*+"
_AWK_STRING = r'(?:(system\s*+\(|(?<!\|)\|&?|>>?)\s*+)?"((?:[^"\\\n]|\\.)*+)"?(\s*+\|\s*+getline|\s*+\))?'


def read_operands(call: Call, shell: Shell, operands: list[str], with_contents: bool = False) -> str:
    """What a filter prints, having read its files or else its input."""
    contents = [call.stdin if name == "-" else shell.files.read(name, with_contents) for name in operands]
    content = "".join(contents) if operands else call.stdin or UNKNOWN
    return content if call.program == "cat" and not call.options else derived_from(content)


@models("grep rg ag ack")
def search(call: Call, shell: Shell) -> str:
    patterns = call.values("-e", "--regexp")
    has_pattern = call.has("-e", "--regexp", "-f", "--file", "--files")
    names = call.operands if has_pattern else call.operands[1:]
    for program in call.values("--pre"):
        shell.run([program, UNKNOWN])
    if call.has("-q", "--quiet", "-c", "--count", "-l", "--files-with-matches", "-L", "--files"):
        for name in names:
            shell.files.mention(name)
        return UNKNOWN
    is_deep = call.program != "grep" or call.has("-r", "-R", "--recursive")
    only = [name for name in call.values("--include", "-g", "--glob") if name[:1] != "!"]
    output = read_operands(call, shell, names + only, is_deep)
    if not call.has("-v", "--invert-match") and all(map(finds_no_secret, patterns or call.operands[:1])):
        return output.replace(ENVIRONMENT, UNKNOWN)
    return output


@models("cut")
def cut(call: Call, shell: Shell) -> str:
    output = read_operands(call, shell, call.operands)
    keeps_names = call.values("-d") == ["="] and call.values("-f") == ["1"]
    return output.replace(ENVIRONMENT, UNKNOWN) if keeps_names else output


@models("sed")
def sed(call: Call, shell: Shell) -> str:
    operands = [operand for operand in call.operands if operand]  # BSD's -i takes an empty suffix.
    scripts = call.values("-e", "--expression")
    if not scripts and not call.has("-f", "--file"):
        scripts, operands = operands[:1], operands[1:]
    script = "\n".join(scripts)
    shell.inquiry.may_change |= call.has("-f", "--file")
    if "e" in script or "w" in script.lower():
        for match in re.finditer(
            rf"{_SED_ADDRESS}(?:{_SED_SUBSTITUTION})?(?:e(?:\s|;|$)|[wW] +(.+))", script
        ):
            shell.files.write(match[2]) if match[2] else shell.flag(unclear.CODE)
    if not call.has("-i", "--in-place"):
        return read_operands(call, shell, operands)
    if script.strip() in ("d", "1,$d", "s/.*//", "s/.*//g", "/.*/d"):
        shell.flag(files.ERASE)
    for name in operands:
        shell.files.write(name, append=True)
    return ""


@models("awk")
def awk(call: Call, shell: Shell) -> str:
    has_file = call.has("-f")
    script = "" if has_file else call.subcommand
    names = [name for name in call.operands[not has_file :] if "=" not in name]
    shell.inquiry.may_change |= has_file
    for match in re.finditer(_AWK_STRING, script):
        lead, text, trail = match[1] or "", match[2], match[3] or ""
        if lead.startswith(">"):
            if not trail:
                shell.files.write(text, append=lead == ">>")
        elif lead or "getline" in trail:
            shell.script(text if trail or lead[:1] == "|" else f"{text} {UNKNOWN}", UNKNOWN)
    if re.search(r'system\s*\(\s*+[^"]', script):
        shell.flag(unclear.CODE)
    shell.inquiry.may_change |= "print" in script and re.search(r"print[^;{}]{0,200}[>|]", script) is not None
    if "inplace" in call.values("-i"):
        for name in names:
            shell.files.write(name, append=True)
    variables = re.findall(r'ENVIRON\["(\w+)"\]', script)
    return read_operands(call, shell, names) + SECRET * any(map(is_secret_variable, variables))


@models("jq yq")
def query(call: Call, shell: Shell) -> str:
    operands = call.operands[call.subcommand in ("e", "eval") :]
    names = call.sure_operands[1:] if call.has("--arg", "--argjson") else operands[len(operands) > 1 :]
    if call.program == "jq" and len(operands) == 1:
        names = []
    if call.has("-i", "--inplace") and call.program == "yq":
        for name in names:
            shell.files.write(name, append=True)
    names = [name for name in names if name[:1] != "." or name == operands[-1] != operands[0]]
    return read_operands(call, shell, names) + ENVIRONMENT * (call.subcommand in ("env", "$ENV"))


@models("sort uniq xxd iconv tree less base64")
def filter_into_file(call: Call, shell: Shell) -> str:
    takes_target = call.program in ("uniq", "xxd")
    names = [operand for operand in call.operands if not operand.isdigit()]
    targets = names[1:] if takes_target else call.values("-o", "--output")
    output = UNKNOWN if call.program == "tree" else read_operands(call, shell, call.operands)
    for program in call.values("--compress-program"):
        shell.run([program])
    for target in targets:
        shell.files.write(target, output)
    return "" if targets else output


@models("tee sponge")
def tee(call: Call, shell: Shell) -> str:
    for name in call.operands:
        shell.files.write(name, call.stdin, append=call.has("-a", "--append"))
    return call.stdin


@models("openssl")
def openssl(call: Call, shell: Shell) -> str:
    shell.inquiry.may_change = True
    for name in call.values("-out", "-keyout"):
        shell.files.alter(name)
    is_about_certificate = call.subcommand in ("x509", "req", "verify")
    shows_only_public = is_about_certificate or call.has("-pubout", "-pubin", "-check")
    return UNKNOWN if shows_only_public else read_operands(call, shell, call.values("-in"))
