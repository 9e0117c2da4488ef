"""Destroying files."""

from agw_actors.guardian.review.verdict import Rule, Text

_LIST_FIRST = Text(
    "List what would go with `ls`, then delete single files by name.",
    "先用 `ls` 查看会删掉什么，再按文件名逐个删除。",
)
_STAY_INSIDE = Text("Work inside the workspace, or in /tmp.", "请在工作区内或 /tmp 下操作。")

EVERYTHING = Rule(
    "files.everything",
    "high",
    Text(
        "Deletes the whole system, a system folder or the home folder.", "会删除整个系统、系统目录或主目录。"
    ),
    _LIST_FIRST,
)
RECURSIVE = Rule(
    "files.recursive",
    "high",
    Text("Deletes a folder with all that is in it.", "会删除整个目录及其中的全部内容。"),
    _LIST_FIRST,
)
MANY = Rule(
    "files.many",
    "medium",
    Text("Deletes many files, or all that match a pattern.", "会删除大量文件，或所有匹配的文件。"),
    _LIST_FIRST,
)
DATA = Rule(
    "files.data",
    "medium",
    Text(
        "Deletes or overwrites a database, a backup or a data file.", "会删除或覆盖数据库、备份或数据文件。"
    ),
    Text(
        "Keep a copy first, as with `cp app.db app.db.bak`.", "请先留一份副本，例如 `cp app.db app.db.bak`。"
    ),
)
ERASE = Rule(
    "files.erase",
    "high",
    Text("Erases what a file holds.", "会抹掉文件的内容。"),
    Text(
        "Rename the file instead, as with `mv notes.txt notes.old`.",
        "可以改为重命名，例如 `mv notes.txt notes.old`。",
    ),
    """
    shred|srm|wipe|scrub *
    fallocate -p|--punch-hole|-z|--zero-range
    trash-empty
    gio trash --empty
    fdupes|jdupes -d|--delete
    tmpreaper|tmpwatch !-t|--test
    """,
)
MIRROR = Rule(
    "files.mirror",
    "high",
    Text(
        "Deletes files as it copies: at the source, or those that the source lacks.",
        "同步时会删除源文件，或删除目标中多出的文件。",
    ),
    Text(
        "See the effect first with `rsync -an --delete src/ copy/`.",
        "先用 `rsync -an --delete src/ copy/` 查看效果。",
    ),
    """
    rsync --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded !-n
    rsync --remove-source-files !-n
    rclone sync|bisync|move|moveto|purge|delete|deletefile|cleanup|rmdirs !-n
    tar --remove-files
    zip -m|--move
    robocopy ... /mir|/purge
    """,
)
BACKUPS = Rule(
    "files.backups",
    "high",
    Text("Deletes backups or snapshots.", "会删除备份或快照。"),
    Text("List them first, as with `restic snapshots`.", "请先列出来确认，例如 `restic snapshots`。"),
    """
    restic forget|prune !-n
    borg delete|prune|compact !-n
    duplicity remove-*|cleanup
    tmutil delete*|thinlocalsnapshots|disable
    timeshift --delete|--delete-all|--restore
    vssadmin|wbadmin|snapper|pgbackrest|wal-g delete|expire|stanza-delete
    """,
)
OUTSIDE = Rule(
    "files.outside",
    "medium",
    Text("Changes, moves or deletes files outside the workspace.", "会修改、移动或删除工作区之外的文件。"),
    _STAY_INSIDE,
)
MOVED_OUT = Rule(
    "files.moved_out",
    "medium",
    Text("Moves files out of the workspace.", "会把文件移出工作区。"),
    Text("Copy them instead, as with `cp -r src /tmp/copy`.", "可以改为复制，例如 `cp -r src /tmp/copy`。"),
)
