// A tile's ground, which turns into its parent's with distance; or with WATER or SOLID a mesh on that tile;
// or with OPEN_SEA the sea around an island.
uniform sampler2D heights, light, cover, wet;
uniform sampler2D coarseHeights, coarseLight, coarseCover, coarseWet;
uniform vec2 corner;    // within the parent, in its cells
uniform vec4 edges;     // of the map, in cells: west, north, east and south
uniform vec4 quarters;  // 1 for each that this tile shows
uniform float spacing, reach, leastMorph, slack;
uniform vec3 palette[9];
uniform float sea, perDepth, openDepth, paletteBase, paletteScale, hasBeach, hasCliffs, grain, floorLevel;
varying vec2 cell;
varying float morph, height, isWall;
varying vec4 ownColor;

float sampleOf(sampler2D from, vec2 at) {
  return texelFetch(from, ivec2(at) + BORDER, 0).r;
}

// On the triangles of a lattice with `stride` cells between its vertices.
float heightOn(sampler2D from, vec2 at, float stride) {
  vec2 first = floor(at / stride) * stride, t = (at - first) / stride;
  float east = sampleOf(from, first + vec2(stride, 0)), south = sampleOf(from, first + vec2(0, stride));
  float past = step(1.0, t.x + t.y), own = sampleOf(from, first + past * stride);
  t = mix(t, 1.0 - t.yx, past);
  return own + t.x * (east - own) + t.y * (south - own);
}

#ifdef IS_VERTEX
attribute vec4 paint;

float morphAt(vec3 place) {
  return max(smoothstep(reach * (1.0 - MORPH_SHARE), reach, distanceOf(awayFromEye(place))), leastMorph);
}

void main() {
  isWall = 0.0;
#if defined OPEN_SEA
  cell = vec2(0);
  morph = 0.0;
  height = sea;
  putAt(position, NEARER);
#elif defined WATER || defined SOLID
  cell = position.xz / spacing;
  morph = morphAt(position);
  height = position.y;
  ownColor = paint;
  putAt(position, NEARER);
#else
  // The lattice is in cells, and its skirt has a height of 1.
  cell = min(position.xz, edges.zw);
  vec3 place = vec3(cell.x, 0, cell.y) * spacing;
  morph = morphAt(place);
  height = mix(heightOn(heights, cell, STRIDE), heightOn(coarseHeights, corner + cell / 2.0, STRIDE), morph);
  place.y = max(height, sea);
  bool isRim = openDepth == 0.0 && (any(equal(cell, edges.xy)) || any(equal(cell, edges.zw)));
  if (position.y > 0.0) place.y = isRim ? floorLevel : max(place.y - 8.0 * spacing, floorLevel);
  isWall = isRim ? position.y : 0.0;
  putAt(place, 0.0);
#endif
}
#else
const vec3 SAND = vec3(0.84, 0.77, 0.59), ROCK = vec3(0.57, 0.54, 0.50), SEABED = vec3(0.56, 0.58, 0.42);
const vec3 SHALLOWS = vec3(0.030, 0.290, 0.360), DEEPS = vec3(0.006, 0.045, 0.125), ABSORBED = vec3(22, 9, 8);
const vec3 NEAR_SHALLOWS = vec3(0.030, 0.150, 0.150);
// Rivers and lakes are seldom deep, yet must read as water.
const float RIVER_DEPTH = 0.3;

struct Ground {
  float sun, sky, wet;
  vec2 slope;
  vec4 cover; // premultiplied
};

vec2 uvOf(vec2 at) {
  return (at + float(BORDER) + 0.5) / SIDE;
}

// `fray` moves the colors a little, in meters, so that their borders show no cells.
Ground groundHere(vec2 fray) {
  vec2 frayed = cell + clamp(fray / spacing, -2.0, 2.0);
  vec4 lit = mix(texture2D(light, uvOf(cell)), texture2D(coarseLight, uvOf(corner + cell / 2.0)), morph);
  vec2 root = lit.xy * (255.0 / 127.0) - 1.0, own = uvOf(frayed), coarse = uvOf(corner + frayed / 2.0);
  return Ground(lit.z, 1.0 / (1.0 + lit.w + lit.w * lit.w),
                mix(texture2D(wet, own).a, texture2D(coarseWet, coarse).a, morph),
                root * abs(root) / max(1.0 - root * root, 0.01),
                mix(texture2D(cover, own), texture2D(coarseCover, coarse), morph));
}

vec3 paletteColor(float steepness) {
  float stops = clamp((height - paletteBase) * paletteScale, 0.0, 7.999);
  vec3 color = mix(palette[int(stops)], palette[int(stops) + 1], fract(stops));
  color = mix(color, SAND, hasBeach * clamp((0.07 - stops) / 0.05, 0.0, 1.0));
  return mix(color, ROCK, hasCliffs * clamp((steepness - 0.5) / 0.6, 0.0, 1.0));
}

vec3 lightOnGround(Ground g, vec2 bumps) {
  vec3 normal = normalize(vec3(bumps.x - g.slope.x, 1.0, bumps.y - g.slope.y));
  float direct = max(dot(normal, toSun), 0.0) * g.sun * (0.85 + 0.15 * g.sky);
  return sunLight * direct + skyLight * g.sky * (1.0 + 0.35 * dot(normal.xz, toSun.xz));
}

