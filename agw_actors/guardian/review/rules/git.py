"""Destroying work and history in version control."""

from agw_actors.guardian.review.verdict import Rule, Text

DISCARD = Rule(
    "git.discard",
    "high",
    Text("Throws away changes that are not committed.", "会丢弃尚未提交的修改。"),
    Text("Set the changes aside with `git stash`.", "可以用 `git stash` 把修改暂存起来。"),
    """
    git reset --hard|--merge
    git checkout -f|--force|--ours|--theirs|-p|--patch|--pathspec-from-file
    git switch -f|--force|--discard-changes
    git restore !-S|--staged
    git restore -W|--worktree
    git checkout-index -f|--force
    git read-tree --reset -u
    git rm -f|--force !--cached !-n
    git worktree remove -f|--force
    git submodule deinit|update -f|--force
    hg revert
    hg update|up -C|--clean
    svn revert
    jj abandon|restore
    p4 revert !-n|-a|-k
    bzr|brz|darcs|fossil|sl revert
    sl goto|update -C|--clean
    cvs update|up -C
    """,
)
CLEAN = Rule(
    "git.clean",
    "high",
    Text("Deletes untracked files, which git cannot bring back.", "会删除未跟踪的文件，git 无法找回。"),
    Text(
        "List them with `git clean -n`, or keep them with `git stash -u`.",
        "先用 `git clean -n` 查看，或用 `git stash -u` 保存。",
    ),
    """
    git clean !-n
    hg purge|clean !-p|--print
    sl purge|clean !-p|--print
    p4|fossil clean !-n
    bzr|brz clean-tree
    svn cleanup --remove-unversioned|--remove-ignored
    """,
)
FORCE_PUSH = Rule(
    "git.force_push",
    "high",
    Text("Overwrites or deletes history on the remote.", "会覆盖或删除远程仓库的历史。"),
    Text(
        "Take the remote's commits in with `git pull --rebase`.", "请用 `git pull --rebase` 合入远程的提交。"
    ),
    """
    git push -f|--force|--mirror|--prune|-d|--delete !-n
    git push ... +*|:* !-n
    """,
)
DROP_REF = Rule(
    "git.drop_ref",
    "high",
    Text(
        "Deletes or overwrites a branch or stash that may hold the only copy.",
        "会删除或覆盖分支或 stash，其中可能有唯一的副本。",
    ),
    Text(
        "`git branch -d NAME` deletes a branch only if it is merged.",
        "`git branch -d 分支名` 只会删除已合并的分支。",
    ),
    """
    git branch -D
    git branch -f|--force
    git branch -M * *
    git checkout -B *
    git stash drop|clear
    git update-ref
    git town delete|kill
    svn delete|del|remove|rm *://*
    """,
)
REWRITE = Rule(
    "git.rewrite",
    "high",
    Text("Rewrites history, or removes the means to recover it.", "会改写历史，或清除用于恢复的记录。"),
    Text("Undo a commit with a new one: `git revert HEAD`.", "可以用新提交来撤销：`git revert HEAD`。"),
    """
    git filter-branch
    git filter-repo !--analyze
    git-filter-repo !--analyze
    bfg
    java -jar=*bfg*
    git replace * !-l|--list
    git reflog expire|delete|drop !-n
    git gc --prune=now|all
    git prune !-n
    git lfs migrate import|export
    git lfs prune -f|--force
    hg strip|rollback|prune
    git annex drop|dropunused --force
    p4 obliterate -y
    """,
)
REMOTE_OR_TAG = Rule(
    "git.remote_or_tag",
    "medium",
    Text("Removes or redirects a remote or a tag.", "会移除或改写远程地址或标签。"),
    Text("Add one under a new name instead.", "可以改用新名字另外添加一个。"),
    """
    git remote remove|rm|set-url
    git tag -d|--delete|-f|--force
    """,
)
INTERNALS = Rule(
    "git.internals",
    "high",
    Text("Changes or deletes the repository's own files in .git.", "会修改或删除 .git 中的仓库文件。"),
    Text(
        "Use git's commands, and `git status` to see where things stand.",
        "请使用 git 命令，并用 `git status` 查看状态。",
    ),
)
