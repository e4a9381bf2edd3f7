// Streaming. Each update asks by key for all that it needs. The nearest missing things are loaded, and the rest is freed.

const MOST_LOADING = 6;
/** What no update has asked for in this many is freed. A few are let pass, for a game that draws from several cameras. */
const KEPT_UPDATES = 30;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 30000];

/**
 * @typedef {object} Entry
 * @property {number} used the last update that asked for it
 * @property {number} distance
 * @property {(signal: AbortSignal) => Promise<any>} make
 * @property {any} [value]
 * @property {AbortController} [loading]
 * @property {{error: unknown, wait: number, until: number}} [failed]
 */

export class Stream {
  /** @type {Map<unknown, Entry>} */
  #entries = new Map();
  /** @type {Entry[]} what the last update lacked, the nearest first */
  #missing = [];
  /** @type {Set<Promise<void>>} */
  #loads = new Set();
  #updates = 0;
  #frees = true;
  #onError;

  /** @param {(error: unknown) => void} onError */
  constructor(onError) {
    this.#onError = onError;
  }

  /**
   * Returns what is kept under a key, or undefined until it has arrived. If that has a dispose method, it is called at the end.
   * @template T
   * @param {unknown} key
   * @param {number} distance
   * @param {(signal: AbortSignal) => Promise<T>} make
   * @returns {T | undefined}
   */
  want(key, distance, make) {
    let entry = this.#entries.get(key);
    if (!entry) this.#entries.set(key, (entry = { used: -1, distance, make }));
    if (entry.value === undefined && entry.used !== this.#updates) this.#missing.push(Object.assign(entry, { distance }));
    entry.used = this.#updates;
    return entry.value;
  }

  /** @param {unknown} key */
  hasFailed(key) {
    return Boolean(this.#entries.get(key)?.failed);
  }

  /** The number of the update under way. */
  get now() {
    return this.#updates;
  }

  /**
   * Reports whether what was last needed in an update may be freed.
   * @param {number} used
   */
  isStale(used) {
    return this.#frees && this.#updates - used > KEPT_UPDATES;
  }

  /** @param {boolean} frees */
  begin(frees) {
    this.#updates++;
    this.#frees = frees;
    this.#missing = [];
  }

  end() {
    for (const [key, entry] of this.#entries) if (this.isStale(entry.used)) this.#free(key, entry);
    this.#missing.sort((a, b) => a.distance - b.distance);
    this.#start();
  }

  get complete() {
    return this.#missing.length === 0;
  }

  /** Lets what has failed be tried again at once. */
  forgive() {
    for (const entry of this.#entries.values()) entry.failed = undefined;
  }

  /** Waits for one more load to end. It throws if something that the last update lacked has failed. */
  async progress() {
    const missing = this.#missing;
    if (!missing.some((entry) => entry.failed) && this.#loads.size > 0) await Promise.race(this.#loads);
    for (const { failed } of missing) if (failed) throw failed.error;
  }

  dispose() {
    this.#missing = [];
    for (const [key, entry] of this.#entries) this.#free(key, entry);
  }

  /**
   * @param {unknown} key
   * @param {Entry} entry
   */
  #free(key, entry) {
    entry.loading?.abort();
    entry.value?.dispose?.();
    this.#entries.delete(key);
  }

  #start() {
    const now = performance.now();
    for (const entry of this.#missing) {
      if (this.#loads.size >= MOST_LOADING) return;
      if (entry.loading || entry.value !== undefined || (entry.failed && now < entry.failed.until)) continue;
      const load = this.#load(entry).finally(() => {
        this.#loads.delete(load);
        this.#start();
      });
      this.#loads.add(load);
    }
  }

  /** @param {Entry} entry */
  async #load(entry) {
    const { signal } = (entry.loading = new AbortController());
    try {
      const value = await entry.make(signal);
      if (signal.aborted) value?.dispose?.();
      else Object.assign(entry, { value, failed: undefined });
    } catch (error) {
      if (signal.aborted) return;
      const wait = entry.failed ? Math.min(2 * entry.failed.wait, LAST_RETRY_MS) : FIRST_RETRY_MS;
      entry.failed = { error, wait, until: performance.now() + wait };
      this.#onError(error);
    } finally {
      entry.loading = undefined;
    }
  }
}

/**
 * The last few things that were loaded on demand.
 * @template Key, Value
 */
export class Recent {
  /** @type {Map<Key, {promise: Promise<Value>, value?: Value}>} the oldest first */
  #kept = new Map();
  #most;

  /** @param {number} most */
  constructor(most) {
    this.#most = most;
  }

  /**
   * @param {Key} key
   * @param {() => Promise<Value>} make
   */
  get(key, make) {
    const entry = this.#kept.get(key) ?? { promise: make() };
    entry.promise.then((value) => (entry.value = value), () => this.#kept.delete(key));
    this.#kept.delete(key);
    this.#kept.set(key, entry);
    if (this.#kept.size > this.#most) this.#kept.delete(/** @type {Key} */ (this.#kept.keys().next().value));
    return entry.promise;
  }

  /** Lists those that have arrived. */
  values() {
    return [...this.#kept.values()].flatMap(({ value }) => (value === undefined ? [] : [value]));
  }

  clear() {
    this.#kept.clear();
  }
}
