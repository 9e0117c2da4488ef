"""What AGW is held to. Missing `required` fails the run; missing `goal` is only reported."""

from tests.benchmarks.figures import Bound, Target, at_least, at_most, under

FIRST_TOKEN = Target("First token, times faster than nanobot", required=at_least(4))
THROUGHPUT = Target("Turns a second, times nanobot's", required=at_least(20))
LONG_HISTORY = Target("First token, long history over short", goal=at_most(1.1))
HAND_OFF = Target("Hand-off, over nanobot's first token", required=at_most(0.5))
# Two runs of the same chain differ by up to a tenth.
MANY_CARDS = Target("Hand-off, beside those cards over alone", required=at_most(1.25), goal=at_most(1.1))
START = Target("Start to ready, times bare", goal=at_most(1.3))
IDLE_MEMORY = Target("Idle memory, times bare", goal=at_most(1.2))
FURTHER_AGENT = Target("Each further agent (MB)", goal=at_most(70))
ACKNOWLEDGEMENT = Target("Feishu acknowledgement in a burst, p99 (ms)", required=under(300))
FIRST_LOAD = Target("The page's first load, compressed (KB)", required=under(300))
LONG_ROOM = Target("Opening a room, long over short", required=at_most(1.25), goal=at_most(1.1))
TYPING = Target("Key to paint while five agents stream, p95 (ms)", required=under(100), goal=under(50))
REVIEW = Target("Review, times faster than cc-safety-net", required=at_least(5))
HOOK = Target("Hook process, over cc-safety-net's", required=under(1))
LONG_SCRIPT = Target("Review of each KB, longest script over short", required=at_most(1.5), goal=at_most(1.1))
LARGE_SNAPSHOT = Target(
    "Snapshot for each file, 100,000 over 10,000", required=at_most(1.5), goal=at_most(1.1)
)
TRANSCRIPTION = Target("Transcription, times Vosk's own", required=at_most(1.15))
CHAT_BESIDE_DICTATION = Target("First token, during a dictation over alone", goal=at_most(1.25))
SNAPSHOT_STALL = Target("Delay to other rooms during snapshots, p99 (ms)", required=under(50))
CHAT_BESIDE_ANALYTICS = Target("First token, beside analytics over alone", required=at_most(2))
EXPORT_MEMORY = Target("Memory that an export adds (MB)", required=under(200))
LARGE_TEAM = Target(
    "First token, among 200 agents over among three", required=at_most(1.5), goal=at_most(1.25)
)
CROWD_SPREAD = Target("From the first of 500 sockets to the last, p50 (ms)", required=under(100))
STEADY_MEMORY = Target("Memory, last over first", required=at_most(1.05))
STEADY_LOGS = Target("Ray's logs at the end (MB)", required=under(50))
STEADY_LATENCY = Target("First token p99, last over first", required=at_most(1.25))


def full_home(label: str) -> Target:
    return Target(f"{label}, full over small", required=at_most(1.25))


def long_answer(way: str) -> Target:
    return Target(f"Each byte to {way}, 1 MB over 100 KB", required=at_most(1.25))


def quick_command(bare: float) -> Bound:
    return under(5 * bare)


def analytics_view(label: str, in_duckdb: float) -> Target:
    return Target(f"{label} (ms)", required=under(2 * in_duckdb + 20))


def unchanged_snapshot(git_status: float) -> Target:
    return Target("Snapshot of 10,000 unchanged files (ms)", required=under(2 * git_status + 100))


def added_to_turn(backend: str, direct_turn: float, nanobot_turn: float) -> Target:
    return Target(
        f"Added to that turn of {backend} (ms)", required=under(max(0.2 * direct_turn, 0.5 * nanobot_turn))
    )


def recovery(actor: str, import_seconds: float) -> Target:
    return Target(f"From killing {actor} to an answer (s)", required=under(5 + import_seconds))
