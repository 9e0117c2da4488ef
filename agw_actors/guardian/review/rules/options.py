"""The options that take a value, so that the value is taken neither for an operand nor for an option."""

from agw_actors.guardian.review.rules.lists import names

# The options of these programs end at the first operand, where the command or script that they run begins.
LEADING_OPTIONS = names("""
    sudo doas pkexec env nice ionice nohup timeout time command builtin exec stdbuf setsid xargs watch strace
    ltrace chrt taskset flock caffeinate unbuffer busybox chroot nsenter unshare npx bunx pnpx uvx parallel
    sshpass cross-env dotenv xvfb-run valgrind proxychains torsocks faketime entr systemd-run run0 gosu
    sh bash zsh dash ksh ash fish python node ruby perl php ssh source . eval container runner
    """)

_DOCKER_RUN = """
    -v --volume --mount -e --env --env-file -p --publish -w --workdir -u --user --name --network --net
    --entrypoint --platform --cap-add --cap-drop --security-opt --device --pid --ipc --uts --userns -l --label
    -m --memory --cpus --gpus -h --hostname --restart --add-host --tmpfs --shm-size --ulimit --pull --link
    --volumes-from --log-driver --log-opt --health-cmd --group-add --dns --expose --index --cgroupns
"""
_SHELL = "-o -O --rcfile --init-file"
_SEARCH = "-e --regexp -f --file -A -B -C -m --max-count --context --after-context --before-context"

# So do the options of these commands, after the image's name.
CONTAINER_COMMANDS = ("docker run", "docker create", "docker exec")

