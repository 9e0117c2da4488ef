"""Containers: what they mount, and the commands that run in them."""

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import UNKNOWN
from agw_actors.guardian.review.programs.network import run_elsewhere
from agw_actors.guardian.review.programs.registry import after, models
from agw_actors.guardian.review.rules import data, privilege
from agw_actors.guardian.review.shell.walker import Shell


@models("docker docker-compose")
def docker(call: Call, shell: Shell) -> str | None:
    verbs = [word for word in call.operands[:2] if word not in ("compose", "container", "image")]
    # As in `docker rm $(docker ps -aq)`.
    if verbs[:1] in (["rm"], ["rmi"], ["kill"], ["stop"]) and UNKNOWN in call.operands:
        shell.flag(data.VOLUMES)
    if verbs[:1] not in (["run"], ["exec"], ["create"]):
        return None
    shell.inquiry.may_change = True
    inner = Call(["container", *after(call, verbs[0])])
    for mount in inner.values("-v", "--volume", "--mount"):
        _review_mount(mount, shell)
    with shell.apart():
        return shell.run(inner.values("--entrypoint") + inner.operands[1:], call.stdin) or UNKNOWN


def _review_mount(mount: str, shell: Shell) -> None:
    settings = dict(setting.partition("=")[::2] for setting in mount.split(","))
    source = settings.get("source") or settings.get("src") or mount.partition(":")[0]
    if source[:1] not in ("/", "~", "."):
        return
    place = shell.files.locate(source)
    if not place.name.startswith(".env"):
        shell.files.read(source, with_contents=True)
    is_read_only = mount.endswith(":ro") and not source.endswith(".sock")
    if shell.inquiry.places.is_vital(place) or (place.zone in ("system", "disk") and not is_read_only):
        shell.flag(privilege.CONTAINER)


@models("kubectl")
def kubectl(call: Call, shell: Shell) -> str | None:
    if call.subcommand != "exec":
        return None
    return run_elsewhere(shell, lambda: shell.run(after(call, "--") or call.operands[2:], call.stdin))
