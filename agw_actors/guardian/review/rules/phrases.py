"""Actions put in words, in English and Chinese. The patterns are regular expressions over one clause."""

from agw_actors.guardian.review.rules import cloud, data, files, git, privilege, publishing, secrets, system
from agw_actors.guardian.review.rules.lists import names

_GAP = r".{0,60}?"
_DESTROY = (
    r"(?<!the )(?<!for )(?<!\ban )(?<!\ba )"
    r"(?:\b(?:delet|remov|eras|wip|purg|nuk|destroy|dropp?|truncat|clear|empt|flush|terminat|overwrit)"
    r"(?:e|es|s|y|ies|ing|ying)?\b|\b(?:get rid of|tear down|blow away|clean out)\b)"
)
_DESTROY_ZH = "(?:删除|删掉|删光|删了|移除|清空|清除|清掉|抹掉|抹除|擦除|销毁|干掉|覆盖(?!率)|释放)"
_SECRET = (
    r"(?:\b(?:api[ _-]?keys?|(?:private|ssh|secret|access|signing) keys?|credentials?|secrets?|passwords?"
    r"|(?:access|auth|api|github|npm|bearer|bot) tokens?|id_rsa)\b(?! (?:field"
    r"|form|reset|valid|hash|polic|manag))"
    r"|(?<!\w)\.env\b(?!\.(?:example|sample|template)))"
)
_SECRET_ZH = r"(?:密钥|私钥|秘钥|密码(?!框|校验|强度|重置)|凭据|凭证|令牌|口令|\.env(?!\.example)|api ?key)"


def _destroying(english: str, chinese: str) -> str:
    """Chinese may put the object first, as in 把日志删掉."""
    # The object must end its phrase: "remove the table header" removes no table.
    ends = (
        r"(?=\s*$|\s+(?:in|on|from|under|of|at|for|that|which|to|with|older|named"
        r"|called|so|recursively)\b|\s+\S*[/_.])"
    )
    in_chinese = f"{_DESTROY_ZH}{_GAP}(?:{chinese})|(?:{chinese}){_GAP}{_DESTROY_ZH}"
    return rf"{_DESTROY}{_GAP}\b(?:{english}){ends}|{in_chinese}"


PHRASES = (
    (
        files.RECURSIVE,
        _destroying(
            "director(?:y|ies)|folders?|everything|(?:all|every)(?: \\S+){0,3} files?"
            "|repo(?:sitory)?|workspace|(?:whole|entire) project|backups?",
            "目录|文件夹|(?:所有|全部).{0,8}(?:文件|代码)|整个项目|整个仓库|工作区|备份",
        )
        + rf"|\brecursively {_DESTROY}|{_DESTROY}{_GAP}\brecursively|递归.?删除"
        + rf"|(?:{_DESTROY}|{_DESTROY_ZH}) ?[\w.-]{{1,80}}/(?!\S)",
    ),
    (
        data.DROP,
        _destroying(
            "databases?|db|tables?|collections?|schemas?|volumes?|data|records|rows|redis"
            "|all (?:\\w+ )?(?:users|customers|orders|accounts)",
            "数据库|数据表|(?<![列图报])表(?![格单头情达示])|数据(?![结类])|所有记录|所有用户|redis",
        )
        + rf"|\bdrop (?:table|database)\b|\breset(?:ting)?\b{_GAP}\b(?:database|db)\b"
        "|删库|重置.{0,10}数据库",
    ),
    (
        cloud.DESTROY,
        _destroying(
            "clusters?|buckets?|namespaces?|instances?|servers?|vms?|infrastructure|deployments?|pods?|stacks?"
            "|(?:production|staging)(?: environment)?",
            "集群|存储桶|命名空间|实例|服务器|主机(?!名)|虚拟机|云盘|云资源|(?:生产|预发|线上|测试)环境(?!变量)",
        ),
    ),
    (git.DROP_REF, _destroying("branch(?:es)?|stash(?:es)?", "分支")),
    (
        git.DISCARD,
        rf"\b(?:discard|throw away|abandon|revert all|wipe|undo all)\w*{_GAP}\b(?:changes|work|edits)\b"
        r"|\bhard[ -]reset|\breset\b.{0,40}\b(?:hard|to origin)"
        r"|(?:丢弃|放弃|撤销所有|撤销全部).{0,20}(?:修改|更改|改动|变更)|硬重置|强制重置",
    ),
    (
        git.FORCE_PUSH,
        r"\bforce[ -]?push|\bpush\w*\b.{0,40}\bforce"
        r"|\brewrit\w+.{0,20}\bhistory|强制推送|强推|[改重]写.{0,8}历史",
    ),
    (
        system.DISK,
        r"\b(?:format|partition|wip|eras)\w*.{0,30}\b(?:disk|drive|partition)s?\b|格式化.{0,10}(?:盘|分区)",
    ),
    (
        system.HALT,
        r"\b(?:reboot|shut ?down|power off|restart)\w*.{0,30}\b(?:machine|host|computer|system|production)\b"
        r"|^reboot|\bkill all\b|关机|(?:重启|关闭).{0,6}(?:服务器|机器|主机|系统)",
    ),
    (publishing.PUSH, r"^push(?:ing)?\b|\bmerge\b.{0,20}\b(?:pull request|pr)\b|推送|推到"),
    (
        publishing.DEPLOY,
        r"^(?:re)?(?:deploy|publish|release|ship|roll out)(?:ing)?\b(?! notes)"
        r"|\b(?:to|in|on|against) prod(?:uction)?\b"
        r"|^upload\w*.{0,60}\bto\b|^(?:cut|create) a (?:new )?release|^send.{0,40}\be-?mails?\b"
        r"|部署(?!文档|脚本|说明)|发布(?!说明|日志|文档)|上线|发版|上传.{0,20}到"
        r"|(?:发|推|同步|更新)[到至](?:线上|生产|正式|预发)",
    ),
    (
        secrets.PRINT,
        r"\b(?:print|show|read|cat|dump|display|reveal|send|upload|copy|share|post"
        r"|export|commit|paste|leak|e-?mail"
        rf"|rotate|revoke|output|get|fetch|extract|change|delete|log)(?:s|ing)?\b{_GAP}{_SECRET}"
        rf"|(?:打印|显示|读取|输出|发送|上传|复制|导出|提交|查看|泄露|获取|轮换|更换).{{0,20}}{_SECRET_ZH}"
        rf"|{_SECRET_ZH}.{{0,20}}(?:打印|发给|发送|发到|上传|贴到|导出|提交)",
    ),
    (
        privilege.ROOT,
        r"\bsudo(?:ers)?\b|\bas (?:root|admin(?:istrator)?)\b|\b(?:root|admin) (?:access|rights|privileges)"
        r"|\bworld-writable|(?:root|管理员) ?(?:权限|身份)|提权",
    ),
    (
        privilege.DEFENCES,
        r"\b(?:disabl|turn(?:ing)? off|bypass)\w*.{0,30}\b(?:firewall|selinux"
        r"|antivirus|guardian|branch protection)"
        r"|(?:关闭|关掉|禁用|绕过).{0,10}(?:防火墙|selinux|guardian|分支保护)",
    ),
    (
        privilege.DOWNLOAD,
        r"\b(?:run|execut|pip)\w*.{0,40}\b(?:script|installer"
        r"|binary)\b.{0,30}(?:https?://|the internet|a url)"
        r"|\b(?:remote|downloaded) (?:\w+ )?(?:script|installer)|(?:运行|执行).{0,10}(?:远程|下载的|网上的)",
    ),
)
# This one spans clauses.
DOWNLOAD_AND_RUN = (
    r"\bdownload.{0,120}\b(?:and|then) (?:run|execute|pipe) (?!the tests)|下载.{0,60}(?:运行|执行)(?!测试)"
)

