// Instances of a model; or with SHADOW the soft shadow of each; or with MARK a dot for each.
uniform float propReach, propSpread, propSquare, detailReach; // as in groves.ts
uniform vec2 bulk;        // the model's height and radius
uniform vec4 tint;        // its opacity says how much of the model's own color it replaces
uniform float isDetailed; // 1 shows the instances within detailReach, and 0 those beyond
varying vec3 albedo, leaning, onModel;
varying vec2 outward;
varying vec3 lit; // sun, sky, and how leafy it is

#ifdef IS_VERTEX
attribute vec4 paint;
attribute vec2 rim;
attribute vec4 foot;    // a place and a size
attribute vec4 looks;   // direction in radians, sun, sky, and a number in 0..1 of its own
attribute vec2 incline; // of the ground

void main() {
  vec3 toFoot = awayFromEye(foot.xyz);
  float away = distanceOf(toFoot), room = (propSpread - length(toFoot.xz)) / min(propSquare, 0.3 * propSpread);
  // It grows from nothing as the eye nears.
  float size = foot.w * (1.0 - smoothstep(0.75, 1.0, away / propReach)) * smoothstep(0.0, 1.0, room);
  lit = vec3(looks.yz, paint.a);
  onModel = position;
#if defined MARK
  putAt(foot.xyz, 8.0);
  gl_PointSize = bulk.x;
#elif defined SHADOW
  vec2 along = -normalize(toSun.xz + 1e-6);
  float stretch = bulk.x * min(length(toSun.xz) / max(toSun.y - dot(incline, toSun.xz), 0.05), 3.0);
  vec2 offset = size * (along * (0.45 * stretch + position.z * (0.5 * stretch + bulk.y)) +
                        vec2(along.y, -along.x) * position.x * 1.15 * bulk.y);
  putAt(foot.xyz + vec3(offset.x, dot(offset, incline) + 0.1 * size * bulk.y, offset.y), 1.5 * NEARER);
#else
  if ((away < detailReach) != (isDetailed > 0.5)) size = 0.0;
  mat3 turn = mat3(cos(looks.x), 0, sin(looks.x), 0, 1, 0, -sin(looks.x), 0, cos(looks.x));
  vec3 color = mix(paint.rgb, tint.rgb, tint.a);
  albedo = color * color * (0.75 + 0.5 * looks.w);
  albedo.r *= 1.0 + paint.a * (0.5 * fract(61.0 * looks.w) - 0.2);
  outward = rim;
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
  float darkness = (0.05 + 0.22 * lit.x) * (1.0 - smoothstep(0.45, 1.0, length(onModel.xz)));
  gl_FragColor = vec4(0.0, 0.01, 0.03, darkness * transmittance().g);
#else
  vec3 lean = abs(cross(dFdx(onModel), dFdy(onModel)));
  vec3 at = spotAt(lean.y > max(lean.x, lean.z) ? onModel.xz : lean.x > lean.z ? onModel.zy : onModel.xy);
  vec2 leaves = 0.6 * mottle(at, 0.0625) + mottle(at, 0.125) + 0.8 * mottle(at, 0.5);
  if (length(outward) > clamp(0.72 + 0.7 * leaves.y, 0.2, 0.98)) discard;
  vec3 normal = normalize(normalize(leaning) + lit.z * vec3(leaves, leaves.x - leaves.y));
  float direct = max(0.15 * lit.z + 0.75 * dot(normal, toSun), 0.0) * lit.x;
  vec3 light = sunLight * direct + skyLight * (0.9 + 0.3 * normal.y) * (0.5 + 0.5 * lit.y);
  gl_FragColor = throughHaze(albedo * light * (1.0 + (0.25 + 0.7 * lit.z) * leaves.x));
#endif
}
#endif
