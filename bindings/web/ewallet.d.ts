/**
 * eWallet: data and card payment over ordinary speakers and microphones.
 *
 *     import { decode, encode, load } from "ewallet";
 *     await load();
 *     const [message] = decode(encode("hello"));
 *
 * Everything but `openAudio` works in node too. A refusal is an `EWalletError`, and an argument of
 * the wrong type is a `TypeError`. Include/ewallet.h tells more of each call.
 */

/** Loads the core: by default, the ewallet.wasm beside this module. Await it before all else. */
export function load(wasm?: BufferSource | WebAssembly.Module): Promise<void>;

/** The core's version, such as "0.2.0". */
export function version(): string;

// ---- Errors ------------------------------------------------------------------------------------

/** The header's EW_ERROR_ names, in lower case. */
// deno-fmt-ignore
export type CoreErrorCode =
  | "null" | "alignment" | "memory" | "capacity" | "object" | "struct-size" | "argument" | "busy"
  | "profile" | "rate" | "band" | "empty" | "too-long" | "silence" | "clipping" | "damaged"
  | "no-frame" | "incomplete" | "not-a-key" | "not-a-digit" | "cut-short" | "garbled" | "checksum"
  | "self-test" | "order" | "counter" | "key" | "version" | "certificate" | "untrusted"
  | "certificate-expired" | "application" | "offer" | "offer-gone" | "record" | "text"
  | "text-too-long" | "date" | "currency" | "amount" | "ambiguous" | "too-precise" | "card-number"
  | "card-length" | "security-code" | "card-expired" | "already-paid" | "line" | "line-damaged"
  | "password" | "password-too-short" | "locked-out" | "vault" | "own-key" | "pairing-key"
  | "contact" | "alphabet" | "note-too-long" | "note-cut-short" | "note-excess" | "note-character"
  | "note-range" | "note-refused" | "note-payload" | "not-a-beacon" | "beacon-code" | "clock"
  | "offer-too-long" | "limit" | "emv" | "cryptogram" | "other-sale" | "cryptogram-date"
  | "token-spent" | "revoked" | "revocations" | "older-revocations" | "other-currency";

export type AudioErrorCode =
  | "insecure-context" // the page needs HTTPS, or localhost
  | "unsupported" // the browser has no AudioWorklet, or could not load a part of this module
  | "denied" // the user or the system refused the microphone
  | "no-microphone" // there is none, or it has been unplugged
  | "microphone-busy" // there is one, but it could not be opened
  | "rate-too-low" // the device cannot carry the profiles, as with a Bluetooth headset
  | "interrupted" // the system has paused the sound, as for a call: see `Audio.resume`
  | "closed"; // the audio has been closed, or given another job

export type ErrorCode = CoreErrorCode | AudioErrorCode;

export class EWalletError extends Error {
  constructor(code: ErrorCode, message: string);
  readonly code: ErrorCode;
}

// ---- Messages ----------------------------------------------------------------------------------

// deno-fmt-ignore
export type ProfileName =
  | "tap" | "tones" | "desk" | "counter" | "room" | "hall" | "noisy" | "silent" | "silent-far"
  | "landline" | "bulk" | "bulk-dense";

export interface Profile {
  name: ProfileName;
  /** A few English words on where to use it. */
  use: string;
  lowHz: number;
  highHz: number;
  minSampleRate: number;
  /** For a message of 128 bytes, or of 16,384 on the bulk profiles. */
  bytesPerSecond: number;
}

/** Mono sound: 16-bit, or floats from -1 to 1. */
export type Samples = Int16Array | Float32Array;
/** 1 to 65,535 bytes. A string is sent as UTF-8. */
export type Payload = Uint8Array | string;

export interface SendOptions {
  /** "tap" by default. */
  profile?: ProfileName;
  /** The peak level, from 1 to 100 percent. 70 by default. */
  volume?: number;
  /** The percentage of a long message's frames that may be lost, up to 50. 10 by default. */
  redundancy?: number;
}

export interface ModemOptions {
  /** From 8,000 to 96,000. 48,000 by default. */
  sampleRate?: number;
  /** By default, all that fit the rate. */
  profiles?: ProfileName[];
}

/**
 * A frame's signal quality. Receivers and links tolerate a clock that is 1% off, and combine
 * repeats of a damaged frame.
 */
