"""Everything that AGW says in a room, in English and Chinese."""

from msgspec import Struct

from agw_actors.domain.language import Language


class Phrase(Struct, frozen=True):
    en: str
    zh: str

    def __call__(self, language: Language, /, **values: object) -> str:
        return (self.zh if language == "zh" else self.en).format(**values)


# Routing
NO_AGENTS = Phrase(
    "There are no agents yet. Add one with `agw agent add`.", "还没有成员。请用 `agw agent add` 添加。"
)
NO_MASTER = Phrase(
    "There is no master to answer this. Name an agent ({agents}), or choose a master with "
    "`agw agent set NAME --master`.",
    "还没有主控成员来回答这条消息。请点名一位成员（{agents}），或用 `agw agent set 名字 --master` 指定主控。",
)
DID_YOU_MEAN = Phrase(
    "Nobody is called {typed}. Did you mean @{agent}?", "没有叫 {typed} 的成员。你是想找 @{agent} 吗？"
)
NO_ATTACHMENTS = Phrase(
    "Agents cannot see images, files or voice notes yet, only text.",
    "成员暂时看不到图片、文件和语音，只能读文字。",
)
NO_TEXT = Phrase("(no text)", "（没有文字）")
TOO_LARGE = Phrase(
    "This message is too large: it has {size:,} bytes, and the limit is {limit:,}.",
    "这条消息太大：共 {size:,} 字节，上限是 {limit:,} 字节。",
)
DISABLED = Phrase("{agent} is offline: it has been disabled.", "{agent} 已离线（已停用）。")
REMOVED = Phrase("{agent} has left the team.", "{agent} 已被移除。")
TURN_LIMIT = Phrase(
    "Stopped: this request has reached its limit of {limit} turns. Write again to go on.",
    "已停止：这条请求已达到 {limit} 轮的上限。再发一条消息即可继续。",
)

# Mailboxes
QUEUED = Phrase(
    "{agent} is busy. You are number {place} in the queue.", "{agent} 正忙，你排在第 {place} 位。"
)
QUEUE_FULL = Phrase(
    "{agent} has {limit} turns waiting and takes no more. Try again later.",
    "{agent} 已有 {limit} 条消息在排队，暂不接收更多。请稍后再试。",
)
BACKEND_DOWN = Phrase(
    "{agent} is offline: {cause}. Your messages are kept, and will be answered when it is back.",
    "{agent} 已离线：{cause}。消息已保留，恢复后会继续回答。",
)

# How turns end
FAILED = Phrase("{agent} could not answer: {cause}", "{agent} 未能回答：{cause}")
STAYED_DOWN = Phrase("it has been offline for {duration} ({cause})", "已离线 {duration}（{cause}）")
SILENT = Phrase("it was silent for {duration}, and was stopped", "已 {duration} 没有响应，已被停止")
EMPTY_ANSWER = Phrase("it ended its turn without any text", "本轮结束时没有任何内容")
STOPPED_ELSEWHERE = Phrase("its backend stopped the turn", "后端停止了这一轮")
KEPT_BREAKING = Phrase("it was interrupted {count} times", "已被中断 {count} 次")
INTERRUPTED = Phrase(
    "{agent} was interrupted. It is asked to check what is done already, and to go on.",
    "{agent} 的工作被中断了。已请它先检查完成了哪些，再继续。",
)
SESSION_REPLACED = Phrase(
    "{agent} has a new session, which is given this room's history.",
    "{agent} 已换用新会话，并会得到本房间的历史记录。",
)
PERMISSION_REFUSED = Phrase(
    "{agent} asked for permission, and was refused because AGW cannot ask for approvals yet:\n\n{text}",
    "{agent} 请求了权限。AGW 暂不支持审批，已拒绝：\n\n{text}",
)
QUESTION_PASSED_ON = Phrase(
    "{agent} has a question. Mention it to answer:\n\n{text}", "{agent} 有一个问题，请 @ 它来回答：\n\n{text}"
)
DRAFT_STOPPED = Phrase("(stopped)", "（已停止）")
UNDELIVERED = Phrase(
    "A message from {sender} could not be sent to the chat: {cause}",
    "{sender} 的一条消息未能发到聊天里：{cause}",
)

