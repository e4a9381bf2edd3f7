// A hidden plant or object as pieces that blows knock loose. A game's physics engine moves them. docs/breakable.md is the manual.
import { Group, Matrix4, Vector3 } from "three";
import { loadPieces, Wardrobe } from "./piecesfile.js";
import { Damage } from "./strike.js";
/** @import { Object3D } from "three" */
/** @import { Build } from "./build.js" */
/** @import { PiecesFile } from "./piecesfile.js" */
/** @import { Effect as ModelEffect, Loose } from "./strike.js" */
/** @import { Thing } from "./things.js" */

/** @typedef {{event: "impact" | "break" | "despawn", particles?: string, decal?: string, point: Vector3}} Effect */

/**
 * @typedef {object} Outcome
 * @property {number[]} broken bonds, by their places in the model
 * @property {Body[]} loose new debris, each to become one rigid body
 * @property {Body | null} split debris that these have taken the place of
 * @property {number} impulse what is left of the blow, to move them with
 * @property {Effect[]} effects
 */

/** Pieces that hold together. Its origin is their centre of mass, and it has no scale, so a rigid body's pose can be copied to it. */
export class Body extends Group {
  /** Kilograms; 0 for what still stands. */
  mass = 0;
  /** The seconds after which to despawn it, or 0 if it stays. */
  timeout = 0;
  /** @type {Float32Array[]} the corners of its convex shapes, in its own frame */
  hulls = [];
}

export class Pieces extends Group {
  /** What has not come loose. Its hulls change with each blow that breaks something. */
  standing = new Body();
  /** @type {Map<number, Object3D>} the pieces that are drawn */
  #drawn = new Map();
  /** @type {WeakMap<Object3D, number>} the piece of each that is or was drawn, since several rays may be cast before their blows */
  #pieceOf = new WeakMap();
  /** @type {Map<Body, Matrix4>} each takes the mesh's frame into a body's */
  #frames = new Map();
  #file;
  #damage;
  #wardrobe;
  #scale;

  /**
   * Returns the pieces of what a build's hide or near gave, or null if it is not breakable. Add them to the scene itself.
   * Each kind's file is fetched once, so a call on loading saves the wait at the first blow.
   * @param {Build} build
   * @param {Thing | null} thing
   * @param {{levels?: number}} [options] the last level that it may break to
   */
  static async of(build, thing, { levels } = {}) {
    return thing?.kind.pieces ? new Pieces(await loadPieces(build, thing.kind.pieces), new Wardrobe(build, thing), thing, levels) : null;
  }

