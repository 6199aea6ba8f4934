// The page's half of keeping in step, with the real nostr-tools. The app, the sockets and the clock are mocks.
// `test_page.py` runs this, and names in $BUILT a folder that has the site's scripts and `nostr.js`.
import assert from "node:assert/strict";
import process from "node:process";
import { afterEach, beforeEach, mock, test } from "node:test";

const [KIND, TOPIC, CIPHER] = [30078, "7".repeat(32), "c".repeat(64)];
/** By address. */
const mocks = new Map();

class MockSocket {
  static OPEN = 1;
  readyState = 0;
  subscriptions = new Map();

  constructor(address) {
    this.relay = mocks.get(address);
    this.relay.knocks += 1;
    this.later(() => {
      if (this.relay.isDown) return this.onerror?.();
      this.readyState = 1;
      this.relay.sockets.add(this);
      this.onopen?.();
    });
  }

  later(then) {
    setTimeout(() => this.readyState < 2 && then(), this.relay.delay);
  }

  reply(message) {
    this.later(() => this.onmessage?.({ data: Array.isArray(message) ? JSON.stringify(message) : message }));
  }

  send(text) {
    this.relay.hear(this, ...JSON.parse(text));
  }

  close() {
    this.readyState = 3;
    this.relay.sockets.delete(this);
    this.onclose?.({});
  }
}

globalThis.WebSocket = MockSocket;
const { default: nostr } = await import(`${process.env.BUILT}/nostr.js`);
const { Relays } = await import(`${process.env.BUILT}/relays.js`);
const { lastRefusals } = await import(`${process.env.BUILT}/relay-link.js`);

const addressOf = (event) => `${event.pubkey}/${event.tags[0][1]}`;

class MockRelay {
  address = `ws://127.0.0.1/${mocks.size}`;
  events = new Map();
  sockets = new Set();
  offered = [];
  knocks = 0;
  delay = 10;

  /** `isDown`, `isMute`, a `refusal` of events or a `closure` of subscriptions. */
  constructor(faults = {}) {
    mocks.set(this.address, Object.assign(this, faults));
  }

  hear(socket, verb, first, filter) {
    if (this.isMute) return;
    if (verb === "CLOSE") socket.subscriptions.delete(first);
    if (verb === "REQ" && this.closure) socket.reply(["CLOSED", first, this.closure]);
    else if (verb === "REQ") {
      socket.subscriptions.set(first, filter);
      for (const event of this.events.values()) if (nostr.matchFilter(filter, event)) socket.reply(["EVENT", first, event]);
      socket.reply(["EOSE", first]);
    }
    if (verb !== "EVENT") return;
    this.offered.push(first);
    const refusal = this.refuses?.(first) ?? this.refusal;
    socket.reply(["OK", first.id, !refusal, refusal ?? ""]);
    if (refusal) return;
    this.events.set(addressOf(first), first);
    this.push(first);
  }

  /** To every subscription, whatever its filter. */
  push(event) {
    for (const socket of this.sockets) for (const name of socket.subscriptions.keys()) socket.reply(["EVENT", name, event]);
  }

  hangUp() {
    for (const socket of this.sockets) socket.close();
  }
}

const keys = Object.fromEntries(["asha", "bikash", "outsider"].map((name, place) => [name, new Uint8Array(32).fill(place + 1)]));
const AUTHORS = [keys.asha, keys.bikash].map(nostr.getPublicKey);

function sealed(text, { by = "asha", slot = "a", at = 5, cipher = CIPHER } = {}) {
  const content = nostr.nip44.encrypt(text, nostr.utils.hexToBytes(cipher));
  return nostr.finalizeEvent({ kind: KIND, created_at: at, tags: [["d", slot], ["b", TOPIC]], content }, keys[by]);
}

/** Its app keeps whatever it is given, and says what it is told to. */
class Phone {
  stored = new Map();
  unsaid = new Map();
  given = [];
  marks = [];
  isShared = true;

  constructor(name, ...relays) {
    this.secret = nostr.utils.bytesToHex(keys[name]);
    this.relays = new Relays(relays.map(({ address }) => address), {
      lastInStep: {},
      load: async () => nostr,
      exchange: async (told) => this.exchange(JSON.parse(JSON.stringify(told))),
      onSteps: (steps) => this.marks.push([...steps[1]]),
    });
    this.relays.poke();
  }

  get texts() {
    return [...this.stored.values()].map(({ text }) => text).sort();
  }

  get isInStep() {
    return this.marks.at(-1)?.[0];
  }

  say(text, slot = "a") {
    this.unsaid.set(slot, [slot, Date.now() + this.given.length, text]);
    this.relays.poke();
  }

