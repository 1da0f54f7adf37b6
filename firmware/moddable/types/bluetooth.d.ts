// Invitations over Bluetooth, and what they use of the Moddable SDK.

type InvitationState = "idle" | "waiting" | "taken" | "untouched" | "refused";

/** The ticket is the sender's number for its invitation. */
type InvitationStatus = { ticket: number; state: InvitationState };

/** It has no `invitation` if the bytes make none. */
type Arrival = { ticket: number; invitation?: { gateway: string; joinCode: string; host: string } };

interface Settings {
  bluetooth?: boolean;
}

/** The default export of `uartserver`. */
interface UartServer {
  deviceName: string;
  startAdvertising(packets: { advertisingData: object; scanResponseData: object }): void;
  stopAdvertising(): void;
  disconnect(): void;
}
