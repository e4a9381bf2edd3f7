// A kind's file of pieces, and the materials in which its pieces look as the whole thing did.
import { Color, DoubleSide, Group, Mesh, MeshLambertMaterial, SRGBColorSpace, Vector4 } from "three";
import { alphaTestOf, readLooks } from "./core/glb.js";
import { Recent } from "./stream.js";
import { Textures } from "./textures.js";
/** @import { BufferGeometry, Object3D, Texture, WebGLProgramParametersWithUniforms } from "three" */
/** @import { Build } from "./build.js" */
/** @import { Look } from "./core/glb.js" */
/** @import { Model } from "./strike.js" */
/** @import { Thing } from "./things.js" */

/** @typedef {{geometry: BufferGeometry, look: Look & {map: Texture | null}}} Primitive */
/** @typedef {{model: Model, meshes: Primitive[][]}} PiecesFile */

/** What the pieces of one build share. It goes when the build is disposed of. */
class Store {
  /** @type {Recent<string, PiecesFile>} */
  files = new Recent(Infinity);
  /** @type {Set<BufferGeometry>} */
  geometries = new Set();

  /** @param {Build} build */
  constructor(build) {
    this.textures = new Textures((name) => build.read(name));
    build.addEventListener(/** @type {any} */ ("dispose"), () => {
      for (const geometry of this.geometries) geometry.dispose();
      this.textures.dispose();
      stores.delete(build);
    });
  }
}

/** @type {WeakMap<Build, Store>} */
const stores = new WeakMap();

/**
 * @param {Build} build
 * @param {string} name
 */
export function loadPieces(build, name) {
  const store = stores.get(build) ?? new Store(build);
  stores.set(build, store);
  return store.files.get(name, async () => parse(store, name, await build.read(name)));
}

/**
 * @param {Store} store
 * @param {string} name
 * @param {ArrayBuffer} buffer
 * @returns {Promise<PiecesFile>}
 */
async function parse(store, name, buffer) {
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js"); // so a game that breaks nothing does not load it
  // The textures are made below, with the mip levels that keep leaves from thinning.
  const loader = new GLTFLoader().register(() => ({ name: "scatter", loadTexture: () => Promise.resolve(/** @type {any} */ (null)) }));
  const { parser } = await loader.parseAsync(buffer, "");
  const { nodes } = parser.json;
  const model = /** @type {Model | undefined} */ (nodes.at(-1).extras?.scatter);
  if (model?.version !== 1) throw new Error(`${name}: these pieces are of version ${model?.version}, and this runtime reads version 1; upgrade it`);
  const looks = await Promise.all(readLooks(buffer).map(async (look) => ({ ...look, map: await store.textures.of(name, look) })));
  for (const { map } of looks) if (map) map.colorSpace = SRGBColorSpace;
  const primitivesOf = async (/** @type {number} */ index) => {
    // The loader hangs a piece's children on its mesh, and marks them with their nodes.
    const mesh = /** @type {Object3D} */ (await parser.getDependency("mesh", index));
    const own = /** @type {Mesh[]} */ (mesh instanceof Mesh ? [mesh] : mesh.children.filter((child) => parser.associations.get(child)?.nodes === undefined));
    for (const { geometry } of own) store.geometries.add(geometry);
    return own.map(({ geometry }, i) => ({ geometry, look: looks[parser.json.meshes[index].primitives[i].material] }));
  };
  return { model, meshes: await Promise.all(model.pieces.map((_, id) => primitivesOf(nodes[id].mesh))) };
}

/** One thing's materials: each of the file's in the thing's tint and ground colour, and in the shade of each quarter of its height. */
export class Wardrobe {
  /** @type {Map<Primitive["look"], MeshLambertMaterial[]>} */
  #materials = new Map();
  #height;
  #quarters;
  #shadows;

  /**
   * @param {Build} build
   * @param {Thing} thing
   */
  constructor({ manifest, castShadow, receiveShadow, bakedShadow }, { layer, kind, tint, ground, shades }) {
    const color = (/** @type {number[]} */ [r, g, b]) => new Color().setRGB(r / 255, g / 255, b / 255, SRGBColorSpace);
    const lightIn = (/** @type {number} */ shade) => manifest.sun.shadow.map((dark) => Math.max(255 + ((dark - 255) * shade) / 255, 1));
    const blend = manifest.layers.find(({ name }) => name === layer)?.ground_blend ?? 0;
    this.#height = kind.max?.[1] || 1;
    this.#quarters = shades.map((shade) => {
      const light = lightIn(bakedShadow ? shade : 0);
      const inherited = lightIn(ground[3]).map((atFoot, i) => Math.min((ground[i] * light[i]) / atFoot / 255, 1)); // as scatterReshade
      return { light: color(light).multiply(color(tint)), ground: new Vector4(...inherited, blend) };
    });
    this.#shadows = { castShadow, receiveShadow };
  }

  /**
   * @param {Primitive[]} primitives
   * @param {number[]} center of their piece
   */
  dress(primitives, center) {
    const quarter = Math.max(0, Math.min(3, Math.floor((4 * center[1]) / this.#height)));
    return new Group().add(...primitives.map((primitive) => Object.assign(new Mesh(primitive.geometry, this.#material(primitive, quarter)), this.#shadows)));
  }

  /**
   * @param {Primitive} primitive
   * @param {number} quarter
   */
  #material({ geometry, look }, quarter) {
    const [made, vertexColors] = [this.#materials.get(look) ?? [], geometry.hasAttribute("color")];
    this.#materials.set(look, made);
    const { light, ground } = this.#quarters[quarter];
    return (made[2 * quarter + Number(vertexColors)] ??= Object.assign(
      new MeshLambertMaterial({ map: look.map, vertexColors, color: new Color().fromArray(look.color).multiply(light), alphaTest: alphaTestOf(look), side: DoubleSide }),
      { onBeforeCompile: (/** @type {WebGLProgramParametersWithUniforms} */ shader) => shadeAsWhole(shader, ground) },
    ));
  }

  dispose() {
    for (const made of this.#materials.values()) made.forEach((material) => material.dispose());
  }
}

/**
 * Mixes in the ground's colour, and lights leaves alike from both sides, as on the whole plant.
 * @param {WebGLProgramParametersWithUniforms} shader
 * @param {Vector4} ground sRGB, and its share
 */
function shadeAsWhole(shader, ground) {
  shader.uniforms.ground = { value: ground };
  shader.fragmentShader = `uniform vec4 ground;\n${shader.fragmentShader}`.replace(
    "#include <normal_fragment_begin>",
    "diffuseColor.rgb = sRGBTransferEOTF(mix(sRGBTransferOETF(diffuseColor), ground, ground.a)).rgb;\n#undef DOUBLE_SIDED\n#include <normal_fragment_begin>",
  );
}
