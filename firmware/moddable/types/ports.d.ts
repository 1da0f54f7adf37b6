// What the core is handed.

/** Calls back once after `ms`, and returns a function that prevents it. */
type After = (ms: number, callback: () => void) => () => void;
type Log = (message: string) => void;
type Send = (frame: DeviceFrame) => void;

interface Socket {
  send(text: string): void;
  close(): void;
}

/** Opens a socket. No handler is called before it returns. */
type Dial = (url: string, handlers: { onOpen(): void; onText(text: string): void; onClose(): void }) => Socket;

type Reader = { onText(text: string): void; onClose(): void };

/** Takes a socket that a dialler opened, and drops it at a message over `mostBytes`. Its methods do not throw. */
type Attach = (handlers: Reader & { mostBytes(): number }) => Socket;

type Sign = (event: Draft) => string;
type Vector = { x: number; y: number; z: number };
type Words = { ja: string; en: string };

type Refusal =
  "wrongJoinCode" | "wrongSecret" | "revoked" | "replaced" | "unsupportedVersion" | "gatewayFull" | "flood";
type LinkStatus = "offline" | "pending" | "online" | Refusal;

/** How a line shows on the robot. */
interface Stage {
  beginLine(emotion: Emotion): void;
  caption(text: string): void;
  endLine(): void;
}

/** What the owner's function is told when the robot has the floor. */
interface Prompt {
  briefing: string;
  summary?: Summary;
  /** The latest events, oldest first, with the robot's own lines. */
  history: ConversationEvent[];
  replyTo?: ConversationEvent;
  timeoutMs: number;
  /** Becomes true when the answer is no longer wanted. */
  cancelled: boolean;
}

type Answer = string | { text: string; emotion?: Emotion; targets?: string[] } | null | undefined;
type Think = (prompt: Prompt) => Answer | Promise<Answer>;
