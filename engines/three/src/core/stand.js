// What a camera draws of one layer of one region, by the rules that the audit counts with.
import { matrixOf } from "./merge.js";
import { Origin, PatchFile } from "./patchfile.js";
import { add, distanceToBox } from "./vector.js";
/** @import { Layer, Part, Species } from "./manifest.js" */
/** @import { Patch, Plant } from "./patchfile.js" */

/** The share of a mesh's starting distance, on either side of it, in which plants swap their meshes. */
const SWAP_REACH = 0.2;

/**
 * A plant in the level.
 * @typedef {object} Standing
 * @property {Plant} plant
 * @property {number[]} foot
 * @property {number[]} axes its mesh's X, Y and Z as they are turned and scaled, one after another
 * @property {number[]} min the box around its high mesh
 * @property {number[]} max
 */

/**
 * A camera, in the level.
 * @typedef {object} Sight
 * @property {number[]} eye
 * @property {(min: number[], max: number[], grown: number) => boolean} seesBox
 */

/** @typedef {{mesh: string, start: number, next: number}} NearMesh where it starts, and where the next does */

/**
 * Lists a kind's meshes before the patches: the high one, and then its lods.
 * @param {Species} kind
 * @param {number} close where the patches start
 * @returns {NearMesh[]}
 */
export function nearMeshes({ high, lods = [] }, close) {
  const steps = [{ mesh: high, from: 0 }, ...lods];
  return steps.map(({ mesh, from }, i) => ({ mesh, start: from, next: steps[i + 1]?.from ?? close }));
}

/**
 * Returns a plant's height, bend and flutter.
 * @param {Species} kind
 * @param {number} scale
 */
function swayOf({ max, wind }, scale) {
  return [max[1] * scale, wind?.bend ?? 0, wind?.flutter ?? 0];
}

/**
 * Returns the furthest that a wind of strength 1 moves any point of a plant.
 * @param {Species} kind
 * @param {number} scale
 */
function swayReach({ max, wind }, scale) {
  return wind ? 0.11 * wind.bend * max[1] * scale + 0.25 * wind.flutter : 0;
}

/**
 * Places a mesh's bounds.
 * @param {Plant} plant
 * @param {number[]} foot
 * @param {{min: number[], max: number[]}} bounds
 * @returns {Standing}
 */
export function standAt(plant, foot, bounds) {
  const rows = matrixOf(plant.rotation), min = foot.slice(), max = foot.slice();
  const axes = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row < 3; row++) {
      const step = rows[row][column] * plant.scale * (column === 0 ? plant.stretch : 1);
      axes[3 * column + row] = step;
      min[row] += Math.min(step * bounds.min[column], step * bounds.max[column]);
      max[row] += Math.max(step * bounds.min[column], step * bounds.max[column]);
    }
  }
  return { plant, foot, axes, min, max };
}

export class Stand {
  /** @type {Map<Patch, Standing[]>} those near the last camera */
  #near = new Map();
  /** @type {number[]} the greatest sway reach in each patch */
  #reaches;

  /**
   * @param {Layer} layer
   * @param {PatchFile} file
   */
  constructor(layer, file) {
    if (file.shapes.length !== layer.kinds.length) throw new Error("a patch file does not fit its layer");
    this.kinds = layer.kinds;
    this.file = file;
    const sways = layer.kinds.some((kind) => kind.wind);
    this.#reaches = file.patches.map((patch) => (sways ? file.greatest(patch, (shape, scale) => swayReach(layer.kinds[shape], scale)) : 0));
  }

  /**
   * @param {Layer} layer
   * @param {Part} part one that has a file
   * @param {(name: string) => Promise<ArrayBuffer>} read
   */
  static async load(layer, { file, tints, shades }, read) {
    const [patches, ...sides] = await Promise.all([file, tints, shades].map((name) => (name ? read(name) : undefined)));
    return new Stand(layer, new PatchFile(/** @type {ArrayBuffer} */ (patches), sides[0], sides[1]));
  }

  /** @param {Plant} plant */
  place(plant) {
    return standAt(plant, add(this.file.offset, plant.position), this.kinds[plant.shape]);
  }

  /** @param {Patch} patch */
  standing(patch) {
    return this.#near.get(patch) ?? this.file.plants(patch).map((plant) => this.place(plant));
  }

  /**
   * Visits each patch with its distance, and whether it is in the picture.
   * @param {Sight} sight
   * @param {number} strength the wind's
   * @param {(patch: Patch, away: number, seen: boolean) => void} visit
   */
  eachPatch(sight, strength, visit) {
    this.file.patches.forEach((patch, i) => {
      const grown = strength * this.#reaches[i];
      visit(patch, distanceToBox(sight.eye, patch.min, patch.max, grown), sight.seesBox(patch.min, patch.max, grown));
    });
  }

