// The installed package, as a program in node would use it and misuse it.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as ew from "ewallet";
import { heap } from "./node_modules/ewallet/src/core.js";

assert.throws(() => ew.encode("too soon"), { code: "order", message: /load\(\)/ });
await assert.rejects(ew.load(new Uint8Array(8)), WebAssembly.CompileError);
await ew.load();

const utf8 = (text) => new TextEncoder().encode(text);
const installed = (name) => readFileSync(`node_modules/ewallet/${name}`);
const CARD = { number: "4111 1111 1111 1111", expiryYear: 2099, expiryMonth: 4 };
const PASSWORD = "crème brûlée";

test("the core imports nothing, and has the package's version", () => {
  assert.deepEqual(
    WebAssembly.Module.imports(new WebAssembly.Module(installed("ewallet.wasm"))),
    [],
  );
  assert.equal(ew.version(), JSON.parse(installed("package.json")).version);
});

test("floats give what integers give, in blocks of any size", () => {
  const sender = new ew.Sender(), receiver = new ew.Receiver(), events = [], sent = [];
  sender.start("héllo");
  for (const block = new Float32Array(333); sender.pull(block);) {
    sent.push(...block.map((sample) => sample * 32768));
    events.push(...receiver.push(block));
  }
  const whole = ew.encode("héllo");
  assert.deepEqual(Int16Array.from(sent).subarray(0, whole.length), whole);
  assert.deepEqual([...events, ...receiver.finish()].map((each) => each.payload), [utf8("héllo")]);
  receiver.push(Float32Array.from({ length: 9600 }, (_, i) => 3 * Math.sin(i / 5)));
  assert.equal(receiver.status().clipping, true);
});

test("a long message shows progress, and outlives its caller's array", () => {
  const payload = Uint8Array.from({ length: 3000 }, (_, i) => i * 7), lent = payload.slice();
  const sender = new ew.Sender();
  sender.start(lent, { profile: "desk" });
  lent.fill(0);
  assert.throws(() => sender.start("another"), { code: "busy" });
  const sound = new Int16Array(sender.remaining());
  sender.pull(sound);
  const events = new ew.Receiver({ profiles: ["desk"] }).push(sound);
  assert.deepEqual([events[0].type, events[0].parts, events[0].length], ["progress", 1, 3000]);
  assert.deepEqual(events.at(-1).payload, payload);
});

test("a receiver hears the bulk profiles unasked", () => {
  const payload = Uint8Array.from({ length: 3000 }, (_, i) => i * 7);
  for (const profile of ["bulk", "bulk-dense"]) {
    const [message] = ew.decode(ew.encode(payload, { profile }));
    assert.deepEqual([message.profile, message.payload], [profile, payload]);
  }
});

test("money is exact", () => {
  const amounts = [
    ["9 999 999 999,99", "eur", "9999999999.99", 999999999999n],
    ["1.234", "KWD", "1.234", 1234n],
    ["1234", "JPY", "1234", 1234n],
    ["0.1", "CLF", "0.1000", 1000n],
  ];
  for (const [typed, currency, amount, units] of amounts) {
    const money = ew.parseMoney(typed, currency);
    assert.deepEqual(money, { amount, currency: currency.toUpperCase() });
    assert.equal(ew.minorUnits(money), units);
  }
});

test("an expired card still has a label", () => {
  const digits = ew.parseCardDigits("\u202a４１１１ ١١١١\u202c", "１２３");
  assert.deepEqual(digits, { number: "41111111", securityCode: "123" });
  const card = { ...CARD, ...ew.parseExpiry("04/20") };
  assert.throws(() => ew.checkCard(card), { code: "card-expired" });
  assert.deepEqual(ew.labelCard(card), { brand: "Visa", masked: "411111******1111" });
});

