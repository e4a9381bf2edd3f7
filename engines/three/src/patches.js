// The patches of one layer of one region: one geometry and one call each.
import { Box3, BufferAttribute, BufferGeometry, Group, InterleavedBuffer, InterleavedBufferAttribute, Mesh, MeshBasicMaterial, Sphere, Vector3 } from "three";
import { Field, VERTEX_SIZE } from "./core/merge.js";
import { Look } from "./material.js";
/** @import { Texture } from "three" */
/** @import { Layer } from "./core/manifest.js" */
/** @import { Patch } from "./core/patchfile.js" */
/** @import { Stand } from "./core/stand.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Uniforms } from "./material.js" */

/** Shares of the view distance. A patch is made before it is needed, and freed well after. */
export const MADE_AT = 1.1;
const FREED_AT = 1.25;

/** three.js uploads a mesh that has this material, and draws nothing. */
const UPLOAD_ONLY = new MeshBasicMaterial({ visible: false });

export class Patches extends Group {
  /** @type {Map<Patch, Mesh>} */
  #meshes = new Map();
  #layer;
  #looks;

  /**
   * @param {Stand} stand
   * @param {Layer} layer
   * @param {Texture} atlas
   * @param {Uniforms} uniforms
   */
  constructor(stand, layer, atlas, uniforms) {
    super();
    this.stand = stand;
    this.#layer = layer;
    this.position.fromArray(stand.file.offset);
    const own = { ...uniforms, meshOrigin: { value: this.position } };
    this.#looks = (layer.split_alpha ? [0, 0.5] : [0.5]).map((alphaTest) => new Look({ map: atlas, vertexColors: true, alphaTest }, own));
  }

  /**
   * @param {Frame} frame
   * @param {boolean} casts the shadows need those behind the camera too, so three.js culls them
   */
  update(frame, casts) {
    const end = this.#layer.view_distance;
    const material = this.#layer.split_alpha ? this.#looks.map((look) => look.material) : this.#looks[0].material;
    const show = (/** @type {Mesh} */ mesh, /** @type {boolean} */ visible) => {
      mesh.material = material;
      mesh.visible = visible;
      mesh.frustumCulled = mesh.castShadow = casts;
      mesh.receiveShadow = frame.receiveShadow;
      return mesh;
    };
    this.stand.eachPatch(frame, frame.strength, (patch, away, seen) => {
      const visible = away < end && (seen || casts);
      const mesh = this.#meshes.get(patch);
      if (mesh && away <= FREED_AT * end) mesh.userData.used = frame.stream.now;
      if (mesh && frame.stream.isStale(mesh.userData.used)) this.#free(patch, mesh);
      else if (mesh) show(mesh, visible);
      else if (away < MADE_AT * end && patch.indices > 0) {
        frame.later(visible ? away : end + away, () => {
          const made = show(this.#make(patch, frame.hidden), visible);
          made.userData.used = frame.stream.now;
          // Otherwise a turn of the head would upload all that lies behind in one frame.
          if (!visible) Object.assign(made, { visible: true, material: UPLOAD_ONLY });
        });
      }
    });
  }

  /**
   * Hides and shows the plants of a patch.
   * @param {Patch} patch
   * @param {Set<bigint>} hidden
   */
  mark(patch, hidden) {
    const tints = /** @type {InterleavedBufferAttribute | undefined} */ (this.#meshes.get(patch)?.geometry.getAttribute("plantTint"));
    if (!tints) return;
    let vertex = 0;
    for (const { id, shape } of this.stand.file.plants(patch)) {
      const [count, shown] = [this.stand.file.verticesOf(shape), hidden.has(id) ? 0 : 1];
      if (count > 0 && tints.getW(vertex) !== shown) {
        for (let i = 0; i < count; i++) tints.setW(vertex + i, shown);
        tints.needsUpdate = true;
      }
      vertex += count;
    }
  }

  /**
   * @param {Patch} patch
   * @param {Set<bigint>} hidden
   */
  #make(patch, hidden) {
    const { vertices, indices, ...extras } = this.stand.vertices(patch);
    const geometry = geometryOf(vertices, extras).setIndex(new BufferAttribute(indices, 1));
    const [min, max] = [patch.min, patch.max].map((corner) => new Vector3().fromArray(corner).sub(this.position));
    geometry.boundingBox = new Box3(min, max);
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
    if (this.#layer.split_alpha && patch.solidIndices > 0) geometry.addGroup(0, patch.solidIndices, 0);
    if (this.#layer.split_alpha && patch.solidIndices < patch.indices) geometry.addGroup(patch.solidIndices, patch.indices - patch.solidIndices, 1);
    const mesh = this.#looks[0].dress(new Mesh(geometry));
    mesh.matrixWorldNeedsUpdate = true;
    this.add(mesh);
    this.#meshes.set(patch, mesh);
    if (hidden.size > 0) this.mark(patch, hidden);
    return mesh;
  }

  /**
   * @param {Patch} patch
   * @param {Mesh} mesh
   */
  #free(patch, mesh) {
    mesh.removeFromParent().geometry.dispose();
    this.#meshes.delete(patch);
  }

  /** @override */
  dispose() {
    this.removeFromParent();
    for (const [patch, mesh] of this.#meshes) this.#free(patch, mesh);
    for (const look of this.#looks) look.dispose();
  }
}

/**
 * A buffer of three.js holds numbers of one type, so the stored vertices are taken apart.
 * @param {Uint8Array} vertices
 * @param {{bytes: Uint8Array, sway: Float32Array}} extras
 */
function geometryOf(vertices, extras) {
  const stored = new Uint32Array(vertices.buffer, vertices.byteOffset, vertices.length / 4);
  const count = vertices.length / VERTEX_SIZE;
  const copy = (/** @type {number} */ field, /** @type {number} */ words) => {
    const out = new Uint32Array(count * words);
    for (let from = field / 4, to = 0; to < out.length; from += VERTEX_SIZE / 4) for (let i = 0; i < words; i++) out[to++] = stored[from + i];
    return out.buffer;
  };
  const colors = new Uint8Array(copy(Field.TINT, 2));
  for (let i = 0; i < count; i++) colors[8 * i + 3] = vertices[i * VERTEX_SIZE + Field.SEED];
  const [own, more] = [colors, extras.bytes].map((bytes) => new InterleavedBuffer(bytes, 8));
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(copy(Field.POSITION, 3)), 3))
    .setAttribute("normal", new InterleavedBufferAttribute(new InterleavedBuffer(new Int8Array(copy(Field.NORMAL, 1)), 4), 3, 0, true))
    .setAttribute("uv", new BufferAttribute(new Uint16Array(copy(Field.UV, 1)), 2, true))
    .setAttribute("color", new InterleavedBufferAttribute(own, 3, 0, true))
    .setAttribute("plantSeed", new InterleavedBufferAttribute(own, 1, 3, true))
    .setAttribute("plantGround", new InterleavedBufferAttribute(own, 4, 4, true))
    .setAttribute("plantFoot", new BufferAttribute(new Float32Array(copy(Field.FOOT, 3)), 3))
    .setAttribute("plantTint", new InterleavedBufferAttribute(more, 4, 0, true))
    .setAttribute("plantShades", new InterleavedBufferAttribute(more, 4, 4, true))
    .setAttribute("plantSway", new BufferAttribute(extras.sway, 3));
}