export interface Signal {
  /** A full-scale sine is 0. Microphones differ, so compare levels only with each other. */
  levelDb: number;
  snrDb: number;
  /** Speed above nominal: the clock error, plus 2,915 for each m/s of approach. */
  rateErrorPpm: number;
}

export interface Reception extends Signal {
  profile: ProfileName;
  /** In samples, counted from the first that the receiver was given. */
  start: number;
  end: number;
}

export interface Message extends Reception {
  type: "message";
  payload: Uint8Array;
}

export type ReceiverEvent =
  | Message
  | Reception & { type: "damaged" }
  | Reception & { type: "progress"; length: number; parts: number; partsNeeded: number };

export interface InputStatus {
  /** Why nothing has come since the last message, such as "silence" or "clipping". */
  trouble: CoreErrorCode | null;
  /** Over the last tenth of a second. A full-scale sine is 0. */
  levelDb: number;
  clipping: boolean;
  /** The profiles of the frames that are now arriving. */
  receiving: ProfileName[];
}

export function profiles(): Profile[];
export function encode(
  payload: Payload,
  options?: SendOptions & { sampleRate?: number },
): Int16Array;
/** Every message in a recording, which may be none. */
export function decode(samples: Samples, options?: ModemOptions): Message[];

/** Each of these classes holds memory in the core until `close`, which wipes it. */
export class Sender {
  constructor(options?: ModemOptions);
  start(payload: Payload, options?: SendOptions): void;
  /** Fills the block, with silence after the message. Returns how many samples are sound. */
  pull(block: Samples): number;
  /** The samples that are still to be pulled. */
  remaining(): number;
  close(): void;
}

export class Receiver {
  constructor(options?: ModemOptions);
  push(block: Samples): ReceiverEvent[];
  /** Says that the recording is over, and gives the events at its very end. */
  finish(): ReceiverEvent[];
  status(): InputStatus;
  close(): void;
}

// ---- Money and cards ---------------------------------------------------------------------------

/** The number YYYYMMDD. Wherever one is optional, it is `today()`. */
export type Day = number;
export function today(): Day;

/** An exact amount as text, with all of its decimals: `{ amount: "12.50", currency: "EUR" }`. */
export interface Money {
  amount: string;
  /** Three letters, or the ISO 4217 number for a currency that this library does not know. */
  currency: string;
}

/** Reads an amount as people type it, such as "12,5". Nothing is ever rounded. */
export function parseMoney(amount: string, currency: string): Money;
/** The amount in cents or the like, for sums. */
export function minorUnits(money: Money): bigint;
/** The currency's ISO 4217 number, such as 978. */
export function currencyNumber(money: Money): number;

export interface Card {
  /** Spaces and dashes are skipped. */
  number: string;
  expiryYear: number;
  expiryMonth: number;
  securityCode?: string;
  holder?: string;
  isToken?: boolean;
  /**
   * A token's EMV data, in BER-TLV. At a till it is ISO 8583's field 55, which must go to the
   * acquirer with the number. For a `Payer`, pass the result of a card network's SDK: see
   * `saleData`.
   */
  emv?: Uint8Array;
}

/** What may be shown and stored of a card: "Visa" and "411111******1111". */
export interface CardLabel {
  brand: string;
  masked: string;
}

/** The ASCII digits of what was typed or pasted, in any script. */
export function parseCardDigits(
  number: string,
  securityCode?: string,
): { number: string; securityCode: string };
/** Reads "04/29", "4/2029", "0429" or "2029-04". */
export function parseExpiry(text: string): { expiryYear: number; expiryMonth: number };
export function checkCard(card: Card, day?: Day): CardLabel;
/** As `checkCard`, but a card that has expired has a label too. */
export function labelCard(card: Card): CardLabel;

// ---- Keys and certificates ---------------------------------------------------------------------

/** 32 bytes. */
export type Key = Uint8Array;

/** What a terminal asks a certificate issuer to certify. */
export interface CertificateRequest {
  /** From `terminalPublicKey`. */
  key: Key;
  name: string;
  merchantId: string;
  terminalId: string;
}

export interface Identity extends CertificateRequest {
  lastDay: Day;
}

