// The damage done to one breakable thing, in its mesh's frame. A twin of the Go package breakable; docs/breakable.md has the method.
import { distanceToHulls, loadsOf, Sets } from "./strikeloads.js";

/** The parent of a piece of level 1, and the ground in a bond. */
const NONE = -1;

/**
 * @typedef {{particles?: string, decal?: string}} Look
 * @typedef {{parent: number, level: number, substance: string, volume: number, mass: number, center: number[], hulls: number[][][]}} Piece
 * @typedef {{a: number, b: number, area: number, strength: number, at: number[], normal: number[], hinge?: {limits?: number[]}}} Bond
 * @typedef {{particle_size: number, impact: Look, break: Look, despawn: Look}} Substance
 * @typedef {{seconds: number, variance: number, unseen: boolean, max_volume: number}} Timeout
 * @typedef {{at: number[], impulse: number, piece: number, direction: number[]}} Hit
 * @typedef {{version: number, step: number, pieces: Piece[], bonds: Bond[], hits: Hit[], substances: Record<string, Substance>, timeout: Timeout}} Model
 * @typedef {{pieces: number[], volume: number, mass: number, center: number[], timeout: number, particles: boolean}} Loose
 * @typedef {Look & {event: "impact" | "break" | "despawn", at: number[], piece: number}} Effect
 * @typedef {{broken: number[], opened: number[], loose: Loose[], impulse: number, effects: Effect[]}} Result
 */

/** @type {(v: number[], w: number[]) => number} */
const distance = (v, w) => Math.hypot(v[0] - w[0], v[1] - w[1], v[2] - w[2]);

export class Damage {
  /** @type {Set<number>} pieces whose children have taken their place */
  #open = new Set();
  /** @type {Set<number>} */
  #gone = new Set();
  /** @type {Set<number>} bonds */
  #broken = new Set();
  #model;
  #ids;
  #last;
  #bulk;
  #seed;
  #levels;
  #masses;
  #links;
  /** For each piece, what it moves with. The ground comes after the pieces. */
  #groups;

