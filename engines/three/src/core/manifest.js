// The parts of manifest.json that a game needs. docs/build-format.md has them all.

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {number[]} size x and z, in metres
 * @property {number[]} [origin] the world's x and z at the level's corner, which every place in a build counts from
 * @property {boolean} mirrored the level is left-handed, so the picture is flipped
 * @property {{heights: Grid, wraps: boolean, water_level?: number, sea_is_flat?: boolean, colors?: Grid, map?: Grid}} ground
 * @property {{name: string, color: number[]}[]} materials
 * @property {{direction: number[], shadow: number[], texel: number}} sun
 * @property {Wind} [wind]
 * @property {Layer[]} layers
 * @property {Placed[]} objects
 * @property {Zone[] | null} zones
 * @property {Region[]} regions
 */

/** @typedef {{direction: number[], strength: number}} Wind the direction is the x and z that it blows toward */

/**
 * What a game needs of a kind or an object, besides its look.
 * @typedef {object} InGame
 * @property {string} [variant]
 * @property {string} [asset]
 * @property {Record<string, string>} [properties]
 * @property {{type: "capsule" | "hull" | "mesh", at?: number[], radius?: number, height?: number, soft_below?: number, points?: number[][], mesh?: string, mesh_key?: string}[]} [colliders]
 * @property {string} [pieces]
 */

/** @typedef {InGame & {name: string, mesh: string, at: number[], rotation: number[], scale: number, min?: number[], max?: number[]}} Placed an object: a mesh that is no plant */

/** @typedef {{kind: string, geometry: {type: string, coordinates: any}, width?: number, radius?: number, material?: number, layer?: string}} Zone */

/** @typedef {{file: string, columns: number, rows: number}} Grid raw values, row by row */

/**
 * @typedef {object} Layer
 * @property {string} name any text; it says nothing of how the layer behaves
 * @property {"overgrowth" | "undergrowth"} like
 * @property {number} view_distance
 * @property {number} close_distance
 * @property {number} [far_distance]
 * @property {Far} [far]
 * @property {number} fade_range
 * @property {number} ground_blend
 * @property {boolean} split_alpha
 * @property {number} density
 * @property {Grid} [map]
 * @property {string[]} atlas its mip levels, the largest first
 * @property {Species[]} kinds a plant's shape indexes this
 */

/** @typedef {{impostors: string[], normals: string[], columns: number, rows: number, side: number, detail: number}} Far a far forest's atlases */

/**
 * One of a layer's kinds. Variants and entries of a script share a name.
 * @typedef {InGame & {name: string, high: string, min: number[], max: number[], lods?: {mesh: string, from: number}[], wind?: {bend: number, flutter: number}}} Species
 */

/**
 * @typedef {object} Region
 * @property {number[]} texels its part of the level's shadow: x0, z0, x1, z1
 * @property {string} [shadow]
 * @property {Part[]} parts one for each layer
 */

/** @typedef {{file?: string, tints?: string, shades?: string, far?: string, area?: number[], tallies?: {plants?: number}[]}} Part */

/**
 * What a layer's `like` decides. One that shrinks goes into the ground's colour far away, where another dissolves.
 * Ground cover is too small and too many to draw on a map from afar, to pick, or to cast a shadow.
 */
const TRAITS = {
  overgrowth: { shrinks: false, groundCover: false },
  undergrowth: { shrinks: true, groundCover: true },
};

/** @param {Layer} layer */
export function traitsOf(layer) {
  return TRAITS[layer.like];
}

/**
 * Reads a manifest, and adds the fields that a build with only overgrowth and undergrowth may lack.
 * @param {string} text
 * @returns {Manifest}
 */
export function readManifest(text) {
  // A server may answer any address with a page of its own.
  const manifest = text.startsWith("{") ? JSON.parse(text) : null;
  if (manifest?.format !== "scatter-build") throw new Error("not the manifest of a build");
  if (manifest.version !== 1) throw new Error("made by a newer scatter; upgrade this reader");
  if (manifest.shard) throw new Error("only a shard of a build; join the shards with scatter merge");
  manifest.objects ??= [];
  for (const layer of (manifest.layers ??= [])) {
    layer.atlas ??= [];
    layer.kinds ??= [];
    if (!layer.like) [layer.like, manifest.ground.map] = [layer.name, layer.map ?? manifest.ground.map];
  }
  return manifest;
}
