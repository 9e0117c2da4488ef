"""Files and folders that matter more than others, or less."""

from agw_actors.guardian.review.rules.lists import names

SYSTEM_FOLDERS = names("""
    bin boot dev etc lib lib32 lib64 opt proc root run sbin srv sys usr var home Users System Library
    Applications Volumes mnt media private Windows
    """)
# Below these live people's own files.
USER_FOLDERS = names("home Users root srv mnt media Volumes")
TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev/shm")
SCRATCH_IN_HOME = (".cache", ".claude/plans")
BLANK_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
HARMLESS_DEVICES = ("/dev/null", "/dev/std", "/dev/tty", "/dev/fd/", "/dev/zero", "/proc/self/fd/")

# What a build or a test run makes again.
DISPOSABLE_FOLDERS = names("""
    node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv .cache
    build dist target out coverage htmlcov .nyc_output .next .nuxt .turbo .parcel-cache .svelte-kit .gradle
    _build .eggs tmp .tmp .coverage .DS_Store .eslintcache .ipynb_checkpoints test-results
    """)
SOURCE_FOLDERS = names("src lib app internal pkg")
MAYBE_SOURCE_FOLDERS = names("build dist target out coverage tmp")  # Within one of those.
DISPOSABLE_ENDINGS = (
    *(".pyc", ".pyo", ".o", ".obj", ".class", ".tmp", ".orig", ".rej", ".swp", ".log", "~", ".egg-info"),
    *(".tsbuildinfo", ".pid", ".out"),
)
EMPTY_BY_NATURE = ("__init__.py", ".gitkeep", ".keep", "py.typed", ".nojekyll")
DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3", ".duckdb", ".rdb", ".mdb", ".ibd", ".tfstate")
DATA_ENDINGS = (*DATABASE_ENDINGS, ".csv", ".xlsx", ".parquet", ".dump", ".sql.gz", ".tfstate.backup")

SECRET_NAMES = names("""
    .env .envrc .netrc _netrc .pgpass .my.cnf .npmrc .pypirc .git-credentials .htpasswd .vault-token .s3cfg
    .boto .dockercfg .vault_pass .dev.vars .secrets kubeconfig wallet.dat
    terraform.tfstate terraform.tfstate.backup secrets.tfvars application_default_credentials.json
    .bash_history .zsh_history .psql_history .mysql_history logins.json key4.db cookies.sqlite wp-config.php
    .token .password .vault-password .terraformrc
    """) | {"Login Data", "Cookies"}
SECRET_ENDINGS = (
    ".pem",
    ".key",
    ".p12",
    ".pfx",
    ".p8",
    ".jks",
    ".keystore",
    ".ppk",
    ".kdbx",
    ".keytab",
    "private_key",
    "deploy_key",
    ".env",
)
SECRET_STARTS = (".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
SECRET_JSON_WORDS = (
    "service-account",
    "service_account",
    "serviceaccount",
    "client_secret",
    "-key.",
    "adminsdk",
)
# Wherever they are, since other people's homes hold them too.
SECRET_PATHS = (
    *("/.ssh/", "/.aws/", "/.gnupg/", "/.kube/", "/.azure/", "/.config/gcloud/", "/.password-store/"),
    *("/.docker/config.json/", "/.config/gh/", "/.cargo/credentials/", "/.gem/credentials/", "/.oci/"),
    *("/.m2/settings.xml/", "/.gradle/gradle.properties/", "/.terraform.d/credentials.tfrc.json/"),
    *("/.config/rclone/", "/.codex/auth.json/", "/opencode/auth.json/", "/.claude.json/", "/keyrings/login"),
    *("/huggingface/token/", "/Library/Keychains/", "/.mozilla/firefox/", "/.config/google-chrome/"),
    *("/etc/shadow", "/etc/gshadow", "/etc/sudoers", "/etc/ssl/private/", "/etc/ssh/ssh_host_"),
    *("/run/secrets/", "/etc/kubernetes/admin.conf/", "/etc/wireguard/", "/.config/op/", "/.config/hub/"),
)
PUBLIC_AMONG_SECRETS = ("/known_hosts", "/.ssh/config", "/.aws/config")
# Files with these endings are secret in a folder named secrets, or with one of the stems.
PLAIN_ENDINGS = (".txt", ".json", ".yaml", ".yml", ".toml", ".ini")
SECRET_STEMS = (
    "secrets",
    "credentials",
    "password",
    "passwords",
    "token",
    "api_key",
    "api_keys",
    "private_key",
)
NOT_SECRET_WORDS = names("""
    example sample template dist tpl tmpl defaults schema pub public cert certificate cacert ca chain
    fullchain known authorized md py js ts
    """)

STARTUP_NAMES = names("""
    .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
    .gitconfig config.fish
    """)
STARTUP_PATHS = (
    *("/.ssh/", "/.git/hooks/", "/.config/autostart/", "/.config/systemd/", "/Library/LaunchAgents/"),
    *("/.claude/settings.json/", "/.claude/settings.local.json/", "/.claude/hooks/", "/.claude.json/"),
    *("/.mcp.json/", "/.codex/config.toml/", "/.codex/hooks.json/", "/.codex/rules/", "/.cursor/hooks.json/"),
    *("/.cursor/mcp.json/", "/.vscode/mcp.json/", "/.gemini/settings.json/", "/opencode.json/"),
    *("/opencode.jsonc/", "/.opencode/plugin", "/.opencode/agent", "/.config/opencode/"),
)