/** A new secret: a certificate issuer's, a terminal's, a device's or a bank's. */
export function randomKey(): Key;
export function issuerPublicKey(secretKey: Key): Key;
export function terminalPublicKey(secretKey: Key): Key;
/** A public key in short, as `ew` shows it, for people to compare. */
export function fingerprint(publicKey: Key): string;
export function issueCertificate(issuerSecret: Key, identity: Identity): Uint8Array;
/** The bytes to sign with Ed25519, if the secret of the public key `issuer` is elsewhere. */
export function prepareCertificate(issuer: Key, identity: Identity): Uint8Array;
/** Completes `prepareCertificate`. Throws "certificate" if the signature does not match. */
export function finishCertificate(
  issuer: Key,
  identity: Identity,
  signature: Uint8Array,
): Uint8Array;
/** Checks a terminal's certificate as a wallet would. */
export function checkCertificate(certificate: Uint8Array, issuers: Key[], day?: Day): Identity;

/** One of the one-line texts that `ew` reads and writes. */
export type Line =
  | { kind: "issuer"; issuer: Key }
  | { kind: "request"; request: CertificateRequest }
  | { kind: "certificate"; issuer: Key; certificate: Uint8Array };

export function formatLine(line: Line): string;
/** Case, wrapping and white space do no harm. Throws "line" or "line-damaged". */
export function parseLine(text: string): Line;

export interface Revocations {
  /** Higher than that of any earlier list. */
  number: number;
  /** The public key of every revoked terminal, up to 2,000. */
  keys: Key[];
}

/** A revocation list, as the line that `ew issuer revoke` writes. */
export function issueRevocations(issuerSecret: Key, list: Revocations): string;
/** Use this and `finishRevocations` if the issuer's secret key is kept elsewhere. */
export function prepareRevocations(issuer: Key, list: Revocations): Uint8Array;
export function finishRevocations(issuer: Key, list: Revocations, signature: Uint8Array): string;
/**
 * Verifies a revocation list. If you already hold one from the same issuer, pass it as `held`
 * before you store the new one. Throws "revocations", "untrusted" or "older-revocations".
 */
export function checkRevocations(
  line: string,
  issuers: Key[],
  held?: string,
): Revocations & { issuer: Key };

// ---- Tokens ------------------------------------------------------------------------------------

/** Keep it encrypted, and out of backups: a bank declines a counter that it has seen. */
export interface Token extends Pick<Card, "number" | "expiryYear" | "expiryMonth"> {
  /** 0 to 99. Tokens with the same number need different sequences, or they share a key. */
  sequence: number;
  /** The counter of its latest payment, or 0. It stops at 65,535. */
  counter: number;
  /** Left out if it is in a key store: see `sessionBlocks`. */
  key?: Key;
}

export function issueToken(
  masterKey: Key,
  blank: Pick<Token, "number" | "expiryYear" | "expiryMonth"> & { sequence?: number },
): Required<Token>;
/** Encrypts a token as a line for a wallet. Use a long random password, and send it separately. */
export function sealToken(token: Token, password: string, rounds?: number): string;
/** A wallet must refuse a token whose number and sequence it has, or has had. */
export function openToken(line: string, password: string): Required<Token>;
/** Have the key store encrypt these with AES-256 in ECB mode: that is the next `sessionKey`. */
export function sessionBlocks(token: Token): Uint8Array;

/** "tip" lets the payer add a tip, "open" lets them enter the amount, and "hold" reserves it. */
export type SaleKind = "plain" | "tip" | "open" | "hold";
/** How the wallet authenticated its owner. */
export type Verification = "none" | "password" | "biometric";

/** What an acquirer asks a bank to authorise. */
export interface Claim {
  money: Money;
  merchantId: string;
  /** The public key of whoever gave the merchant that id. */
  certificateIssuer: Key;
  isHold?: boolean;
  day?: Day;
}

/** What a cryptogram vouches for. */
export interface Proof {
  day: Day;
  /** With any tip. */
  units: bigint;
  currencyNumber: number;
  sequence: number;
  counter: number;
  kind: SaleKind;
  verification: Verification;
  welcomesPartial: boolean;
}

/**
 * Verifies the cryptogram in a field 55. Without a `claim` only the MAC is checked, which is not
 * enough to move money. A bank must also check that the proof's `sequence` belongs to a live token,
 * and that its `counter` is new. Throws "emv", "cryptogram", "other-sale" or "cryptogram-date".
 */
export function verifyCryptogram(
  masterKey: Key,
  number: string,
  emv: Uint8Array,
  claim?: Claim,
): Proof;

// ---- Payment -----------------------------------------------------------------------------------

