import { ClampToEdgeWrapping, RepeatWrapping, Texture } from "three";
import { textureKey } from "./core/glb.js";
import { decodeImage, partLevels } from "./core/picture.js";
import { Recent } from "./stream.js";
/** @import { Look } from "./core/glb.js" */

/**
 * Makes a texture that frees its pictures when it is disposed of.
 * @param {(ImageBitmap | ImageData)[]} levels with only one, the GPU makes the others
 * @param {boolean[]} clamp along U and V
 */
export function textureOf(levels, clamp = [true, true]) {
  const [wrapS, wrapT] = clamp.map((clamped) => (clamped ? ClampToEdgeWrapping : RepeatWrapping));
  const texture = Object.assign(new Texture(levels[0]), { wrapS, wrapT, flipY: false, needsUpdate: true });
  if (levels.length > 1) Object.assign(texture, { mipmaps: levels, generateMipmaps: false });
  texture.addEventListener("dispose", () => levels.forEach((level) => "close" in level && level.close()));
  return texture;
}

/**
 * Loads an atlas with its own mip levels. Ones that the GPU made would thin the distant crowns.
 * @param {string[]} names
 * @param {(name: string) => Promise<ArrayBuffer>} read
 */
export async function loadAtlas(names, read) {
  return textureOf(await Promise.all(names.map(async (name) => decodeImage(await read(name)))));
}

/** The textures of meshes. A picture that several of them wear is on the GPU once. */
export class Textures {
  /** @type {Recent<string, Texture>} */
  #loaded = new Recent(Infinity);
  #read;

  /** @param {(name: string) => Promise<ArrayBuffer>} read */
  constructor(read) {
    this.#read = read;
  }

  /**
   * @param {string} glb
   * @param {Look} part
   */
  of(glb, part) {
    const { image, cutoff, clamp } = part;
    return image && this.#loaded.get(textureKey(glb, part), async () => textureOf(await partLevels(image, cutoff, this.#read), clamp));
  }

  dispose() {
    for (const texture of this.#loaded.values()) texture.dispose();
    this.#loaded.clear();
  }
}