  /**
   * @param {Model} model
   * @param {{scale?: number, seed?: number, levels?: number}} options
   */
  constructor(model, { scale = 1, seed = 0, levels = 0 } = {}) {
    const { pieces, bonds } = (this.#model = model);
    const ground = pieces.length;
    this.#ids = [...pieces.keys()];
    this.#last = Math.max(...pieces.map(({ level }) => level));
    this.#bulk = scale * scale * scale;
    this.#seed = seed;
    this.#levels = levels || Infinity;
    this.#masses = [...pieces.map(({ mass }) => mass), 0];
    this.#links = bonds.map(({ a, b, area, hinge }) => ({ a, b: b === NONE ? ground : b, area: hinge ? 0 : area }));
    const anchored = pieces.some(({ mass }) => mass === 0) || bonds.some(({ b }) => b === NONE);
    this.#groups = [...pieces.map(() => 0), anchored ? 0 : ground];
  }

  /** Lists the pieces to draw, in rising order. */
  pieces() {
    return this.#ids.filter((id) => !this.#open.has(id) && !this.#gone.has(id) && this.#body(id) === id);
  }

  /**
   * @param {{at: number[], impulse: number, piece?: number, radius?: number}} blow
   * @returns {Result}
   */
  strike({ at, impulse, piece, radius = 0 }) {
    /** @type {Result} */
    const result = { broken: [], opened: [], loose: [], impulse, effects: [] };
    const { pieces } = this.#model;
    const struck = this.#nearest(at, piece);
    if (struck === NONE) return result;
    result.effects.push(this.#effect("impact", struck, at));
    const chunk = this.#body(struck) === struck && this.#last > 1 ? pieces[struck].parent : this.#body(struck);
    if (this.#push(struck, result)) {
      const away = (/** @type {number} */ id) => distance(pieces[id].center, at);
      const joined = this.#ids.filter((id) => pieces[id].level === this.#last && pieces[id].mass > 0 && id !== struck && this.#groups[id] === this.#groups[struck]);
      joined.filter((id) => this.#within(id, chunk) || away(id) < radius).sort((i, j) => away(i) - away(j)).every((id) => this.#push(id, result));
    }
    if (result.broken.length + result.opened.length === 0) return result;
    result.loose = this.#regroup(this.#groups[struck]).map((ids) => this.#measure(ids));
    for (const group of result.loose) if (group.particles) result.effects.push(...this.remove(group.pieces[0]));
    return result;
  }

  /**
   * Takes away the loose group that holds a piece.
   * @param {number} piece
   */
  remove(piece) {
    // A blow may open debris and leave it whole, which a game is not told as a new group.
    const parts = this.#open.has(piece) ? this.#ids.filter((id) => !this.#open.has(id) && this.#within(id, piece)) : [piece];
    const group = this.#groups[parts[0]];
    if (group === this.#groups.at(-1) || parts.some((id) => this.#groups[id] !== group)) return [];
    const effects = this.pieces().filter((id) => this.#groups[id] === group).map((id) => this.#effect("despawn", id, this.#model.pieces[id].center));
    for (const id of this.#ids) if (this.#groups[id] === group) this.#gone.add(id);
    return effects;
  }

  /** @type {(event: Effect["event"], piece: number, at: number[]) => Effect} */
  #effect = (event, piece, at) => ({ event, ...this.#model.substances[this.#model.pieces[piece].substance]?.[event], at, piece });

  /**
   * Returns the first piece above one, or itself, that has not opened.
   * @param {number} piece
   * @returns {number}
   */
  #body(piece) {
    const { parent } = this.#model.pieces[piece];
    return parent === NONE || this.#open.has(parent) ? piece : this.#body(parent);
  }

  /** @type {(piece: number, chunk: number) => boolean} */
  #within = (piece, chunk) => piece !== NONE && (piece === chunk || this.#within(this.#model.pieces[piece].parent, chunk));

  /**
   * @param {number[]} at
   * @param {number} [chunk]
   */
  #nearest(at, chunk) {
    let [nearest, best] = [NONE, Infinity];
    this.#model.pieces.forEach(({ level, center, hulls }, id) => {
      if (level !== this.#last || this.#gone.has(id) || (chunk !== undefined && !this.#within(id, chunk))) return;
      const bias = 0.05 * distance(center, at);
      const away = bias + (hulls?.length ? distanceToHulls(at, hulls, best - bias) : distance(center, at));
      if (away < best) [nearest, best] = [id, away];
    });
    return nearest;
  }

  /**
   * Spends what is left of a blow on one piece, and reports whether that has no bond left to stop it.
   * @param {number} piece
   * @param {Result} result
   */
  #push(piece, result) {
    if (this.#masses[piece] === 0) return false;
    let loads = loadsOf(this.#masses, this.#links, piece);
    if (this.#worst(loads, result.impulse, true) !== NONE && this.#openOnce(piece, result) && this.#part()) loads = loadsOf(this.#masses, this.#links, piece);
    for (let id; (id = this.#worst(loads, result.impulse, false)) !== NONE; ) {
      const bond = this.#model.bonds[id];
      this.#broken.add(id);
      result.broken.push(id);
      result.impulse = Math.max(0, result.impulse - bond.strength * this.#bulk);
      result.effects.push(this.#effect("break", bond.a, bond.at));
      if (this.#part()) loads = loadsOf(this.#masses, this.#links, piece);
    }
    return this.#links.every(({ a, b }, id) => this.#broken.has(id) || (a !== piece && b !== piece));
  }

  /**
   * @param {number[]} loads
   * @param {number} impulse
   * @param {boolean} cracksToo
   */
  #worst(loads, impulse, cracksToo) {
    let [worst, bar] = [NONE, 1];
    loads.forEach((load, id) => {
      const ratio = (load * impulse) / (this.#model.bonds[id].strength * this.#bulk);
      if (ratio >= bar && (cracksToo || !this.#broken.has(id))) [worst, bar] = [id, ratio * 1.000001];
    });
    return worst;
  }

  /**
   * @param {number} piece
   * @param {Result} result
   */
  #openOnce(piece, result) {
    const body = this.#body(piece);
    const { parent, level } = this.#model.pieces[body];
    if (body === piece || result.opened.includes(parent) || level >= this.#levels) return false;
    this.#open.add(body);
    result.opened.push(body);
    return true;
  }

  /** Takes the load off the broken bonds that are more than cracks, and reports whether there were any. */
  #part() {
    const parted = [...this.#broken].filter((id) => {
      const { a, b } = this.#model.bonds[id];
      return this.#links[id].area > 0 && (b === NONE || this.#body(a) !== this.#body(b));
    });
    for (const id of parted) this.#links[id].area = 0;
    return parted.length > 0;
  }

  /**
   * Sorts the pieces by what holds them, and returns the loose groups that have come out of an old one.
   * @param {number} old
   */
  #regroup(old) {
    const ground = this.#ids.length;
    const sets = new Sets(ground + 1);
    for (const id of this.#ids) {
      sets.join(id, this.#body(id));
      if (this.#masses[id] === 0) sets.join(id, ground);
    }
    this.#links.forEach(({ a, b }, id) => this.#broken.has(id) || sets.join(a, b));
    /** @type {Map<number, number[]>} */
    const loose = new Map();
    for (const id of this.pieces()) {
      const set = sets.find(id);
      if (this.#groups[id] === old && set !== sets.find(ground)) loose.set(set, [...(loose.get(set) ?? []), id]);
    }
    const stillWhole = this.#groups[ground] !== old && loose.size === 1;
    this.#groups = this.#groups.map((_, id) => sets.find(id));
    return stillWhole ? [] : [...loose.values()];
  }

  /**
   * @param {number[]} ids
   * @returns {Loose}
   */
  #measure(ids) {
    const { pieces, substances, timeout } = this.#model;
    const sum = (/** @type {(piece: Piece) => number} */ of) => ids.reduce((total, id) => total + of(pieces[id]), 0);
    const [volume, mass] = [sum((p) => p.volume) * this.#bulk, sum((p) => p.mass)];
    const share = ((ids[0] + this.#seed + 1) * 0.6180339887498949) % 1;
    const stays = timeout.seconds === 0 || (timeout.max_volume > 0 && volume > timeout.max_volume);
    return {
      pieces: ids,
      volume,
      mass: mass * this.#bulk,
      center: [0, 1, 2].map((axis) => sum((p) => p.center[axis] * p.mass) / mass),
      timeout: stays ? 0 : timeout.seconds + timeout.variance * (2 * share - 1),
      particles: volume < (substances[pieces[ids[0]].substance]?.particle_size ?? 0) ** 3,
    };
  }
}
