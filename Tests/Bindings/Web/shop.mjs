// A wallet among tills, in simulated time, through the installed package.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as ew from "ewallet";

await ew.load();

const BLOCK = 480, BLOCK_MS = 10;
const key = (byte) => new Uint8Array(32).fill(byte);
const ISSUER = key(1);

/** Devices that all hear the sum of what they play. */
class Shop {
  now = 0;
  /** The wallet's events, and the messages that a bystander heard. */
  events = [];
  overheard = [];
  #devices = [];
  #bystander = new ew.Receiver();

  constructor(walletOptions) {
    const link = new ew.Link(walletOptions);
    const issuers = [ew.issuerPublicKey(ISSUER)];
    this.wallet = new ew.Wallet(link, { issuers, deviceSecret: key(2) });
    this.#devices.push({ link, poll: (now) => this.events.push(...this.wallet.poll(now)) });
  }

  /** Opens another till. One that takes the rate for less than 48,000 has a fast clock. */
  charge(amount, { volume, sampleRate, ...terms } = {}) {
    const secretKey = key(10 + this.#devices.length), link = new ew.Link({ volume, sampleRate });
    const names = { name: "Stall", merchantId: "M", terminalId: "T", lastDay: 20991231 };
    const identity = { ...names, key: ew.terminalPublicKey(secretKey) };
    const certificate = ew.issueCertificate(ISSUER, identity);
    const till = new ew.Terminal(link, { certificate, secretKey });
    const money = ew.parseMoney(amount, "EUR");
    till.charge({ money, saleId: "S-1", counter: 1, entropy: key(3), ...terms });
    this.#devices.push({ link, poll: (now) => till.poll(now) });
  }

  run(ms) {
    for (const end = this.now + ms; this.now < end; this.now += BLOCK_MS) {
      const air = new Float32Array(BLOCK), played = new Float32Array(BLOCK);
      for (const { link } of this.#devices) {
        link.pull(played);
        played.forEach((sample, i) => air[i] += sample / 2);
      }
      for (const { link, poll } of this.#devices) {
        link.push(air);
        poll(this.now);
      }
      this.overheard.push(...this.#bystander.push(air).filter(({ type }) => type === "message"));
    }
  }

  get amounts() {
    return this.events.map(({ offer }) => offer.money.amount);
  }
}

for (const silent of [false, true]) {
  test(`a till waits for ${silent ? "an inaudible" : "an audible"} hail`, () => {
    const shop = new Shop();
    shop.charge("12.50", { onHail: true, silent });
    shop.run(5000);
    assert.deepEqual(shop.overheard, []);
    shop.wallet.hail({ silent });
    shop.run(2000);
    assert.deepEqual(shop.amounts, ["12.50"]);
    const bands = shop.overheard.map(({ profile }) => profile.startsWith("silent"));
    assert.deepEqual(new Set(bands), new Set([silent]));
  });
}

test("a link that cannot hail inaudibly refuses to", () => {
  const { wallet } = new Shop({ sampleRate: 16000 });
  assert.throws(() => wallet.hail({ silent: true }), { code: "profile" });
});

test("a louder offer replaces a fainter one, and both have their levels", () => {
  const shop = new Shop();
  shop.charge("83.10", { volume: 4 });
  shop.run(3000);
  shop.charge("12.50", { volume: 80 });
  shop.run(2000);
  assert.deepEqual(shop.amounts, ["83.10", "12.50"]);
  const [faint, loud] = shop.events;
  assert(Math.abs(loud.levelDb - faint.levelDb - 20 * Math.log10(80 / 4)) <= 2);
  assert(loud.snrDb > 15);
});

for (const ppm of [-9000, 9000]) {
  test(`a wallet and a receiver hear a clock that is off by ${ppm} ppm, and say so`, () => {
    const shop = new Shop();
    shop.charge("12.50", { sampleRate: Math.round(48000 / (1 + ppm / 1e6)) });
    shop.run(1000);
    assert.deepEqual(shop.amounts, ["12.50"]);
    for (const { rateErrorPpm } of [shop.events[0], shop.overheard[0]]) {
      assert(Math.abs(rateErrorPpm - ppm) < 200, `${rateErrorPpm}`);
    }
  });
}

test("a receiver adds up repeats that are each too noisy", () => {
  let seed = 1;
  const random = () => (seed = seed * 48271 % 2147483647) / 2147483647 - 0.5;
  const payload = new Uint8Array(128).map((_, i) => i);
  const sound = [...new Int16Array(9600), ...ew.encode(payload, { volume: 20 })];
  const noisy = () => sound.map((sample) => sample / 32768 + random() / 2);
  const copies = [noisy(), noisy(), noisy()];
  const heard = (samples) => ew.decode(Float32Array.from(samples)).map((each) => each.payload);
  assert.deepEqual(copies.flatMap(heard), []);
  assert.deepEqual(heard(copies.flat()), [payload]);
});
