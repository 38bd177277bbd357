// Light, sky and haze, as `preview` has them. Light adds up in the square of sRGB.
// Every shader begins with this. Places are (x, height, y) in meters.
uniform vec3 toSun, sunLight, skyLight, clearAir;
uniform vec3 eye;           // wrapped in x and y to the period of the noise, so that it stays precise
uniform float above, focal; // as in sight.ts
uniform float sharpness, extinction, horizon, hasAir;
uniform sampler2D noise;
varying vec3 fromEye;

#ifdef IS_VERTEX
vec3 awayFromEye(vec3 position) {
  return (modelViewMatrix * vec4(position, 1.0)).xyz * mat3(viewMatrix);
}

float distanceOf(vec3 away) {
  return length(vec3(away.x, above, away.z));
}

// What lies on the ground is drawn some samples nearer, which keeps it out of a coarse level.
void putAt(vec3 position, float samplesNearer) {
  vec3 seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
  fromEye = seen * mat3(viewMatrix);
  gl_Position = projectionMatrix * vec4(seen * (1.0 - samplesNearer / sharpness), 1.0);
}
#else
// A place on a surface, and the meters that a pixel covers there.
vec3 spotAt(vec2 at) {
  float across = length(dFdx(at)), down = length(dFdy(at));
  return vec3(at, mix(max(across, down), sqrt(across * down), 0.7));
}

// Around 0, and turned off the grid's axes. Each scale fades out before it could flicker.
// With `meters` a power of two, it does not jump where the eye wraps.
vec2 mottle(vec3 spot, float meters) {
  float texels = spot.z / meters;
  if (texels > 6.0) return vec2(0);
  vec2 uv = mat2(2, 1, -1, 2) * spot.xy / (512.0 * meters);
  return (textureLod(noise, uv, log2(texels) + 0.3).xy - 0.5) * min(2.0 - texels / 3.0, 1.0);
}

// The sky at the horizon, which is also what endless haze looks like.
vec3 airColor(vec3 toward) {
  float facing = max(dot(toward.xz, toSun.xz), 0.0);
  return hasAir * mix(clearAir, vec3(1.0, 0.92, 0.80), 0.6 * facing * facing * facing);
}

vec3 clearSky(vec3 toward) {
  float thinning = 1.0 + 2.6 * max(toward.y, 0.0) / max(length(toward.xz), 0.01);
  return mix(hasAir * vec3(0.07, 0.23, 0.60), airColor(toward), 1.0 / (thinning * thinning));
}

// Rolls highlights off, so that sunlit snow keeps its relief, and returns to sRGB.
vec4 developed(vec3 color) {
  float most = max(max(color.r, color.g), max(color.b, 0.6)), over = (most - 0.6) / 0.4;
  return vec4(sqrt(max(color * (0.6 + 0.4 * over / (1.0 + over)) / most, 0.0)), 1.0);
}

// Air scatters blue the most, so that far hills turn blue before they turn pale.
vec3 transmittance() {
  vec3 depth = extinction * length(fromEye) * vec3(0.8, 1.0, 1.35);
  return (1.0 - smoothstep(0.45, 1.0, length(fromEye.xz) / horizon)) / (1.0 + depth * (1.0 + 0.6 * depth));
}

vec4 throughHaze(vec3 color) {
  return developed(mix(airColor(normalize(fromEye)), color, transmittance()));
}

// Of the triangle, toward the eye.
vec3 facing() {
  return normalize(cross(dFdx(fromEye), dFdy(fromEye)));
}
#endif
