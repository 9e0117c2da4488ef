/** What the voice controls say, in both languages. */

import { textsIn } from "../texts";

const en = {
  dictate: "Dictate",
  stopDictating: "Stop dictating",
  warmingUp: "Starting. Go on speaking.",
  readAloud: "Read answers aloud",
  stopReading: "Stop reading",
  consent: "To be read aloud, the agents' answers are sent to Microsoft's speech service.",
  agree: "Turn on",
  dismiss: "Close",
  troubles: {
    voice_off: "Voice is off, by `--no-voice` or the setting `voice.enabled`.",
    no_extra: "Voice is not installed. In AGW's folder, run `pip install '.[voice]'`.",
    no_model:
      "There is no speech model yet. Run `agw voice download en` for English, or `agw voice download`.",
    not_a_model: "The model's folder holds no Vosk model. It should have `am/final.mdl` in it.",
    tts_off: "Reading aloud has been turned off in Settings.",
    insecure:
      "Browsers allow the microphone only over HTTPS or at `localhost`. Open AGW in one of these ways.",
    refused: "The microphone is blocked. Allow it for this site, beside the address bar, and try again.",
    no_microphone: "No microphone can be used. Connect one, or close the program that has it.",
    lost: "The connection to AGW was lost. The words so far are kept.",
    no_service: "The speech service cannot be reached, so answers are not read. Chat goes on.",
    wrong_language: "This voice cannot read the text's language. Choose another in Settings.",
    overridden: "Saved, but a flag or an environment variable of `agw up` overrides it.",
  },
  settings: {
    title: "Voice",
    enabled: "Use voice",
    speechIn: "Dictation and voice notes",
    speechInHint: "Speech is recognised on AGW's machine, and goes nowhere else.",
    language: "Spoken language",
    download: (language: string) => `This model is not there yet. Run \`agw voice download ${language}\`.`,
    modelPath: "Model folder",
    modelPathHint: "The full path of any Vosk model, to use instead.",
    voiceNotes: "Transcribe voice notes in chats",
    speechOut: "Reading aloud",
    allowTts: "Allow reading aloud",
    voice: "Default voice",
    voiceOf: (agent: string) => `Voice of ${agent}`,
    sameVoice: "The default",
    rate: "Speed",
    listen: (what: string) => `Listen: ${what}`,
    genders: { female: "female", male: "male" },
    dialects: { liaoning: "Liaoning", shaanxi: "Shaanxi" } as Record<string, string>,
  },
};

const zh: typeof en = {
  dictate: "语音输入",
  stopDictating: "结束语音输入",
  warmingUp: "正在启动，请继续说。",
  readAloud: "朗读回答",
  stopReading: "停止朗读",
  consent: "朗读时，成员的回答会发送到微软的语音服务。",
  agree: "开启",
  dismiss: "关闭",
  troubles: {
    voice_off: "语音已被 `--no-voice` 或 `voice.enabled` 设置关闭。",
    no_extra: "还没有安装语音功能。请在 AGW 的目录里运行 `pip install '.[voice]'`。",
    no_model: "还没有语音模型。请运行 `agw voice download`，英文模型用 `agw voice download en`。",
    not_a_model: "模型目录里没有 Vosk 模型，其中应当有 `am/final.mdl`。",
    tts_off: "朗读已在设置中关闭。",
    insecure: "浏览器只允许 HTTPS 或 `localhost` 的页面使用麦克风。请用其中一种方式打开 AGW。",
    refused: "麦克风已被禁用。请在地址栏旁允许本网站使用麦克风，然后重试。",
    no_microphone: "没有可用的麦克风。请连接麦克风，或关闭正在占用它的程序。",
    lost: "与 AGW 的连接已断开，已识别的文字仍然保留。",
    no_service: "连不上语音服务，暂时无法朗读。聊天不受影响。",
    wrong_language: "这个声音读不了这种语言。请在设置中换一个。",
    overridden: "已保存，但 `agw up` 的参数或环境变量优先。",
  },
  settings: {
    title: "语音",
    enabled: "启用语音",
    speechIn: "语音输入和语音消息",
    speechInHint: "语音在 AGW 所在的机器上识别，不会发往别处。",
    language: "识别语言",
    download: (language) => `还没有这个模型。请运行 \`agw voice download ${language}\`。`,
    modelPath: "模型目录",
    modelPathHint: "填写任意 Vosk 模型的完整路径，即改用该模型。",
    voiceNotes: "把聊天里的语音消息转成文字",
    speechOut: "朗读",
    allowTts: "允许朗读",
    voice: "默认声音",
    voiceOf: (agent) => `${agent} 的声音`,
    sameVoice: "默认",
    rate: "语速",
    listen: (what) => `试听：${what}`,
    genders: { female: "女声", male: "男声" },
    dialects: { liaoning: "辽宁", shaanxi: "陕西" },
  },
};

export type VoiceTexts = typeof en;

export const useVoiceTexts = textsIn(en, zh);