  /**
   * @private
   * @param {PiecesFile} file
   * @param {Wardrobe} wardrobe
   * @param {Thing} thing
   * @param {number} [levels]
   */
  constructor(file, wardrobe, thing, levels) {
    super();
    /** The file's pieces, bonds, test blows and timeouts. */
    this.model = file.model;
    this.#file = file;
    this.#wardrobe = wardrobe;
    this.#scale = Math.cbrt(Math.abs(thing.matrix.determinant()));
    const seed = typeof thing.id === "number" ? thing.id : [...thing.id].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0) & 0xffff, 0);
    this.#damage = new Damage(file.model, { scale: this.#scale, seed, levels });
    this.standing.position.copy(thing.position);
    this.#frames.set(this.standing, thing.matrix.clone().setPosition(0, 0, 0));
    this.add(this.standing);
    this.#fill(this.standing, this.#damage.pieces());
  }

  /**
   * Breaks what a blow overloads.
   * @param {object} blow
   * @param {Vector3} blow.point in the scene
   * @param {number} blow.impulse in N·s
   * @param {Object3D} [blow.object] what a ray cast hit, which debris needs; without it, the piece that stood nearest is struck
   * @param {number} [blow.radius] of a blast
   * @returns {Outcome}
   */
  strike({ point, impulse, object, radius = 0 }) {
    const piece = object && (this.#pieceOf.get(object) ?? this.#pieceOf.get(object.parent ?? object));
    const at = point.clone().applyMatrix4(this.#toScene(piece === undefined ? this.standing : this.#bodyOf(this.#drawnPartOf(piece))).invert()).toArray();
    const result = this.#damage.strike({ at, impulse, piece, radius: radius / this.#scale });
    const struck = result.effects.length > 0 ? this.#bodyOf(result.effects[0].piece) : this.standing;
    const outcome = { broken: result.broken, impulse: result.impulse, effects: this.#place(result.effects, struck), loose: /** @type {Body[]} */ ([]), split: /** @type {Body | null} */ (null) };
    if (result.broken.length + result.opened.length === 0) return outcome;

    const gone = new Set(result.loose.flatMap(({ pieces }) => pieces));
    this.#fill(struck, this.#damage.pieces().filter((id) => !gone.has(id) && this.#bodyOf(id) === struck));
    outcome.loose = result.loose.filter(({ particles }) => !particles).map((group) => this.#loosen(group, struck));
    if (struck !== this.standing && result.loose.length > 0) this.#drop((outcome.split = struck));
    return outcome;
  }

  /**
   * Takes debris away, as when its time is up.
   * @param {Body} body
   * @returns {Effect[]}
   */
  despawn(body) {
    const piece = [...this.#drawn].find(([, drawn]) => drawn.parent === body)?.[0];
    if (piece === undefined || body === this.standing) return [];
    const effects = this.#place(this.#damage.remove(piece), body);
    this.#drop(body);
    return effects;
  }

  /**
   * Leaves the scene. The meshes are shared with the other things of its kind, and go with the build.
   * @override
   */
  dispose() {
    super.dispose();
    this.removeFromParent();
    this.#wardrobe.dispose();
  }

  /**
   * Returns the body that draws a piece, or the chunk that it is in.
   * @param {number} piece
   * @returns {Body}
   */
  #bodyOf(piece) {
    return piece < 0 ? this.standing : (/** @type {Body | undefined} */ (this.#drawn.get(piece)?.parent) ?? this.#bodyOf(this.model.pieces[piece].parent));
  }

  /**
   * Returns a drawn piece in a chunk that has opened, or else the chunk.
   * @param {number} chunk
   */
  #drawnPartOf(chunk) {
    /** @type {(piece: number) => boolean} */
    const within = (piece) => piece >= 0 && (piece === chunk || within(this.model.pieces[piece].parent));
    return [...this.#drawn.keys()].find(within) ?? chunk;
  }

  /** @param {Body} body */
  #toScene(body) {
    body.updateWorldMatrix(true, false);
    return body.matrixWorld.clone().multiply(this.#frameOf(body));
  }

  /** @param {Body} body */
  #frameOf(body) {
    return /** @type {Matrix4} */ (this.#frames.get(body));
  }

  /**
   * @param {ModelEffect[]} effects
   * @param {Body} body
   */
  #place(effects, body) {
    const toScene = this.#toScene(body);
    return effects.map(({ event, particles, decal, at }) => ({ event, particles, decal, point: new Vector3().fromArray(at).applyMatrix4(toScene) }));
  }

  /**
   * @param {Loose} group
   * @param {Body} from
   */
  #loosen({ pieces, center, mass, timeout }, from) {
    const body = Object.assign(new Body(), { mass, timeout });
    const middle = new Vector3().fromArray(center).applyMatrix4(this.#frameOf(from));
    body.quaternion.copy(from.quaternion);
    body.position.copy(middle).applyQuaternion(from.quaternion).add(from.position);
    this.#frames.set(body, new Matrix4().makeTranslation(middle.negate()).multiply(this.#frameOf(from)));
    this.add(body);
    this.#fill(body, pieces);
    return body;
  }

  /**
   * Makes these a body's only pieces.
   * @param {Body} body
   * @param {number[]} ids
   */
  #fill(body, ids) {
    for (const [id, drawn] of this.#drawn) if (drawn.parent === body) this.#drawn.delete(id);
    const frame = this.#frameOf(body);
    body.clear();
    for (const id of ids) {
      const drawn = this.#wardrobe.dress(this.#file.meshes[id], this.model.pieces[id].center);
      Object.assign(drawn, { matrixAutoUpdate: false }).matrix.copy(frame);
      this.#drawn.set(id, drawn);
      this.#pieceOf.set(drawn, id);
      body.add(drawn);
    }
    body.updateWorldMatrix(true, true);
    body.hulls = ids.flatMap((id) => this.model.pieces[id].hulls.map((hull) => Float32Array.from(hull.flatMap((p) => new Vector3().fromArray(p).applyMatrix4(frame).toArray()))));
  }

  /** @param {Body} body */
  #drop(body) {
    this.#fill(body, []);
    this.#frames.delete(body);
    body.removeFromParent();
  }
}
