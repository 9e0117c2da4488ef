"""A snapshot as it is stored: one object for each folder, so that unchanged folders are shared."""

import os
from typing import Literal

import msgspec

from agw_actors.guardian.store import OpenStore

# Why a snapshot does not hold something. `special` is a socket, a pipe, a device, `.git` or the store.
# `late` was written between the moment that the snapshot is to show and the moment that it was read.
Reason = Literal["ignored", "too_large", "unreadable", "special", "late"]


class Entry(msgspec.Struct, array_like=True, gc=False):
    mode: int  # `st_mode`, with the type.
    stamp: int = 0  # See `stamp_of`.
    digest: bytes = b""  # Of a file's bytes, a link's target or a folder's tree.
    outside: Reason | None = None
    settled: bool = False  # Whether any later change is sure to alter the stamp.


class Tree(msgspec.Struct, array_like=True, gc=False):
    entries: dict[bytes, Entry] = {}
    rules: bytes = b""  # Identifies the ignore rules that held in this folder.


_decode = msgspec.msgpack.Decoder(Tree).decode


def stamp_of(status: os.stat_result) -> int:
    """A program can put a file's mtime back, but not its ctime."""
    return hash((status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def load_tree(store: OpenStore, digest: bytes) -> Tree:
    return _decode(store.get(digest)) if digest else Tree()


def save_tree(store: OpenStore, tree: Tree) -> bytes:
    entries = dict(sorted(tree.entries.items()))
    refs = [entry.digest for entry in entries.values()]
    return store.put(msgspec.msgpack.encode(Tree(entries, tree.rules)), refs)