export interface Outcome {
  /** After "unknown", money may have moved. Only a wallet says "not-charged". */
  kind: "approved" | "declined" | "unknown" | "not-charged";
  /** Two characters. By default "00", "05" or "68", by kind. */
  responseCode?: string;
  /** 1 to 6 characters. An approval needs one. */
  authorizationCode?: string;
  /** The receipt or the reason, up to 84 bytes. */
  text?: string;
}

/** The offer that an event is about. */
export interface Offer {
  /** 16 hexadecimal digits, the same on both sides. */
  id: string;
  /** In decimal. With the terminal id, the reference for an unknown payment. */
  counter: string;
  /** Four digits. Show them, to tell two tills apart. */
  checkCode: string;
  identity: Identity;
  money: Money;
  saleId: string;
}

/** What makes an offer or a reply unlike any other. */
export interface Fresh {
  /** Above 0 and above any that this device has used. Store it first. */
  counter: bigint | number;
  /** Random by default. */
  entropy?: Key;
}

export interface Charge extends Fresh {
  money: Money;
  /** 1 to 20 ASCII characters, or 64 for a `Till`. Keep it the same when you offer a sale again. */
  saleId: string;
  /** In seconds. 90 by default. */
  lifetime?: number;
  /** Keeps the whole exchange above 17 kHz. */
  silent?: boolean;
  /** Plays nothing until a wallet hails. Wallets of version 0.1 never hail. */
  onHail?: boolean;
  day?: Day;
}

export interface TerminalOptions {
  certificate: Uint8Array;
  secretKey: Key;
  /** A random key that you store permanently. By default the secret key is used. */
  deviceSecret?: Key;
}

export interface TakesTokens {
  /** Accepts tokens, which are otherwise declined. Send each card's `emv` to your acquirer. */
  tokens?: boolean;
}

export interface WalletOptions {
  /** The public keys of up to 32 certificate issuers to trust. */
  issuers: Key[];
  /** Each issuer's newest revocation list, if any. Listed tills are refused as "revoked". */
  revocations?: string[];
  /** A random key that you store permanently. */
  deviceSecret: Key;
}

export type TerminalEvent =
  | { type: "offer" | "expired"; offer: Offer }
  /** Record the sale as pending, ask your acquirer, and `decide` within 45 s. */
  | { type: "authorize"; offer: Offer; card: Card; label: CardLabel }
  /** The outcome that you decided, or the terminal's own for a bad card or a timeout. */
  | { type: "outcome"; offer: Offer; outcome: Required<Outcome>; label: CardLabel | null }
  /** Late wallets have had 30 s to ask again. Keep the sound open until then. */
  | { type: "finished" };

/** When the offer on the screen changes, refuse approval for this long, and authenticate afresh. */
export const APPROVAL_GUARD_MS: number;

export type WalletEvent =
  /**
   * Replaces any earlier offer, for example when a clearly louder till is heard. `unresolved` means
   * that another payment to this merchant is unknown: warn that paying may pay twice.
   */
  | Signal & { type: "offer"; offer: Offer; unresolved: boolean }
  | { type: "refused"; reason: CoreErrorCode }
  | { type: "expired" | "pending"; offer: Offer }
  | { type: "outcome"; offer: Offer; outcome: Required<Outcome> };

/** The speaker and microphone of one party to a payment. `Audio` makes and drives its own. */
export class Link {
  constructor(options?: ModemOptions & { volume?: number });
  push(block: Samples): void;
  /** Fills the block, and returns how many of its samples are sound. */
  pull(block: Samples): number;
  status(): InputStatus;
  /** Closes its party too. */
  close(): void;
}

/** The bare exchange, for plain sales only. Prefer `Till`, which adds the rules of a sale. */
export class Terminal {
  constructor(link: Link, options: TerminalOptions & TakesTokens);
  /** Begins to ask for an amount, in place of any earlier offer. */
  charge(charge: Charge): void;
  /** Call it after each block of sound, with a clock that only goes forward. */
  poll(nowMs: number): TerminalEvent[];
  decide(offerId: string, outcome: Outcome): void;
  /** Withdraws the offer. Throws "order" if there is none, or a card has been taken. */
  cancel(): void;
  close(): void;
}

