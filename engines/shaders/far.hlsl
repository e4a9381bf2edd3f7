// far.glsl in HLSL, for shader model 4 or later. That file and docs/far-forest.md explain each function, and a test draws both.
// Include scatter.hlsl first.
#ifndef SCATTER_FAR_HLSL
#define SCATTER_FAR_HLSL

struct ScatterImpostor {
  float3 foot, middle, radii, inherited, tint;
  float4 rotation, shades;
  float reach, spacing, tile, footShade, seed;
};

float4 scatterBytes(uint word) {
  return float4((uint4(word, word, word, word) >> uint4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
}

ScatterImpostor scatterImpostor(uint4 a, uint4 b, uint4 c, uint4 d) {
  ScatterImpostor p;
  p.foot = asfloat(a.xyz);
  p.reach = asfloat(a.w);
  p.middle = asfloat(b.xyz);
  p.spacing = asfloat(b.w);
  p.radii = max(asfloat(c.xyz), 1e-6);
  p.shades = scatterBytes(c.w);
  float3 axis = float3(int3(uint3(d.x << 16, d.x, d.y << 16)) >> 16) / 32767.0;
  p.rotation = float4(axis, sqrt(max(1.0 - dot(axis, axis), 0.0)));
  p.tile = float(d.y >> 16);
  p.inherited = scatterBytes(d.z).rgb;
  p.footShade = scatterBytes(d.z).a;
  p.tint = scatterBytes(d.w).rgb;
  p.seed = scatterBytes(d.w).a;
  return p;
}

float3 scatterTurn(float4 rotation, float3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

float2 scatterFarBand(float d, float seed, float viewDistance, float fadeRange, float farDistance) {
  return float2(scatterFar(d, seed, viewDistance, fadeRange), scatterFar(d, seed, farDistance, 0.1));
}

float3 scatterFarCorner(ScatterImpostor p, float2 corner, float3 camera, float detail, out float2 view) {
  float d = distance(camera, p.foot) / detail, gone = d / p.reach, grown = d / p.spacing;
  float area = clamp(5.0 - 5.0 * gone * gone, 0.0, 1.0) * max(grown * grown, 1.0);
  float3 toCamera = camera - p.middle, sight = normalize(toCamera);
  float tall = pow(max(area, 1e-6), min(1.25 * abs(sight.y), 0.5)), wide = min(area / tall, 2.0 * sqrt(area));

  float3 squeezed = scatterTurn(float4(-p.rotation.xyz, p.rotation.w), sight) / p.radii, toward = normalize(squeezed);
  float azimuth = atan2(toward.x, toward.z + 1e-9);
  view = float2(azimuth / 0.78539816 + 8.0, acos(clamp(toward.y, -1.0, 1.0)) / 0.39269908);
  float3 right = float3(cos(azimuth), 0.0, -sin(azimuth)), up = cross(toward, right);
  float3 offset = scatterTurn(p.rotation, p.radii * (corner.x * wide * right + corner.y * tall * up));

  float nearer = min((max(tall, 1.0) - 0.5) / length(squeezed) / length(toCamera), 0.5);
  return lerp(p.middle + offset - sight * dot(offset, sight), camera, nearer);
}

bool scatterFarDraws(float2 corner, float2 band, float2 fragCoord) {
  float threshold = scatterDither(fragCoord);
  return threshold >= band.x && threshold < band.y && dot(corner, corner) < 1.0;
}

float2 scatterFarUV(float2 corner, float2 view, float tile, float seed, float3 tiles, float2 fragCoord) {
  float2 picture = floor(view + lerp(float2(0.5, 0.3 + 0.4 * seed), scatterDither(fragCoord.yx).xx, 0.25));
  float roll = 0.78539816 * (view.x - picture.x) * cos(0.39269908 * view.y);
  float2 rolled = cos(roll) * corner + sin(roll) * float2(-corner.y, corner.x);
  float2 inTile = float2(fmod(picture.x, 8.0), min(picture.y, 7.0)) + 0.5 + float2(0.5, -0.5) * rolled;
  float row = floor((tile + 0.5) / tiles.x);
  return (float2(tile - row * tiles.x, row) + inTile / 8.0) / tiles.xy;
}

float scatterFarLevel(float2 perX, float2 perY, float3 tiles) {
  float texels = 0.25 * tiles.z * tiles.z * abs(perX.x * perY.y - perX.y * perY.x);
  return min(0.5 * log2(max(texels, 1.0)), log2(tiles.z / 8.0));
}

#endif
