// How scatter's far forest is drawn: one quad for each plant. docs/far-forest.md explains each function.
// GLSL ES 3.00 or GLSL 3.30, for either stage. Include scatter.glsl first.

struct ScatterImpostor {
  vec3 foot, middle, radii, inherited, tint;
  vec4 rotation, shades;
  float reach, spacing, tile, footShade, seed;
};

vec4 scatterBytes(highp uint word) {
  return vec4((uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
}

// a to d are the 64 bytes of a plant in a .far file.
ScatterImpostor scatterImpostor(highp uvec4 a, highp uvec4 b, highp uvec4 c, highp uvec4 d) {
  ScatterImpostor p;
  p.foot = uintBitsToFloat(a.xyz);
  p.reach = uintBitsToFloat(a.w);
  p.middle = uintBitsToFloat(b.xyz);
  p.spacing = uintBitsToFloat(b.w);
  p.radii = max(uintBitsToFloat(c.xyz), 1e-6);
  p.shades = scatterBytes(c.w);
  vec3 axis = vec3(ivec3(uvec3(d.x << 16, d.x, d.y << 16)) >> 16) / 32767.0;
  p.rotation = vec4(axis, sqrt(max(1.0 - dot(axis, axis), 0.0)));
  p.tile = float(d.y >> 16);
  p.inherited = scatterBytes(d.z).rgb;
  p.footShade = scatterBytes(d.z).a;
  p.tint = scatterBytes(d.w).rgb;
  p.seed = scatterBytes(d.w).a;
  return p;
}

vec3 scatterTurn(vec4 rotation, vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// An impostor draws the pixels whose dither is at least x and under y: those that its patch has given up.
vec2 scatterFarBand(float d, float seed, float viewDistance, float fadeRange, float farDistance) {
  return vec2(scatterFar(d, seed, viewDistance, fadeRange), scatterFar(d, seed, farDistance, 0.1));
}

// Where a corner of a plant's quad is. corner is -1 or 1, rightward and upward. view gets the place among the tile's pictures.
vec3 scatterFarCorner(ScatterImpostor p, vec2 corner, vec3 camera, float detail, out vec2 view) {
  // Plants that stay grow to cover for those that have left, but not in height when seen from the side, which would lift the skyline.
  float d = distance(camera, p.foot) / detail, gone = d / p.reach, grown = d / p.spacing;
  float area = clamp(5.0 - 5.0 * gone * gone, 0.0, 1.0) * max(grown * grown, 1.0);
  vec3 toCamera = camera - p.middle, sight = normalize(toCamera);
  float tall = pow(max(area, 1e-6), min(1.25 * abs(sight.y), 0.5)), wide = min(area / tall, 2.0 * sqrt(area));

  // The pictures show the plant squeezed into a ball of radius 1.
  vec3 squeezed = scatterTurn(vec4(-p.rotation.xyz, p.rotation.w), sight) / p.radii, toward = normalize(squeezed);
  float azimuth = atan(toward.x, toward.z + 1e-9);
  view = vec2(azimuth / 0.78539816 + 8.0, acos(clamp(toward.y, -1.0, 1.0)) / 0.39269908);
  vec3 right = vec3(cos(azimuth), 0.0, -sin(azimuth)), up = cross(toward, right);
  vec3 offset = scatterTurn(p.rotation, p.radii * (corner.x * wide * right + corner.y * tall * up));

  // The quad faces the camera from about where the plant's near side is, so that the ground does not cut it.
  float nearer = min((max(tall, 1.0) - 0.5) / length(squeezed) / length(toCamera), 0.5);
  return mix(p.middle + offset - sight * dot(offset, sight), camera, nearer);
}

// Whether a pixel is the impostor's, if its texel is no hole.
bool scatterFarDraws(vec2 corner, vec2 band, vec2 fragCoord) {
  float threshold = scatterDither(fragCoord);
  return threshold >= band.x && threshold < band.y && dot(corner, corner) < 1.0;
}

// Where to read both atlases. tiles is the manifest's columns, rows and side.
vec2 scatterFarUV(vec2 corner, vec2 view, float tile, float seed, vec3 tiles, vec2 fragCoord) {
  // One picture dissolves into the next. Each plant changes its row at its own angle, so no ring follows the camera.
  vec2 picture = floor(view + mix(vec2(0.5, 0.3 + 0.4 * seed), vec2(scatterDither(fragCoord.yx)), 0.25));
  float roll = 0.78539816 * (view.x - picture.x) * cos(0.39269908 * view.y);
  vec2 rolled = cos(roll) * corner + sin(roll) * vec2(-corner.y, corner.x);
  vec2 inTile = vec2(mod(picture.x, 8.0), min(picture.y, 7.0)) + 0.5 + vec2(0.5, -0.5) * rolled;
  float row = floor((tile + 0.5) / tiles.x); // a GPU's division may fall just short of a whole number
  return (vec2(tile - row * tiles.x, row) + inTile / 8.0) / tiles.xy;
}

// Which mip level to read, given dFdx(corner) and dFdy(corner). A picture is never read smaller than 8 texels.
float scatterFarLevel(vec2 perX, vec2 perY, vec3 tiles) {
  float texels = 0.25 * tiles.z * tiles.z * abs(perX.x * perY.y - perX.y * perY.x);
  return min(0.5 * log2(max(texels, 1.0)), log2(tiles.z / 8.0));
}
