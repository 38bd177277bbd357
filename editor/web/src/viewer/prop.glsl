// Instances of a model; or with SHADOW the soft shadow of each; or with MARK a dot for each.
uniform float propReach, detailReach;
uniform vec2 bulk;        // the model's height and radius
uniform vec4 tint;        // its opacity says how much of the model's own color it replaces
uniform float isDetailed; // 1 shows the instances within detailReach, and 0 those beyond
varying vec3 albedo, leaning, onModel;
varying vec3 lit; // sun, sky, and how leafy it is

#ifdef IS_VERTEX
attribute vec4 paint;
attribute vec4 foot;    // a place and a size
attribute vec4 looks;   // direction in radians, sun, sky, and a number in 0..1 of its own
attribute vec2 incline; // of the ground

void main() {
  float away = distanceOf(awayFromEye(foot.xyz));
  // It grows from nothing as the eye nears.
  float size = foot.w * (1.0 - smoothstep(0.75, 1.0, away / propReach));
  lit = vec3(looks.yz, paint.a);
  onModel = position;
#if defined MARK
  putAt(foot.xyz, 8.0);
  gl_PointSize = bulk.x;
#elif defined SHADOW
  vec2 along = -normalize(toSun.xz + 1e-6);
  float length_ = bulk.x * min(length(toSun.xz) / max(toSun.y - dot(incline, toSun.xz), 0.05), 3.0);
  vec2 offset = size * (along * (0.45 * length_ + position.z * (0.5 * length_ + bulk.y)) +
                        vec2(along.y, -along.x) * position.x * 1.15 * bulk.y);
  putAt(foot.xyz + vec3(offset.x, dot(offset, incline) + 0.1 * size * bulk.y, offset.y), 1.5 * NEARER);
#else
  if ((away < detailReach) != (isDetailed > 0.5)) size = 0.0;
  mat3 turn = mat3(cos(looks.x), 0, sin(looks.x), 0, 1, 0, -sin(looks.x), 0, cos(looks.x));
  vec3 color = mix(paint.rgb, tint.rgb, tint.a);
  albedo = color * color * (0.75 + 0.5 * looks.w);
  albedo.r *= 1.0 + paint.a * (0.5 * fract(61.0 * looks.w) - 0.2);
  leaning = turn * normal;
  onModel += 97.0 * looks.w;
  putAt(foot.xyz + turn * position * size, NEARER);
#endif
}
#else
void main() {
#if defined MARK
  float reach = 2.0 * distance(gl_PointCoord, vec2(0.5));
  if (reach > 1.0) discard;
  gl_FragColor = vec4(mix(tint.rgb, vec3(0.1), smoothstep(0.6, 0.8, reach)), 1.0);
#elif defined SHADOW
  float darkness = (0.12 + 0.26 * lit.x) * (1.0 - smoothstep(0.45, 1.0, length(onModel.xz)));
  gl_FragColor = vec4(0.0, 0.01, 0.03, darkness * transmittance().g);
#else
  vec3 normal = normalize(leaning), flatNormal = facing();
  vec2 at = vec2(onModel.x + 0.7 * onModel.z, onModel.y + 0.6 * onModel.z);
  vec2 leaves = mottle(at, 0.125) + mottle(at, 0.5);
  // Foliage thins toward its outline.
  float edge = 1.0 - abs(dot(flatNormal, normalize(fromEye)));
  if (lit.z * (0.55 * edge * edge + 0.1) > leaves.y + 0.62) discard;
  normal = normalize(normal + lit.z * vec3(leaves, leaves.x - leaves.y));
  float direct = max(0.15 * lit.z + 0.75 * dot(normal, toSun), 0.0) * lit.x;
  vec3 light = sunLight * direct + skyLight * (0.9 + 0.3 * normal.y) * (0.5 + 0.5 * lit.y);
  gl_FragColor = throughHaze(albedo * light * (1.0 + (0.25 + 0.7 * lit.z) * leaves.x));
#endif
}
#endif
