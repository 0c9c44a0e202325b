// The worklet's timing, with a worker whose lateness the test chooses.
import assert from "node:assert/strict";
import { test } from "node:test";

let Pipe;
globalThis.AudioWorkletProcessor = class {
  port = {};
};
globalThis.registerProcessor = (_, processor) => Pipe = processor;
await import("./node_modules/ewallet/src/worklet.js");

/** Block n sounds n, and is echoed if it is one of `echoed`. Gives when each was played. */
function play(echoed, { isStalled = () => false, wantedDelay = 3 }) {
  const pipe = new Pipe({ processorOptions: { blockLength: 128, delay: 3 } });
  const heard = [], played = {};
  const worker = { postMessage: ({ samples }) => heard.push(samples.slice()) };
  pipe.port.onmessage({ data: wantedDelay, ports: [worker] });
  for (let n = 1; n < 50; n++) {
    const speaker = new Float32Array(128);
    pipe.process([[new Float32Array(128).fill(n)]], [[speaker], [new Float32Array(128)]]);
    if (speaker[0] >= 1) played[speaker[0]] = n;
    for (const block of isStalled(n) ? [] : heard.splice(0)) {
      worker.onmessage({ data: echoed.includes(block[0]) ? block : null });
    }
  }
  return played;
}

test("a short stall changes nothing", () => {
  const isStalled = (n) => n === 10 || n === 11;
  assert.deepEqual(play([10, 11, 12], { isStalled }), { 10: 14, 11: 15, 12: 16 });
});

test("after a long stall the sound is late but whole, and then on time again", () => {
  const isStalled = (n) => n >= 10 && n < 20;
  assert.deepEqual(play([10, 11, 12, 30], { isStalled }), { 10: 22, 11: 23, 12: 24, 30: 34 });
});

test("a slow speaker gets a shorter delay", () => {
  assert.deepEqual(play([10], { wantedDelay: 1 }), { 10: 12 });
});
