/** Each view's URL, after the `#`. */

const part = (name?: string) => (name ? `/${encodeURIComponent(name)}` : "");

export const roomPath = (roomId: string) => `/rooms/${roomId}`;
export const cardPath = (taskId: string, number: number) => `${roomPath(taskId)}/cards/${number}`;
export const agentPath = (name?: string) => `/agents${part(name)}`;
export const newAgentPath = (type?: string, program?: string) => `/new-agent${part(type)}${part(program)}`;
export const channelPath = (name?: string) => `/channels${part(name)}`;
export const newChannelPath = (type?: string) => `/new-channel${part(type)}`;
export const consolePath = (agent?: string, sessionId?: string) => `/console${part(agent)}${part(sessionId)}`;
export const settingsPath = (section?: string) => `/settings${part(section)}`;

export const HOME = roomPath("default");
export const DASHBOARD = "/dashboard";
export const ANALYTICS = "/analytics";
export const SCHEDULES = "/schedules";

export const isWithin = (location: string, path: string) => `${location}/`.startsWith(`${decodeURI(path)}/`);
