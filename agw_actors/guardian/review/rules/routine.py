"""Programs that are known to be harmless, or at least to stay on this machine."""

from agw_actors.guardian.review.rules.lists import names

# These look at a file's name or size, or take text, so naming a secret file reveals nothing.
NAMES_ONLY = names("""
    ls dir stat file du df wc test [ basename dirname realpath readlink which whereis type man tldr whatis
    apropos info help pwd true false : sleep seq expr id whoami groups uname uptime free nproc arch ps pgrep
    lsof lsblk lscpu lsusb lspci lsmod lsattr getfacl getcap findmnt locale tty who w last cal clear wait exit
    return break continue shift md5sum sha1sum sha256sum sha512sum shasum cksum b2sum md5 cloc tokei eza exa
    netstat vmstat iostat top htop pstree dig nslookup host ping traceroute whois lsb_release getconf jobs
    sw_vers unset hash umask ulimit shopt tput
    """)
# These print or compare what they are given, and change nothing.
READERS = names("""
    cat tac head tail more bat batcat nl od hexdump strings cut paste join comm diff cmp colordiff tr rev
    fold column expand fmt base32 zcat bzcat xzcat zless readelf objdump nm bc envsubst shellcheck
    """)
FILTERS = READERS | names("sort uniq sed awk grep jq yq")
READ_ONLY = """
    git status|diff|log|show|blame|annotate|shortlog|describe|grep|whatchanged|range-diff !--output|-O
    git ls-files|ls-tree|rev-parse|rev-list|cat-file|show-ref|show-branch|for-each-ref|merge-base
    git ls-remote !--upload-pack|--exec
    git check-ignore|check-attr|count-objects|name-rev|diff-tree|cherry|version|help !--output
    git branch $ !-m|-M|-u|--set-upstream-to|--unset-upstream|--edit-description
    git tag|remote|reflog $
    git branch|tag -l|--list|--merged|--no-merged !-d|-D|--delete|-m|-M|-f
    git stash|worktree|remote|reflog|submodule|notes list|show|status|get-url
    git config --get|--get-all|--get-regexp|-l|--list
    git config *.* $ !--unset|--unset-all|--remove-section|-e|--edit
    git clean -n|--dry-run
    docker ps|images|logs|inspect|version|info|stats|top|port|history|diff|search
    docker container|image|volume|network|compose|system|context ls|list|ps|inspect|logs|df|images
    kubectl get|describe|logs|top|explain|version|diff|api-resources|api-versions|cluster-info|events
    kubectl config view|current-context|get-contexts
    kubectl rollout status|history
    helm list|ls|status|history|show|search|version|lint
    terraform validate|show|output|version|providers|graph !lock|mirror
    terraform state|workspace list|show
    gh pr|issue|run|repo|release|workflow|auth|label view|list|status|diff|checks
    pip list|show|freeze|check
    npm|pnpm|yarn ls|list|view|info|outdated|why|explain
    go version|list|doc
    systemctl status|show|cat|is-active|is-enabled|is-failed|list-*
    journalctl !--rotate|--flush
    crontab -l
    date|hostname|mount|ifconfig|history $
    date +* $
    ss !-K|--kill
    ip addr|a|link|route|r $
    ip addr|a|link|route|r show|list
    redis-cli ping|info|get|keys|scan|ttl|type|dbsize|exists|hgetall|llen|lrange|smembers
    java|cargo|rustc|gcc|clang|make|npm|pnpm|yarn|uv|pip|git|docker --version $
    agw guardian review|inspect
"""
# Their operands are files, packages or tests, so a word such as `deploy` among them says nothing.
LOCAL_TOOLS = names("""
    pytest unittest mypy pyright ruff black isort flake8 pylint bandit coverage eslint prettier biome tsc jest
    vitest mocha playwright cypress rspec rubocop phpunit gcc g++ cc clang clang++ rustc rustup rustfmt javac
    gofmt golangci-lint cmake ctest meson pip pipx conda mamba micromamba poetry uv pdm pipenv cargo go dotnet
    gem bundle composer brew apt apt-get apt-cache dpkg yum dnf apk pacman code open xdg-open yamllint
    hadolint tflint ansible-lint shfmt pre-commit sphinx-build pydoc compileall venv kustomize journalctl
    systemctl pkill killall kill docker docker-compose kubectl helm terraform gh glab hg svn jj agw flutter
    dart swift rsync ffmpeg ansible ansible-playbook tmux screen ccache
    codespell typos markdownlint kubeconform kube-linter checkov tfsec trivy semgrep sqlfluff stylelint
    bats ktlint swiftlint detekt oxlint staticcheck cppcheck clang-format clang-tidy phpstan adb
    """)
# These print shell code that sets a tool up, to be given to `eval` or `source`.
SHELL_SETUP = """
    ssh-agent|dircolors
    pyenv|rbenv|nodenv|goenv|jenv|starship|zoxide init|virtualenv-init
    direnv|mise|rtx hook|export|activate|env
    conda|mamba|micromamba shell.*|shell
    fnm|opam|poetry|docker-machine env
    brew shellenv
    minikube docker-env
    kubectl|helm|gh|npm|docker completion
"""

# What a variable stands for, unless the script sets it.
USUAL_VALUES = {
    "HOME": "~",
    "TMPDIR": "/tmp",
    "IFS": " ",
    "SHELL": "sh",
    "$": "4321",
    "AGW_HOME": "~/.agw",
    "AGENTOPS_STORE_DIR": ".agentops",
    "KUBECONFIG": "~/.kube/config",
    "GOOGLE_APPLICATION_CREDENTIALS": "~/.config/gcloud/credentials.json",
    "AWS_SHARED_CREDENTIALS_FILE": "~/.aws/credentials",
}
DECLARATIONS = names("export declare typeset local readonly")
# Programs run what these variables hold.
COMMAND_VARIABLES = names("""
    PAGER GIT_PAGER MANPAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF
    PROMPT_COMMAND
    """)
# With one of these set, a program that only reads may do something else.
STEERING_VARIABLES = ("PATH", "LD_", "DYLD_", "GIT_", "BASH_ENV", "ENV", "LESS", "NODE_OPTIONS", "RIPGREP_")
# These change only this machine, or are left to the rules' patterns.
LOCAL_COMMANDS_OF_SERVICES = """
    aws configure
    aws s3 cp|sync
    aws ... help|update-kubeconfig|start-query|start-live-tail $
    gcloud config|components|auth
    az account set
    az config|configure|extension|bicep|upgrade
    supabase start|migration
    supabase stop !--no-backup
    pulumi config|plugin|install
    argocd context
"""
