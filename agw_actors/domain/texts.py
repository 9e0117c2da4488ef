"""Everything that AGW says in a room, in English and Chinese."""

from msgspec import Struct

from agw_actors.domain.errors import Invalid, Refused
from agw_actors.domain.language import Language


class Phrase(Struct, frozen=True):
    en: str
    zh: str

    def __call__(self, language: Language, /, **values: object) -> str:
        return (self.zh if language == "zh" else self.en).format(**values)

    def refusal(self, kind: type[Refused] = Invalid, /, **values: object) -> Refused:
        refused = kind(self("en", **values))
        refused.in_chinese = self("zh", **values)
        return refused


def worded(refusal: Refused, language: Language) -> str:
    return (language == "zh" and refusal.in_chinese) or str(refusal)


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
    "Agents cannot read this kind of message. They read text, images and files.",
    "成员读不了这种消息，只能读文字、图片和文件。",
)
NOT_FETCHED = Phrase("This could not be fetched: {problems}", "未能获取附件：{problems}")
NOT_ROUTED = Phrase(
    "A fault in AGW kept this message from the agents. `agw logs` shows it. Please send it again.",
    "AGW 出了故障，这条消息没有交给成员。`agw logs` 里有详情，请再发一次。",
)
UNSEEN_FILES = Phrase(
    "{agent} cannot see {names}, and was given only the name.", "{agent} 看不到 {names}，只拿到了文件名。"
)
UNSENT_FILES = Phrase(
    "{agent} could not send {names}. A file must lie in its workspace, not be hidden, "
    "and have 30 MB at most.",
    "{agent} 未能发送 {names}。文件必须在它的工作目录里，不是隐藏文件，且不超过 30 MB。",
)
TOO_OLD = Phrase(
    "This was written {age} ago and has only just reached AGW, so nothing was done. "
    "Send it again if you still want it.",
    "这条消息写于 {age}前，刚刚才送到 AGW，因此没有执行。如果仍然需要，请再发一次。",
)
WRITTEN_EARLIER = Phrase("(written {age} ago, and delivered late)", "（写于 {age}前，延迟送达）")
RECALLED = Phrase("(recalled)", "（已撤回）")
RECALL_CANCELLED = Phrase(
    "The message was recalled, so it no longer waits for {agents}.", "消息已撤回，不再等待 {agents} 处理。"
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
    "{agent} is busy (`/steer {agent} <text>` corrects its work here). You are number {place} in the queue.",
    "{agent} 正忙（`/补充 {agent} <内容>` 可纠正它在这里的工作），你排在第 {place} 位。",
)
DRAINING = Phrase(
    "AGW is about to restart. Your message is kept, and {agent} will answer it afterwards.",
    "AGW 即将重启。消息已保留，{agent} 会在重启后回答。",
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
DRAFT_STOPPED = Phrase("(stopped)", "（已停止）")
DRAFT_NEEDLESS = Phrase("(nothing to add)", "（没有要补充的）")
SEE_BELOW = Phrase("(see below)", "（见下文）")
WITHHELD = Phrase(
    "This part could not be shown here ({cause}). AGW's web page has it.",
    "这部分内容无法在这里显示（{cause}），请到 AGW 网页查看。",
)
WHOLE_IN_FILE = Phrase("The answer is long. The file has all of it.", "回答很长，完整内容见文件。")
UNDELIVERED = Phrase(
    "A message from {sender} could not be sent to the chat: {cause}",
    "{sender} 的一条消息未能发到聊天里：{cause}",
)

# Waiting for a person
ASKS_PERMISSION = Phrase(
    "{agent} asks for permission:\n\n{text}\n\n{review}\n\n"
    "Send `/approve {id}` or `/deny {id}`. `/approve {id} task` allows it for the rest of the task.",
    "{agent} 请求批准：\n\n{text}\n\n{review}\n\n"
    "请发送 `/批准 {id}` 或 `/拒绝 {id}`。`/批准 {id} 任务` 表示在本任务内一直允许。",
)
RISKS = {
    "low": Phrase("**Low risk**", "**低风险**"),
    "medium": Phrase("**Medium risk**", "**中风险**"),
    "high": Phrase("**High risk**: only an owner can approve it.", "**高风险**：只有所有者可以批准。"),
}
UNREADABLE_REQUEST = Phrase("Guardian cannot tell what this would do.", "Guardian 无法判断这项操作会做什么。")
NO_SNAPSHOT = Phrase(
    "AGW keeps no snapshots of this agent's workspace, so it could not undo this.",
    "AGW 没有这位成员工作目录的快照，因此无法撤销这项操作。",
)
SNAPSHOT_FAILED = Phrase(
    "The workspace could not be saved, so this could not be undone: {cause}",
    "未能保存工作目录，因此无法撤销这项操作：{cause}",
)
POLICY_ASK = Phrase("This agent's policy is to ask about everything.", "这位成员的策略是每项操作都要询问。")
POLICY_READ_ONLY = Phrase("This agent may only read.", "这位成员只能读取。")
NEEDS_OWNER = Phrase(
    "This is high risk, so only an owner can approve it.", "这是高风险操作，只有所有者可以批准。"
)
APPROVED_FOR_TASK = Phrase(
    "{person} approved {agent}'s request {id}, and the same again for the rest of the task.",
    "{person} 批准了 {agent} 的请求 {id}，本任务内同样的操作不再询问。",
)
REQUEST_INTERRUPTED = Phrase(
    "{agent}'s request {id} was interrupted, and allows nothing.",
    "{agent} 的请求 {id} 已中断，没有批准任何操作。",
)
ASKS_QUESTION = Phrase(
    "{agent} asks (question {id}):\n\n{text}\n\nWrite to @{agent}, or send `/answer {agent} <text>`.",
    "{agent} 提问（问题 {id}）：\n\n{text}\n\n请直接 @{agent} 回答，或发送 `/回答 {agent} <内容>`。",
)
MORE_IN_API = Phrase(
    "**{count:,} more characters are not shown.** `/api/questions` has them.",
    "**另有 {count:,} 个字符未显示。** 可在 `/api/questions` 查看。",
)
APPROVED = Phrase("{person} approved {agent}'s request {id}.", "{person} 批准了 {agent} 的请求 {id}。")
DENIED = Phrase("{person} denied {agent}'s request {id}.", "{person} 拒绝了 {agent} 的请求 {id}。")
PASSED_ON = Phrase("{agent} has your answer.", "已把你的回答交给 {agent}。")
PARKED = Phrase(
    "{agent} got no answer, so its turn was stopped and nothing was allowed. "
    "An answer within {duration} takes the work up again.",
    "{agent} 没有等到回答，本轮已停止，没有批准任何操作。{duration}内回答即可继续。",
)
UNANSWERED = Phrase("Nobody answered its question.", "没有人回答它的问题。")
NOTHING_TO_ANSWER = Phrase("Nothing like that is waiting for an answer.", "没有等待回答的问题或请求。")
NOT_YOURS_TO_ANSWER = Phrase(
    "Only the person who asked, or an owner, can answer.", "只有发起人或所有者可以回答。"
)
WHICH_APPROVAL = Phrase("Say which, by its number: {ids}.", "请给出编号：{ids}。")
ASKED_IN_SEVERAL = Phrase(
    "{agent} has questions in several tasks. Answer in the task.",
    "{agent} 在多个任务里都有问题，请进入任务再回答。",
)
STOPPED_QUESTIONS = Phrase("{count} parked", "已搁置的 {count} 项")

# Changes and undo
CHANGED_FILES = Phrase(
    "**Changed files: {count:,}** · `/undo {turn}`", "**改动的文件：{count:,} 个** · `/撤销 {turn}`"
)
MORE_FILES = Phrase("- and {count:,} more", "- 另有 {count:,} 个")
CHANGE_KINDS = {
    "edited": Phrase("edited", "已修改"),
    "deleted": Phrase("deleted", "已删除"),
    "created": Phrase("created", "新建"),
}
UNDONE_KINDS = {
    "edited": Phrase("restored", "已还原"),
    "deleted": Phrase("is back", "已找回"),
    "created": Phrase("removed", "已移除"),
}
OUTSIDE = Phrase(" (no undo: {reason})", "（无法撤销：{reason}）")
OUTSIDE_REASONS = {
    "ignored": Phrase("ignored", "已被忽略"),
    "too_large": Phrase("too large", "文件太大"),
    "unreadable": Phrase("unreadable", "无法读取"),
    "special": Phrase("not an ordinary file", "不是普通文件"),
    "late": Phrase("it changed before it was saved", "保存前就已改动"),
}
MAY_BE_OTHERS = Phrase(
    "Another turn was at work in the same folder, so some of these may be its changes.",
    "同一目录里当时还有另一轮在工作，其中一些改动可能来自那一轮。",
)
CHANGED_WITHOUT_ANSWER = Phrase(
    "{agent} gave no answer, but changed files.", "{agent} 没有给出回答，但改动了文件。"
)
NOT_RECORDED = Phrase(
    "What {agent} changed could not be recorded, and cannot be undone: {cause}",
    "未能记录 {agent} 的改动，因此无法撤销：{cause}",
)
NOTHING_TO_UNDO = Phrase("There are no recorded changes to undo.", "没有可以撤销的改动。")
NOTHING_TO_REDO = Phrase("There is no undo to reverse.", "没有可以重做的撤销。")
OFFER_EARLIER = Phrase(
    "Your last request has nothing left to undo. Before it, {agent} changed these:",
    "你的上一条请求已没有可撤销的改动。在它之前，{agent} 改动了这些文件：",
)
NOT_YOURS_TO_UNDO = Phrase(
    "Only an owner can undo or redo for other people.", "只有所有者可以替别人撤销或重做。"
)
WORKSPACE_IN_USE = Phrase(
    "{agent} is at work in that folder. Try again when it has finished, or `/cancel {agent}` first.",
    "{agent} 正在那个目录里工作。请等它结束后再试，或先 `/取消 {agent}`。",
)
STILL_RESTORING = Phrase(
    "Files there are being restored. Try again afterwards.", "那里的文件正在恢复，请稍后再试。"
)
OVERLAPPED = Phrase(
    "Nothing was touched. Turn {turn} overlapped with {agent}'s turn {other} in one folder, "
    "and AGW cannot tell whose changes are whose.",
    "没有改动任何文件。第 {turn} 轮与 {agent} 的第 {other} 轮同时在一个目录里工作，AGW 分不清改动各属于谁。",
)
RESTORING = Phrase("Restoring {count:,} files…", "正在恢复 {count:,} 个文件……")
RESTORED = {
    "undo": Phrase(
        "{person} undid {agent}'s changes. `/redo` brings them back.",
        "{person} 撤销了 {agent} 的改动。发送 `/重做` 可以恢复。",
    ),
    "redo": Phrase("{person} brought {agent}'s changes back.", "{person} 恢复了 {agent} 的改动。"),
}
CHANGED_SINCE = Phrase(
    "The files of {agent}'s turn {turn} were left alone, because these have changed since: {paths}",
    "没有恢复 {agent} 第 {turn} 轮的文件，因为这些文件后来又被改过：{paths}",
)
NOT_RESTORED = Phrase(
    "Not all files of {agent}'s turn {turn} could be restored: {cause}",
    "{agent} 第 {turn} 轮的文件未能全部恢复：{cause}",
)

# Buttons and folds
STOP_BUTTON = Phrase("Stop", "停止")
APPROVE_BUTTON = Phrase("Approve", "批准")
APPROVE_FOR_TASK_BUTTON = Phrase("Allow for this task", "本任务内允许")
START_BUTTON = Phrase("Start", "开始")
REVISE_BUTTON = Phrase("Revise", "修改")
DENY_BUTTON = Phrase("Deny", "拒绝")
ALLOW_BUTTON = Phrase("Allow everyone here", "向本群所有人开放")
CLICK_DONE = Phrase("Done.", "已完成。")
CLICK_OUTDATED = Phrase("This no longer waits for an answer.", "这项已不再等待回答。")
ANSWERED_BY = Phrase("✅ {person} answered: {answer}", "✅ {person} 已回答：{answer}")
APPROVED_BY = Phrase("✅ Approved by {person}", "✅ {person} 已批准")
DENIED_BY = Phrase("🚫 Denied by {person}", "🚫 {person} 已拒绝")
REASONING = Phrase("Reasoning", "思考过程")
STEPS = Phrase("Steps: {count}", "步骤：{count}")

# Access
GREETING = Phrase("Hello. These agents are here:", "大家好。这里有这些成员：")
HEARS_ONLY_MENTIONS = Phrase(
    "The bot hears only messages that mention it. Mention it, then name an agent: `@bot {agent} ...`. "
    "`agw doctor` tells the operator how to change that.",
    "机器人只能收到 @它 的消息。请先 @机器人，再写成员的名字：`@机器人 {agent} ...`。"
    "管理员可运行 `agw doctor` 查看如何更改。",
)
NOT_OPEN_YET = Phrase(
    "So far only owners are served here. An owner can press the button, or send `/allow`.",
    "目前只为所有者服务。所有者可以点击按钮，或发送 `/允许`。",
)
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
AGENT_CLOSED_TO_TOKEN = Phrase(
    "{agent} can run tools without Guardian's review, so it serves only owners. "
    "To open it to a token, add `token:NAME` to its `open_chats`.",
    "{agent} 可以不经 Guardian 审查就运行工具，因此只为所有者服务。"
    "要向令牌开放，请把 `token:名称` 加入它的 `open_chats`。",
)
TOKEN_MAKES_NO_TASKS = Phrase(
    "This token is limited to its rooms, so it cannot create a task.", "此令牌仅限指定房间，不能新建任务。"
)
TOO_MANY_MENTIONS = Phrase(
    "The message has {count:,} @ signs, and the limit is {limit:,}. Send it as a file.",
    "这条消息有 {count:,} 个 @ 符号，上限是 {limit:,} 个。请改用文件发送。",
)
TOO_FAST = Phrase(
    "That was not taken: the limit is {limit:,} messages a minute. Wait a moment and send it again.",
    "这条消息未被接收：每分钟最多 {limit:,} 条。请稍后再发。",
)
NO_PUBLIC_URL = Phrase(
    "The page has no public address yet. The admin sets `api.public_url` under Settings.",
    "网页还没有公开地址。请管理员在“设置”里填写 `api.public_url`。",
)
LOGIN_LINK = Phrase(
    "[Open AGW on the web]({url})\n\nThe link logs you in. It works once, within {duration}, "
    "so do not pass it on. `/web off` ends your logins.",
    "[在网页上打开 AGW]({url})\n\n此链接会以你的身份登录，{duration}内有效，只能用一次，请勿转发。"
    "`/网页 关` 可退出你的所有登录。",
)
LINK_SENT = Phrase(
    "Your login link is in our direct chat. If it does not come, open a chat with me and ask here again.",
    "登录链接已私聊发给你。如果没有收到，请先打开与我的私聊，再在这里发一次。",
)
LOGINS_ENDED = Phrase("Your logins to the page have ended.", "你在网页上的登录已全部退出。")
AGENT_FOR_OWNERS = Phrase(
    "{agent} can run tools without Guardian's review, so it serves only owners. "
    "An owner can open it to this chat with `/allow {agent}`.",
    "{agent} 可以不经 Guardian 审查就执行工具，因此只为所有者服务。所有者可发送 `/允许 {agent}` 向本群开放。",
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
STOPPED_MESSAGES = Phrase("{count} waiting for files", "等待附件的消息 {count} 条")
NOTHING_TO_STOP = Phrase("There is nothing to stop.", "没有需要停止的工作。")
NOT_YOURS_TO_STOP = Phrase(
    "Only an owner can stop other people's requests.", "只有所有者可以停止别人的请求。"
)
STEERED = Phrase(
    "{agent} is stopped, and goes on with your correction.", "已打断 {agent}，它会按你的补充继续。"
)
STEERED_AHEAD = Phrase(
    "{agent} will get your correction together with the work that it is about.",
    "{agent} 开始这项工作时会一并收到你的补充。",
)
NOTHING_TO_STEER = Phrase(
    "{agent} is not at work here, so it gets this as a new message.",
    "{agent} 在这里没有进行中的工作，这条补充会作为新消息发给它。",
)
NOT_YOURS_TO_STEER = Phrase(
    "Only an owner can correct other people's requests.", "只有所有者可以纠正别人的请求。"
)
RULES = Phrase(
    "This room's rules, set by {person}:\n\n{rules}", "这个房间的规则（由 {person} 设置）：\n\n{rules}"
)
NO_RULES = Phrase(
    "This room has no rules. `/rules <text>` sets them.", "这个房间还没有规则。可用 `/规则 <内容>` 设置。"
)
RULES_SET = Phrase(
    "{person} set this room's rules. Agents follow them from their next turn.",
    "{person} 设置了这个房间的规则，成员从下一轮起遵守。",
)
RULES_NOT_FOR = Phrase(
    "These agents do not serve {person}, and are not told them: {agents}.",
    "这些成员不为 {person} 服务，因此不会收到：{agents}。",
)
RULES_CLEARED = Phrase("{person} cleared this room's rules.", "{person} 清除了这个房间的规则。")
RULES_TOO_LONG = Phrase("Rules may have {limit:,} characters at most.", "规则最多 {limit:,} 个字符。")
NOT_YOUR_RULES = Phrase(
    "{person} set these rules. Only they or an owner can change them.",
    "这些规则由 {person} 设置，只有本人或所有者可以修改。",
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

# Tasks
TASK_CREATED = Phrase(
    "Created the task {name}, and switched you to it. What you write now goes to its master.",
    "已新建任务「{name}」并为你切换过去。接下来你的消息会发给这个任务的主控。",
)
TASK_SWITCHED = Phrase("You are now in the task {name} ({status}).", "你已切换到任务「{name}」（{status}）。")
BACK_IN_GROUP = Phrase("You are back in the group.", "你已回到群聊模式。")
TASK_DELETED = Phrase(
    "Deleted the task {name}. For {days} days, `/restoretask {name}` brings it back.",
    "已删除任务「{name}」。{days} 天内可用 `/恢复任务 {name}` 恢复。",
)
TASK_RESTORED = Phrase("The task {name} is back.", "任务「{name}」已恢复。")
NOT_YOURS_TO_RENAME = Phrase(
    "Only its creator or an owner can rename a task.", "只有创建者或所有者可以重命名任务。"
)
NOT_YOURS_TO_RESTORE = Phrase("Only its creator or an owner can restore it.", "只有创建者或所有者可以恢复。")
TASK_RESUMED = Phrase("The task {name} goes on.", "任务「{name}」已继续。")
NOTHING_TO_RESUME = Phrase("The task {name} has nothing left to run.", "任务「{name}」没有待执行的工作。")
TASK_DONE = Phrase(
    "The task {name} is done: {completed} of {cards} cards completed.",
    "任务「{name}」已结束：{cards} 张卡片中完成了 {completed} 张。",
)
TASK_PAUSED = Phrase(
    "The task {name} is paused: {reason}. `/resumetask {name}` goes on.",
    "任务「{name}」已暂停：{reason}。发送 `/继续任务 {name}` 可继续。",
)
STILL_PAUSED = Phrase(
    "The task is paused, so this waits for `/resumetask`.", "任务已暂停，发送 `/继续任务` 后才会执行。"
)
PAUSED_BY = Phrase("{person} asked for it", "由 {person} 发起")
ROUND_LIMIT = Phrase("the master has used its {limit} rounds", "主控已用完 {limit} 轮")
TASK_TURN_LIMIT = Phrase("the request has used its {limit} turns", "这条请求已用完 {limit} 次发言")
NOT_REVIEWED = Phrase("the master did not review the results", "主控未能完成审核")
NO_TASKS = Phrase(
    "There are no tasks here. `/createtask <name>` makes one.",
    "这里还没有任务。可用 `/新建任务 <名称>` 新建。",
)
OLDER_TASKS = Phrase("- {count} older tasks", "- 另有 {count} 个较早的任务")
CURRENT = Phrase("you are here", "当前")
NOT_IN_TASK = Phrase(
    "You are not in a task. `/tasks` lists them, and `/switchtask <name>` enters one.",
    "你不在任何任务里。`/任务列表` 会列出任务，`/切换任务 <名称>` 可进入。",
)
UNKNOWN_TASK = Phrase(
    "There is no task called {name} here. `/tasks` lists them.",
    "这里没有叫「{name}」的任务。`/任务列表` 会列出任务。",
)
AMBIGUOUS_TASK = Phrase(
    "Several chats have a task called {name}. Use its id: {ids}.",
    "多个群都有叫「{name}」的任务。请改用它的 id：{ids}。",
)
TASK_NAME_TAKEN = Phrase("There is already a task called {name}.", "已经有叫「{name}」的任务了。")
BAD_TASK_NAME = Phrase(
    "A task's name has 1 to {limit} characters, and the only flag is `--confirm`. "
    "Its goal goes on a new line.",
    "任务名称为 1 到 {limit} 个字符，参数只有 `--确认`。目标请写在下一行。",
)
NOT_YOUR_JOB = Phrase(
    "Only an owner, its creator or whoever set it going can pause or resume a task.",
    "只有所有者、创建者或发起人可以暂停或继续任务。",
)
NOT_YOUR_TASK = Phrase("Only its creator or an owner can delete a task.", "只有创建者或所有者可以删除任务。")
TASK_STATES = {
    "idle": Phrase("idle", "空闲"),
    "running": Phrase("running", "进行中"),
    "paused": Phrase("paused", "已暂停"),
    "done": Phrase("done", "已完成"),
}

# Plans that wait for a yes
CONFIRMS = {
    True: Phrase("Each plan of this task waits for a yes.", "这个任务的每份计划都会先等待确认。"),
    False: Phrase("This task's next plans start without asking.", "这个任务之后的计划会直接执行。"),
}
PLAN_HELD = Phrase(
    "This plan waits for your yes:\n\n{cards}\n\nSend `/startplan`, or `/revise <what to change>`.",
    "这份计划在等你确认：\n\n{cards}\n\n请发送 `/开始计划`，或 `/修改计划 <意见>`。",
)
PLAN_WAITS = Phrase(
    "A plan waits for `/startplan` or `/revise`.", "有一份计划在等待 `/开始计划` 或 `/修改计划`。"
)
PLAN_STARTED = Phrase("✅ {person} started the plan.", "✅ {person} 已确认，计划开始执行。")
PLAN_SENT_BACK = Phrase("✏️ {person} sent the plan back.", "✏️ {person} 已把计划退回修改。")
HOW_TO_REVISE = Phrase(
    "Send `/revise`, followed by what should change.", "请发送 `/修改计划`，后面写上要改什么。"
)
NO_PLAN = Phrase("No plan waits for a yes here.", "这里没有等待确认的计划。")
OTHER_PLAN = Phrase("Another plan has taken that one's place.", "那份计划已被新的计划取代。")
NOT_YOUR_PLAN = Phrase(
    "Only an owner, the task's creator or whoever set it going can decide on its plans.",
    "只有所有者、任务的创建者或发起人可以确认计划。",
)

# Worktrees
BRANCH = Phrase("Branch: {branch}", "分支：{branch}")
WORKTREE_MADE = Phrase(
    "This task works on the branch {branch}, in {path}.", "这个任务使用分支 {branch}，位于 {path}。"
)
WORK_IS_ON = Phrase("Its work is on the branch {branch}.", "它的成果在分支 {branch} 上。")
UNCOMMITTED = Phrase("Files not committed in {path}: {count:,}.", "{path} 里有 {count:,} 个文件尚未提交。")
WORKTREES_STAY = Phrase(
    "Its branch {branch} and its files in {paths} are left as they are.",
    "它的分支 {branch} 和 {paths} 里的文件会原样保留。",
)

# Boards
BOARD_TITLE = Phrase(
    "**Board: {name}** · {status} · {completed}/{cards}", "**看板：{name}** · {status} · {completed}/{cards}"
)
NO_CARDS = Phrase("No cards yet.", "还没有卡片。")
MORE_CARDS = Phrase("- and {count} more", "- 另有 {count} 张")
AFTER = Phrase("after {cards}", "依赖 {cards}")
REPLACES = Phrase("replaces {card}", "替换 {card}")
OUTDATED = Phrase("⚠️ out of date", "⚠️ 已过时")
OUTDATED_CARDS = Phrase(
    "Out of date, since what they build on was redone: {cards}.",
    "这些卡片依赖的工作已重做，结果已过时：{cards}。",
)
CARD_STATES = {
    "pending": Phrase("⏳ pending", "⏳ 等待中"),
    "ready": Phrase("▶ ready", "▶ 待处理"),
    "running": Phrase("🔄 running", "🔄 执行中"),
    "completed": Phrase("✅ completed", "✅ 已完成"),
    "failed": Phrase("❌ failed", "❌ 异常"),
    "cancelled": Phrase("🚫 cancelled", "🚫 取消"),
}
NO_CARD_FOR = Phrase("This opened no card for {agents}.", "这条回复没有为 {agents} 新建卡片。")
PLAN_REJECTED = Phrase(
    "The plan opened no card, and goes back to the master. {error}",
    "这份计划没有生成卡片，已退回主控。{error}",
)
PLAN_TOO_LONG = Phrase(
    "A plan may have {characters:,} characters and {mentions:,} mentions at most.",
    "一份计划最多 {characters:,} 个字符、{mentions:,} 处点名。",
)
UNKNOWN_REFERENCE = Phrase(
    "It refers to {reference}, which has no card.", "其中提到的 {reference} 没有对应的卡片。"
)
REPLACES_SEVERAL = Phrase(
    "A card for {agent} replaces several; it can replace one.",
    "给 {agent} 的一张卡片替换了多张，只能替换一张。",
)
CYCLE = Phrase(
    "These cards would wait for each other in a cycle: {cards}. "
    "State their order by number, as in (after #1).",
    "这些卡片互相等待，形成了循环：{cards}。请用编号说明顺序，如（依赖 #1）。",
)
WAITS_FOR_CANCELLED = Phrase(
    "Card #{number} would wait for #{other}, which is cancelled.", "卡片 #{number} 依赖的 #{other} 已取消。"
)
TOO_MANY_CARDS = Phrase("A board holds {limit} cards at most.", "一个看板最多 {limit} 张卡片。")
UNKNOWN_CARD = Phrase("There is no card #{number}.", "没有 #{number} 这张卡片。")
ADD_CARD_USAGE = Phrase("/card add @agent <brief> [(after #1)]", "/卡片 添加 @成员 <内容> [（依赖 #1）]")
EMPTY_BRIEF = Phrase("A card needs a brief.", "卡片需要写明要做什么。")
CARD_IS = Phrase(
    "That cannot be done to card #{number}: it is {state}.", "卡片 #{number} 的状态是 {state}，不能这样操作。"
)
CARD_REPLACED = Phrase("Card #{number} has been replaced by #{other}.", "卡片 #{number} 已被 #{other} 替换。")
NOT_YOUR_CARD = Phrase("Only an owner can change other people's cards.", "只有所有者可以修改别人的卡片。")
CARDS_CANCELLED = Phrase("Cancelled: {cards}.", "已取消：{cards}。")
CARDS_QUEUED = Phrase("On the board: {cards}.", "已放上看板：{cards}。")
STOPPED_CARDS = Phrase("cards {cards}", "卡片 {cards}")
REVISION_LIMIT = Phrase(
    "{agent} has revised this card {limit} times, so this answer stands.",
    "{agent} 已修订这张卡片 {limit} 次，以这次回答为准。",
)
REVISION_REFUSED = Phrase(
    "{agent} got no new version of its card. {error}", "未能为 {agent} 新建卡片版本。{error}"
)
WILL_RETRY = Phrase("{agent} failed, and will try again: {cause}", "{agent} 出错了，将会重试：{cause}")

# Usage and budgets
USAGE_HERE = Phrase(
    "- Here today: {today}\n- Here in all: {in_all}", "- 这里今天：{today}\n- 这里累计：{in_all}"
)
USAGE_EVERYWHERE = Phrase("- All rooms today: {today}", "- 所有房间今天：{today}")
ONE_TURN = Phrase("1 turn", "1 轮")
TURNS = Phrase("{count:,} turns", "{count:,} 轮")
TOKENS_UNKNOWN = Phrase("tokens unknown", "token 数未知")
COST_UNKNOWN = Phrase("cost unknown", "费用未知")
PARTLY_UNKNOWN = Phrase(", and {count:,} of unknown cost", "，另有 {count:,} 轮费用未知")
BUDGET_SCOPES = {
    "request": Phrase("Request {name}", "请求 {name}"),
    "task": Phrase("The task {name}", "任务「{name}」"),
    "agent": Phrase("Today, {name}", "{name} 今天"),
    "day": Phrase("Today, the team", "团队今天"),
}
BUDGET_USED = Phrase(
    "{whose} has used {spent} of {cap} ({share:.0%})", "{whose}已用 {spent} / {cap}（{share:.0%}）"
)
BUDGET_WARNING = Phrase(
    "{budget}. At the cap, further work pauses.", "{budget}。达到上限后，后续工作会暂停。"
)
HELD = Phrase(
    "{budget}, so the work is paused. An owner's `/budget raise` lets it go on.",
    "{budget}，工作已暂停。所有者发送 `/预算 提高` 即可继续。",
)
HELD_UNTIL_TOMORROW = Phrase(
    "{budget}, so the work is paused until midnight. An owner's `/budget raise` lets it go on now.",
    "{budget}，工作暂停至午夜。所有者发送 `/预算 提高` 可立即继续。",
)
COST_NOT_COUNTED = Phrase(
    "{agent} reports no cost, so caps on cost do not count it. Give it prices in its settings.",
    "{agent} 不报告费用，因此不计入费用上限。请在它的设置里填写单价。",
)
CAP_RAISED = Phrase("The cap is raised. {budget}.", "上限已提高。{budget}。")
CAP_TOO_LOW = Phrase("The new cap must be above {least}.", "新的上限必须高于 {least}。")
NO_BUDGETS = Phrase("There is no budget to show here.", "这里没有可显示的预算。")
WHICH_BUDGET = Phrase(
    "Say which budget, as in `/budget raise day $20` or `/budget raise task 500k`. "
    "These apply here:\n\n{budgets}",
    "请指明预算，例如 `/预算 提高 今天 $20` 或 `/预算 提高 任务 50万`。这里的预算有：\n\n{budgets}",
)

# Schedules
UNKNOWN_TIME_ZONE = Phrase(
    "There is no time zone {name}. Use a name such as Asia/Shanghai or UTC.",
    "没有叫 {name} 的时区。请使用 Asia/Shanghai 或 UTC 这样的名称。",
)
UNCLEAR_TIME = Phrase(
    "The time is not clear. Write it like `in 30m`, `tomorrow 9:00`, `2030-01-31 18:00`, `weekdays 9:30`, "
    "`every monday 9am`, `every 2h`, or as a cron rule such as `0 9 * * 1-5`.",
    "看不懂这个时间。可以这样写：`30分钟后`、`明天9点`、`2030-01-31 18:00`、`工作日 9:30`、`每周一 9点`、"
    "`每2小时`，或 `0 9 * * 1-5` 这样的 cron 规则。",
)
AMBIGUOUS_TIME = Phrase(
    "It is not clear whether “{more}” belongs to the time “{time}”. If so, put the day first, as in "
    "`monday 15:00`, or use a cron rule such as `0 9,18 * * 1-5`. If not, put a colon before it.",
    "不确定“{more}”是不是时间“{time}”的一部分。如果是，请把日期写在前面，如 `明天18点`，"
    "或使用 `0 9,18 * * 1-5` 这样的 cron 规则；如果不是，请在它前面加冒号。",
)
IMPOSSIBLE_TIME = Phrase("There is no such time: {cause}.", "没有这样的时间：{cause}。")
PAST_TIME = Phrase("That time, {time}, has passed.", "{time} 已经过去了。")
TOO_FAR_AHEAD = Phrase("That is over {years} years from now.", "这个时间在 {years} 年之后。")
TOO_OFTEN = Phrase("A schedule can run once a minute at most.", "定时最多每分钟运行一次。")
NOTHING_TO_SCHEDULE = Phrase("Say what to post after the time.", "请在时间后面写上要发送的内容。")
NOT_FOR_SCHEDULES = Phrase("`/{typed}` cannot be scheduled.", "`/{typed}` 不能定时发送。")
TOO_MANY_SCHEDULES = Phrase(
    "This room has {limit} schedules, which is the limit.", "这个房间已有 {limit} 个定时，达到了上限。"
)
SCHEDULED = Phrase(
    "Schedule {id} will next run on {time}. `/schedule remove {id}` removes it.",
    "定时 {id} 下次运行于 {time}。发送 `/定时 删除 {id}` 可删除。",
)
NO_SCHEDULES = Phrase(
    "There are no schedules here. `/schedule weekdays 9:30 @agent sum up yesterday` makes one.",
    "这里还没有定时。例如：`/定时 工作日 9:30 @成员 总结昨天的工作`。",
)
UNKNOWN_SCHEDULE = Phrase("There is no schedule {id} here.", "这里没有编号为 {id} 的定时。")
NOT_YOUR_SCHEDULE = Phrase("Only its creator or an owner can remove it.", "只有创建者或所有者可以删除。")
SCHEDULE_REMOVED = Phrase("Removed schedule {id}.", "已删除定时 {id}。")
SCHEDULE_PAUSED = Phrase("paused", "已暂停")
BY_SCHEDULE = Phrase("{name} · schedule {id}", "{name} · 定时 {id}")
CREATOR_LOST_ACCESS = Phrase(
    "Schedule {id} is paused, because {name} may no longer write here.",
    "{name} 已无权在这里发言，定时 {id} 已暂停。",
)
WEEKDAYS = Phrase("Mon Tue Wed Thu Fri Sat Sun", "周一 周二 周三 周四 周五 周六 周日")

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
