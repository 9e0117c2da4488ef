/** The API's types, under the product's words. `make` generates them from OpenAPI. */

import type { components } from "../../generated/api";

export type Schemas = components["schemas"];

export type { paths } from "../../generated/api";
export type Agent = Schemas["AgentOut"];
export type AgentType = Schemas["AgentType"];
export type Card = Schemas["CardOut"];
export type CardState = Card["state"];
export type Channel = Schemas["ChannelOut"];
export type ChannelType = Schemas["ChannelType"];
export type ChatAck = Schemas["ChatAck"];
export type ClientFrame = Schemas["Frames"]["client"];
export type Command = Schemas["CommandOut"];
export type FileChange = Schemas["FileChangeOut"];
export type FormField = Schemas["FormField"];
export type Listing = Schemas["ListingOut"];
export type Message = Schemas["MessageOut"];
export type OpenTurn = Schemas["OpenTurn"];
export type Problem = Schemas["Problem"];
export type Question = Schemas["QuestionOut"];
export type Room = Schemas["RoomOut"];
export type ServerFrame = Schemas["Frames"]["server"];
export type SessionEvent = Schemas["SessionEvent"];
export type SessionQuestion = Schemas["SessionQuestion"];
export type Status = Schemas["StatusOut"];
export type StoredFile = Schemas["FileOut"];
export type Task = Schemas["TaskOut"];
export type TasksFrame = Schemas["Tasks"];
export type ToolStep = Schemas["ToolStep"];
export type TurnEvent = Schemas["AgentEventData"];