// `depth` is in units of perDepth. Reflection follows Schlick (1994).
vec3 waterColor(Ground g, vec3 bed, vec2 waves, float depth, float foam) {
  vec3 onWater = sunLight * toSun.y * (0.35 + 0.65 * g.sun) + skyLight, toward = normalize(fromEye);
  vec3 shallows = mix(NEAR_SHALLOWS, SHALLOWS, smoothstep(0.0, 600.0, above));
  vec3 body = mix(DEEPS, shallows, 1.0 / (1.0 + 2.0 * depth + 3.0 * depth * depth)), murk = 1.0 + ABSORBED * depth;
  vec3 color = mix(body * onWater * (1.0 + 0.25 * waves.x), bed, 0.85 / (murk * murk));
  vec3 normal = normalize(vec3(0.16 * waves - 0.05 * toward.xz, 1.0).xzy), mirrored = reflect(toward, normal);
  float fresnel = mix(0.02, 0.85, pow(1.0 - clamp(-dot(toward, normal), 0.0, 1.0), 5.0));
  float glitter = g.sun * pow(max(dot(mirrored, toSun), 0.0), 250.0);
  return mix(mix(color, clearSky(mirrored), fresnel) + glitter * sunLight, onWater, foam);
}

vec3 wallColor(vec3 normal) {
  float level = fromEye.y + eye.y, down = (height - level) / max(height - floorLevel, 1e-6);
  vec3 soil = mix(vec3(0.26, 0.17, 0.11), vec3(0.05, 0.035, 0.03), sqrt(clamp(down, 0.0, 1.0)));
  vec3 water = mix(DEEPS, SHALLOWS, 1.0 / (1.0 + 4.0 * max(sea - level, 0.0) * perDepth));
  return (down < 0.0 && level < sea ? water : soil) * (0.75 + 0.4 * dot(normal, toSun));
}

void main() {
  vec3 place = eye + fromEye, normal = facing();
  // On a cliff the pattern is upright, or it would run down in streaks.
  vec3 lean = abs(normal);
  vec3 at = spotAt(lean.y > 0.55 ? place.xz : lean.x > lean.z ? place.zy : place.xy);
  vec2 fine = mottle(at, 0.0625), small = mottle(at, 0.25), middle = mottle(at, 1.0), large = mottle(at, 4.0);
  vec2 broad = mottle(at, 32.0), waves = 0.6 * small + middle + 0.7 * large + 0.5 * broad;
  float pixel = length(fromEye) / focal;
#ifdef OPEN_SEA
  Ground g = Ground(1.0, 1.0, 0.0, vec2(0), vec4(0));
#else
  Ground g = groundHere(0.5 * small + middle + large * min(spacing, 2.0));
#endif
#if defined WATER || defined SOLID
  // Neighbors overlap by a pixel, or a line would show between them.
  vec2 reaches = CELLS / 4.0 + fwidth(cell);
  vec2 first = step(abs(cell - 0.25 * CELLS), reaches), second = step(abs(cell - 0.75 * CELLS), reaches);
  if (dot(quarters, vec4(first.x, second.x, first.x, second.x) * vec4(first.yy, second.yy)) == 0.0) discard;
#endif
#ifdef SOLID
  g.slope = -normal.xz / max(abs(normal.y), 0.02);
  g.cover = mix(g.cover, vec4(ownColor.rgb, 1.0), ownColor.a);
  g.wet = 0.0;
#endif
  float steepness = length(g.slope);
  vec3 color = paletteColor(steepness) * (1.0 - g.cover.a) + g.cover.rgb;
  // Snow and sand are smoother than grass and rock.
  float roughness = (0.45 + grain) * (1.1 - color.g);
#ifdef SOLID
  roughness *= 1.0 - 0.7 * ownColor.a;
#endif
  vec2 specks = roughness * (0.9 * mottle(at, 0.015625) + 0.8 * fine + 0.7 * small + 0.6 * middle + 0.6 * large);
  vec3 albedo = color * color * (1.0 + specks.x * vec3(0.95, 0.8, 0.7));
  vec3 onGround = lightOnGround(g, 0.8 * specks.yx + 0.5 * grain * broad) +
                  skyLight.r * sunLight * toSun.y * albedo * (1.0 - g.sky);
  vec3 land = albedo * onGround, bed = mix(land, SEABED * onGround, 0.8 * smoothstep(0.0, 600.0, above));
#ifdef WATER
  float below = height - heightOn(heights, cell, 1.0) + slack;
  if (below < 0.0) discard;
  float foam = clamp(length(normal.xz) / max(abs(normal.y), 0.02) * (1.0 + waves.x) - 0.45, 0.0, 0.7);
  float depth = below * perDepth + min(RIVER_DEPTH, 0.2 * below + 0.1 * pixel);
  gl_FragColor = throughHaze(waterColor(g, bed, waves, depth, foam));
#else
  float below = sea - height, isSea = clamp(below / max(fwidth(height), 1e-6) + 0.5, 0.0, 1.0);
  float surfWidth = max(2.0 * pixel, 1.5) * max(1.0 + middle.x + large.y, 0.1);
  float surf = 0.3 * isSea * max(1.0 - below / (max(steepness, 1e-4) * surfWidth), 0.0);
  float depth = mix(RIVER_DEPTH, max(below, 0.0) * perDepth, isSea);
#ifdef OPEN_SEA
  float open = isSea = 1.0;
#else
  // Toward the map's edge the sea around an island takes one depth, so that no edge shows.
  vec2 inward = min(cell - edges.xy, edges.zw - cell) / (edges.z - edges.x);
  float open = openDepth > 0.0 ? 1.0 - smoothstep(0.0, 0.06, min(inward.x, inward.y)) : 0.0;
#endif
  g.sun = mix(g.sun, 1.0, open);
  float wetness = max(isSea, g.wet);
  if (wetness > 0.0) {
    vec3 water = waterColor(g, mix(bed, SEABED, open), waves, mix(depth, openDepth, open), surf * (1.0 - open));
    land = mix(land, water, wetness);
  }
  gl_FragColor = throughHaze(isWall > 0.0 ? wallColor(normal) : land);
#endif
}
#endif