# Access
STRANGER = Phrase(
    "You do not have access yet. Ask an owner, or send `/pair <code>`.",
    "你还没有使用权限。请联系所有者，或发送 `/配对 <配对码>`。",
)
WRONG_CODE = Phrase(
    "That code is wrong, used or expired. `agw channel list` shows the current one.",
    "配对码有误、已使用或已过期。`agw channel list` 会显示当前的配对码。",
)
PAIRED = Phrase(
    "You are now an owner. In a group, `/allow` admits everyone.",
    "你已成为所有者。在群里发送 `/允许` 可向所有人开放。",
)
OWNERS_ONLY = Phrase("Only an owner can do that.", "只有所有者可以这样做。")
CHATS_ONLY = Phrase("That command works in a chat on a channel.", "这条命令只能在渠道的聊天里使用。")
AGENT_LIMITED = Phrase("{agent} is not available to you here.", "你不能在这里使用 {agent}。")
AGENT_FOR_OWNERS = Phrase(
    "{agent} runs tools, so it serves only owners. An owner can open it to this chat with `/allow {agent}`.",
    "{agent} 会执行工具，因此只为所有者服务。所有者可发送 `/允许 {agent}` 向本群开放。",
)
ALLOWED = Phrase(
    "Everyone in this chat is now a member. Quiet is on: agents answer only when addressed "
    "(`/quiet off` changes that).",
    "本群所有人现在都可以使用。已开启安静模式：成员只在被点名时回答（`/安静 off` 可关闭）。",
)
DISALLOWED = Phrase("Only owners are served in this chat now.", "本群现在只为所有者服务。")
AGENT_OPENED = Phrase(
    "Members of this chat can now use {agent}, and its tools.", "本群成员现在可以使用 {agent} 及其工具。"
)
AGENT_CLOSED = Phrase("{agent} is no longer open to this chat.", "{agent} 不再向本群开放。")

# Commands
UNKNOWN_COMMAND = Phrase(
    "There is no command `/{typed}`. `/help` lists them.",
    "没有 `/{typed}` 这条命令。`/帮助` 会列出全部命令。",
)
NEAREST_COMMAND = Phrase(
    "There is no command `/{typed}`. Did you mean `/{nearest}`?",
    "没有 `/{typed}` 这条命令。你是想用 `/{nearest}` 吗？",
)
USAGE = Phrase("Usage: `{usage}`", "用法：`{usage}`")
UNKNOWN_AGENT = Phrase(
    "Nobody is called {typed}. The agents are: {agents}.", "没有叫 {typed} 的成员。现有成员：{agents}。"
)
HELP = Phrase(
    "Write `@name` to address an agent. Anything else goes to the master.",
    "用 `@名字` 点名成员，其余消息由主控回答。",
)
STOPPED = Phrase("Stopped: {work}.", "已停止：{work}。")
STOPPED_WORK = Phrase(
    "{agent} ({running} running, {queued} queued)", "{agent}（执行中 {running}，排队 {queued}）"
)
NOTHING_TO_STOP = Phrase("There is nothing to stop.", "没有需要停止的工作。")
NOT_YOURS_TO_STOP = Phrase(
    "Only an owner can stop other people's requests.", "只有所有者可以停止别人的请求。"
)
NEW_SESSIONS = Phrase("Starting afresh here: {agents}.", "已在这里开始新会话：{agents}。")
QUIET_ON = Phrase("Quiet is on: agents answer only when addressed.", "安静模式已开启：成员只在被点名时回答。")
QUIET_OFF = Phrase(
    "Quiet is off: the master answers everything else.", "安静模式已关闭：其余消息由主控回答。"
)
MASTER = Phrase("master", "主控")
NONE = Phrase("none", "无")
STATUS = Phrase(
    "- Uptime: {uptime}\n- Channels: {channels}\n- Current task: {task}\n"
    "- Turns here: {running} running, {queued} queued\n"
    "- Turns in all: {all_running} running, {all_queued} queued",
    "- 运行时间：{uptime}\n- 渠道：{channels}\n- 当前任务：{task}\n"
    "- 这里的工作：执行中 {running}，排队 {queued}\n- 全部工作：执行中 {all_running}，排队 {all_queued}",
)
STATES = {
    "online": Phrase("online", "在线"),
    "offline": Phrase("offline", "离线"),
    "disabled": Phrase("disabled", "已停用"),
    "connected": Phrase("connected", "已连接"),
    "connecting": Phrase("connecting", "连接中"),
    "failed": Phrase("failed", "连接失败"),
}

_UNITS = (
    (86_400, Phrase("{count} d", "{count} 天")),
    (3_600, Phrase("{count} h", "{count} 小时")),
    (60, Phrase("{count} min", "{count} 分钟")),
    (1, Phrase("{count} s", "{count} 秒")),
)


def duration(language: Language, seconds: float) -> str:
    """In the largest unit of which there are at least two."""
    size, unit = next((entry for entry in _UNITS if seconds >= 2 * entry[0]), _UNITS[-1])
    return unit(language, count=int(seconds // size))
