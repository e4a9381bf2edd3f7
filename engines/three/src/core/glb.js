// Reads the GLB files of a build: one mesh, whose parts share tightly packed vertices. It is no general glTF reader.

const CLAMP_TO_EDGE = 33071;
const UNSIGNED_SHORT = 5123;

/**
 * @typedef {object} Mesh
 * @property {Record<string, Float32Array | undefined>} attributes by their glTF names
 * @property {number} vertices
 * @property {number[]} min its bounds
 * @property {number[]} max
 * @property {number} radius about its origin
 * @property {Part[]} parts
 */

/**
 * A material.
 * @typedef {object} Look
 * @property {number[]} color linear RGBA
 * @property {number} cutoff the least alpha of its image that is no hole; 0 if it is solid
 * @property {{name: string, bytes?: ArrayBuffer} | null} image without bytes, its name is that of a file of the build
 * @property {boolean[]} clamp along U and V
 */

/** @typedef {Look & {indices: Uint16Array | Uint32Array}} Part */

/** @param {ArrayBuffer} buffer */
function open(buffer) {
  const jsonSize = new DataView(buffer).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 20, jsonSize)));
  const bytesOf = (/** @type {{bufferView: number}} */ user) => {
    const { byteOffset = 0, byteLength } = gltf.bufferViews[user.bufferView];
    return buffer.slice(28 + jsonSize + byteOffset, 28 + jsonSize + byteOffset + byteLength);
  };
  /** @type {(material: any) => Look} */
  const lookOf = ({ pbrMetallicRoughness: pbr, alphaMode = "OPAQUE", alphaCutoff = 0.5 }) => {
    const texture = pbr.baseColorTexture && gltf.textures[pbr.baseColorTexture.index];
    const sampler = texture ? gltf.samplers[texture.sampler] : {};
    const image = texture && gltf.images[texture.source];
    const color = pbr.baseColorFactor ?? [1, 1, 1, 1];
    return {
      color,
      cutoff: alphaMode === "OPAQUE" ? 0 : alphaCutoff / Math.max(color[3], 1e-6),
      image: !image ? null : image.uri ? { name: image.uri } : { name: String(texture.source), bytes: bytesOf(image) },
      clamp: [sampler.wrapS === CLAMP_TO_EDGE, sampler.wrapT === CLAMP_TO_EDGE],
    };
  };
  return { gltf, bytesOf, lookOf };
}

/**
 * Returns the materials of any of a build's GLB files.
 * @param {ArrayBuffer} buffer
 * @returns {Look[]}
 */
export function readLooks(buffer) {
  const { gltf, lookOf } = open(buffer);
  return gltf.materials.map(lookOf);
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Mesh}
 */
export function readGLB(buffer) {
  const { gltf, bytesOf, lookOf } = open(buffer);
  /** @type {{attributes: Record<string, number>, indices: number, material: number}[]} */
  const primitives = gltf.meshes[0].primitives;
  const attributes = Object.entries(primitives[0].attributes).map(([name, i]) => [name, new Float32Array(bytesOf(gltf.accessors[i]))]);
  const { min, max, count } = gltf.accessors[primitives[0].attributes.POSITION];

  const parts = primitives.map((primitive) => {
    const indices = gltf.accessors[primitive.indices];
    return { ...lookOf(gltf.materials[primitive.material]), indices: new (indices.componentType === UNSIGNED_SHORT ? Uint16Array : Uint32Array)(bytesOf(indices)) };
  });
  const radius = Math.hypot(...[0, 1, 2].map((axis) => Math.max(-min[axis], max[axis])));
  return { attributes: Object.fromEntries(attributes), vertices: count, min, max, radius, parts };
}

/**
 * Returns the alpha at which to cut a part whose texture is from partLevels.
 * @param {Look} part
 */
export function alphaTestOf({ image, cutoff }) {
  return image && cutoff > 0 ? 0.5 : cutoff;
}

/**
 * Returns a text that is the same for parts that can share a texture, whichever meshes they are of.
 * @param {string} glb the name of the part's file
 * @param {Look} part
 */
export function textureKey(glb, { image, cutoff, clamp }) {
  return image ? [image.bytes && glb, image.name, cutoff, clamp].join() : "no texture";
}
