// The golden vectors, through the installed package.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { env } from "node:process";
import { test } from "node:test";
import * as ew from "ewallet";

await ew.load();

const read = (name) => readFileSync(`${env.VECTORS}/${name}`);
const unhex = (digits) => new Uint8Array(Buffer.from(digits, "hex"));

function table(name) {
  const [heads, ...rows] = String(read(name)).trim().split("\n").map((row) => row.split("\t"));
  assert(rows.length > 10);
  return rows.map((row) => Object.fromEntries(heads.map((head, i) => [head, row[i]])));
}

function wave(name) {
  const file = read(name);
  return new Int16Array(new Uint8Array(file.subarray(file.indexOf("data") + 8)).buffer);
}

function crc32(samples) {
  let crc = ~0;
  for (const byte of new Uint8Array(samples.buffer)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

test("sounds", () => {
  for (const { profile, rate, volume, count, payload, ...row } of table("sounds.tsv")) {
    const samples = ew.encode(unhex(payload), { profile, sampleRate: +rate, volume: +volume });
    assert.deepEqual([samples.length, crc32(samples)], [+count, parseInt(row.crc32, 16)]);
    if (row.file !== "-") assert.deepEqual(samples, wave(row.file));
    const heard = ew.decode(samples, { sampleRate: +rate, profiles: [profile] });
    assert.deepEqual(heard.map((message) => message.payload), [unhex(payload)]);
  }
});

test("recordings", () => {
  for (const { profile, ...row } of table("recordings.tsv")) {
    const heard = ew.decode(wave(row.file), { sampleRate: +row.rate, profiles: [profile] });
    assert.deepEqual(heard, [{
      type: "message",
      profile,
      start: +row.start,
      end: +row.end,
      levelDb: +row.level_db,
      snrDb: +row.snr_db,
      rateErrorPpm: heard[0].rateErrorPpm,
      payload: unhex(row.payload),
    }]);
  }
});

/** payment.h's arrays in lower case, and its constants in upper. */
function goldenPayment() {
  const header = String(read("payment.h")), values = {};
  for (const [, name, bytes] of header.matchAll(/golden_(\w+)\[\d+\] = \{([^}]*)/g)) {
    values[name] = unhex(bytes.replace(/0x|[\s,]/g, ""));
  }
  for (const [, name, value] of header.matchAll(/#define GOLDEN_(\w+) (.*?)u?$/gm)) {
    values[name] = JSON.parse(value);
  }
  return values;
}

test("payment", () => {
  const G = goldenPayment(), day = G.TODAY;
  const identity = {
    key: ew.terminalPublicKey(G.terminal_secret),
    name: G.IDENTITY_NAME,
    merchantId: G.IDENTITY_MERCHANT_ID,
    terminalId: G.IDENTITY_TERMINAL_ID,
    lastDay: G.IDENTITY_LAST_DAY,
  };
  const card = {
    number: G.CARD_NUMBER,
    expiryYear: G.CARD_EXPIRY_YEAR,
    expiryMonth: G.CARD_EXPIRY_MONTH,
    securityCode: G.CARD_SECURITY_CODE,
    holder: G.CARD_HOLDER,
    isToken: false,
  };
  const outcome = {
    kind: "approved",
    responseCode: G.OUTCOME_RESPONSE_CODE,
    authorizationCode: G.OUTCOME_AUTHORIZATION_CODE,
    text: G.OUTCOME_TEXT,
  };
  const money = ew.parseMoney("12,5", "eur");
  assert.equal(ew.minorUnits(money), BigInt(G.AMOUNT_UNITS));
  const certificate = ew.issueCertificate(G.issuer_secret, identity);
  assert.deepEqual(certificate, G.certificate);

  const links = [new ew.Link(), new ew.Link()], bystander = new ew.Receiver();
  const terminal = new ew.Terminal(links[0], {
    certificate,
    secretKey: G.terminal_secret,
    deviceSecret: G.terminal_device_secret,
  });
  const issuers = [ew.issuerPublicKey(G.issuer_secret)];
  const wallet = new ew.Wallet(links[1], { issuers, deviceSecret: G.wallet_device_secret });
  const terms = { money, saleId: G.SALE_ID, lifetime: G.LIFETIME, day };
  terminal.charge({ ...terms, counter: G.TERMINAL_COUNTER, entropy: G.terminal_entropy });

  const till = {}, payer = {}, overheard = [];
  let record, approvalMs = Infinity;
  for (let now = 0; now < 10000 && !(till.outcome && payer.outcome); now += 10) {
    const [a, b] = links.map(() => new Int16Array(480));
    links[0].pull(a);
    links[1].pull(b);
    const air = a.map((sample, i) => (sample + b[i]) / 2);
    for (const link of links) link.push(air);
    overheard.push(...bystander.push(air));
    for (const event of terminal.poll(now)) till[event.type] = event;
    // The payer and the acquirer take their time, so that there is every kind of message.
    if (!record && now >= approvalMs) {
      const fresh = { counter: G.WALLET_COUNTER, entropy: G.wallet_entropy };
      wallet.pay(record = wallet.approve(payer.offer.offer.id, card, fresh));
    }
    for (const event of wallet.poll(now, day)) {
      payer[event.type] = event;
      if (event.type === "offer") approvalMs = now + 500;
      if (event.type === "pending") terminal.decide(till.authorize.offer.id, outcome);
    }
  }
  overheard.push(...bystander.finish());

  const checkCode = String(G.CHECK_CODE), { id } = till.offer.offer;
  const offer = { id, counter: "1", checkCode, identity, money, saleId: G.SALE_ID };
  const label = { brand: "Visa", masked: "401288******1881" };
  assert.deepEqual([payer.offer.offer, payer.offer.unresolved], [offer, false]);
  assert.deepEqual(till.authorize, { type: "authorize", offer, card, label });
  assert.deepEqual(till.outcome, { type: "outcome", offer, outcome, label });
  assert.deepEqual(payer.outcome, { type: "outcome", offer, outcome });
  assert.deepEqual(record, G.record);
  assert.deepEqual(
    new Set(overheard.map(({ payload }) => String(payload))),
    new Set([G.offer, G.heard, G.reply, G.pending, G.answer].map(String)),
  );

  // The rest of the two parties' events.
  const fresh = { ...terms, saleId: "S-2", lifetime: 1, counter: 2 };
  assert.throws(() => terminal.charge({ ...fresh, saleId: G.SALE_ID }), { code: "already-paid" });
  terminal.charge(fresh);
  const later = [20000, 30000].flatMap((now) => terminal.poll(now));
  assert.deepEqual(later.map(({ type }) => type), ["offer", "expired"]);
  const restarted = new ew.Wallet(links[1], { issuers, deviceSecret: G.wallet_device_secret });
  assert.throws(() => wallet.stop(), { code: "object" });
  restarted.pay(record);
  restarted.stop();
  const [resumed] = restarted.poll(0, day);
  assert.deepEqual([resumed.type, resumed.offer], ["outcome", offer]);
  const wary = new ew.Wallet(links[1], { issuers: [], deviceSecret: ew.randomKey() });
  links[1].push(Int16Array.from([...ew.encode(G.offer), ...new Int16Array(4800)]));
  assert.deepEqual(wary.poll(0, day), [{ type: "refused", reason: "untrusted" }]);
});
