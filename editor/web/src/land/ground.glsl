// Lights the land as `preview` does. Light adds up in the square of sRGB.
// One of SKY, DOTS, WALLS, WATER and SOLID may be defined; otherwise this is the ground.
uniform sampler2D heights, light, cover, wet;
uniform sampler2D nearHeights, nearLight, nearCover, nearWet, noise;
uniform vec4 frame, nearFrame; // from a place to each one's texture coordinates
uniform vec2 extent;
uniform vec3 toSun, sunLight, skyLight, palette[9], air, zenith;
uniform vec4 dotColor;
uniform float hasNear, sea, perDepth, openDepth, paletteBase, paletteScale, hasBeach, hasCliffs;
uniform float haze, grain, floorLevel;
varying vec3 place;
#ifdef SOLID
varying vec4 ownColor;
#endif

const vec3 SAND = vec3(0.84, 0.77, 0.59), ROCK = vec3(0.57, 0.54, 0.50), SEABED = vec3(0.56, 0.58, 0.42);
const vec3 SHALLOWS = vec3(0.030, 0.290, 0.360), DEEPS = vec3(0.006, 0.045, 0.125), ABSORBED = vec3(22, 9, 8);

struct Ground {
  float height, sun, sky, wet;
  vec2 slope;
  vec4 cover; // premultiplied
};

Ground groundAt(vec2 at) {
  vec2 uv = at * frame.xy + frame.zw;
  vec4 lit = texture2D(light, uv);
  Ground g = Ground(texture2D(heights, uv).r, 1.0, 1.0, texture2D(wet, uv).a, vec2(0), texture2D(cover, uv));
  if (hasNear > 0.0) {
    uv = at * nearFrame.xy + nearFrame.zw;
    vec2 inside = min(uv, 1.0 - uv);
    float share = smoothstep(0.0, 0.08, min(inside.x, inside.y));
    // The near part knows nothing of the shadows and the horizon beyond it.
    vec4 own = texture2D(nearLight, uv);
    lit = mix(lit, vec4(own.xy, min(own.z, lit.z), own.w + lit.w), share);
    g.height = mix(g.height, texture2D(nearHeights, uv).r, share);
    g.wet = mix(g.wet, texture2D(nearWet, uv).a, share);
    g.cover = mix(g.cover, texture2D(nearCover, uv), share);
  }
  vec2 root = lit.xy * (255.0 / 127.0) - 1.0;
  g.slope = root * abs(root) / max(1.0 - root * root, 0.01);
  g.sun = lit.z;
  g.sky = 1.0 / (1.0 + lit.w + lit.w * lit.w);
  return g;
}

vec3 paletteColor(float height, float steepness) {
  float stops = clamp((height - paletteBase) * paletteScale, 0.0, 7.999);
  vec3 color = mix(palette[int(stops)], palette[int(stops) + 1], fract(stops));
  color = mix(color, SAND, hasBeach * clamp((0.07 - stops) / 0.05, 0.0, 1.0));
  return mix(color, ROCK, hasCliffs * clamp((steepness - 0.5) / 0.6, 0.0, 1.0));
}

// Around 0. Mipmaps fade each scale out before it could flicker.
vec2 mottle(float meters) {
  return texture2D(noise, mat2(0.8, 0.6, -0.6, 0.8) * place.xz / (256.0 * meters)).xy - 0.5;
}

vec3 lightOnGround(Ground g) {
  vec2 bumps = (mottle(0.13) + mottle(0.7) + mottle(3.1)) * 0.22 + mottle(extent.x / 700.0) * grain * 0.5;
  vec3 normal = normalize(vec3(-g.slope.x + bumps.x, 1.0, -g.slope.y + bumps.y));
  float direct = max(dot(normal, toSun), 0.0) * g.sun * (0.85 + 0.15 * g.sky);
  return sunLight * direct + skyLight * g.sky * (1.0 + 0.35 * dot(normal.xz, toSun.xz));
}

