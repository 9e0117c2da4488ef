/** Each view's URL, after the `#`. */

export const ROOM = "/rooms/:roomId";

export const roomPath = (roomId: string) => `/rooms/${roomId}`;

export const HOME = roomPath("default");
