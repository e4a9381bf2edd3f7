// A build in a three.js scene. README.md is its manual.
import { Group, Vector2, Vector3 } from "three";
import { Terrain } from "./core/terrain.js";
import { Files } from "./files.js";
import { Finder } from "./finder.js";
import { Frame } from "./frame.js";
import { GroundView } from "./ground.js";
import { idsOf } from "./ids.js";
import { LayerView } from "./layer.js";
import { ObjectsView } from "./objects.js";
import { Stream } from "./stream.js";
import { Textures } from "./textures.js";
/** @import { Camera } from "three" */
/** @import { Collider } from "./colliders.js" */
/** @import { Manifest, Wind } from "./core/manifest.js" */
/** @import { Thing } from "./things.js" */

/** How long an update spends on making patches, and how long ready does between two pauses. */
const [UPDATE_MS, READY_MS] = [3, 30];

/**
 * @typedef {object} Options
 * @property {boolean} [ground] also draw the terrain and its water
 * @property {boolean} [objects] also draw the level's objects
 * @property {boolean} [bakedShadow] false leaves it out, for a sun that moves
 * @property {(url: string, init: RequestInit) => Promise<Response>} [fetch] in place of the global one
 * @property {(error: unknown) => void} [onError] hears of each file that streaming failed to load, and will try again; by default, the console does
 */

export class Build extends Group {
  /** Its axes are those of the build's files. */
  #level = new Group();
  /** @type {Set<bigint>} */
  #hidden = new Set();
  /** @type {Set<number>} */
  #hiddenObjects = new Set();
  #disposal = new AbortController();
  #waiting = 0;
  #textures = new Textures((name) => this.read(name));
  #files;
  #stream;
  #uniforms;
  #views;
  #objects;
  #ground;
  #finder;

  /**
   * Reads a build's manifest. The rest is fetched as a camera comes near it.
   * @param {string | URL} url the build's folder
   * @param {Options} [options]
   */
  static async load(url, options = {}) {
    const files = new Files(url, options.fetch ?? fetch);
    const manifest = await files.manifest();
    const terrain = options.ground ? new Terrain(manifest, new Float32Array(await files.read(manifest.ground.heights.file))) : null;
    return new Build(files, manifest, terrain, options);
  }

  /**
   * @private
   * @param {Files} files
   * @param {Manifest} manifest
   * @param {Terrain | null} terrain
   * @param {Options} options
   */
  constructor(files, manifest, terrain, { objects, bakedShadow = true, onError = console.error }) {
    super();
    this.name = manifest.name;
    /** @readonly */
    this.manifest = manifest;
    /** @readonly */
    this.bakedShadow = bakedShadow;
    /**
     * The level's wind, which a game may change.
     * @type {Wind}
     */
    this.wind = structuredClone(manifest.wind ?? { direction: [1, 0], strength: 0 });
    this.#files = files;
    this.#stream = new Stream(onError);
    this.#uniforms = {
      levelEye: { value: new Vector3() },
      wind: { value: new Vector2() },
      seconds: { value: 0 },
      sunShadow: { value: new Vector3().fromArray(manifest.sun.shadow).divideScalar(255) },
      unshaded: { value: !bakedShadow },
    };
    this.#views = manifest.layers.map((layer) => new LayerView(manifest, layer, this.#uniforms));
    this.#objects = objects ? new ObjectsView(manifest.objects, this.#uniforms) : null;
    this.#ground = terrain && new GroundView(manifest, terrain, bakedShadow, (name) => this.read(name));
    this.#finder = new Finder(this.#level, this.#views, manifest.objects, (name) => this.read(name));

