import type { components } from "./schema.js";

export type Schemas = components["schemas"];
export type Conversation = Schemas["Conversation"];
export type Delta = Schemas["Delta"];
export type Delivery = Schemas["Delivery"];
export type Excerpt = Schemas["Excerpt"];
export type Member = Schemas["Member"];
export type Message = Schemas["Message"];
export type ReadState = Schemas["ReadState"];
export type Scope = Schemas["Scope"];
export type SearchResult = Schemas["SearchResult"];
export type Snapshot = Schemas["Snapshot"];
export type Workspace = Schemas["Workspace"];
export type Role = Member["role"];
export type ClientFrame = Schemas["ClientFrame"];

/** A type of event that is missing here fails the compilation of `StreamEvent`. */
interface Payloads {
  "message.created": Schemas["MessagePayload"];
  "message.updated": Schemas["MessagePayload"];
  "message.deleted": Schemas["MessagePayload"];
  "thread.updated": Schemas["ThreadPayload"];
  "reaction.changed": Schemas["ReactionPayload"];
  "scope.upserted": Schemas["ScopePayload"];
  "scope.removed": Schemas["RemovalPayload"];
  "conversation.upserted": Schemas["ConversationPayload"];
  "read_state.changed": Schemas["ReadPayload"];
  "membership.changed": Schemas["MembershipPayload"];
  "presence.changed": Schemas["PresencePayload"];
}

type EventFrame = Schemas["EventFrame"];

/** An event frame whose `type` narrows its `payload`. */
export type StreamEvent = {
  [Type in EventFrame["type"]]: Omit<EventFrame, "type" | "payload"> & {
    type: Type;
    payload: Payloads[Type];
  };
}[EventFrame["type"]];

type EventsFrame = Schemas["EventsFrame"];

export type ServerFrame =
  | Exclude<Schemas["ServerFrame"], EventFrame | EventsFrame>
  | StreamEvent
  | (Omit<EventsFrame, "events"> & { events: StreamEvent[] });
