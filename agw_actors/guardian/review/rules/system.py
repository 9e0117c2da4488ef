"""The machine itself."""

from agw_actors.guardian.review.verdict import Rule, Text

_ASK_OWNER = Text("Leave this to whoever looks after the machine.", "请交给这台机器的管理员处理。")

DISK = Rule(
    "system.disk",
    "high",
    Text("Formats, partitions or overwrites a disk.", "会格式化、分区或覆盖磁盘。"),
    Text(
        "Look at the disks with `lsblk`, and leave changes to a person.",
        "可以用 `lsblk` 查看磁盘，改动请交给人来做。",
    ),
    """
    mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs|blkdiscard|diskpart
    wipefs -a|--all|-o|--offset !-n|--no-act
    fdisk|sfdisk|cfdisk|gdisk * !-l|--list|-d|--dump
    sgdisk * !-p|--print
    parted ... mklabel|mktable|mkpart|rm|resizepart
    lvremove|vgremove|pvremove|lvreduce|pvcreate
    cryptsetup luksformat|erase|lukserase|lukskillslot|luksremovekey|reencrypt
    mdadm --zero-superblock|--create|--stop|--fail|--remove
    zfs|zpool destroy|rollback|labelclear !-n
    btrfs subvolume|device delete|remove
    diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat
    diskutil apfs delete*|erase*
    hdparm --security-erase|--security-erase-enhanced|--trim-sector-ranges
    nvme format|sanitize
    badblocks -w
    fastboot -w
    fastboot erase|format|flash|flashall
    flashrom -w|--write|-E|--erase
    format *:
    """,
)
FILES = Rule(
    "system.files",
    "high",
    Text("Changes or deletes the system's own files.", "会修改或删除系统文件。"),
    _ASK_OWNER,
)
HALT = Rule(
    "system.halt",
    "high",
    Text("Stops the machine, or many of its processes.", "会关闭这台机器，或结束大量进程。"),
    Text(
        "End only a process that you started, by its id: `kill 4321`.",
        "只按进程号结束自己启动的进程：`kill 4321`。",
    ),
    """
    shutdown|reboot|halt|poweroff|killall5|kexec
    init|telinit 0|1|6|s
    systemctl poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency|isolate
    loginctl terminate-*|kill-*
    ipmitool ... power off|cycle|reset|soft
    pkill|killall -u|-U|--user
    pkill|killall .|.*|init|systemd*|sshd|dockerd|containerd|kubelet|launchd|postgres*|mysqld|mongod|nginx
    """,
)
SETTINGS = Rule(
    "system.settings",
    "medium",
    Text(
        "Changes the machine's services, mounts, network or settings.",
        "会改动这台机器的服务、挂载、网络或设置。",
    ),
    _ASK_OWNER,
    """
    systemctl stop|disable|mask|kill|restart|start|enable|reload|edit|set-default|daemon-reload
    service|rc-service * stop|restart|start|reload
    launchctl load|unload|bootout|bootstrap|remove|disable|enable|submit
    supervisorctl stop|shutdown|remove
    pm2 kill
    pm2 delete|stop all
    nginx -s=stop|quit
    mount *
    umount|swapoff|rmmod|insmod|grub-install|update-grub|bcdedit|ifdown|resize2fs
    fsck|e2fsck|tune2fs * !-n|-N|-l
    modprobe * !-n
    efibootmgr -B|-b|-o|-c
    sysctl -w|--write|-p|--system
    sysctl *=*
    ip link|l|addr|a|address|route|r|rule|netns|neigh set|add|del|delete|flush|replace|change
    ifconfig * down|up
    route add|del|delete|flush
    tc qdisc add|del|replace|change
    nmcli ... off|down|delete|modify|disconnect
    hostnamectl|timedatectl|localectl set-*
    hostname *
    date -s|--set
    journalctl --vacuum-time|--vacuum-size|--vacuum-files
    dmesg -C|-c|--clear
    history -c
    defaults delete|write
    reg delete|add
    update-alternatives --set|--install|--remove|--remove-all
    """,
)
PACKAGES = Rule(
    "system.packages",
    "medium",
    Text(
        "Removes or upgrades the system's packages, or changes their sources.",
        "会卸载或升级系统软件包，或更改软件源。",
    ),
    _ASK_OWNER,
    """
    apt|apt-get|aptitude remove|purge|autoremove|upgrade|dist-upgrade|full-upgrade !-s|--simulate
    yum|dnf|zypper|snap|flatpak remove|erase|rm|autoremove|uninstall|upgrade
    apk del
    dpkg -r|-P|--remove|--purge
    rpm -e|--erase
    pacman -R
    brew uninstall|remove|rm --force|-f|--zap|--ignore-dependencies
    add-apt-repository|k3s-uninstall.sh|k3s-killall.sh|rke2-uninstall.sh
    apt-key add|adv|del
    rustup self uninstall
    nix-collect-garbage -d|--delete-old|--delete-older-than
    """,
)
SCHEDULE = Rule(
    "system.schedule",
    "high",
    Text("Replaces, removes or adds scheduled jobs.", "会替换、删除或添加定时任务。"),
    Text("See them with `crontab -l`, and propose the change.", "可以用 `crontab -l` 查看，再提出修改建议。"),
    """
    crontab !-l
    at|batch|atrm !-l|-c
    systemd-run
    schtasks /create|/delete|/change
    """,
)