    // As in the exports, a mirrored level covers the same ground.
    const [x, z] = manifest.origin ?? [0, 0];
    this.#level.position.set(x, 0, manifest.mirrored ? z + manifest.size[1] : z);
    this.#level.scale.z = manifest.mirrored ? -1 : 1;
    for (const view of [...this.#views, this.#objects, this.#ground]) if (view) this.#level.add(view);
    this.add(this.#level);
  }

  /**
   * Streams, culls and sways for a camera. Call it before each render.
   * @param {Camera} camera
   * @param {number} [seconds] the wind's clock
   */
  update(camera, seconds = performance.now() / 1000) {
    this.#uniforms.seconds.value = seconds;
    if (!this.#disposal.signal.aborted) this.#update(camera, UPDATE_MS);
  }

  /**
   * Waits until all that a camera needs has arrived, as behind a loading screen. It rejects if a file fails.
   * @param {Camera} camera
   */
  async ready(camera) {
    this.#stream.forgive();
    this.#waiting++;
    try {
      for (;;) {
        this.#disposal.signal.throwIfAborted();
        const made = this.#update(camera, READY_MS);
        if (made && this.#stream.complete) break;
        await (made ? this.#stream.progress() : new Promise((resume) => setTimeout(resume)));
      }
    } finally {
      this.#waiting--;
    }
    this.#update(camera, READY_MS);
  }

  /**
   * Lists the plants and objects whose feet are within a radius of a point, the nearest first. Hidden ones are left out.
   * @param {Vector3} point
   * @param {number} radius
   * @returns {Promise<Thing[]>}
   */
  near(point, radius) {
    return this.#finder.things(point, radius, (id) => this.#shows(id));
  }

  /**
   * Lists the colliders of plants and objects whose bounds come within a radius of a point. Hidden ones are left out.
   * @param {Vector3} point
   * @param {number} radius
   * @returns {Promise<Collider[]>}
   */
  collidersNear(point, radius) {
    return this.#finder.colliders(point, radius, (id) => this.#shows(id));
  }

  /**
   * Hides a plant or an object from the next update on, wherever it is and until it is shown again.
   * @param {string | number} id
   * @returns {Thing | null} null if there is none, or if its region is not in memory
   */
  hide(id) {
    return this.#mark(id, "add");
  }

  /**
   * Undoes hide.
   * @param {string | number} id
   * @returns {Thing | null}
   */
  show(id) {
    return this.#mark(id, "delete");
  }

  /**
   * Returns the ground's height at a place of the scene. It needs the option ground.
   * @param {number} x
   * @param {number} z
   */
  heightAt(x, z) {
    if (!this.#ground) throw new Error("heightAt needs a build that was loaded with {ground: true}");
    const point = this.#level.worldToLocal(new Vector3(x, 0, z));
    return this.#level.localToWorld(point.setY(this.#ground.terrain.height(point.x, point.z))).y;
  }

  /**
   * Fetches and checks any file that the manifest names.
   * @param {string} name
   * @returns {Promise<ArrayBuffer>}
   */
  read(name) {
    return this.#files.read(name, this.#disposal.signal);
  }

  /**
   * Leaves the scene, stops fetching, and frees all that it holds on the GPU.
   * @override
   */
  dispose() {
    super.dispose();
    this.#disposal.abort(new Error("the build was disposed of"));
    this.removeFromParent();
    this.#stream.dispose();
    this.#textures.dispose();
    this.#finder.clear();
    for (const view of [...this.#views, this.#objects, this.#ground]) view?.dispose();
    this.#level.clear();
  }

  /**
   * Reports whether it made all that it had the files for.
   * @param {Camera} camera
   * @param {number} milliseconds
   */
  #update(camera, milliseconds) {
    const { castShadow, receiveShadow, wind } = this;
    const frame = new Frame(camera, this.#level, { files: this.#files, stream: this.#stream, textures: this.#textures, hidden: this.#hidden, strength: wind.strength, castShadow, receiveShadow });
    this.#uniforms.levelEye.value.fromArray(frame.eye);
    this.#uniforms.wind.value.fromArray(wind.direction).setLength(wind.strength);
    this.#stream.begin(this.#waiting === 0); // the game's own camera must not free what ready is gathering for another
    for (const view of this.#views) view.update(frame);
    this.#objects?.update(frame, this.#hiddenObjects);
    this.#ground?.update(frame);
    const made = frame.work(milliseconds);
    this.#stream.end();
    return made;
  }

  /** @param {bigint | number} id */
  #shows(id) {
    return !(typeof id === "number" ? this.#hiddenObjects.has(id) : this.#hidden.has(id));
  }

  /**
   * @param {string | number} id
   * @param {"add" | "delete"} change
   */
  #mark(id, change) {
    if (typeof id === "number") {
      this.#hiddenObjects[change](id);
      return this.#finder.object(id);
    }
    if (typeof id !== "string") throw new TypeError(`an id is a plant's text or an object's index, not ${typeof id}`);
    let found = null;
    for (const one of idsOf(id, this.manifest.layers)) {
      this.#hidden[change](one);
      for (const view of this.#views) view.mark(one, this.#hidden);
      found ??= this.#finder.plant(one);
    }
    return found;
  }
}
