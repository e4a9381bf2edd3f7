// Answers what stands near a point. It fetches the regions that no camera has brought in, so an answer is always whole.
import { Box3, Vector3 } from "three";
import { loadShapes, placeShape } from "./colliders.js";
import { Origin } from "./core/patchfile.js";
import { plainPlant, Stand, standAt } from "./core/stand.js";
import { add, distance, distanceToArea, distanceToBox } from "./core/vector.js";
import { Recent } from "./stream.js";
import { objectThing, plantThing } from "./things.js";
/** @import { Object3D } from "three" */
/** @import { Collider, Shape } from "./colliders.js" */
/** @import { InGame, Placed } from "./core/manifest.js" */
/** @import { Plant } from "./core/patchfile.js" */
/** @import { LayerView, Planted } from "./layer.js" */
/** @import { Thing } from "./things.js" */

/** How many files that only questions needed are kept. */
const KEPT_FILES = 32;

export class Finder {
  /** @type {Recent<Planted, {view: LayerView, stand: Stand}>} */
  #recent = new Recent(KEPT_FILES);
  /** @type {Recent<InGame | string, Shape[]>} by kind, or for objects by what their colliders were made from */
  #shapes = new Recent(Infinity);
  #level;
  #views;
  #objects;
  #read;

  /**
   * @param {Object3D} level
   * @param {LayerView[]} views
   * @param {Placed[]} objects
   * @param {(name: string) => Promise<ArrayBuffer>} read
   */
  constructor(level, views, objects, read) {
    this.#level = level;
    this.#views = views;
    this.#objects = objects;
    this.#read = read;
  }

  /**
   * Returns a plant if its region is in memory.
   * @param {bigint} id
   */
  plant(id) {
    for (const { view, stand } of [...this.#views.flatMap((view) => view.stands().map((stand) => ({ view, stand }))), ...this.#recent.values()]) {
      const found = stand.file.find(id);
      if (found) return plantThing(this.#toScene(), view.layer, stand, found.plant);
    }
    return null;
  }

  /** @param {number} index */
  object(index) {
    return this.#objects[index] ? objectThing(this.#toScene(), this.#objects[index], index) : null;
  }

  /**
   * @param {Vector3} point in the scene
   * @param {number} radius
   * @param {(id: bigint | number) => boolean} shown
   */
  async things(point, radius, shown) {
    const at = this.#inLevel(point);
    const layers = await Promise.all(this.#views.map(async (view) => ({ view, near: await this.#plantsWithin(view, at, radius) })));
    const toScene = this.#toScene();
    const plants = layers.flatMap(({ view, near }) =>
      near.flatMap(({ stand, plant, foot }) => (distance(foot, at) <= radius && shown(plant.id) ? [plantThing(toScene, view.layer, stand, plant)] : [])),
    );
    const objects = this.#objects.flatMap((object, i) => (distance(object.at, at) <= radius && shown(i) ? [objectThing(toScene, object, i)] : []));
    const from = new Vector3().fromArray(at).applyMatrix4(toScene);
    return [...plants, ...objects].sort((a, b) => a.position.distanceToSquared(from) - b.position.distanceToSquared(from));
  }

  /**
   * @param {Vector3} point in the scene
   * @param {number} radius
   * @param {(id: bigint | number) => boolean} shown
   */
  async colliders(point, radius, shown) {
    const at = this.#inLevel(point);
    const shapesOf = (/** @type {InGame[]} */ kinds) => Promise.all(kinds.map((kind) => this.#shapes.get(kind, () => loadShapes(kind, this.#read))));
    const solid = this.#views.filter(({ layer }) => layer.kinds.some((kind) => kind.colliders));
    const objects = [...this.#objects.entries()].filter(([i, object]) => object.colliders && shown(i) && distance(object.at, at) <= radius + reachOf(object));
    const [ofObjects, ...layers] = await Promise.all([
      Promise.all(objects.map(([, object]) => this.#shapes.get(object.colliders?.[0]?.mesh_key ?? object, () => loadShapes(object, this.#read)))),
      ...solid.map(async (view) => {
        const shapes = await shapesOf(view.layer.kinds);
        return { view, shapes, near: await this.#plantsWithin(view, at, radius + overhang(shapes)) };
      }),
    ]);
    /** @type {Collider[]} */
    const found = [];
    const collect = (/** @type {Shape[]} */ shapes, /** @type {Plant} */ plant, /** @type {number[]} */ foot, /** @type {() => Thing} */ thing) => {
      const reached = shapes.filter(({ type, box, softBelow }) => {
        if (plant.origin === Origin.AUTO && plant.scale < softBelow) return false;
        const { min, max } = standAt(type === "capsule" ? { ...plant, stretch: 1 } : plant, foot, { min: box.min.toArray(), max: box.max.toArray() });
        return distanceToBox(at, min, max) <= radius;
      });
      const owner = reached.length > 0 && thing();
      if (owner) found.push(...reached.map((shape) => placeShape(shape, owner)));
    };
    const toScene = this.#toScene();
    for (const { view, shapes, near } of layers) {
      for (const { stand, plant, foot } of near) if (shown(plant.id)) collect(shapes[plant.shape], plant, foot, () => plantThing(toScene, view.layer, stand, plant));
    }
    objects.forEach(([i, object], n) => collect(ofObjects[n], plainPlant(object.rotation, object.scale), object.at, () => objectThing(toScene, object, i)));
    return found;
  }

  clear() {
    this.#recent.clear();
    this.#shapes.clear();
  }

  /**
   * Lists the plants of the patches that come within a distance of a point.
   * @param {LayerView} view
   * @param {number[]} at
   * @param {number} reach
   */
  async #plantsWithin(view, at, reach) {
    const load = async (/** @type {Planted} */ part) => ({ view, stand: await Stand.load(view.layer, part, this.#read) });
    const parts = view.parts.filter(({ area }) => distanceToArea(at, area) <= reach);
    const stands = await Promise.all(parts.map(async (part) => view.standOf(part) ?? (await this.#recent.get(part, () => load(part))).stand));
    return stands.flatMap((stand) =>
      stand.file.patches
        .filter(({ min, max }) => distanceToBox(at, min, max) <= reach)
        .flatMap((patch) => stand.file.plants(patch).map((plant) => ({ stand, plant, foot: add(stand.file.offset, plant.position) }))),
    );
  }

  #toScene() {
    this.#level.updateWorldMatrix(true, false);
    return this.#level.matrixWorld;
  }

  /** @param {Vector3} point */
  #inLevel({ x, y, z }) {
    return new Vector3(x, y, z).applyMatrix4(this.#toScene().clone().invert()).toArray();
  }
}

/** A patch's box is that of low meshes, and a plant's scale is known only from its file. This many times a shape's own reach allows for both. */
const OVERHANG = 4;

/**
 * Returns how far an object's colliders may lie from its foot.
 * @param {Placed} object
 */
function reachOf({ min, max, scale }) {
  return min && max ? OVERHANG * scale * Math.hypot(...max.map((high, axis) => Math.max(high, -min[axis]))) : Infinity;
}

/**
 * Returns how far a collider may lie outside the box of its plant's patch.
 * @param {Shape[][]} shapes
 */
function overhang(shapes) {
  const all = shapes.flat().reduce((sum, { box }) => sum.union(box), new Box3(new Vector3(), new Vector3()));
  return OVERHANG * all.max.max(all.min.negate()).length();
}
