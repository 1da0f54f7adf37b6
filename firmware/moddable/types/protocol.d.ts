// The frames and fields of docs/protocol.md that the MOD uses.

type Emotion = "neutral" | "happy" | "sad" | "angry" | "sleepy" | "doubt";
type Participant = { id: string; name: string; kind: string };

type PublicKey = { kty: "EC"; crv: "P-256"; x: string; y: string };

interface Card {
  agentId: string;
  displayName: string;
  aliases?: string[];
  position?: number;
  publicKey?: PublicKey;
  endpointKind: "moddable";
  capabilities: { shell: boolean; ghost: boolean; sentences: boolean; maxFrameBytes: number; speechDelayMs: number };
}

interface Greeting {
  sessionNonce: string;
  secret: string;
  joinCode?: string;
  card: Card;
}

interface ConversationEvent {
  conversationId: string;
  eventId: string;
  sender: Participant;
  act: string;
  content?: unknown;
}

interface Draft {
  conversationId: string;
  eventId: string;
  decisionId: string;
  act: "inform" | "refuse" | "failure";
  content?: string;
  emotion?: Emotion;
  targets?: string[];
  signature?: string;
}

interface Shake {
  type: "shake";
  ageMs: number;
  intervalMs?: number;
  samples?: number[];
}

interface Summary {
  currentTopic: string | null;
  activeParticipants: Participant[];
}

interface Play {
  type: "play";
  playId: string;
  text: string;
  emotion?: Emotion;
}

interface Turn {
  type: "turn";
  conversationId: string;
  timeoutMs: number;
  replyTo?: ConversationEvent;
  decision: { decisionId: string };
}

type GatewayFrame =
  | Play
  | Turn
  | { type: "pending" }
  | { type: "welcome"; you: Participant }
  | { type: "invite"; conversationId: string; seat?: string }
  | { type: "joined"; conversationId: string; briefing: string; summary: Summary }
  | { type: "summary"; conversationId: string; summary: Summary }
  | { type: "event"; event: ConversationEvent }
  | { type: "ack"; eventId: string }
  | { type: "react"; reaction: Emotion | "nod" | "shake" | "look"; yawDegrees?: number }
  | { type: "cancel"; conversationId: string; decisionId?: string; eventId?: string; playId?: string }
  | { type: "redact"; conversationId: string; eventId: string }
  | { type: "met"; conversationId: string; partners: Pick<Card, "agentId" | "displayName">[] }
  | { type: "notMet"; reason: string }
  | { type: "error"; code: string; message: string; conversationId?: string; eventId?: string };

type DeviceFrame =
  | ({ type: "hello"; protocolVersion: string } & Greeting)
  | { type: "join"; conversationId: string; seat?: string }
  | { type: "event"; event: Draft }
  | { type: "played"; playId: string; error?: string }
  | Shake
  | { type: "replaced" }
  | { type: "ping" };