  exchange({ arrived, read, known, stopped }) {
    if (this.isFull) throw new Error("full");
    const refused = arrived.filter(([, , , text]) => text === "newer").map((one) => one[4].id);
    for (const [, , slot, text, event] of arrived.filter((one) => !refused.includes(one[4].id))) {
      this.stored.set(addressOf(event), { text, event });
      this.given.push(text);
      if (this.unsaid.get(slot)?.[2] === text) this.unsaid.delete(slot);
    }
    if (stopped.length) this.isShared = false;
    const events = [...this.stored.values()].map(({ event }) => [event.id, known.includes(event.id) ? null : JSON.stringify(event)]);
    const plan = {
      ...{ name: "1/topic", book: 1, key: "key", topic: TOPIC, cipher: CIPHER, filter: { kinds: [KIND], authors: AUTHORS, "#b": [TOPIC] } },
      ...{ events: Object.fromEntries(events), drafts: read.length ? [...this.unsaid.values()] : [], isDrafted: read.length > 0 },
      ...{ isLive: !this.isStopping, isStopping: Boolean(this.isStopping), isWhole: true },
    };
    return { secret: this.secret, channels: this.isShared ? [plan] : [], refused };
  }
}

const timers = new Map();
let [now, lastTimer] = [0, 0];

/** Node's own mock timers do not wait for promises between two timers. */
async function pass(seconds) {
  for (const end = now + seconds * 1000; ; ) {
    await new Promise(globalThis.setImmediate);
    const [id, timer] = [...timers].reduce((first, one) => (one[1].at < first[1].at ? one : first), [0, { at: end }]);
    now = timer.at;
    if (!id) return;
    if (timer.every) timer.at += timer.every;
    else timers.delete(id);
    timer.then();
  }
}

beforeEach(() => {
  const set = (then, ms, every) => timers.set(++lastTimer, { at: now + ms, then, every }) && lastTimer;
  mock.method(globalThis, "setTimeout", (then, ms, ...args) => set(() => then(...args), ms));
  mock.method(globalThis, "setInterval", (then, ms) => set(then, ms, ms));
  for (const name of ["clearTimeout", "clearInterval"]) mock.method(globalThis, name, (id) => timers.delete(id));
  for (const clock of [Date, performance]) mock.method(clock, "now", () => Math.round(now));
  mock.method(Math, "random", () => 0.5);
  mock.method(console, "warn", () => {});
});

afterEach(() => {
  mock.restoreAll();
  timers.clear();
});

/** Asha has said "one", and Bikash has had time to hear it. */
async function twoPhones(...relays) {
  const phones = [new Phone("asha", ...relays), new Phone("bikash", ...relays)];
  phones[0].say("one");
  await pass(1);
  return phones;
}

test("a phone that shares nothing connects to nothing", async () => {
  const relay = new MockRelay();
  new Phone("asha", relay).isShared = false;
  await pass(600);
  assert.equal(relay.knocks, 0);
});

test("a relay gets signed ciphertext, once, and a late phone catches up", async () => {
  const relay = new MockRelay();
  const [asha, bikash] = await twoPhones(relay);
  assert.deepEqual([bikash.texts, asha.isInStep, bikash.isInStep], [["one"], true, true]);
  await pass(3600);
  const late = new Phone("bikash", relay);
  await pass(1);
  assert.deepEqual([late.texts, relay.offered.length, relay.knocks, asha.marks.length], [["one"], 1, 3, 1]);
  assert.ok(nostr.verifyEvent(relay.offered[0]));
  assert.equal(nostr.nip44.decrypt(relay.offered[0].content, nostr.utils.hexToBytes(CIPHER)), "one");
});

const FAULTS = {
  down: { isDown: true },
  mute: { isMute: true },
  "too slow": { delay: 30_000 },
  full: { refusal: "error: no space left" },
  "rate-limited": { refusal: "rate-limited: slow down" },
  "for members": { closure: "auth-required: members only" },
};

test("one good relay among bad ones is enough, and as quick", async () => {
  const [asha, bikash] = await twoPhones(...Object.values(FAULTS).map((faults) => new MockRelay(faults)), new MockRelay());
  assert.deepEqual(bikash.texts, ["one"]);
  await pass(100);
  bikash.say("two");
  await pass(1);
  assert.deepEqual([asha.texts, asha.marks.map(([isInStep]) => isInStep), bikash.isInStep], [["one", "two"], [true], true]);
});

for (const [name, faults] of Object.entries(FAULTS)) {
  test(`a relay that is ${name} is tried less and less, and used once it mends`, async () => {
    const relay = new MockRelay(faults);
    const asha = new Phone("asha", relay);
    asha.say("one");
    await pass(3600);
    assert.deepEqual([asha.isInStep, lastRefusals.get(relay.address)], [false, faults.refusal]);
    assert.ok(relay.knocks + relay.offered.length < 60, `${relay.knocks} connections and ${relay.offered.length} events in an hour`);
    Object.assign(relay, { isDown: false, isMute: false, delay: 10, refusal: undefined, closure: undefined });
    await pass(305);
    assert.deepEqual([relay.events.size, asha.isInStep], [1, true]);
  });
}

