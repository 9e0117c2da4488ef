import { textsIn } from "../texts";

export const useSteeringTexts = textsIn(
  {
    steer: "Steer",
    steerAgent: (agent: string) => `Steer ${agent}`,
    rules: "Rules",
    rulesHint:
      "Standing instructions for every agent in this room, from its next turn. Empty the box to clear them.",
    setBy: (person: string) => `Set by ${person}.`,
    confirm: "Confirm each plan before it starts",
    plan: "This plan waits for your yes",
    start: "Start",
    revise: "Revise",
    revision: "What should change?",
    branch: "Its git branch",
    outdated: "Out of date",
    outdatedHint: "Work that this card builds on has been redone since it started.",
    redo: "Redo",
  },
  {
    steer: "补充",
    steerAgent: (agent) => `向 ${agent} 补充`,
    rules: "规则",
    rulesHint: "对这个房间所有成员长期有效的指令，从下一轮起生效。清空即可删除。",
    setBy: (person) => `由 ${person} 设置。`,
    confirm: "每份计划都先确认再执行",
    plan: "这份计划在等你确认",
    start: "开始",
    revise: "修改",
    revision: "要改什么？",
    branch: "它的 git 分支",
    outdated: "已过时",
    outdatedHint: "这张卡片开始之后，它依赖的工作已被重做。",
    redo: "重做",
  },
);
