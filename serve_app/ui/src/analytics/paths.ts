import { ANALYTICS } from "../paths";

export const SEARCH = `${ANALYTICS}/search`;
export const BUDGETS = `${ANALYTICS}/budgets`;
export const ARCHIVE = `${ANALYTICS}/archive`;

export const tracePath = (messageId: number) => `${SEARCH}/${messageId}`;
export const timelinePath = (roomId?: string) => `${ANALYTICS}/timeline${roomId ? `/${roomId}` : ""}`;
