// Draws the terrain in square chunks, finer near the camera, and the water on it. They are plain meshes that a ray can hit.
import { BufferAttribute, BufferGeometry, Group, InterleavedBuffer, InterleavedBufferAttribute, Mesh, MeshLambertMaterial, PlaneGeometry, SRGBColorSpace } from "three";
import { CHUNK_INDICES, CHUNK_VERTICES, chunkOf, coarsest, quarters } from "./core/chunk.js";
import { distanceToBox } from "./core/vector.js";
import { GroundPainter } from "./groundpainter.js";
import { textureOf } from "./textures.js";
/** @import { Manifest } from "./core/manifest.js" */
/** @import { Terrain } from "./core/terrain.js" */
/** @import { Frame } from "./frame.js" */

/** A chunk gives way to its quarters when the camera is nearer than this many of its sides. */
const SPLIT_WITHIN = 2.5;
/** Pixels along the side of a chunk's picture, and of the finest chunk's at the most. */
const [PIXELS, MOST_PIXELS] = [256, 1024];

/**
 * three.js casts rays at hidden meshes too, and the coarser chunks are kept hidden behind the finer.
 * @extends {Mesh<BufferGeometry, MeshLambertMaterial>}
 */
class ChunkMesh extends Mesh {
  /**
   * @override
   * @param {Parameters<Mesh["raycast"]>} rest
   */
  raycast(...rest) {
    if (this.visible) super.raycast(...rest);
  }
}

export class GroundView extends Group {
  #chunks = new Group();
  #painter;
  #water;

  /**
   * @param {Manifest} manifest
   * @param {Terrain} terrain
   * @param {boolean} shaded
   * @param {(name: string) => Promise<ArrayBuffer>} read
   */
  constructor(manifest, terrain, shaded, read) {
    super();
    this.terrain = terrain;
    this.#painter = new GroundPainter(manifest, shaded, read);
    this.#water = waterOf(manifest);
    this.#chunks.name = "ground";
    this.add(this.#chunks);
    if (this.#water) this.add(this.#water);
  }

  /** @param {Frame} frame */
  update(frame) {
    for (const chunk of this.#chunks.children) chunk.visible = false;
    /** @type {(place: number[], away: number) => Chunk | undefined} */
    const want = (place, away) => {
      const [key, load] = [`ground ${place}`, (/** @type {boolean} */ lenient) => () => this.#load(place, lenient)];
      // While it is tried again, a chunk that lacks a shadow stands in for it.
      return frame.want(key, away, load(false)) ?? (frame.stream.hasFailed(key) ? frame.want(`${key} stand-in`, away, load(true)) : undefined);
    };
    /** @type {(place: number[], chunk: Chunk | undefined) => void} */
    const visit = (place, chunk) => {
      if (!chunk) return;
      const away = distanceToBox(frame.eye, chunk.min, chunk.max);
      const finer = place[2] > 1 && away < SPLIT_WITHIN * chunk.side ? quarters(this.terrain, place) : [];
      const loaded = finer.map((quarter) => want(quarter, away));
      if (finer.length > 0 && !loaded.includes(undefined)) finer.forEach((quarter, i) => visit(quarter, loaded[i]));
      else Object.assign(chunk.mesh, { visible: true, castShadow: frame.castShadow, receiveShadow: frame.receiveShadow });
    };
    const whole = coarsest(this.terrain);
    visit(whole, want(whole, -1));
  }

  /** @typedef {{mesh: Mesh, min: number[], max: number[], side: number, dispose: () => void}} Chunk */

  /**
   * @param {number[]} place
   * @param {boolean} lenient
   * @returns {Promise<Chunk>}
   */
  async #load(place, lenient) {
    const { vertices, origin, min, max } = chunkOf(this.terrain, -Infinity, place);
    const [width, depth] = [max[0] - min[0], max[2] - min[2]];
    const picture = await this.#painter.paint([min[0], min[2], max[0], max[2]], place[2] > 1 ? PIXELS : MOST_PIXELS, lenient);
    const uv = new Float32Array(2 * CHUNK_VERTICES);
    for (let i = 0; i < CHUNK_VERTICES; i++) uv.set([vertices[6 * i] / width, vertices[6 * i + 2] / depth], 2 * i);
    const buffer = new InterleavedBuffer(vertices, 6);
    const geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(CHUNK_INDICES, 1))
      .setAttribute("position", new InterleavedBufferAttribute(buffer, 3, 0))
      .setAttribute("normal", new InterleavedBufferAttribute(buffer, 3, 3))
      .setAttribute("uv", new BufferAttribute(uv, 2));
    const map = Object.assign(textureOf([picture]), { colorSpace: SRGBColorSpace, anisotropy: 4 });
    const mesh = new ChunkMesh(geometry, new MeshLambertMaterial({ map }));
    mesh.position.fromArray(origin);
    mesh.visible = false;
    this.#chunks.add(mesh);
    return { mesh, min, max, side: Math.max(width, depth), dispose: () => [geometry, mesh.removeFromParent().material, map].forEach((held) => held.dispose()) };
  }

  /** @override */
  dispose() {
    this.#painter.dispose();
    this.#water?.geometry.dispose();
    this.#water?.material.dispose();
  }
}

/** @param {Manifest} manifest */
function waterOf({ ground: { water_level: level, sea_is_flat: flat = false }, size: [x, z] }) {
  if (level === undefined) return null;
  // The bed of a flat sea is at the water's own level, and the water must win.
  const material = new MeshLambertMaterial({ color: 0x2f7480, transparent: true, opacity: 0.8, polygonOffset: flat, polygonOffsetFactor: -1, polygonOffsetUnits: -4 });
  const water = new Mesh(new PlaneGeometry(x, z, 16, 16).rotateX(-Math.PI / 2), material);
  water.name = "water";
  water.position.set(x / 2, level, z / 2);
  return water;
}
