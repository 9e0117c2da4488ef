"""What the demo team says."""

from agw_actors.domain.texts import Phrase

CHEAPER_PRICE = "¥4,800"
LOWER_TOTAL = "¥12,000"

WELCOME = Phrase(
    "We are a scripted demo team, and all we know is one company trip: 12 people, 3 days in Hangzhou. "
    "You named nobody else, so this came to me, the master.\n\n"
    "- @travel find the trains.\n- @hotel find the rooms.\n\n"
    "To see us plan it on a board, send `/createtask Company trip`, and then `Plan it`. "
    "`agw agent add` replaces us with a real agent.",
    "我们是按脚本回答的演示团队，只会安排一次公司出游：12 人，杭州 3 天。"
    "你没有点名别人，所以由我这个主控来回答。\n\n"
    "- @travel 查一下车次。\n- @hotel 查一下房间。\n\n"
    "想看我们用看板协作，请先发送 `/新建任务 公司出游`，再说一句 `开始规划`。"
    "用 `agw agent add` 可以换成真正的成员。",
)
PLAN = Phrase(
    "This is a scripted demo: 12 people, 3 days in Hangzhou, ¥1,000 a head at most.\n\n"
    "1. @travel find trains there and back\n"
    "2. @hotel find rooms for two nights\n"
    "3. @budget add it all up, with meals (after @travel, @hotel)",
    "这是按脚本进行的演示：12 人，杭州 3 天，人均不超过 ¥1,000。\n\n"
    "1. @travel 查往返车次\n"
    "2. @hotel 找两晚的房间\n"
    "3. @budget 连同餐饮算出总价（依赖 @travel、@hotel）",
)
REVISION = Phrase(
    "That is ¥200 a head too much, and the rooms are half of it.\n\n"
    "- @hotel find cheaper rooms (replaces #{hotel})\n"
    "- @budget add it up again (replaces #{budget})",
    "人均超了 ¥200，其中一半花在住宿上。\n\n"
    "- @hotel 换一家便宜些的（替换 #{hotel}）\n"
    "- @budget 重新算一遍（替换 #{budget}）",
)
SUMMARY = Phrase(
    "The trip is planned: out on Friday at 08:05, two nights in the old town, and back on Sunday at 18:35. "
    f"It costs **{LOWER_TOTAL}**, or ¥1,000 a head.\n\n"
    "The quotes are real files. Send `/undo` to take back what we did to them, and `/redo` to have it again.",
    f"行程已定：周五 08:05 出发，在老城住两晚，周日 18:35 返回。总价 **{LOWER_TOTAL}**，人均 ¥1,000。\n\n"
    "报价是真实的文件。发送 `/撤销` 可以撤回我们对它们的改动，`/重做` 可以再恢复。",
)
GIVING_UP = Phrase("Some results are missing, and my script ends here.", "缺少部分结果，我的脚本到此为止。")
TRAINS = Phrase(
    "| Way | Leaves | Arrives | Fare |\n|---|---|---|---|\n"
    "| Out | Fri 08:05 | 09:10 | ¥75 |\n| Back | Sun 17:30 | 18:35 | ¥75 |\n\n"
    "12 return tickets: **¥1,800**.",
    "| 行程 | 出发 | 到达 | 票价 |\n|---|---|---|---|\n"
    "| 去程 | 周五 08:05 | 09:10 | ¥75 |\n| 返程 | 周日 17:30 | 18:35 | ¥75 |\n\n"
    "12 人往返共 **¥1,800**。",
)
ROOMS = Phrase(
    "Six twin rooms by the lake, two nights at ¥600 each: **¥7,200**, with breakfast.",
    "湖边的 6 间双床房，住两晚，每晚 ¥600：共 **¥7,200**，含早餐。",
)
CHEAPER_ROOMS = Phrase(
    f"Six twin rooms in the old town, two nights at ¥400 each: **{CHEAPER_PRICE}**.",
    f"老城的 6 间双床房，住两晚，每晚 ¥400：共 **{CHEAPER_PRICE}**。",
)
BUDGET = Phrase(
    "Trains ¥1,800, rooms ¥7,200 and meals ¥5,400 make **¥14,400**, or ¥1,200 a head.",
    "车票 ¥1,800、住宿 ¥7,200、餐饮 ¥5,400，合计 **¥14,400**，人均 ¥1,200。",
)
LOWER_BUDGET = Phrase(
    f"Trains ¥1,800, rooms {CHEAPER_PRICE} and meals ¥5,400 make **{LOWER_TOTAL}**, or ¥1,000 a head.",
    f"车票 ¥1,800、住宿 {CHEAPER_PRICE}、餐饮 ¥5,400，合计 **{LOWER_TOTAL}**，人均 ¥1,000。",
)
NO_LINE = Phrase("I am a scripted demo agent, and have no line.", "我是按脚本回答的演示成员，没有台词。")