/** The bare exchange, for plain sales only. Prefer `Payer`, which adds the rules of a payment. */
export class Wallet {
  constructor(link: Link, options: WalletOptions);
  /**
   * Asks the tills nearby for their offers. Call it when the payer asks to pay, and after declining
   * an offer. A `silent` hail stays above 17 kHz, and throws "profile" if the link cannot.
   */
  hail(options?: { silent?: boolean }): void;
  poll(nowMs: number, day?: Day): WalletEvent[];
  /** Seals the card, and plays nothing. Store the record, encrypted, and then `pay` with it. */
  approve(offerId: string, card: Card, fresh: Fresh): Uint8Array;
  /** The same with a token. Store its new `counter` with the record. */
  approveToken(
    offerId: string,
    token: Token,
    fresh: Fresh,
  ): { record: Uint8Array; tokenCounter: number };
  /** Plays a record until the outcome is known. Only repeat one that is pending or unknown. */
  pay(record: Uint8Array): void;
  /** Declines the offer, or gives up on the payment. It goes on listening for other offers. */
  stop(): void;
  /** After construction, call it for the unknown payments and then the latest, oldest first. */
  remember(record: Uint8Array, unresolved: boolean): void;
  close(): void;
}

// ---- The rules of a sale -----------------------------------------------------------------------

/** Why a payment ended, if the acquirer did not decide that: the header's EW_REASON_ names. */
// deno-fmt-ignore
export type Reason =
  | "trial" | "card-expired" | "card-invalid" | "cashier-declined" | "cashier-late"
  | "till-unrecorded" | "till-slow" | "not-sent" | "repeated" | "acquirer-late" | "unclear"
  | "till-stopped" | "other-amount" | "stopped-unsent" | "offer-ended" | "not-taken"
  | "wallet-unrecorded" | "stopped-sending" | "unheard" | "unreadable" | "wallet-stopped"
  | "cancelled" | "nobody-paid" | "already-paid" | "unresolved" | "history-unread" | "no-till"
  | "offer-refused" | "payer-declined" | "out-of-bounds" | "tokens-off" | "token-date"
  | "outcome-unrecorded" | "reversing" | "reversed" | "no-such-payment" | "no-follow-ups"
  | "nothing-taken" | "no-open-hold" | "too-much" | "other-currency";

/** A reason's English sentence, which is how it is played and stored. */
export function reasonText(reason: Reason): string;
/** The reason whose sentence a payment's `text` begins with. A colon and details may follow. */
export function reasonOf(text: string): Reason | null;

/**
 * One attempt to pay, or a completion or refund of one, as a history holds it. Any fields of your
 * own are handed back unchanged.
 */
export interface Payment {
  /** When it was first stored, in milliseconds since 1970. */
  time: number;
  /** A payment left "pending" counts as unknown. After "partial", charge the rest separately. */
  status: "pending" | "partial" | Outcome["kind"];
  /** As offered. Once there is a card it is as the payer chose, with any `tip`. */
  money: Money;
  tip?: Money | null;
  /** What the acquirer agreed to. */
  approved?: Money | null;
  kind?: SaleKind;
  /** Only a follow-up has `action`, and `originalKey`: its attempt's `idempotencyKey`. */
  action?: "completion" | "refund";
  originalKey?: string;
  /** Whether its acquirer takes follow-ups. */
  hasFollowUps?: boolean;
  saleId: string;
  merchant: string;
  merchantId: string;
  terminalId: string;
  /** Shown on both sides, for looking the payment up. */
  reference: string;
  /** New for each attempt, and the same on both sides. */
  idempotencyKey: string;
  card: CardLabel | null;
  responseCode: string;
  authorizationCode: string;
  acquirerReference?: string;
  /** The receipt or the reason. It is safe to show, and holds no card. */
  text: string;
  /** Store it encrypted. It holds a payer's key, or at a till the card's number for a reversal. */
  record?: Uint8Array;
}

export interface StepDetails {
  /** For `Payer.approve` and `Payer.decline`. */
  number: number;
  /** How long the cashier has to confirm. */
  waitMs: number;
  /** Four digits. Show them with an offer, to tell two tills apart. */
  checkCode: string;
  /** The most that the payer may add, if the kind is "tip". */
  tipLimit: Money | null;
  /** After a partial approval of a plain or tipped sale, what is still owed for the goods. */
  remainder: Money | null;
  /** The days left on a till's certificate, including today, in its last two weeks. Else 0. */
  certificateDays: number;
  /** Why it ended, or why an offer was passed over. */
  reason: Reason | null;
  /** What was wrong with the offer, if the reason is "offer-refused". */
  error: CoreErrorCode | null;
  /** The earlier payment that stops a sale, that is being resumed, or that an offer may repeat. */
  past: Payment | null;
  /** The outcome could not be stored, so ask a person to write it down. */
  storeFailed: boolean;
  /**
   * The last error that one of your callbacks threw during this payment. Errors from `authorize`
   * and `followUp` are not kept, because they may quote the card.
   */
  cause: unknown;
}