VALUED_OPTIONS = {
    "ansible": "-m --module-name -a --args -i --inventory -u --user -e --extra-vars -l --limit",
    "awk": "-F -v -f -i -e",
    "aws": "--profile --region --output --query --endpoint-url",
    "az": "-n --name -g --resource-group --subscription -o --output --query",
    "base64": "-o -w",
    "chmod": "--reference",
    "chroot": "--userspec --groups",
    "clickhouse-client": "-q --query -h --host -d --database",
    "cp": "-t --target-directory -S --suffix",
    "cqlsh": "-e --execute -f --file -u -p -k",
    "crontab": "-u",
    "curl": """
        -o --output --output-dir -X --request -H --header -d --data --data-raw --data-binary --data-ascii
        --data-urlencode --json -F --form -T --upload-file -u --user -A --user-agent -e --referer -b --cookie
        -c --cookie-jar -w --write-out -m --max-time --connect-timeout --retry --retry-delay -x --proxy -K
        --config -D --dump-header --url --cacert --cert -E --key --resolve -r --range --proto --unix-socket -C
        --max-redirs --limit-rate --oauth2-bearer
    """,
    "cut": "-d -f -c -b",
    "date": "-d --date -r -f -I",
    "doas": "-u -C",
    "docker": "-H --host --context --config -l --log-level",
    "docker compose": "-f --file -p --project-name --profile --env-file --project-directory",
    "docker-compose": "-f --file -p --project-name --profile --env-file --project-directory",
    "dotenv": "-e -f -c -v",
    "env": "-u --unset -C --chdir -S --split-string",
    "exec": "-a",
    "fd": "-e --extension -t --type -E --exclude -d --max-depth",
    "flock": "-w --timeout -E",
    "gcloud": "--project --region --zone --format --filter --account",
    "gh": """
        -R --repo -X --method -f --raw-field -F --field -H --header -q --jq -b --body --title --input --json
        --search --template
    """,
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "git branch": "--format --sort --contains --points-at -u --set-upstream-to",
    "git checkout": "-b -B --orphan",
    "git clean": "-e --exclude",
    "git commit": "-m --message -F --file -C -c --author --date --trailer",
    "git config": "-f --file --type --default",
    "git diff": "-S -G --output",
    "git grep": _SEARCH,
    "git log": "-S -G -n -L --grep --author --since --until --output",
    "git merge": "-m -s -X",
    "git push": "-o --push-option --repo --receive-pack --exec",
    "git rebase": "-x --exec --onto -s -X",
    "git restore": "-s --source",
    "git stash": "-m --message",
    "git switch": "-c -C --create --orphan",
    "git tag": "-m --message -F --file -u --sort --format --contains --points-at",
    "gradle": "-x --exclude-task --tests -p",
    "grep": f"{_SEARCH} --include --exclude --exclude-dir -d",
    "head": "-n -c",
    "helm": "-n --namespace --kube-context --kubeconfig -f --values --set -o --output --version",
    "install": "-m --mode -o --owner -g --group -t --target-directory",
    "ionice": "-c -n",
    "jq": "-f --from-file --indent",
    "kubectl": """
        -n --namespace --context --kubeconfig --cluster --user -o --output -f --filename -l --selector -c
        --container -p --patch -k --as
    """,
    "less": "-o",
    "ln": "-t --target-directory",
    "make": "-C --directory -f --file -I -o -W",
    "mkdir": "-m --mode",
    "mongosh": "--eval -f --file --host --port -u --username",
    "mv": "-t --target-directory -S --suffix",
    "mvn": "-pl -P -f -s -D -T",
    "mysql": "-e --execute -h --host -u --user -P --port -D --database",
    "nice": "-n --adjustment",
    "ninja": "-C -t",
    "node": "-e --eval -p --print -r --require --import --loader --env-file --input-type",
    "npm": "--prefix -w --workspace --registry --tag",
    "npx": "-p --package -c --call",
    "nsenter": "-t --target",
    "parallel": "-j --jobs -n -I",
    "perl": "-e -E -I -M",
    "php": "-r -d -c -S -t",
    "pip": "-r --requirement -c --constraint -i --index-url --extra-index-url -f --find-links",
    "pnpm": "--filter -F -C --dir",
    "psql": "-c --command -f --file -h --host -U --username -d --dbname -p --port -v -o --output -F -P",
    "python": "-c -m -W -X",
    "redis-cli": "-h -p -a -n -u --user --pass --pattern -r -i",
    "rg": f"{_SEARCH} -g --glob --iglob -t --type -T --type-not -r --replace --pre --max-depth -j -M",
    "rsync": "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod",
    "ruby": "-e -r -I",
    "scp": "-i -P -o -F -J -l -c",
    "sed": "-e --expression -f --file",
    "shred": "-n --iterations -s --size",
    "sort": "-o --output -k -t -T -S --compress-program",
    "sqlcmd": "-Q -q -S -d -U -P -i",
    "sqlite3": "-cmd -init -separator",
    "ssh": "-i -p -l -o -F -J -L -R -D -E -b -c -m -W -S -O",
    "ssh-keygen": "-f -t -b -C -N -P -F -R -E",
    "sshpass": "-p -f",
    "stdbuf": "-i -o -e",
    "strace": "-e -o -p -s",
    "su": "-c --command -s --shell",
    "sudo": "-u --user -g --group -h -p -C -D -R -T -U",
    "tail": "-n -c",
    "tar": "-f --file -C --directory --exclude -T -X --to-command -I --use-compress-program",
    "time": "-f -o",
    "timeout": "-s --signal -k --kill-after",
    "touch": "-d -t -r",
    "tree": "-o -L -I -P",
    "truncate": "-s --size -r --reference",
    "unzip": "-d -x -P",
    "uv": "--directory --project",
    "uvx": "--from --with --python -p",
    "watch": "-n --interval",
    "wget": """
        -O --output-document -P --directory-prefix -o --header --post-data --post-file --body-data --body-file
        --method -U --user-agent -T --timeout -t --tries
    """,
    "xargs": "-I -n -P -L -d -s -E -a --max-args --max-procs --delimiter --arg-file",
    "xvfb-run": "-s -n --server-args",
    "yarn": "--cwd",
    "zip": "-x -P",
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh", "ash"), _SHELL),
    **dict.fromkeys(CONTAINER_COMMANDS, _DOCKER_RUN),
    # Not programs: the rest of a line after words such as `docker exec` or `uv run`.
    "container": _DOCKER_RUN,
    "runner": """
        --with --python -p --extra --group --package --directory --project --env-file -n --name --prefix -e
        --spec --from --filter -c --config --index --only-group --with-requirements -w --workspace
    """,
}
