// A till, a payer and a clerk with hosts in JavaScript, in simulated time, through the package.
import assert from "node:assert/strict";
import { createCipheriv, createPrivateKey, sign } from "node:crypto";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import * as ew from "ewallet";

await ew.load();

const key = (byte) => new Uint8Array(32).fill(byte);
const CARD = { number: "4111111111111111", expiryYear: 2099, expiryMonth: 4, securityCode: "737" };
const MONEY = { amount: "50.00", currency: "EUR" };
const NAMES = { name: "Stall", merchantId: "M", terminalId: "T", lastDay: 20991231 };
const TILL = {
  certificate: ew.issueCertificate(key(1), { ...NAMES, key: ew.terminalPublicKey(key(2)) }),
  secretKey: key(2),
};
const WALLET = { issuers: [ew.issuerPublicKey(key(1))], deviceSecret: key(3) };
const MASTER = key(4);
const TOKEN = ew.issueToken(MASTER, {
  number: "4895370012003478",
  expiryYear: 2099,
  expiryMonth: 4,
});
const euros = (amount) => ({ amount, currency: "EUR" });

/** A host that keeps its history in a map, and the last step of each type. */
function host(changes) {
  const history = new Map(), steps = {};
  return {
    history,
    steps,
    recall: () => history.values(),
    store: (payment) => history.set(payment.idempotencyKey, payment),
    show: (step) => steps[step.type] = step,
    ...changes,
  };
}

class Counter {
  now = 0;
  #links = [new ew.Link({ profiles: ["tap"] }), new ew.Link({ profiles: ["tap"] })];

