// The steps of a till, a payer and a clerk, and the replies to them, as plain objects.

/** @import * as API from "../ewallet.d.ts" */
/** @import { Structs } from "./abi.js" */
/** @import { Scope } from "./memory.js" */
import { EW, REASONS, STEPS } from "./abi.js";
import { core, errorCode, textAt } from "./core.js";
import { EWalletError, Names } from "./errors.js";
import { OUTCOMES } from "./events.js";
import { identityAt } from "./keys.js";
import { bytesAt, scoped } from "./memory.js";
import { cardIn, KINDS, labelAt, moneyAt, putAnyMoney } from "./values.js";

/** @typedef {ReturnType<typeof stepOf>} CoreStep */
/** @typedef {ReturnType<typeof pastOf>} Past */

/** @type {Names<API.Payment["status"]>} */
const STATUSES = new Names("a stored status", {
  pending: EW.OUTCOME_PENDING,
  approved: EW.OUTCOME_APPROVED,
  partial: EW.OUTCOME_PARTIAL,
  declined: EW.OUTCOME_DECLINED,
  unknown: EW.OUTCOME_UNKNOWN,
  "not-charged": EW.OUTCOME_NOT_CHARGED,
});

/** @type {Names<"attempt" | API.FollowUp["action"]>} */
export const ACTIONS = new Names("action", {
  attempt: EW.ACTION_ATTEMPT,
  completion: EW.ACTION_COMPLETION,
  refund: EW.ACTION_REFUND,
  reversal: EW.ACTION_REVERSAL,
});

/** @param {number} code @returns {API.Reason | null} */
const reasonName = (code) => Reflect.get(REASONS, code) ?? null;

/** @type {typeof API.reasonOf} */
export function reasonOf(text) {
  return reasonName(scoped((scope) => core().ew_reason_of(scope.text("text", wellFormed(text)))));
}

/** @type {typeof API.reasonText} */
export function reasonText(reason) {
  const code = Object.entries(REASONS).find(([, name]) => name === reason)?.[0];
  if (!code) throw new EWalletError("argument", "there is no such reason");
  return textAt(core().ew_reason_text(Number(code)));
}

/** Makes outside text safe as a C string. The core cleans it further. @param {string} text */
const wellFormed = (text) => text.replace(/[\0\p{Surrogate}]/gu, " ");

/** @param {number} address */
const anyMoneyAt = (address) => address ? moneyAt(address) : null;

/** What a payment takes from its offer. @param {Structs["ew_step"]} step */
function attemptOf(step) {
  const { name: merchant, merchantId, terminalId } = identityAt(step.identity);
  return {
    money: moneyAt(step.amount),
    saleId: textAt(step.saleId),
    merchant,
    merchantId,
    terminalId,
    reference: textAt(step.reference),
    idempotencyKey: textAt(step.idempotencyKey),
    kind: KINDS.name(step.kind),
    tip: anyMoneyAt(step.tip),
    hasFollowUps: step.hasFollowUps !== 0,
    ...(step.label ? { card: labelAt(step.label) } : {}),
  };
}