export interface PaymentStep extends StepDetails {
  /**
   * A till shows only "offer". A payer's "confirm" follows APPROVAL_GUARD_MS after its "offer", and
   * means that the offer may now be approved.
   */
  type: "offer" | "confirm" | "sending" | "waiting" | "resumed";
  payment: Payment;
}

export interface OtherStep extends StepDetails {
  /** After a till's "ended" comes "quiet", and at "finished" its sound may be closed. */
  type: "listening" | "ended" | "quiet" | "finished";
  payment: Payment | null;
}

/** The header's ew_till_poll() and ew_payer_poll() tell more of each. */
export type Step = PaymentStep | OtherStep;

/** The callbacks of a till or a payer. All except `show` may be async, and throw to fail. */
export interface Host {
  /**
   * Returns the stored payments, oldest first. For a till, those with this `saleId` are enough. If
   * it throws, no offer is played or shown.
   */
  recall(saleId: string | null): Iterable<Payment> | Promise<Iterable<Payment>>;
  /**
   * Stores the payment, replacing any with its `idempotencyKey`. Return once it would survive a
   * power cut. If it throws, no money moves. If money has already moved, the last step has
   * `storeFailed`.
   */
  store(payment: Payment): unknown;
  /** Shows an offer, progress or the outcome. If it throws, the payment continues. */
  show(step: Step): void;
}

/** The acquirer's answer, unedited. The till cleans it, and masks any card number in it. */
export interface Answer {
  /** Any other status counts as "unknown". */
  status: "approved" | "declined" | "unknown";
  responseCode?: string;
  authorizationCode?: string;
  text?: string;
  /** Such as ISO 8583's field 37. */
  acquirerReference?: string;
  /**
   * Such as "12.50". A smaller amount is "partial" if the payment `allowsPartial`. Any other
   * difference makes the payment unknown.
   */
  approvedAmount?: string;
}

/** What an acquirer takes beside plain sales by card. With "follow-ups", run a `Clerk`. */
export type Ability = "tokens" | "partial" | "follow-ups";

/** Each `signal` aborts when the till no longer waits for the reply. */
export interface TillHost extends Host {
  takes?: readonly Ability[];
  /**
   * Asks the cashier whether to charge the card. Throwing declines it. If omitted, nobody is asked.
   */
  confirm?(step: PaymentStep, signal: AbortSignal): boolean | Promise<boolean>;
  /**
   * Asks the acquirer, with the payment's `idempotencyKey`. If it throws, the payment is unknown.
   * Null makes a trial, which approves every card and moves no money.
   */
  authorize:
    | ((
      payment: Payment & { allowsPartial: boolean },
      card: Card,
      signal: AbortSignal,
    ) => Answer | Promise<Answer>)
    | null;
}

export interface Sale extends Charge {
  /** "plain" by default. A hold needs "follow-ups". Wallets of version 0.1 accept only "plain". */
  kind?: SaleKind;
  /** For the kind "tip", and no other. */
  tipLimit?: Money;
  /**
   * How long to wait for the acquirer: 30,000 by default and at most. The cashier and the acquirer
   * share 45 s, so the cashier gets the rest.
   */
  acquirerMs?: number;
}

export class Till {
  constructor(link: Link, options: TerminalOptions, host: TillHost);
  /** Begins a sale, in place of any that has no card yet. It is over at the "ended" step. */
  start(sale: Sale): void;
  /** Call it after each block of sound. Replies come by promises, so let those run in between. */
  poll(nowMs: number): void;
  /** Cancels the offer, declines the card, or stops waiting for the acquirer. "ended" follows. */
  stop(): void;
  close(): void;
}

export interface Wishes {
  /** Hails above 17 kHz. A device that cannot play that high only listens. */
  silent?: boolean;
  /** How long to listen with no offer to answer. 120,000 by default. */
  patienceMs?: number;
  /** Skips offers above this, or in another currency. `isExact` also skips those below it. */
  limit?: Money;
  isExact?: boolean;
  /**
   * A program approves, and not a person. This needs a `limit`, and the payer stops if an earlier
   * payment to the merchant is unknown.
   */
  isUnattended?: boolean;
}

