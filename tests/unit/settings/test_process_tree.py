import signal
import socket
import subprocess
import sys

import psutil

from agw_actors.settings.process_tree import ProcessTree

# Its main thread dies first, and the last of the others has its memory to give back before its port.
_SERVER = """
import socket, threading, time
listener = socket.create_server(("127.0.0.1", 0))
memory = b"x" * 200_000_000
for _ in range(30):
    threading.Thread(target=time.sleep, args=(60,)).start()
print(listener.getsockname()[1], flush=True)
time.sleep(60)
"""


def test_an_ended_process_has_let_go_of_its_port():
    for _ in range(5):
        with subprocess.Popen([sys.executable, "-c", _SERVER], stdout=subprocess.PIPE) as server:
            port = int(server.stdout.readline())
            tree = ProcessTree({})
            tree.add(psutil.Process(server.pid))
            tree.end()
            socket.create_server(("127.0.0.1", port)).close()


def test_no_child_escapes_a_parent_that_keeps_starting_them():
    for _ in range(5):
        script = "while :; do sleep 20 & echo; done"
        with subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE) as parent:
            parent.stdout.readline()
            tree = ProcessTree({})
            tree.add(psutil.Process(parent.pid))
            tree.end()
            parent.communicate(timeout=5)  # Any child that is left holds the pipe open.
            assert parent.returncode == -signal.SIGKILL