/** @param {number} kind @param {Structs["ew_step"]} step */
export function stepOf(kind, step) {
  return {
    type: /** @type {typeof STEPS[keyof STEPS]} */ (Reflect.get(STEPS, kind)),
    saleId: step.saleId ? textAt(step.saleId) : null,
    pastId: Number(step.pastId),
    originalId: Number(step.originalId),
    action: ACTIONS.name(step.action),
    card: step.card ? cardIn(step) : null,
    allowsPartial: step.allowsPartial !== 0,
    tokenCounter: Number(step.tokenCounter),
    /** The follow-up that a clerk is working on. */
    job: step.idempotencyKey
      ? {
        money: moneyAt(step.amount),
        idempotencyKey: textAt(step.idempotencyKey),
        hasFollowUps: step.hasFollowUps !== 0,
      }
      : null,
    attempt: step.identity ? attemptOf(step) : null,
    /** How the payment stands. */
    standing: {
      status: STATUSES.name(step.status),
      approved: anyMoneyAt(step.approved),
      acquirerReference: textAt(step.acquirerReference),
      responseCode: textAt(step.responseCode),
      authorizationCode: textAt(step.authorizationCode),
      text: textAt(step.text),
      record: step.record ? bytesAt(step.record, step.recordLength) : undefined,
    },
    /** These reach the host as they are. */
    details: {
      number: step.number,
      waitMs: step.waitMs,
      checkCode: step.identity ? String(step.checkCode).padStart(4, "0") : "",
      tipLimit: anyMoneyAt(step.tipLimit),
      remainder: anyMoneyAt(step.remainder),
      certificateDays: step.certificateDays,
      reason: reasonName(step.reason),
      error: step.error ? errorCode(step.error) : null,
      storeFailed: step.storeFailed !== 0,
    },
  };
}

/**
 * The fields of a stored payment that the core reads. The host's own fields are left out, because
 * they might not be cloneable to the worker.
 * @param {API.Payment} payment @param {number} id
 */
export function pastOf(payment, id, originalId = 0) {
  const { status, time, merchant, merchantId, money, approved, tip, record } = payment;
  const { action, kind, text, hasFollowUps, idempotencyKey } = payment;
  return {
    ...{ id, originalId, status, merchant, merchantId, money, approved, tip, record },
    ...{ action, kind, text, hasFollowUps, idempotencyKey },
    ageSeconds: Math.floor((Date.now() - time) / 1000),
  };
}

/** @param {Scope} scope @param {Past} past */
export function putPast(scope, past) {
  const [record, recordLength] = past.record ? scope.bytes("record", past.record) : [0, 0];
  return scope.struct("ew_past_payment", {
    id: BigInt(past.id),
    status: STATUSES.code(past.status),
    ageSeconds: BigInt(past.ageSeconds),
    merchantId: scope.text("merchantId", past.merchantId),
    merchantName: scope.text("merchant", past.merchant),
    record,
    recordLength,
    amount: putAnyMoney(scope, past.money),
    action: ACTIONS.code(past.action ?? "attempt"),
    kind: KINDS.code(past.kind ?? "plain"),
    reason: core().ew_reason_of(scope.text("text", wellFormed(past.text ?? ""))),
    hasFollowUps: past.hasFollowUps ? 1 : 0,
    originalId: BigInt(past.originalId),
    idempotencyKey: past.idempotencyKey ? scope.text("idempotencyKey", past.idempotencyKey) : 0,
    approved: putAnyMoney(scope, past.approved),
    tip: putAnyMoney(scope, past.tip),
  });
}

/**
 * Converts the result of `authorize` to strings. An amount of the wrong type is not ignored, but
 * treated as different from the sale's.
 * @param {Partial<API.Answer> | null | undefined} answer
 */
export function plainAnswer(answer) {
  /** @param {unknown} value */
  const words = (value) => ["string", "number"].includes(typeof value) ? `${value}` : "";
  const amount = answer?.approvedAmount ?? "";
  return {
    status: answer?.status && OUTCOMES.get(answer.status) || 0,
    responseCode: words(answer?.responseCode),
    authorizationCode: words(answer?.authorizationCode),
    acquirerReference: words(answer?.acquirerReference),
    text: words(answer?.text),
    approvedAmount: amount === "" ? "" : words(amount) || "?",
  };
}

/** @param {Scope} scope @param {ReturnType<typeof plainAnswer>} answer */
export function putAnswer(scope, { status, ...words }) {
  const texts = Object.entries(words).map(([name, text]) => [
    name,
    scope.text(name, wellFormed(text)),
  ]);
  return scope.struct("ew_answer", { status, ...Object.fromEntries(texts) });
}
