"""The tests share one cluster, and the later ones break it."""

import json
import re
import socket
import ssl
from contextlib import suppress

import httpx
import psutil
import pytest

from agw_actors.runtime.certificates import new_keys
from agw_actors.settings.join_file import JoinFile
from tests.cluster.three_hosts import OWNER, WEB_PORT, gateway_on, nodes_of, three_hosts
from tests.gateway import PASSWORD, Client, eventually, run_agw
from tests.hosts import CAN_MAKE_HOSTS

pytestmark = pytest.mark.timeout(600)

HEAD = ["ledger", "board", "web"]
CHAT = "oc_team"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if not CAN_MAKE_HOSTS:
        pytest.skip("Hosts are made of namespaces, which needs Linux and root, as `.ci/run` does.")
    with three_hosts(tmp_path_factory.mktemp("hosts") / "disk") as cluster:
        yield cluster


def web_of_studio(cluster):
    client = Client(WEB_PORT, cluster.studio.host.address)
    eventually(client.is_healthy, 120)
    client.log_in()
    return client


def status_of(gateway, agent):
    return gateway.api("GET", f"/api/agents/{agent}/config")["status"]


def test_the_status_shows_where_each_actor_runs(cluster):
    assert nodes_of(cluster.gateway) == {
        "head": HEAD,
        "spare": ["agent:writer", "channel:feishu"],
        "studio": ["web", "agent:clerk"],
    }
    assert cluster.feishu.callers() == [cluster.spare.host.address]
    assert "studio  10.77.0.12  connected  web, agent:clerk" in cluster.gateway.agw("status").stdout
    assert "is the node spare" in cluster.spare.agw("agent", "list").stderr
    assert all("run any code" in each.output for each in (cluster.gateway, cluster.spare))


def test_files_approvals_and_undo_cross_nodes_that_share_no_disk(cluster):
    gateway, web, studio = cluster.gateway, web_of_studio(cluster), cluster.studio.host
    room = gateway.new_room()
    content = b"figures " * 50_000  # So large that Ray's object store carries it.
    file = web.http.post("/api/files", params={"name": "figures.txt"}, content=content).json()
    with web.socket(room) as follower:
        request = gateway.api("POST", "/api/chat", content="@clerk file it", task_id=room, files=[file])
        asked = follower.until("question", action="new")["data"]["request_id"]
        web.api("POST", "/api/question", request_id=asked, answer="approve")
        answer = follower.until("log", sender="clerk")["data"]
    assert answer["content"].startswith("I am on studio.")
    [returned] = gateway.outcome(request["message_id"])["files"]
    assert gateway.http.get(f"/api/files/{returned['id']}").content == content.upper()
    assert (studio.file("project/filed.txt").exists(), cluster.head.file("project").exists()) == (True, False)
    assert (studio.file("at-head").exists(), studio.file("node/secrets.json").exists()) == (False, False)
    gateway.ask("/undo", room)
    assert not studio.file("project/filed.txt").exists()


def test_a_login_and_a_scan_hold_on_both_replicas(cluster):
    web = web_of_studio(cluster)
    login = httpx.post(f"{web.url}/api/login", json={"password": PASSWORD}, trust_env=False, timeout=90)
    cookie = {"Cookie": login.headers["Set-Cookie"].partition(";")[0]}
    assert httpx.get(
        f"{cluster.gateway.url}/api/rooms", headers=cookie, trust_env=False, timeout=90
    ).is_success
    web.api("POST", "/api/channels/scan", name="new", type="feishu", domain=cluster.feishu.url)
    url = eventually(lambda: cluster.gateway.api("GET", "/api/channels/new/scan")["url"], 120)
    cluster.feishu.scan(url, OWNER, error="access_denied")
    eventually(lambda: "declined" in web.api("GET", "/api/channels/new/scan")["detail"])
    assert web.http.get("/api/channels/other/scan").status_code == 404


def test_all_traffic_between_nodes_is_in_the_documented_ports_and_needs_a_certificate(cluster):
    hosts = {host.address: host for host in (cluster.head, cluster.studio.host, cluster.spare.host)}
    servers = set()
    for host in hosts.values():
        for line in host.sh("ss --tcp --numeric --no-header state established").splitlines():
            ends = re.findall(r"(10\.77\.0\.\d+)]?:(\d+)", line)
            if len({address for address, _ in ends} & hosts.keys()) == 2:
                [server] = [(address, int(port)) for address, port in ends if 9700 <= int(port) <= 9899]
                servers.add(server)
    assert {address for address, _ in servers} == hosts.keys()
    context = ssl.create_default_context(cafile=cluster.head.file("at-head/ray/authority.crt"))
    context.set_alpn_protocols(["h2"])
    for server in servers:
        with (
            suppress(ConnectionRefusedError),  # An idle worker may have gone since.
            context.wrap_socket(socket.create_connection(server, 60), server_hostname=server[0]) as tls,
            suppress(ssl.SSLError, ConnectionResetError),
        ):
            assert tls.recv(1) == b""  # gRPC sends its settings to whoever it accepts.


def test_a_machine_that_does_not_fit_is_told_why(cluster):
    host = cluster.spare.host

    def refusal(*flags, file="join.json", **environment):
        arguments = ("join", host.disk / file, "--node-port", 9400, *flags)
        result = run_agw(host.disk / "second", *arguments, wrapper=host.enter, **environment)
        assert result.returncode == 1
        return result.stderr

    assert "already a node called studio, at 10.77.0.12" in refusal("--name", "studio")
    host.file("agw-9.9.dist-info").mkdir()
    host.file("agw-9.9.dist-info/METADATA").write_text("Name: agw\nVersion: 9.9\n")
    assert ", and this machine 9.9." in refusal("--name", "newer", PYTHONPATH=str(host.disk))
    JoinFile(f"{cluster.head.address}:9700", "agw", new_keys()).write(host.file("other.json"))
    assert "has other keys" in refusal(file="other.json")


