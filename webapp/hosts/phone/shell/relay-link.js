// One relay, which may be down, slow, full, forgetful or lying: reads each channel from it, and gives it what it lacks.

/** @import { Channel, Event, Nostr } from "./relay-channel.js" */
/** @typedef {{ filter: string, close(): void, holds: Set<string>, isRead: boolean }} Reading */

/** In seconds. */
const [PATIENCE, LONGEST_RETRY, LONGEST_PAUSE, REREAD_EVERY] = [20, 60, 300, 600];
/** How many useless messages a relay may send between two readings. */
const MOST_JUNK = 500;
const MOST_CHARACTERS = 70_000;
/** The library would otherwise take a relay's silence for the end of its events. */
const NEVER_MS = 2 ** 30;

/** @type {Map<string, string>} By address, why each relay last refused an event, for a bug report. */
export const lastRefusals = new Map();

export class RelayLink {
  /**
   * @param {Nostr} nostr
   * @param {string} address
   * @param {() => void} onNews
   */
  constructor(nostr, address, onNews) {
    this.nostr = nostr;
    this.address = address;
    this.onNews = onNews;
    /** @type {Channel[]} */
    this.channels = [];
    /** @type {Map<Channel, Reading>} */
    this.readings = new Map();
    /** @type {Map<string, { count: number, until: number }>} By event. */
    this.refused = new Map();
    /** @type {any} The library's connection. */
    this.relay = undefined;
    /** @type {Map<string, any>} */
    this.timers = new Map();
    this.heardAt = this.junk = this.failures = this.refusals = 0;
    this.isOpen = this.isSending = false;
  }

  /** @param {Channel[]} channels */
  follow(channels) {
    this.channels = channels;
    if (!channels.length) return this.close();
    if (!this.relay && !this.timers.has("retry")) this.connect();
    if (!this.isOpen) return;
    for (const [channel, reading] of this.readings) {
      if (channels.includes(channel) && reading.filter === JSON.stringify(channel.plan.filter)) continue;
      this.readings.delete(channel);
      reading.close();
    }
    for (const channel of channels) if (!this.readings.has(channel)) this.read(channel);
    this.send();
  }

  /** @param {Channel} channel */
  hasRead(channel) {
    return Boolean(this.readings.get(channel)?.isRead);
  }

  /** @param {Channel} channel Whether all that this relay has is here, and all that this phone has made is there. */
  agreesOn(channel) {
    const reading = this.readings.get(channel);
    return Boolean(reading?.isRead && [...channel.held.values()].every(({ event, isOwn }) => !isOwn || reading.holds.has(event.id)));
  }

  /** @param {boolean} afresh After a sleep or a change of network, a connection that looks open may be dead. */
  wake(afresh) {
    if (afresh || !this.relay) this.close();
    this.follow(this.channels);
  }

  close() {
    const { relay } = this;
    [this.relay, this.isOpen, this.isSending] = [undefined, false, false];
    this.readings.clear();
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.timers.clear();
    if (relay?.ws) relay.ws.onmessage = null;
    relay?.close();
  }

  async connect() {
    const relay = (this.relay = new this.nostr.Relay(this.address, { enablePing: true, verifyEvent: () => true }));
    const handle = relay._onmessage.bind(relay);
    /** @param {MessageEvent} message */
    relay._onmessage = (message) => {
      this.heardAt = Date.now();
      if (++this.junk > MOST_JUNK) this.fail(relay, LONGEST_RETRY);
      else if (typeof message.data === "string" && message.data.length < MOST_CHARACTERS) handle(message);
    };
    Object.assign(relay, { onclose: () => this.fail(relay), onnotice() {}, publishTimeout: PATIENCE * 1000 });
    this.junk = 0;
    this.after("connect", PATIENCE, () => this.isOpen || this.fail(relay));
    await relay.connect().catch(() => this.fail(relay));
    if (relay !== this.relay) return;
    this.isOpen = true;
    this.rereadLater();
    this.follow(this.channels);
  }

  /** A relay may forget without hanging up. */
  rereadLater() {
    this.after("reread", REREAD_EVERY, () => {
      this.junk = 0;
      for (const reading of this.readings.values()) reading.filter = "";
      this.follow(this.channels);
      this.rereadLater();
    });
  }

