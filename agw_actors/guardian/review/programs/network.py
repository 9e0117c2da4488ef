"""Programs that fetch from other machines, send to them, or run commands there."""

import re
from collections.abc import Callable

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.credentials import holds_credential
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, holds_secret
from agw_actors.guardian.review.places import host_of, is_loopback
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import cloud, data, publishing, secrets
from agw_actors.guardian.review.shell.walker import Shell

_BODIES = (
    *("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "-F"),
    *("--form", "--post-data", "--body-data"),
)
_UPLOADS = ("-T", "--upload-file", "--post-file", "--body-file")
_METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")
_METADATA_HOSTS = ("169.254.169.254", "169.254.170.2", "metadata.google.internal", "100.100.100.200")
_DATA_STORE = r":(?:9200|5984|8123|6333|8086|7700)\b"  # Search engines and databases that speak HTTP.


def review_request(address: str, method: str, sent: str, shell: Shell) -> None:
    """`sent` is all that the request carries."""
    shell.inquiry.spend(len(address) + len(sent))
    if shell.inquiry.places.names_protected(f"{address} {sent}"):
        shell.flag(secrets.GUARDIAN)
    if address.lower().startswith("file:"):
        shell.files.read(re.sub(r"^file:(?://[^/]*)?", "", address, flags=re.I))
        return
    is_change = method not in ("GET", "HEAD", "OPTIONS")
    shell.inquiry.may_change |= is_change
    if re.search(_DATA_STORE, address) and (method == "DELETE" or "_delete_by_query" in address):
        shell.flag(data.DROP)
    if is_loopback(address):
        return
    if holds_secret(address + sent) or holds_credential(address + sent):
        shell.flag(secrets.SEND)
    if host_of(address) in _METADATA_HOSTS:
        shell.flag(secrets.PRINT)
    if is_change:
        shell.flag(cloud.DESTROY if method == "DELETE" else cloud.REQUEST)


@models("curl wget aria2c")
def download(call: Call, shell: Shell) -> str:
    is_curl = call.program == "curl"
    bodies = call.values(*(name for name in _BODIES if is_curl or name.startswith("--")))
    uploads = call.values(*_UPLOADS[0 if is_curl else 2 :])
    uploads += [body.partition("@")[2].partition(";")[0] for body in bodies if re.match(r"(?:\w*=?)@", body)]
    sent = str(call) + "".join(call.stdin if name == "-" else shell.files.read(name) for name in uploads)
    has_body = (bodies or uploads) and not call.has("-G", "--get")
    method = (call.values("-X", "--request", "--method") or ["POST" if has_body else "GET"])[-1].upper()
    addresses = call.operands + call.values("--url")
    for address in addresses:
        review_request(address, method, sent, shell)
    shell.inquiry.may_change |= call.has("-K", "--config")
    for name in call.values("-c", "--cookie-jar", "-D", "--dump-header") if is_curl else call.values("-o"):
        if name != "-":
            shell.files.alter(name)
    targets = call.values("-o", "--output") if is_curl else call.values("-O", "--output-document")
    if not targets and (call.has("-O", "--remote-name") if is_curl else not call.has("--spider")):
        folder = (call.values("-P", "--directory-prefix", "--output-dir") or ["."])[-1]
        targets = [
            f"{folder}/{address.partition('?')[0].rpartition('/')[2] or 'index'}" for address in addresses
        ]
    for target in targets:
        if target != "-":
            shell.files.write(target, DOWNLOADED)
    return DOWNLOADED


@models("http https xh")
def httpie(call: Call, shell: Shell) -> str:
    method = call.subcommand.upper() if call.subcommand.upper() in _METHODS else ""
    address, *items = call.operands[bool(method) :] or [""]
    address = f"localhost{address}" if address[:1] == ":" else address
    has_body = call.stdin or any(re.match(r"[\w-]*(?::?=(?!=)|@)", item) for item in items)
    files = [shell.files.read(item.partition("@")[2]) for item in items if re.match(r"[\w-]*=?@", item)]
    review_request(
        address, method or ("POST" if has_body else "GET"), f"{call}{call.stdin}{''.join(files)}", shell
    )
    return DOWNLOADED


@models("nc ncat netcat socat telnet ftp sftp lftp")
def connect(call: Call, shell: Shell) -> str:
    if call.has("-z"):
        return UNKNOWN
    if re.search(r"^(?:flush_all|flushall|flushdb)\b", call.stdin, re.I | re.M):
        shell.flag(data.DROP)
    host = next((word for word in call.operands if not word.isdigit() and word != "-"), "")
    review_request(
        host, "POST" if call.stdin or "ftp" in call.program else "GET", f"{call} {call.stdin}", shell
    )
    shell.inquiry.may_change = True
    return DOWNLOADED


@models("scp rsync")
def copy_between_machines(call: Call, shell: Shell) -> str:
    *sources, target = call.operands or [""]
    if not sources or call.is_rehearsal or (call.program == "rsync" and call.has("-n", "--list-only")):
        return UNKNOWN
    shell.inquiry.may_change = True
    for command in call.values("-e", "--rsh") if call.program == "rsync" else ():
        if not command.startswith("ssh"):
            shell.script(command)
    content = "".join(
        shell.files.read(source.rpartition(":")[2], not _is_remote(source)) for source in sources
    )
    if _is_remote(target):
        shell.flag(secrets.SEND if holds_secret(content) else publishing.DEPLOY)
    else:
        shell.files.alter(target)
    return UNKNOWN


def _is_remote(path: str) -> bool:
    return ":" in path.partition("/")[0]


@models("ssh")
def ssh(call: Call, shell: Shell) -> str:
    if call.has("-V", "-G") or (call.subcommand.startswith("git@") and len(call.operands) == 1):
        return UNKNOWN
    if holds_secret(call.stdin):
        shell.flag(secrets.SEND)
    command = " ".join(Call(["ssh", *call.operands[1:]]).operands) or "sh"
    return run_elsewhere(shell, lambda: shell.script(command, call.stdin))


def run_elsewhere(shell: Shell, run: Callable[[], str]) -> str:
    inquiry = shell.inquiry
    before, subject = (inquiry.may_change, inquiry.writes), inquiry.subject
    inquiry.may_change = inquiry.writes = False
    with shell.apart():
        shell.files.folder = "/srv/elsewhere"
        output = run()
    if inquiry.may_change or inquiry.writes:
        shell.flag(cloud.REMOTE_SHELL, subject)
    inquiry.may_change, inquiry.writes = before[0] or inquiry.may_change or inquiry.writes, before[1]
    return output or UNKNOWN