def test_actors_that_are_cut_off_stop_before_their_successors_start(cluster):
    gateway, feishu, model = cluster.gateway, cluster.feishu, cluster.model
    spare, studio = cluster.spare.host, cluster.studio.host
    feishu.say(CHAT, OWNER, "@writer [[say one two three four]] [[hold]]")
    eventually(lambda: feishu.answers(CHAT))
    room, programs = (
        gateway.new_room(),
        [p for p in studio.processes() if "tests.cluster.clerk" in p.cmdline()],
    )

    def have_moved():
        callers = feishu.callers()
        assert (len(callers) <= 1, model.held <= 1) == (True, True)
        return callers == [cluster.head.address] and len(model.requests) == 2 and model.held

    with cluster.head.cut_off_from(spare, studio):
        feishu.say(CHAT, OWNER, "@writer [[say five]]")
        waiting = gateway.say("@clerk where are you", room)
        eventually(have_moved, 180)
        model.release()
        eventually(lambda: [seen.text for seen in feishu.answers(CHAT) if seen.author][1:] == ["five"])
        assert model.callers == [spare.address, cluster.head.address, cluster.head.address]
        eventually(lambda: nodes_of(gateway) == {"head": [*HEAD, "agent:writer", "channel:feishu"]})
        gateway.wait_for("agents", "clerk", "offline")
        assert "its node studio is not connected" in gateway.messages(room)[-1]["content"]
        assert (len(programs), psutil.wait_procs(programs, 60)[1]) == (1, [])

    eventually(lambda: len(nodes_of(gateway)) == 3, 180)
    assert gateway.outcome(waiting)["answer"] == "I am on studio."
    eventually(gateway.is_at_rest)
    cards = [(seen.text, seen.streaming) for seen in feishu.answers(CHAT) if seen.author]
    assert cards == [("one two three four", False), ("five", False)]
    assert (feishu.callers(), len(model.requests)) == ([cluster.head.address], 3)


def test_an_agent_keeps_its_queue_while_its_node_is_off(cluster):
    gateway, room = cluster.gateway, cluster.gateway.new_room()
    cluster.studio.host.power_off()
    gateway.wait_for("agents", "clerk", "offline")
    requests = [gateway.say("@clerk hello", room) for _ in range(2)]
    assert status_of(gateway, "clerk")["queued"] == 2
    assert "Run `agw join --name studio`" in gateway.agw("doctor").stdout
    cluster.studio.start()
    eventually(lambda: status_of(gateway, "clerk")["state"] == "online", 120)
    assert [web_of_studio(cluster).outcome(each)["answer"] for each in requests] == ["I am on studio."] * 2


def test_a_full_disk_refuses_messages_loses_none_and_recovers(cluster):
    gateway, feishu, model, room = cluster.gateway, cluster.feishu, cluster.model, cluster.gateway.new_room()
    accepted = [gateway.say("[[say held]] [[hold]]", room)]
    model.wait_until_held()
    cluster.head.sh(f"cat /dev/zero >{cluster.head.disk}/filler 2>/dev/null || true")

    def say():
        return gateway.http.post("/api/chat", json={"content": "[[say more]]", "task_id": room})

    while (response := say()).is_success:  # Until the last block of the ledger's log is full too.
        accepted.append(response.json()["message_id"])
    assert (response.status_code, "No space left" in response.text) == (503, True)
    model.release()
    unstored = feishu.say("oc_full", OWNER, "[[say late]]")
    gateway.process_titled("ray::LedgerActor").kill()
    eventually(lambda: gateway.http.get(f"/api/tasks/{room}/messages").is_success)
    assert [message["id"] for message in gateway.messages(room) if message["role"] == "user"] == accepted
    assert 200 not in [ack.code for ack in feishu.acks(unstored)]

    cluster.head.file("filler").unlink()
    eventually(lambda: [seen.text for seen in feishu.answers("oc_full") if seen.author] == ["late"], 120)
    accepted.append(say().json()["message_id"])
    assert [gateway.outcome(each)["answer"] for each in accepted] == ["held"] + ["more"] * (len(accepted) - 1)


def test_a_second_gateway_uses_the_cluster_and_leaves_it_running(cluster):
    host, keys = cluster.spare.host, cluster.spare.home / "ray"
    access = {
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": json.loads(host.file("join.json").read_text())["keys"]["token"],
        "RAY_USE_TLS": "1",
        "RAY_TLS_CA_CERT": f"{keys}/authority.crt",
        "RAY_TLS_SERVER_CERT": f"{keys}/node.crt",
        "RAY_TLS_SERVER_KEY": f"{keys}/node.key",
    }
    with gateway_on(
        host, "--address", f"{cluster.head.address}:9700", "--node-port", "9400", **access
    ) as guest:
        guest.add_agent("writer", "openai", endpoint=cluster.model.url, is_master=True)
        assert guest.ask("[[say hello]]") == [("writer", "hello")]
        assert nodes_of(guest) == {"head": [*HEAD, "agent:writer"]}
    assert cluster.gateway.ask("[[say still here]]") == [("writer", "still here")]
    assert list(nodes_of(cluster.gateway)) == ["head", "spare", "studio"]


def test_nothing_is_left_on_a_node_that_is_stopped_or_killed(cluster):
    assert cluster.spare.agw("down").stdout == "AGW has stopped.\n"
    assert cluster.spare.host.processes() == []
    cluster.studio.process.kill()
    eventually(lambda: not cluster.studio.host.processes(), 30)