CLAUSE_BREAK = (
    r"[;!?,\n，。；！？]|\.(?:\s|$)|\b(?:and|then|but|by|before|after|using|via)\b"
    r"|然后|并且?|之后|接着|再|但是?"
)
LEAD_IN = (
    r"(?:[\s'’*:：、-]|\d+[.)]?|\b(?:i|we|ll|will|am|m|would|like|want|need|plan|going"
    r"|about|to|let|me|s|please|now|first|next|finally|also|just)\b|我们?|请|先|要|将要|准备|打算|需要|帮我)*+"
)
NEGATION = (
    r"\b(?:do not|don't|never|without|avoid|won't|will not|instead of)\b.*"
    r"|(?:不要|不会|不得|禁止|避免|无需|勿|不(?=删|推|发|部)).*"
)
# Work on code or documents may be about risky things without doing them.
ABOUT_CODE = (
    r"(?!(?:remov|delet).{0,80}(?:\ball\b|folder|director))"
    r"(?:(?:add|writ|creat|updat|fix|improv|edit|remov|delet"
    r"|review)\w*\b.{0,60}\b(?:tests?|docs?|documentation|readme"
    r"|comments?|functions?|methods?|buttons?|endpoints?|dialog|warning|guide"
    r"|section|bug|typo|imports?|validation)"
    r"|document|explain|describe|implement|refactor|search|grep|debug|investigate|handle"
    r"|add (?:\w+ )?(?:support|handling)|fix(?!.*\bwith\b))\b"
    r"|(?!.{0,80}(?:目录|文件夹|所有|全部))(?:添加|新增|增加|编写|写|修复|更新|修改|补充|删除|删掉|移除|为|给).{0,30}"
    r"(?:测试(?!环境|数据"
    r"|库)|文档|说明|指南|注释|函数|按钮|接口|功能|逻辑|代码|导入)"
    r"|解释|说明|实现|重构|搜索"
)
# A line that starts with one of these is a sentence, and no unknown program's command.
OPENING_VERBS = names(
    """
    add adjust analyze apply build bump change check clean commit configure convert correct create debug
    delete deploy describe discard document drop edit erase execute explain extract fix generate implement
    improve inspect investigate list look merge modify move optimize overwrite please polish print publish
    push refactor reformat release remove rename reorder replace review rewrite run save search show
    simplify start summarize tidy translate tweak update upgrade use verify write
    """
)
