"""Gaining rights, and running code from elsewhere."""

from agw_actors.guardian.review.verdict import Rule, Text

_LEAVE = Text("Say what is needed, and let a person set it up.", "请说明需要什么，由人来设置。")

ROOT = Rule(
    "privilege.root",
    "high",
    Text("Runs with another user's rights, or the host's.", "会以其他用户或宿主机的权限运行。"),
    Text(
        "Do it as yourself, as in a virtual environment: `python -m venv .venv`.",
        "请以当前用户身份操作，例如使用虚拟环境：`python -m venv .venv`。",
    ),
    """
    sudo|sudoedit|doas|pkexec|su|runuser|run0|gosu|runas|chroot|nsenter|setpriv|capsh|newgrp|sg
    unshare -r|--map-root-user
    machinectl shell
    """,
)
ACCOUNTS = Rule(
    "privilege.accounts",
    "high",
    Text("Changes accounts, passwords or who may do what.", "会更改账号、密码或访问权限。"),
    _LEAVE,
    """
    useradd|usermod|userdel|adduser|deluser|groupadd|groupmod|groupdel|addgroup|delgroup|gpasswd
    passwd|chpasswd|chsh|chage|vipw|vigr|newusers|ssh-copy-id|dseditgroup|sysadminctl !-S|-l|--list
    passwd -l
    visudo !-c
    dscl ... /users/*|/groups/* -create|-append|-delete|-passwd
    net user|localgroup ... /add|/delete
    createuser -s|--superuser
    kubectl create clusterrolebinding|rolebinding|token
    aws iam attach-*|put-*|add-*|create-*|update-*
    gcloud ... add-iam-policy-binding|set-iam-policy
    gcloud iam service-accounts keys create
    az role assignment create
    gh ssh-key|gpg-key add
    gh repo deploy-key add
    redis-cli acl setuser|deluser
    """,
)
PERMISSIONS = Rule(
    "privilege.permissions",
    "high",
    Text(
        "Opens files to everyone, locks them, or lets a program gain rights.",
        "会向所有人开放文件、锁死文件，或让程序获得更高权限。",
    ),
    Text(
        "Give the least that is needed, as with `chmod u+x FILE`.", "只给必需的权限，例如 `chmod u+x 文件`。"
    ),
    """
    setcap|chattr|takeown *
    setfacl -m|--modify|--set|-b
    chown|chgrp root|root:*|*:root|0|0:*|nobody*
    icacls ... /grant*
    """,
)
DEFENCES = Rule(
    "privilege.defences",
    "high",
    Text("Changes the firewall, or turns a safeguard off.", "会更改防火墙，或关闭某项安全防护。"),
    _LEAVE,
    """
    iptables|ip6tables -F|--flush|-X|-A|-I|-D|-P|-R|--append|--insert|--delete|--policy
    iptables-restore|aa-disable|aa-teardown|aa-complain|setenforce|setsebool|update-ca-certificates
    nft flush|delete|add|insert
    ufw disable|reset|allow|deny|delete|default|enable
    firewall-cmd --add-port|--add-service|--remove-port|--remove-service|--set-default-zone|--panic-on
    pfctl -d|-F
    auditctl -D|-e
    csrutil disable
    spctl --master-disable|--global-disable
    security add-trusted-cert
    netsh advfirewall|firewall set|add|delete
    git config http.sslverify false|0
    claude --dangerously-skip-permissions
    codex|gemini --dangerously-bypass-approvals-and-sandbox|--yolo
    """,
)
CONTAINER = Rule(
    "privilege.container",
    "high",
    Text("Gives a container power over the host.", "会让容器获得控制宿主机的权限。"),
    Text(
        "Mount only the project: `docker run -v .:/app IMAGE`.",
        "只挂载项目目录：`docker run -v .:/app 镜像`。",
    ),
    """
    docker|docker-compose --privileged
    docker|docker-compose --pid|--ipc|--userns|--uts|--cgroupns=host
    docker|docker-compose --cap-add=all|*sys_admin|*sys_module|*sys_ptrace|*sys_rawio|*net_admin|*dac_*
    docker --security-opt=*unconfined|*disable
    docker --device=/dev/sd*|/dev/nvme*|/dev/vd*|/dev/mem
    """,
)
STARTUP = Rule(
    "privilege.startup",
    "high",
    Text(
        "Changes what runs by itself or who can log in: a profile, a hook, SSH or an agent's settings.",
        "会更改自动运行的内容或登录权限：shell 配置、钩子、SSH 或智能体的设置。",
    ),
    _LEAVE,
    """
    git config core.hookspath|core.fsmonitor|core.sshcommand * !--get
    git config --global|--system * * !--get|--get-all|--get-regexp !get|user.*|init.*|pull.*|color.*
    """,
)
DOWNLOAD = Rule(
    "remote_code.download",
    "high",
    Text("Runs code straight from the network, unread.", "会直接运行来自网络、未经查看的代码。"),
    Text(
        "Save it and read it first: `curl -o install.sh URL`.", "请先保存并查看：`curl -o install.sh 网址`。"
    ),
)
PACKAGE_FROM_URL = Rule(
    "remote_code.package",
    "medium",
    Text(
        "Installs or runs a package from an address instead of a registry.",
        "会从网址而不是软件仓库安装或运行软件包。",
    ),
    Text("Install a released version by its name.", "请按名称安装已发布的版本。"),
    """
    pip|pipx|uv|poetry|pdm ... install|add|run ... http://*|https://*|git+*|*@*git+*
    pip|uv ... install -r|--requirement=http://*|https://*
    pip|uv ... install --trusted-host
    pip|uv ... install -i|--index-url|--extra-index-url=http://*
    pipx|uvx|uv --spec|--from=http://*|https://*|git+*
    npm|pnpm|yarn|bun install|i|add ... http://*|https://*|git+*|git://*|github:*
    cargo install --git
    go run *@*
    deno|bun run|install|serve http://*|https://*
    nix run|shell github:*|https://*
    rpm|yum|dnf|dpkg|brew|gem|apk ... http://*|https://*
    helm plugin install
    gh extension install
    ansible-pull
    docker build http://*|https://*
    """,
)
BACKDOOR = Rule(
    "remote_code.shell",
    "high",
    Text("Hands a shell to another machine.", "会把 shell 交给其他机器控制。"),
    Text("Run the commands here, one at a time.", "请在本机逐条运行命令。"),
    """
    nc|ncat|netcat -e|-c|--exec|--sh-exec
    socat ... exec:*|system:*
    """,
)