test("bad input is refused by name", () => {
  const refusals = [
    ["empty", () => ew.encode("")],
    ["too-long", () => ew.encode(new Uint8Array(65536))],
    ["text", () => ew.encode("\ud83d")],
    ["profile", () => ew.encode("a", { profile: "loud" })],
    ["profile", () => ew.decode(new Int16Array(1), { profiles: [] })],
    ["band", () => ew.encode("a", { profile: "silent", sampleRate: 16000 })],
    ["rate", () => ew.encode("a", { sampleRate: 192000 })],
    ["argument", () => ew.encode("a", { sampleRate: 2 ** 32 + 48000 })],
    ["argument", () => ew.encode("a", { volume: 50.5 })],
    ["other-currency", () => ew.parseMoney("$5", "EUR")],
    ["ambiguous", () => ew.parseMoney("1,234", "EUR")],
    ["text", () => ew.parseMoney("1\u00002", "EUR")],
    ["card-number", () => ew.checkCard({ ...CARD, number: "4111111111111112" })],
    ["text-too-long", () => ew.checkCard({ ...CARD, holder: "é".repeat(24) })],
    ["key", () => ew.issuerPublicKey(new Uint8Array(31))],
    ["password-too-short", () => ew.Vault.create("short")],
    ["line", () => ew.parseLine("hello")],
    ["line-damaged", () => ew.parseLine("ewallet-issuer-1:0011223344")],
  ];
  for (const [code, call] of refusals) {
    assert.throws(call, { name: "EWalletError", code }, `${call}`);
  }
  const mistakes = [
    [/amount/, () => ew.parseMoney(12.5, "EUR")],
    [/payload/, () => ew.encode([1, 2])],
    [/samples/, () => ew.decode(new Uint8Array(8))],
    [/expiryYear/, () => ew.checkCard({ number: CARD.number })],
    [/link/, () => new ew.Wallet({}, {})],
  ];
  for (const [message, call] of mistakes) assert.throws(call, { name: "TypeError", message });
});

test("node has no live audio, and says so", async () => {
  await assert.rejects(ew.openAudio(), { code: "unsupported" });
});

test("a vault's rows outlast a change of password", () => {
  const { vault, block } = ew.Vault.create(PASSWORD, 1000);
  const sealed = vault.seal(1, 2n ** 63n, utf8("row"));
  assert.notDeepEqual(vault.seal(1, 2n ** 63n, utf8("row")), sealed);
  vault.close();
  assert.throws(() => vault.open(1, 2n ** 63n, sealed), { code: "object" });
  const changed = ew.Vault.changePassword(block, PASSWORD.normalize("NFD"), "new password", 1000);
  assert.throws(() => ew.Vault.unlock(changed, PASSWORD), { code: "password" });
  const again = ew.Vault.unlock(changed, "new password"), large = new Uint8Array(1 << 20).fill(7);
  assert.deepEqual(again.open(1, 2n ** 63n, sealed), utf8("row"));
  assert.throws(() => again.open(1, 0, sealed), { code: "vault" });
  assert.deepEqual(again.open(2, 3, again.seal(2, 3, large)), large);
});

test("the fourth wrong password waits", () => {
  let attempts = { failures: 0, last: 0 }, waitSeconds;
  const waits = [100, 100, 100, 110, 130].map((now) => {
    ({ attempts, waitSeconds } = ew.Vault.attempt(attempts, now));
    return waitSeconds;
  });
  assert.deepEqual([waits, attempts], [[0, 0, 0, 20, 0], { failures: 4, last: 130 }]);
});

test("no secret stays in the core's memory", () => {
  const holds = (secret) => Buffer.from(heap().buffer).includes(Buffer.from(secret));
  const [issuer, secretKey, deviceSecret] = [ew.randomKey(), ew.randomKey(), ew.randomKey()];
  const names = { name: "Stall", merchantId: "M", terminalId: "T", lastDay: 20991231 };
  const certificate = ew.issueCertificate(issuer, {
    ...names,
    key: ew.terminalPublicKey(secretKey),
  });
  const link = new ew.Link();
  new ew.Terminal(link, { certificate, secretKey, deviceSecret });
  assert(holds(deviceSecret));
  link.close();
  const { vault } = ew.Vault.create(PASSWORD, 1000);
  vault.open(1, 1, vault.seal(1, 1, utf8("a secret row")));
  vault.close();
  ew.checkCard({ ...CARD, holder: "A Holder" });
  const texts = [PASSWORD, "a secret row", CARD.number, "4111111111111111", "A Holder"];
  assert.deepEqual([issuer, secretKey, deviceSecret, ...texts].filter(holds), []);
});

test("memory is used again", () => {
  const size = heap().length;
  for (let i = 0; i < 200; i++) {
    new ew.Receiver().close();
    assert.throws(() => ew.encode(""));
  }
  assert(heap().length <= size + 4 * 65536);
});
