// Paints a picture of any part of the ground: its colour, its paint zones and its baked shadow.
import { colored, paint } from "./core/paint.js";
import { decodeImage } from "./core/picture.js";
import { Recent } from "./stream.js";
/** @import { Manifest } from "./core/manifest.js" */

/** A picture that covers more regions than this is seen from too far to be worth their shadows' files. */
const MOST_SHADOWS = 64;
const LARGEST_PICTURE = 8192;

export class GroundPainter {
  /** @type {Recent<string, ImageBitmap>} */
  #shadows = new Recent(MOST_SHADOWS);
  /** @type {Recent<null, ImageBitmap>} */
  #colors = new Recent(1);
  #manifest;
  #shaded;
  #read;

  /**
   * @param {Manifest} manifest
   * @param {boolean} shaded
   * @param {(name: string) => Promise<ArrayBuffer>} read
   */
  constructor(manifest, shaded, read) {
    this.#manifest = manifest;
    this.#shaded = shaded;
    this.#read = read;
  }

  /**
   * @param {number[]} area x0, z0, x1, z1
   * @param {number} most pixels along a side
   * @param {boolean} lenient leaves out the shadows whose files fail
   */
  async paint(area, most, lenient) {
    const { ground, materials, size, sun, zones } = this.#manifest;
    // The shadow is put together on its own grid, and a texel wider, so that it is as smooth across an edge as elsewhere.
    const texels = area.map((at, i) => (i < 2 ? Math.floor(at / sun.texel) - 1 : Math.ceil(at / sun.texel) + 1));
    const [x0, z0, x1, z1] = texels.map((texel) => texel * sun.texel);
    const [colors, shadows] = await Promise.all([this.#colors.get(null, () => this.#loadColors()), this.#shadowsIn([x0, z0, x1, z1], lenient)]);
    const pixels = [0, 1].map((axis) => Math.min(Math.ceil((area[axis + 2] - area[axis]) / Math.min(sun.texel, 0.25)), most));
    const pen = penOver(area, pixels);
    pen.drawImage(colors, 0, 0, size[0], size[1]);
    for (const zone of zones ?? []) if (zone.kind === "paint" && !ground.colors) paint(pen, zone, `rgb(${materials[zone.material ?? 0].color.join()})`);
    if (shadows.length > 0) {
      pen.globalCompositeOperation = "multiply";
      const grid = [0, 1].map((axis) => Math.min(texels[axis + 2] - texels[axis], most + 2));
      pen.drawImage(this.#light([x0, z0, x1, z1], grid, shadows), x0, z0, x1 - x0, z1 - z0);
    }
    return pen.canvas.transferToImageBitmap();
  }

  dispose() {
    this.#shadows.clear();
    this.#colors.clear();
  }

  async #loadColors() {
    const { ground, materials } = this.#manifest;
    const grid = ground.colors ?? ground.map;
    const bytes = new Uint8Array(grid ? await this.#read(grid.file) : new ArrayBuffer(1));
    return createImageBitmap(colored(bytes, grid ?? { columns: 1, rows: 1 }, materials.map(({ color }) => color), LARGEST_PICTURE));
  }

  /**
   * @param {number[]} area
   * @param {boolean} lenient
   */
  async #shadowsIn(area, lenient) {
    const { regions, sun } = this.#manifest;
    const tiles = regions.flatMap(({ shadow, texels }) => {
      const [x0, z0, x1, z1] = texels.map((texel) => texel * sun.texel);
      return this.#shaded && shadow && x0 < area[2] && z0 < area[3] && x1 > area[0] && z1 > area[1] ? [{ shadow, x0, z0, x1, z1 }] : [];
    });
    const load = (/** @type {string} */ name) => this.#shadows.get(name, async () => decodeImage(await this.#read(name)));
    const loads = (tiles.length > MOST_SHADOWS ? [] : tiles).map(async (tile) => ({ ...tile, picture: await load(tile.shadow) }));
    return lenient ? (await Promise.allSettled(loads)).flatMap((one) => (one.status === "fulfilled" ? [one.value] : [])) : Promise.all(loads);
  }

  /**
   * Returns what the colour is multiplied by: 1 − shade × (1 − the shadow's colour).
   * @param {number[]} area
   * @param {number[]} pixels
   * @param {{picture: ImageBitmap, x0: number, z0: number, x1: number, z1: number}[]} shadows
   */
  #light(area, pixels, shadows) {
    const pen = penOver(area, pixels);
    const cover = (/** @type {GlobalCompositeOperation} */ globalCompositeOperation, /** @type {number[]} */ color) =>
      Object.assign(pen, { globalCompositeOperation, fillStyle: `rgb(${color.join()})` }).fillRect(area[0] - 1, area[1] - 1, area[2] - area[0] + 2, area[3] - area[1] + 2);
    cover("source-over", [0, 0, 0]);
    // Added, so that two tiles that share a pixel leave no seam.
    pen.globalCompositeOperation = "lighter";
    for (const { picture, x0, z0, x1, z1 } of shadows) pen.drawImage(picture, x0, z0, x1 - x0, z1 - z0);
    cover("multiply", this.#manifest.sun.shadow.map((byte) => 255 - byte));
    cover("difference", [255, 255, 255]);
    return pen.canvas;
  }
}

/**
 * Returns a pen that counts in the level's metres.
 * @param {number[]} area
 * @param {number[]} pixels
 */
function penOver([x0, z0, x1, z1], [width, height]) {
  // These pictures are small, and a canvas on the GPU would wait for the game's frames.
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }));
  pen.scale(width / (x1 - x0), height / (z1 - z0));
  pen.translate(-x0, -z0);
  pen.imageSmoothingQuality = "medium";
  return pen;
}