  /**
   * Visits each near mesh of a plant that is in the picture. Such a mesh may reach out of its patch's bounds, so each is culled alone.
   * @param {Sight} sight
   * @param {number} strength the wind's
   * @param {NearMesh[][]} meshes by kind
   * @param {number} end no plant is drawn from here on
   * @param {(standing: Standing, step: number) => void} visit
   */
  eachNear(sight, strength, meshes, end, visit) {
    const { eye } = sight;
    const reach = Math.min((1 + SWAP_REACH) * (meshes[0]?.at(-1)?.next ?? 0), end);
    for (const patch of this.file.patches) {
      const away = distanceToBox(eye, patch.min, patch.max);
      if (away > 1.5 * reach) this.#near.delete(patch);
      if (away >= reach) continue;
      const plants = this.standing(patch);
      this.#near.set(patch, plants);
      for (const standing of plants) {
        // This runs for thousands of plants a frame, so it allocates nothing.
        const { foot, plant: { shape, scale } } = standing;
        const d = Math.sqrt((foot[0] - eye[0]) ** 2 + (foot[1] - eye[1]) ** 2 + (foot[2] - eye[2]) ** 2);
        if (d >= reach || !sight.seesBox(standing.min, standing.max, strength * swayReach(this.kinds[shape], scale))) continue;
        for (let step = 0; step < meshes[shape].length; step++) {
          const { start, next } = meshes[shape][step];
          if ((step === 0 || d > (1 - SWAP_REACH) * start) && d < (1 + SWAP_REACH) * next) visit(standing, step);
        }
      }
    }
  }

  /**
   * Returns a patch's merged buffers, and what each of those vertices lacks of its plant.
   * That is eight bytes, which are its tint, 255 and its four shades, and the three floats of swayOf.
   * @param {Patch} patch
   */
  vertices(patch) {
    const plants = this.file.plants(patch);
    const [words, sway] = [new Uint32Array(2 * patch.vertices), new Float32Array(3 * patch.vertices)];
    const own = new Uint8Array(8);
    const ownWords = new Uint32Array(own.buffer);
    let vertex = 0;
    for (const { shape, scale, tint, shades, ground } of plants) {
      own.fill(255, 0, 4).fill(ground[3], 4);
      if (tint) own.set(tint);
      if (shades) own.set(shades, 4);
      const [height, bend, flutter] = swayOf(this.kinds[shape], scale);
      for (const end = vertex + this.file.verticesOf(shape); vertex < end; vertex++) {
        words[2 * vertex] = ownWords[0];
        words[2 * vertex + 1] = ownWords[1];
        sway[3 * vertex] = height;
        sway[3 * vertex + 1] = bend;
        sway[3 * vertex + 2] = flutter;
      }
    }
    return { ...this.file.buffers(patch, plants), bytes: new Uint8Array(words.buffer), sway };
  }
}

/** The floats that writeInstance writes, under their names in the shader. */
export const INSTANCE_FIELDS = { plantSeed: 1, plantGround: 4, plantTint: 4, plantShades: 4, plantSway: 3 };
export const INSTANCE_FLOATS = 16;

/**
 * Writes what a near mesh needs of a plant, besides its place.
 * @param {Float32Array} data
 * @param {number} at
 * @param {Plant} plant
 * @param {Species} [kind] without one it stands still
 */
export function writeInstance(data, at, { seed, ground, tint, shades, scale }, kind) {
  data[at] = seed / 255;
  for (let i = 0; i < 4; i++) {
    data[at + 1 + i] = ground[i] / 255;
    data[at + 5 + i] = tint && i < 3 ? tint[i] / 255 : 1;
    data[at + 9 + i] = (shades ? shades[i] : ground[3]) / 255;
  }
  const sway = kind ? swayOf(kind, scale) : [1, 0, 0];
  for (let i = 0; i < 3; i++) data[at + 13 + i] = sway[i];
}

/**
 * Makes a plant that inherits nothing from the ground, to draw an object as.
 * @param {number[]} rotation
 * @param {number} scale
 * @returns {Plant}
 */
export function plainPlant(rotation, scale) {
  return { id: 0n, position: [0, 0, 0], yaw: 0, scale, stretch: 1, rotation, ground: [0, 0, 0, 0], shape: 0, origin: Origin.MANUAL, seed: 0 };
}