export interface PayerHost extends Host {
  /**
   * Stores a token with its new `counter`, as durably as `store`. It is required for paying with a
   * token. If it throws, nothing is played.
   */
  storeToken?(token: Token): unknown;
}

/** Give a `card` or a `token`. */
export interface Approval extends Fresh {
  card?: Card;
  token?: Token;
  /** For a token with no `key`. */
  sessionKey?: Key;
  /** The tip, or the open amount. Throws "limit" if the offer does not allow it. */
  chosen?: Money;
  /** Lets the bank approve part of the amount instead of declining. */
  welcomesPartial?: boolean;
  /** A token's cryptogram includes `verification` and `country`, an ISO 3166 number. */
  verification?: Verification;
  country?: number;
}

export class Payer {
  constructor(link: Link, options: WalletOptions, host: PayerHost);
  /** Begins one payment, or resumes one that was cut short. It is over at the "ended" step. */
  start(wishes?: Wishes): void;
  /** As `Till.poll`. */
  poll(nowMs: number, day?: Day): void;
  /** Pays the offer of this step's `number`. If it throws, nothing is sent and you may try again. */
  approve(number: number, approval: Approval): void;
  /**
   * The EMV data objects from which a card network's SDK makes its cryptogram: 9F02, 9F03, 5F2A, 9C
   * and 9F37. Then approve with a `card` whose `emv` is the SDK's result.
   */
  saleData(number: number, chosen?: Money): Uint8Array;
  /** Skips that offer if it is still current, and listens for another. */
  decline(number: number): void;
  /** Stops listening, or gives up on the payment. "ended" follows. */
  stop(): void;
  close(): void;
}

// ---- What follows a sale -----------------------------------------------------------------------

export interface FollowUp extends Fresh {
  /** A reversal releases a hold. */
  action: "completion" | "refund" | "reversal";
  /** The attempt's `idempotencyKey`. */
  originalKey: string;
  /** By default all that is left. A reversal has none. */
  money?: Money;
}

export interface FollowUpRequest {
  action: FollowUp["action"];
  /** It has the `money` and the `idempotencyKey` to send. For a reversal it is the attempt. */
  payment: Payment;
  original: Payment;
  /** For a reversal, the number and the expiry if the attempt's `record` was kept. */
  card: Card | null;
}

export interface ClerkStep extends Pick<StepDetails, "reason" | "past" | "storeFailed" | "cause"> {
  /**
   * "ended" reports one request. "pausing" means that some will be retried, and "finished" that
   * none is left.
   */
  type: "ended" | "pausing" | "finished";
  /** The payment's current state, or null if the clerk refused a follow-up for the `reason`. */
  payment: Payment | null;
  original: Payment | null;
  /** How long the pause is. */
  waitMs: number;
}

export interface ClerkHost extends Pick<Host, "store"> {
  /**
   * Returns the payments that this acquirer took, and their follow-ups. The clerk leaves a pending
   * attempt alone for ten minutes, so return it as unknown if you know that no till is working on
   * it.
   */
  recall(): Iterable<Payment> | Promise<Iterable<Payment>>;
  /**
   * Asks the acquirer. It is called again, with growing pauses, until the answer is clear. Approve
   * a reversal only if the attempt has been undone, or will be declined if it reaches the acquirer
   * later.
   */
  followUp(request: FollowUpRequest, signal: AbortSignal): Answer | Promise<Answer>;
  show(step: ClerkStep): void;
}

/** Works on a till's history, with no sound. Only one clerk at a time may use a history. */
export class Clerk {
  constructor(host: ClerkHost, options?: Pick<Sale, "acquirerMs">);
  /**
   * Starts to reverse unknown attempts, and to repeat follow-ups that had no clear answer. Call it
   * after a restart, and whenever a sale ends as unknown.
   *
   * If you pass a `followUp`, it is carried out first, and the next "ended" reports it. That throws
   * "order" unless the clerk is new, pausing or finished.
   */
  start(followUp?: FollowUp): void;
  /** Call it after `start`, and then a few times a second. */
  poll(nowMs: number): void;
  close(): void;
}

/**
 * What a payment adds to the takings, in minor units, and how much of that is a tip. A refund is
 * negative. A hold adds nothing until it is completed, when its completion adds the amount.
 */
export function takings(payment: Payment): { units: bigint; tip: bigint };