test("a slow relay still serves", async () => {
  const [, bikash] = await twoPhones(new MockRelay({ delay: 8000 }));
  await pass(30);
  assert.deepEqual([bikash.texts, bikash.isInStep], [["one"], true]);
});

test("what was said with no signal goes as one event, as soon as there is one", async () => {
  const relay = new MockRelay();
  const [asha, bikash] = await twoPhones(relay);
  const lostAt = Date.now();
  relay.isDown = true;
  relay.hangUp();
  for (const text of ["two", "three", "four"]) {
    asha.say(text);
    await pass(200);
  }
  assert.deepEqual(asha.marks.map(([isInStep]) => isInStep), [true, false]);
  assert.ok(Math.abs(asha.marks[1][1] - lostAt) < 1000, "it says since when");
  relay.isDown = false;
  for (const phone of [asha, bikash]) phone.relays.wake(true);
  await pass(1);
  assert.deepEqual([bikash.given, relay.offered.length, asha.isInStep], [["one", "four"], 2, true]);
});

test("a connection that has died in silence is noticed", async () => {
  const relay = new MockRelay();
  const [, bikash] = await twoPhones(relay);
  relay.isMute = true;
  await pass(55);
  assert.equal(bikash.isInStep, false);
});

test("an event that is always refused holds up no other", async () => {
  const relay = new MockRelay({ refuses: ({ tags }) => (tags[0][1] === "a" ? "invalid: too large" : "") });
  const [asha, bikash] = await twoPhones(relay);
  await pass(600);
  asha.say("two", "b");
  await pass(2);
  assert.deepEqual([bikash.texts, asha.isInStep], [["two"], false]);
});

for (const hangsUp of [true, false]) {
  test(`any phone refills a relay that forgets, ${hangsUp ? "and hangs" : "without hanging"} up`, async () => {
    const relay = new MockRelay();
    const [asha] = await twoPhones(relay);
    const before = new Map(relay.events);
    asha.isShared = false;
    asha.relays.poke();
    relay.events.clear();
    if (hangsUp) relay.hangUp();
    await pass(hangsUp ? 10 : 610);
    assert.deepEqual([relay.events, relay.offered.length], [before, 2]);
  });
}

test("rubbish, forgeries, outsiders and old events never reach the app", async () => {
  const relay = new MockRelay();
  const [, bikash] = await twoPhones(relay);
  const sound = sealed("forged", { slot: "b" });
  const events = [
    ...[null, 7, {}, { ...sound, tags: 7 }, { ...sound, created_at: "9" }, { ...sound, sig: "0".repeat(128) }],
    ...[{ ...sound, pubkey: AUTHORS[1] }, { ...sound, content: sealed("swapped").content }],
    ...[sealed("old", { at: -1 }), sealed("outsider", { by: "outsider" }), sealed("locked", { slot: "c", cipher: "d".repeat(64) })],
  ];
  for (const event of events) relay.push(event);
  for (const socket of relay.sockets) for (const text of ["{", "null", '["OK"]', '["EOSE",1]', "x".repeat(1e6), new Uint8Array(9)]) socket.reply(text);
  relay.push(sealed("two", { slot: "b" }));
  await pass(1);
  assert.deepEqual([bikash.given, bikash.isInStep], [["one", "two"], true]);
});

for (const [name, most, event] of [["repeats", 2000, sealed("again", { slot: "b" })], ["forgeries", 20, { ...sealed("forged", { slot: "b" }), sig: "1".repeat(128) }]]) {
  test(`a flood of ${name} is hung up on`, async () => {
    const [flooder, good] = [new MockRelay(), new MockRelay()];
    const [asha, bikash] = await twoPhones(flooder, good);
    for (let count = 0; count < most; count++) flooder.push(event);
    asha.say("two");
    await pass(50);
    assert.deepEqual([flooder.sockets.size, bikash.given.filter((text) => text !== "again"), bikash.isInStep], [0, ["one", "two"], true]);
    assert.ok(bikash.given.length <= 3);
  });
}

test("a phone that cannot store or read what arrives is not in step", async () => {
  const [asha, bikash] = await twoPhones(new MockRelay());
  bikash.isFull = true;
  asha.say("two");
  await pass(10);
  assert.equal(bikash.isInStep, false);
  bikash.isFull = false;
  await pass(20);
  assert.deepEqual([bikash.texts, bikash.isInStep], [["two"], true]);
  for (const { relay } of bikash.relays.links) relay.ws.relay.push(sealed("newer", { slot: "b" }));
  await pass(10);
  assert.equal(bikash.isInStep, false);
});

test("a phone that stops says so first, and then hangs up", async () => {
  const relay = new MockRelay();
  const [asha, bikash] = await twoPhones(relay);
  asha.isStopping = true;
  asha.say("stopped");
  await pass(1);
  assert.deepEqual([bikash.texts, relay.sockets.size], [["stopped"], 1]);
});
