// A book's events under one link's key: seals this phone's, and checks and opens those that relays send.

/** @typedef {any} Nostr The `nostr-tools` package. */
/** @typedef {{ id: string, pubkey: string, created_at: number, tags: string[][], content: string }} Event */
/** @typedef {[book: number, key: string, slot: string, text: string, event: Event]} Arrival */
/**
 * What the app wants of the relays: see `_plan` in `relays/views.py`.
 * @typedef {object} Plan
 * @property {string} name
 * @property {number} book
 * @property {string} key
 * @property {string} topic
 * @property {string} cipher
 * @property {{ kinds: number[] }} filter
 * @property {Record<string, string | null>} events By id, with the JSON of those that the page does not know.
 * @property {[slot: string, createdAt: number, text: string][]} drafts
 * @property {boolean} isDrafted Whether those are all that the app has to say, having heard a relay.
 * @property {boolean} isLive
 * @property {boolean} isStopping
 * @property {boolean} isWhole
 */

/** Another phone's event is most likely on its way from that phone. */
const REFILL_AFTER_MS = 3000;

export class Channel {
  /**
   * @param {Nostr} nostr
   * @param {Plan} plan
   * @param {{ secret: Uint8Array, publicKey: string }} signer
   */
  constructor(nostr, plan, signer) {
    this.nostr = nostr;
    this.plan = plan;
    this.name = plan.name;
    this.signer = signer;
    this.cipher = nostr.utils.hexToBytes(plan.cipher);
    /** @type {Map<string, { event: Event, isOwn: boolean, due: number }>} What the app has stored, by id. */
    this.held = new Map();
    /** @type {Map<string, Event>} The newest that has been seen at each address. */
    this.newest = new Map();
    /** @type {Map<string, Arrival>} What the app has yet to be given, by address. */
    this.inbox = new Map();
    /** @type {Set<string>} The ids that the app could not take. */
    this.refused = new Set();
  }

  get isSettled() {
    return this.plan.isDrafted && !this.inbox.size;
  }

  get isWhole() {
    return this.isSettled && this.plan.isWhole && ![...this.newest.values()].some(({ id }) => this.refused.has(id));
  }

  /**
   * @param {Plan} plan
   * @param {Map<string, Event>} known
   */
  update(plan, known) {
    if (JSON.stringify(plan.filter) !== JSON.stringify(this.plan.filter)) this.newest.clear();
    this.plan = plan;
    const entries = Object.entries(plan.events).map(([id, json]) => {
      const event = known.get(id) ?? JSON.parse(json ?? "");
      const isOwn = event.pubkey === this.signer.publicKey;
      const due = isOwn ? 0 : performance.now() + REFILL_AFTER_MS * (1 + Math.random());
      if (this.isNewest(event)) this.newest.set(addressOf(event), event);
      return /** @type {const} */ ([id, this.held.get(id) ?? { event, isOwn, due }]);
    });
    this.held = new Map(entries);
    for (const [slot, created_at, text] of plan.drafts) {
      const [tags, content] = [[["d", slot], ["b", plan.topic]], this.nostr.nip44.encrypt(text, this.cipher)];
      this.offer(this.nostr.finalizeEvent({ kind: plan.filter.kinds[0], created_at, tags, content }, this.signer.secret));
    }
  }

  /**
   * The cheap checks come first, for a flood.
   * @param {Event} event It has passed the filter, and nothing else.
   * @returns {"good" | "useless" | "forged"}
   */
  judge(event) {
    if (!this.nostr.validateEvent(event) || !Number.isSafeInteger(event.created_at) || event.tags[0][0] !== "d") return "useless";
    const known = this.newest.get(addressOf(event));
    if (known?.id === event.id) return "good";
    if (!this.isNewest(event) || !this.textOf(event)) return "useless";
    return this.nostr.verifyEvent(event) ? "good" : "forged";
  }

  /** @param {Event & { kind?: number, sig?: string }} sound Gives whether it is news. */
  offer(sound) {
    if (!this.isNewest(sound) || !this.nostr.verifyEvent(sound)) return false;
    const { id, pubkey, created_at, kind, tags, content, sig } = sound;
    const event = { id, pubkey, created_at, kind, tags, content, sig };
    this.newest.set(addressOf(event), event);
    this.inbox.set(addressOf(event), [this.plan.book, this.plan.key, tags[0][1], this.textOf(event), event]);
    return true;
  }

  /** @param {Event} event As a relay decides: the later, or else the lower id. */
  isNewest(event) {
    const old = this.newest.get(addressOf(event));
    return !old || event.created_at > old.created_at || (event.created_at === old.created_at && event.id < old.id);
  }

  /** @param {Event} event @returns {string} */
  textOf(event) {
    try {
      return this.nostr.nip44.decrypt(event.content, this.cipher);
    } catch {
      return "";
    }
  }
}

/** @param {Event} event */
function addressOf({ pubkey, tags }) {
  return `${pubkey}/${tags[0][1]}`;
}