// ---- The vault ---------------------------------------------------------------------------------

/** The wrong passwords in a row, and the time of the last in seconds. It starts as zeros. */
export interface Attempts {
  failures: number;
  last: number;
}

/** Seals rows under a key that a password guards. Storing the block and the rows is up to you. */
export class Vault {
  private constructor();
  /** A password has at least 8 characters. Each call with one takes half a second or more. */
  static create(password: string, rounds?: number): { vault: Vault; block: Uint8Array };
  static unlock(block: Uint8Array, password: string): Vault;
  /** Gives the block to store in place of the old one. The rows stay as they are. */
  static changePassword(
    block: Uint8Array,
    oldPassword: string,
    newPassword: string,
    rounds?: number,
  ): Uint8Array;
  /**
   * Call it before each try of a password, and store the `attempts` that it gives. Try only if
   * `waitSeconds` is 0, and store zeros if the password was right. `now` is in seconds.
   */
  static attempt(attempts: Attempts, now?: number): { attempts: Attempts; waitSeconds: number };
  /** `table` and `id` are numbers of your own. Never give a deleted row's id to another. */
  seal(table: number, id: bigint | number, row: Uint8Array): Uint8Array;
  open(table: number, id: bigint | number, sealed: Uint8Array): Uint8Array;
  /** Locks it. */
  close(): void;
}

// ---- Live audio --------------------------------------------------------------------------------

export type Processing = "echoCancellation" | "noiseSuppression" | "autoGainControl";

export interface AudioOptions {
  /** False opens the speaker alone, and asks for no permission. */
  microphone?: boolean;
  /** Called on later errors: "no-microphone", "interrupted", or a fault in the running job. */
  onProblem?: (problem: EWalletError) => void;
}

/** Opens the speaker and microphone. Call it in a click's handler, before any `await` there. */
export function openAudio(options?: AudioOptions): Promise<Audio>;

/** The same methods, each returning a promise, because they run in a worker. */
export type Live<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<R> : never;
};

export type LiveWallet = Live<Omit<Wallet, "poll"> & Pick<Link, "status">>;
export type LiveTerminal = Live<Omit<Terminal, "poll"> & Pick<Link, "status">>;
export type LivePayer = Live<Omit<Payer, "poll"> & Pick<Link, "status">>;
export type LiveTill = Live<Omit<Till, "poll"> & Pick<Link, "status">>;
export interface LiveModem {
  /** Settles when the sound has been played. Throws "busy" until then. */
  send(payload: Payload, options?: SendOptions): Promise<void>;
  status(): Promise<InputStatus>;
  close(): Promise<void>;
}

export type LinkOptions = Pick<ModemOptions, "profiles"> & { volume?: number };

export interface LiveOptions<Event> {
  onEvent?: (event: Event) => void;
  /** By default, all that fit the rate. */
  profiles?: ProfileName[];
}

/**
 * An open speaker and microphone. It runs one job at a time, and starting another closes the last.
 * The job runs in a worker, so a busy page does not disturb the sound.
 *
 * It plays on the left speaker only. It listens to one microphone channel, and switches only if the
 * other is 10 dB louder.
 */
export interface Audio {
  /** The device's own rate, or 48,000 if the core cannot use that, as above 96 kHz. */
  readonly sampleRate: number;
  /** The profiles that the device can carry. */
  readonly profiles: ProfileName[];
  /** Processing that the browser kept on. Tell the user: sound may still work at close range. */
  readonly processing: Processing[];
  /** On the microphone, for a meter or a spectrogram. */
  readonly analyser: AnalyserNode;
  /** A payer and a till keep running while the sound is paused, so a payment always ends. */
  payer(options: WalletOptions & LinkOptions, host: PayerHost): Promise<LivePayer>;
  till(options: TerminalOptions & LinkOptions, host: TillHost): Promise<LiveTill>;
  wallet(
    options: WalletOptions & LiveOptions<WalletEvent> & { volume?: number },
  ): Promise<LiveWallet>;
  terminal(
    options: TerminalOptions & TakesTokens & LiveOptions<TerminalEvent> & { volume?: number },
  ): Promise<LiveTerminal>;
  modem(options?: LiveOptions<ReceiverEvent>): Promise<LiveModem>;
  /** Goes on after "interrupted". Call it in a click's handler. */
  resume(): Promise<void>;
  /** Wipes the job and releases the microphone. */
  close(): Promise<void>;
}