  /**
   * @param {unknown} relay
   * @param {number} [seconds]
   */
  fail(relay, seconds = Math.min(2 ** this.failures / 2, LONGEST_RETRY)) {
    if (relay !== this.relay) return;
    this.close();
    this.failures += 1;
    this.after("retry", seconds * (1 + Math.random() / 2), () => this.follow(this.channels));
    this.onNews();
  }

  /** @param {Channel} channel */
  read(channel) {
    const { relay } = this;
    /** @type {Event[]} What was stored is taken as one, since a later event may withdraw an earlier one's author. */
    const stored = [];
    /** @type {Reading} */
    const reading = { filter: JSON.stringify(channel.plan.filter), holds: new Set(), isRead: false, close: () => subscription.close() };
    const isCurrent = () => this.readings.get(channel) === reading;
    const bePatient = () => this.after(channel.name, PATIENCE, () => isCurrent() && !reading.isRead && this.fail(relay));
    /** @param {Event} event */
    const onevent = (event) => {
      const verdict = reading.holds.has(event.id) ? "useless" : channel.judge(event);
      if (verdict === "forged") this.junk += MOST_JUNK / 5; // finding that out is slow
      if (verdict !== "good") return;
      this.junk -= 1;
      reading.holds.add(event.id);
      if (reading.isRead) return channel.offer(event) && this.onNews();
      stored.push(event);
      bePatient();
    };
    const oneose = () => {
      if (!isCurrent()) return;
      reading.isRead = true;
      for (const event of stored.splice(0)) channel.offer(event);
      this.after("steady", LONGEST_RETRY, () => (this.failures = 0));
      this.onNews();
    };
    const onclose = () => {
      clearTimeout(subscription.eoseTimeoutHandle);
      if (isCurrent()) this.fail(relay);
    };
    this.readings.set(channel, reading);
    const subscription = relay.subscribe([channel.plan.filter], { onevent, oneose, onclose, eoseTimeout: NEVER_MS });
    bePatient();
  }

  /** @returns {Promise<void>} One event at a time, and this phone's own first. */
  async send() {
    if (this.isSending || this.timers.has("pause")) return;
    const { relay } = this;
    const lacking = [...this.readings]
      .filter(([channel, { isRead }]) => isRead && channel.isSettled)
      .flatMap(([channel, { holds }]) => [...channel.held.values()].filter(({ event }) => !holds.has(event.id)).map((one) => ({ ...one, holds })))
      .map((one) => ({ ...one, due: Math.max(one.due, this.refused.get(one.event.id)?.until ?? 0) }));
    const [next] = lacking.sort((one, other) => one.due - other.due);
    if (!next) return;
    const wait = next.due - performance.now();
    if (wait > 0) return this.after("send", wait / 1000, () => this.send());
    this.isSending = true;
    const refusal = await relay.publish(next.event).then(() => undefined, (/** @type {Error} */ error) => error.message);
    if (relay !== this.relay) return;
    [this.isSending, this.junk] = [false, this.junk - 1];
    if (refusal === undefined || /^(duplicate|replaced)/.test(refusal)) {
      this.refusals = 0;
      lastRefusals.delete(this.address);
      next.holds.add(next.event.id);
    } else {
      lastRefusals.set(this.address, refusal.slice(0, 100));
      this.backOff(next.event.id);
    }
    this.onNews();
    this.send();
  }

  /** @param {string} id One event that is always refused must not hold up the others. */
  backOff(id) {
    const count = (this.refused.get(id)?.count ?? 0) + 1;
    if (count === 1) this.refusals += 1;
    this.refused.set(id, { count, until: performance.now() + Math.min(2 ** count, LONGEST_PAUSE) * 1000 });
    this.after("pause", Math.min(2 ** this.refusals / 2, LONGEST_RETRY), () => this.send());
  }

  /**
   * @param {string} name It replaces any timer of this name.
   * @param {number} seconds
   * @param {() => unknown} then
   */
  after(name, seconds, then) {
    clearTimeout(this.timers.get(name));
    this.timers.set(name, setTimeout(() => this.timers.delete(name) && then(), seconds * 1000));
  }
}