  constructor(tillChanges, payerChanges) {
    this.seller = host({ authorize: null, ...tillChanges });
    this.buyer = host(payerChanges);
    this.till = new ew.Till(this.#links[0], TILL, this.seller);
    this.restartPayer();
  }

  restartPayer(options) {
    this.payer = new ew.Payer(this.#links[1], { ...WALLET, ...options }, this.buyer);
  }

  /** Runs until this host is shown a step of this type. */
  async until({ steps }, type) {
    for (const end = this.now + 20000; !steps[type]; this.now += 20) {
      assert(this.now < end, `no ${type} step`);
      const [a, b] = this.#links.map(() => new Int16Array(960));
      this.#links[0].pull(a);
      this.#links[1].pull(b);
      for (const link of this.#links) link.push(a.map((sample, i) => (sample + b[i]) / 2));
      this.till.poll(this.now);
      this.payer.poll(this.now);
      await setImmediate();
    }
    const step = steps[type];
    delete steps[type];
    return step;
  }

  offer(terms) {
    this.till.start({ money: MONEY, saleId: "ORDER-17", counter: this.now + 1, ...terms });
  }

  async approve(terms, approval = { card: CARD }) {
    this.offer(terms);
    this.payer.start();
    const { number } = await this.until(this.buyer, "confirm");
    this.payer.approve(number, { counter: this.now, ...approval });
  }

  /** Gives the till's last step and the payer's. */
  async sell(terms, approval) {
    await this.approve(terms, approval);
    return [await this.until(this.seller, "ended"), await this.until(this.buyer, "ended")];
  }
}

test("a declined sale is paid under a new key, and then not offered again", async () => {
  const asked = [];
  const counter = new Counter({
    confirm: ({ payment, waitMs }) => payment.card.brand === "Visa" && waitMs === 15000,
    authorize(payment, card) {
      asked.push([counter.seller.history.get(payment.idempotencyKey).status, card.number]);
      return asked.length === 1
        ? { status: "declined", responseCode: 51, text: `${card.number}\0\ud83d 737` }
        : { status: "approved", authorizationCode: "A1", approvedAmount: 50 };
    },
  });
  await counter.sell();
  await counter.sell();
  assert.deepEqual(asked, [["pending", CARD.number], ["pending", CARD.number]]);
  const sold = [...counter.seller.history.values()], paid = [...counter.buyer.history.values()];
  assert.deepEqual(sold.map((each) => [each.status, each.responseCode, each.text]), [
    ["declined", "51", "411111******1111 ***"],
    ["approved", "00", ""],
  ]);
  const shared = (payment) => ({ ...payment, time: 0, record: undefined });
  assert.deepEqual(paid.map(shared), sold.map(shared));
  counter.offer();
  const { reason, past } = await counter.until(counter.seller, "ended");
  assert.deepEqual([reason, past], ["already-paid", sold[1]]);
});

for (
  const [reason, authorize] of [
    ["unclear", () => null],
    ["unclear", () => ({ status: ["approved"] })],
    ["unclear", (_, card) => Promise.reject(new Error(card.number))],
    ["other-amount", () => ({ status: "approved", approvedAmount: "20.00" })],
    ["other-amount", () => ({ status: "approved", approvedAmount: { value: "50.00" } })],
  ]
) {
  test(`${authorize} is unknown`, async () => {
    for (const step of await new Counter({ authorize }).sell()) {
      const { payment: { status, text }, cause } = step;
      assert.deepEqual([status, step.reason, cause], ["unknown", reason, undefined]);
      assert.equal(ew.reasonOf(text), reason);
    }
  });
}

test("an acquirer that is late is aborted, and its answer changes nothing", async () => {
  let isAborted = false;
  const authorize = (_payment, _card, signal) =>
    new Promise((resolve) => signal.onabort = () => resolve({ status: "approved" }))
      .finally(() => isAborted = true);
  const [sold] = await new Counter({ authorize }).sell({ acquirerMs: 500 });
  assert.deepEqual([sold.reason, isAborted], ["acquirer-late", true]);
});

test("what a callback throws is a no, and comes back as the cause", async () => {
  const full = new Error("full"), fail = () => Promise.reject(full);
  const [sold] = await new Counter({ store: fail }).sell();
  assert.deepEqual([sold.reason, sold.storeFailed, sold.cause], ["till-unrecorded", true, full]);
  const counter = new Counter({}, { recall: fail });
  counter.payer.start();
  const { reason, cause } = await counter.until(counter.buyer, "ended");
  assert.deepEqual([reason, cause], ["history-unread", full]);
});

test("a payer resumes its latest payment, and gives up on an older one", async () => {
  let answer;
  const counter = new Counter({ authorize: () => new Promise((resolve) => answer = resolve) });
  await counter.approve();
  await counter.until(counter.buyer, "waiting");
  const { history } = counter.buyer, [pending] = history.values();
  history.clear();
  history.set("old", { ...pending, idempotencyKey: "old", record: undefined });
  history.set(pending.idempotencyKey, { ...pending, mine: 7 });
  counter.restartPayer();
  counter.payer.start();
  answer({ status: "approved" });
  await counter.until(counter.buyer, "ended");
  const [old, resumed] = history.values();
  assert.deepEqual([old.status, old.text], ["unknown", ew.reasonText("wallet-stopped")]);
  const outcome = { status: "approved", responseCode: "00", authorizationCode: "-" };
  assert.deepEqual(resumed, { ...pending, ...outcome, approved: MONEY, mine: 7 });
});

test("a card for a till that has moved on is not charged, and its record goes", async () => {
  const counter = new Counter();
  await counter.approve();
  counter.offer({ saleId: "ORDER-18" });
  counter.till.stop();
  assert.equal((await counter.until(counter.buyer, "ended")).reason, "not-taken");
  const [{ status, record }] = counter.buyer.history.values();
  assert.deepEqual([status, record, counter.seller.history.size], ["not-charged", undefined, 0]);
});

test("a payer passes over what is above its limit, and the offer runs out", async () => {
  const counter = new Counter();
  counter.offer({ lifetime: 5 });
  counter.payer.start({ limit: { amount: "49.99", currency: "EUR" }, patienceMs: 3000 });
  assert.equal((await counter.until(counter.buyer, "ended")).reason, "out-of-bounds");
  const { reason, payment } = await counter.until(counter.seller, "ended");
  assert.deepEqual([reason, payment.money], ["nobody-paid", MONEY]);
});

test("the clock and a certificate's last days are named, and a trial is never by mistake", async () => {
  const counter = new Counter();
  assert.throws(() => counter.offer({ day: 19700101 }), { code: "clock" });
  assert.throws(() => counter.payer.poll(0, 19700101), { code: "clock" });
  counter.offer({ day: 20991230 });
  assert.equal((await counter.until(counter.seller, "offer")).certificateDays, 2);
  assert.throws(() => new ew.Till(new ew.Link(), TILL, host()), /authorize must be a function/);
});

/** A counter whose till takes tokens, and verifies them as a bank would. */
function withTokens(answer = {}, payerChanges) {
  const proofs = [], counters = [];
  const counter = new Counter({
    takes: ["tokens", "partial"],
    authorize({ money, merchantId, allowsPartial }, card) {
      const claim = { money, merchantId, certificateIssuer: WALLET.issuers[0] };
      const proof = ew.verifyCryptogram(MASTER, card.number, card.emv, claim);
      proofs.push({ ...proof, card, claim, allowsPartial });
      return { status: "approved", acquirerReference: "000000000037", ...answer };
    },
  }, { storeToken: (token) => counters.push(token.counter), ...payerChanges });
  return { counter, proofs, counters };
}

test("a sealed token pays part of a sale with a tip, and its cryptogram fits no other", async () => {
  const line = ew.sealToken(TOKEN, "one time only", 1000);
  assert.throws(() => ew.openToken(line, "another time"), { code: "password" });
  assert.throws(() => ew.parseLine(line), { code: "line" });
  const token = ew.openToken(line, "one time only");
  assert.deepEqual(token, TOKEN);

  const { counter, proofs, counters } = withTokens({ approvedAmount: "52.00" });
  const sale = { kind: "tip", tipLimit: euros("5"), saleId: "x".repeat(64) };
  const approval = { token, welcomesPartial: true, verification: "biometric", counter: 1 };
  await assert.rejects(counter.approve(sale, { ...approval, chosen: euros("5.01") }), {
    code: "limit",
  });
  const { number, tipLimit } = counter.buyer.steps.offer;
  assert.deepEqual(tipLimit, euros("5.00"));
  counter.payer.approve(number, { ...approval, chosen: euros("3") });
  for (const party of [counter.seller, counter.buyer]) {
    const { payment, remainder } = await counter.until(party, "ended");
    assert.equal(remainder, null);
    const { status, money, tip, approved, acquirerReference } = payment;
    assert.deepEqual([status, acquirerReference], ["partial", "000000000037"]);
    assert.deepEqual([money, tip, approved], ["53.00", "3.00", "52.00"].map(euros));
    assert.deepEqual(ew.takings(payment), { units: 5200n, tip: 200n });
  }
  const [{ card, claim, ...proof }] = proofs;
  assert.deepEqual([counters, proof], [[1], {
    ...{ day: ew.today(), units: 5300n, currencyNumber: 978, sequence: 0, counter: 1 },
    ...{ kind: "tip", verification: "biometric", welcomesPartial: true, allowsPartial: true },
  }]);
  const verify = (master, changes) => () =>
    ew.verifyCryptogram(master, card.number, card.emv, { ...claim, ...changes });
  assert.throws(verify(key(5)), { code: "cryptogram" });
  for (const other of [{ money: MONEY }, { merchantId: "N" }, { isHold: true }]) {
    assert.throws(verify(MASTER, other), { code: "other-sale" });
  }
});

test("a token whose key is in a key store pays an open amount", async () => {
  const { key: kept, ...token } = { ...TOKEN, counter: 41 };
  const sessionKey = createCipheriv("aes-256-ecb", kept, null).update(ew.sessionBlocks(token));
  const { counter, proofs, counters } = withTokens();
  const [sold] = await counter.sell({ kind: "open" }, { token, sessionKey, chosen: euros("7") });
  assert.deepEqual([sold.payment.approved, proofs[0].counter, counters], [euros("7.00"), 42, [42]]);
});

test("a network's data objects reach the acquirer after the sale's own", async () => {
  let emv;
  const authorize = (_, card) => (emv = card.emv, { status: "approved" });
  const counter = new Counter({ takes: ["tokens"], authorize });
  counter.offer();
  counter.payer.start();
  const { number } = await counter.until(counter.buyer, "confirm");
  const sale = counter.payer.saleData(number);
  const made = Buffer.from(`9a03${ew.today() % 1e6}9f360200019f2608${"5a".repeat(8)}`, "hex");
  counter.payer.approve(number, { card: { ...TOKEN, isToken: true, emv: made }, counter: 1 });
  await counter.until(counter.seller, "ended");
  assert.match(Buffer.from(sale).toString("hex"), /^9f0206000000005000/);
  assert.deepEqual([...emv], [...sale, ...made]);
});

test("a token is played only once its counter is stored, and taken only if asked for", async () => {
  await assert.rejects(new Counter().approve({}, { token: TOKEN }), /storeToken must be/);
  const { counter } = withTokens({}, { storeToken: () => Promise.reject(new Error("full")) });
  await counter.approve({}, { token: TOKEN });
  assert.equal((await counter.until(counter.buyer, "ended")).reason, "wallet-unrecorded");
  const [sold] = await new Counter({}, { storeToken() {} }).sell({}, { token: TOKEN });
  assert.equal(sold.reason, "tokens-off");
  assert.throws(() => new Counter({ takes: ["refunds"] }), /tokens, partial, follow-ups/);
});

test("the bare exchange takes a token too", () => {
  const links = [new ew.Link({ profiles: ["tap"] }), new ew.Link({ profiles: ["tap"] })];
  const terminal = new ew.Terminal(links[0], { ...TILL, tokens: true });
  const wallet = new ew.Wallet(links[1], WALLET), block = new Int16Array(960);
  terminal.charge({ money: MONEY, saleId: "S", counter: 1 });
  let card, sealed;
  for (let now = 0; !card; now += 20) {
    assert(now < 20000);
    links.forEach((link, i) => (link.pull(block), links[1 - i].push(block)));
    card = terminal.poll(now).find((event) => event.card)?.card;
    for (const { offer } of wallet.poll(now)) {
      wallet.pay((sealed = wallet.approveToken(offer.id, TOKEN, { counter: 1 })).record);
    }
  }
  const proof = ew.verifyCryptogram(MASTER, card.number, card.emv);
  assert.deepEqual([proof.counter, sealed.tokenCounter], [1, 1]);
});

/** A clerk on a till's history, whose acquirer gives these answers and then approves. */
function desk({ history }, ...answers) {
  const asked = [],
    keeper = host({
      recall: () => history.values(),
      store: (payment) => history.set(payment.idempotencyKey, payment),
      followUp: (request) => (asked.push(request), answers.shift() ?? { status: "approved" }),
    });
  const clerk = new ew.Clerk(keeper);
  let now = 0;
  /** Gives the last try's step, once nothing is open. */
  async function run(followUp) {
    delete keeper.steps.finished;
    clerk.start(followUp && { counter: now + 1, ...followUp });
    for (const end = now + 100000; !keeper.steps.finished; await setImmediate()) {
      assert(now < end, "it never finished");
      clerk.poll(now += 250);
    }
    return keeper.steps.ended;
  }
  return { asked, run };
}

test("a new clerk reverses an unknown sale until that is acknowledged", async () => {
  const counter = new Counter({ takes: ["follow-ups"], authorize: () => null });
  const [{ payment }] = await counter.sell();
  const { history } = counter.seller, { idempotencyKey } = payment;
  const released = { ...payment, idempotencyKey: undefined, hasFollowUps: undefined };
  history.set("released", released);
  const { asked, run } = desk(counter.seller, new Promise(() => {}), { status: "declined" });
  await run();
  const sent = asked.map(({ action, payment, card }) => [
    ...[action, payment.idempotencyKey, card.number, card.securityCode],
  ]);
  assert.deepEqual(sent, Array(3).fill(["reversal", idempotencyKey, CARD.number, ""]));
  const { status, text, record } = history.get(idempotencyKey);
  assert.deepEqual([status, ew.reasonOf(text), record], ["not-charged", "reversed", undefined]);
  assert.equal(history.get("released"), released);
});

test("a hold is completed once, and refunded for no more than that", async () => {
  const counter = new Counter({ takes: ["follow-ups"], authorize: () => ({ status: "approved" }) });
  const [{ payment: { idempotencyKey: originalKey } }] = await counter.sell({ kind: "hold" });
  const { asked, run } = desk(counter.seller, { status: "unknown" });
  const rows = () => [...counter.seller.history.values()];
  for (
    const [action, amount, reason] of [
      ["refund", "1", "nothing-taken"],
      ["completion", "30", null],
      ["reversal", undefined, "no-open-hold"],
      ["refund", "30.01", "too-much"],
      ["refund", "10", null],
    ]
  ) {
    const step = await run({ action, originalKey, money: amount && euros(amount) });
    assert.equal(step.reason, reason);
  }
  assert.equal((await run({ action: "refund", originalKey: "?" })).reason, "no-such-payment");
  assert.deepEqual(rows().map((row) => [row.action, row.originalKey, ew.takings(row).units]), [
    [undefined, undefined, 0n],
    ["completion", originalKey, 3000n],
    ["refund", originalKey, -1000n],
  ]);
  const keys = rows().map((row) => row.idempotencyKey);
  assert.deepEqual(asked.map(({ payment }) => keys.indexOf(payment.idempotencyKey)), [1, 1, 2]);
  assert(asked.every(({ original, card }) => original.idempotencyKey === originalKey && !card));
});

test("node's Ed25519 signs a certificate and a list, and the revoked till is refused", async () => {
  const der = Buffer.concat([Buffer.from("302e020100300506032b657004220420", "hex"), key(1)]);
  const signed = (data) =>
    sign(null, data, createPrivateKey({ key: der, format: "der", type: "pkcs8" }));
  const [issuer] = WALLET.issuers, identity = { ...NAMES, key: ew.terminalPublicKey(key(2)) };
  const finish = (data) => ew.finishCertificate(issuer, identity, signed(data));
  assert.deepEqual(finish(ew.prepareCertificate(issuer, identity)), TILL.certificate);
  assert.throws(() => finish(key(0)), { code: "certificate" });

  const list = { number: 2, keys: [...Array(1999).fill(key(9)), identity.key] };
  const line = ew.finishRevocations(issuer, list, signed(ew.prepareRevocations(issuer, list)));
  assert.equal(line, ew.issueRevocations(key(1), list));
  assert.throws(() => ew.finishRevocations(issuer, list, signed(key(0))), { code: "revocations" });
  const older = ew.issueRevocations(key(1), { number: 1, keys: [] });
  assert.deepEqual(ew.checkRevocations(line, [issuer], older), { issuer, ...list });
  assert.throws(() => ew.checkRevocations(older, [issuer], line), { code: "older-revocations" });
  assert.throws(() => ew.parseLine(line), { code: "line" });

  const counter = new Counter();
  counter.restartPayer({ revocations: [line] });
  counter.offer();
  counter.payer.start({ patienceMs: 3000 });
  const { error, payment } = await counter.until(counter.buyer, "ended");
  assert.deepEqual([error, payment], ["revoked", null]);
});
