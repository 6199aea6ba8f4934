// Keeps this phone's shared books in step: carries events between the app, which decides, and the relays.
import { Channel } from "./relay-channel.js";
import { RelayLink } from "./relay-link.js";

/** @import { Nostr, Plan } from "./relay-channel.js" */
/** @typedef {{ secret: string, channels: Plan[], refused: string[], marks: string[], stored: boolean, changed: boolean }} Answer */
/** @typedef {Record<string, [isInStep: boolean | null, since: number]>} Steps By book. Null until it is known. */
/**
 * @typedef {object} Surroundings
 * @property {() => Promise<Nostr>} load Called only once there is a use for it.
 * @property {(told: object) => Promise<Answer>} exchange
 * @property {(steps: Steps) => void} onSteps
 * @property {Record<string, number>} lastInStep By book.
 */

const [BATCH_MS, RETRY_MS] = [50, 15_000];
/** A round that is on its way does not put a book out of step. */
const GRACE_MS = 4000;

export class Relays {
  /**
   * @param {string[]} addresses
   * @param {Surroundings} surroundings
   */
  constructor(addresses, surroundings) {
    this.addresses = addresses;
    this.around = surroundings;
    /** @type {RelayLink[]} */
    this.links = [];
    /** @type {Channel[]} */
    this.channels = [];
    /** @type {Steps} */
    this.steps = {};
    /** @type {Map<number, any>} */
    this.graces = new Map();
    this.isWanted = this.isRunning = this.hasFailed = false;
  }

  /** Something may have changed in the app. However often this is called, one exchange runs at a time. */
  async poke() {
    this.isWanted = true;
    if (this.isRunning) return;
    this.isRunning = true;
    while (this.isWanted) {
      await new Promise((resolve) => setTimeout(resolve, this.hasFailed ? RETRY_MS : BATCH_MS));
      this.isWanted = false;
      this.hasFailed = await this.exchange().then(
        () => false,
        (error) => (console.warn(error), (this.isWanted = true)),
      );
      for (const link of this.links) link.follow(this.channels);
      this.onNews();
    }
    this.isRunning = false;
  }

  /** @param {boolean} afresh */
  wake(afresh) {
    if (afresh) {
      this.onNews();
      for (const step of Object.values(this.steps)) step[0] &&= null;
      this.around.onSteps(this.steps);
    }
    for (const link of this.links) link.wake(afresh);
    this.onNews();
  }

  /**
   * @param {string[]} [signer] A new key pair.
   * @returns {Promise<void>}
   */
  async exchange(signer) {
    const known = new Map(this.channels.flatMap(({ held }) => [...held].map(([id, { event }]) => [id, event])));
    const arrived = this.channels.flatMap(({ inbox }) => [...inbox.values()]);
    const answer = await this.around.exchange({
      signer: signer ?? null,
      now: Math.floor(Date.now() / 1000),
      arrived,
      stopped: this.stoppedBooks(),
      known: [...known.keys()],
      read: this.channels.filter((channel) => this.isRead(channel)).map(({ plan }) => plan.filter),
    });
    if (answer.secret && !answer.channels.length) return void (this.channels = []);
    const nostr = await this.around.load();
    if (!answer.secret) {
      const secret = nostr.generateSecretKey();
      return this.exchange([nostr.utils.bytesToHex(secret), nostr.getPublicKey(secret)]);
    }
    if (!this.links.length) this.links = this.addresses.map((one) => new RelayLink(nostr, one, () => this.onNews()));
    const secret = nostr.utils.hexToBytes(answer.secret);
    this.channels = answer.channels.map((plan) => {
      const old = this.channels.find(({ name }) => name === plan.name);
      const channel = old ?? new Channel(nostr, plan, { secret, publicKey: nostr.getPublicKey(secret) });
      for (const [address, arrival] of channel.inbox) if (arrived.includes(arrival)) channel.inbox.delete(address);
      for (const id of answer.refused) channel.refused.add(id);
      channel.update(plan, known);
      return channel;
    });
    const isOwn = (/** @type {string} */ author) => this.channels.some(({ signer }) => signer.publicKey === author);
    if (arrived.some(([, , , , { id, pubkey }]) => isOwn(pubkey) && answer.refused.includes(id))) throw new Error("an own event was refused");
  }

  /** @param {Channel} channel */
  isRead(channel) {
    return this.links.some((link) => link.hasRead(channel));
  }

  /** @param {Channel} channel One good relay is enough. */
  isAgreed(channel) {
    return channel.isSettled && this.links.some((link) => link.agreesOn(channel));
  }

  /** Those that a relay now knows to have stopped. */
  stoppedBooks() {
    const untold = this.channels.filter((channel) => !channel.plan.isStopping || !this.isAgreed(channel));
    return this.channels.map(({ plan }) => plan.book).filter((book) => !untold.some(({ plan }) => plan.book === book));
  }

  onNews() {
    const hasWork = this.channels.some((channel) => channel.inbox.size || (!channel.plan.isDrafted && this.isRead(channel)));
    if (hasWork || this.stoppedBooks().length) this.poke();
    for (const link of this.links) link.send();
    const live = this.channels.filter(({ plan }) => plan.isLive);
    for (const book of new Set([...live.map(({ plan }) => plan.book), ...Object.keys(this.steps).map(Number)])) {
      const own = live.filter(({ plan }) => plan.book === book);
      this.mark(book, !this.hasFailed && own.length > 0 && own.every((channel) => channel.isWhole && this.isAgreed(channel)));
    }
  }

  /**
   * @param {number} book
   * @param {boolean} isInStep
   */
  mark(book, isInStep) {
    const { lastInStep } = this.around;
    const [was] = (this.steps[book] ??= [null, 0]);
    /** @type {(step: Steps[string]) => void} */
    const set = (step) => {
      clearTimeout(this.graces.get(book));
      this.graces.delete(book);
      if (step[0] !== was) this.around.onSteps(Object.assign(this.steps, { [book]: step }));
    };
    if (isInStep || (was && !this.graces.has(book))) lastInStep[book] = Math.max(...this.links.map(({ heardAt }) => heardAt));
    if (isInStep) set([true, Date.now()]);
    else if (was !== false && !this.graces.has(book)) {
      this.graces.set(book, setTimeout(set, GRACE_MS, [false, lastInStep[book] ?? 0]));
    }
  }
}