vec3 waterColor(Ground g, vec3 land, vec3 onGround, float depth, float foam) {
  vec3 onWater = sunLight * toSun.y * (0.35 + 0.65 * g.sun) + skyLight;
  vec3 body = mix(DEEPS, SHALLOWS, 1.0 / (1.0 + 2.0 * depth + 3.0 * depth * depth));
  float ripples = mottle(1.9).x + mottle(extent.x / 400.0).x + mottle(extent.x / 70.0).y * 0.6;
  vec3 murk = 1.0 + ABSORBED * depth;
  vec3 color = mix(body * onWater * (1.0 + 0.2 * ripples), mix(land, SEABED * onGround, 0.8), 0.85 / (murk * murk));
  float glancing = pow(1.0 - abs(normalize(cameraPosition - place).y), 6.0);
  return mix(mix(color, air * air, glancing * (0.4 + 0.25 * ripples)), onWater, foam);
}

// Rolls highlights off, so that sunlit snow keeps its relief, and adds the air.
vec4 developed(vec3 color) {
  float most = max(max(color.r, color.g), max(color.b, 0.6)), over = (most - 0.6) / 0.4;
  color = sqrt(max(color * (0.6 + 0.4 * over / (1.0 + over)) / most, 0.0));
  float thickness = haze * distance(cameraPosition, place);
  return vec4(mix(color, air, 1.0 - exp(-thickness * sqrt(thickness))), 1.0);
}

vec3 facing() {
  return normalize(cross(dFdx(place), dFdy(place)));
}

void main() {
#if defined SKY
  vec3 toward = normalize(place);
  vec3 color = mix(air, zenith, sqrt(max(toward.y, 0.0)));
  gl_FragColor = vec4(color + pow(max(dot(toward, toSun), 0.0), 60.0) * vec3(0.5, 0.42, 0.25), 1.0);
#elif defined DOTS
  float reach = 2.0 * distance(gl_PointCoord, vec2(0.5));
  if (reach > 1.0) discard;
  gl_FragColor = vec4(mix(dotColor.rgb, vec3(0.1), smoothstep(0.6, 0.8, reach)), 1.0);
#elif defined WALLS
  float top = groundAt(place.xz).height, down = (top - place.y) / max(top - floorLevel, 1e-6);
  vec3 soil = mix(vec3(0.26, 0.17, 0.11), vec3(0.05, 0.035, 0.03), sqrt(clamp(down, 0.0, 1.0)));
  vec3 water = mix(DEEPS, SHALLOWS, 1.0 / (1.0 + 4.0 * max(sea - place.y, 0.0) * perDepth));
  gl_FragColor = developed((down < 0.0 && place.y < sea ? water : soil) * (0.75 + 0.4 * dot(facing(), toSun)));
#else
  Ground g = groundAt(place.xz);
#if defined SOLID
  vec3 flatNormal = facing();
  g.slope = -flatNormal.xz / max(abs(flatNormal.y), 0.02);
  g.cover = mix(g.cover, vec4(ownColor.rgb, 1.0), ownColor.a);
  g.height = place.y;
#endif
  float steepness = length(g.slope);
  vec3 albedo = paletteColor(g.height, steepness) * (1.0 - g.cover.a) + g.cover.rgb;
  albedo *= albedo * (1.0 + 0.22 * (mottle(0.29).x + mottle(1.7).y));
  vec3 onGround = lightOnGround(g) + skyLight.r * sunLight * toSun.y * albedo * (1.0 - g.sky);
  vec3 land = albedo * onGround;
#if defined WATER
  vec3 tilt = facing();
  if (place.y + fwidth(g.height) < g.height) discard;
  float foam = clamp(length(tilt.xz) / max(abs(tilt.y), 0.02) - 0.45, 0.0, 0.7);
  gl_FragColor = developed(waterColor(g, land, onGround, max(place.y - g.height, 0.0) * perDepth + 0.3, foam));
#else
  float below = sea - g.height, isSea = clamp(below / max(fwidth(g.height), 1e-6) + 0.5, 0.0, 1.0);
  float surf = 0.3 * isSea * max(1.0 - below / (max(steepness, 1e-4) * extent.x / 500.0), 0.0);
  float depth = mix(0.3, max(below, 0.0) * perDepth, isSea);
  if (openDepth > 0.0) {
    // Toward the map's edge the sea around an island takes one depth, so that no edge shows.
    vec2 inward = min(place.xz, extent - place.xz) / extent.x;
    float open = smoothstep(0.05, -0.01, min(inward.x, inward.y));
    depth = mix(depth, openDepth, open);
    g.sun = mix(g.sun, 1.0, open);
    surf *= 1.0 - open;
  }
  gl_FragColor = developed(mix(land, waterColor(g, land, onGround, depth, surf), max(isSea, g.wet)));
#endif
#endif
}
