// The sky, with the sun and a flat layer of thin cloud.
#ifdef IS_VERTEX
void main() {
  fromEye = position;
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww * vec4(1, 1, 0, 1);
}
#else
uniform float skyOpacity;

void main() {
  vec3 toward = normalize(fromEye);
  float rise = max(toward.y, 0.0);
  vec2 at = toward.xz * vec2(1.0, 1.7) / (rise + 0.12);
  float density = 0.0, amplitude = 1.5;
  for (int octave = 0; octave < 6; octave++, amplitude *= 0.55, at = mat2(1.9, 1.2, -1.2, 1.9) * at) {
    // Eased within each cell, or the noise's lattice would show.
    vec2 within = fract(at), eased = floor(at) + within * within * (3.0 - 2.0 * within);
    density += amplitude * (textureLod(noise, (eased + 0.5) / 256.0, 0.0).x - 0.5);
  }
  float cloud = 0.8 * smoothstep(0.05, 0.85, density) * smoothstep(0.0, 0.2, rise);
  float halo = 0.004 / (1.001 - dot(toward, toSun)) * min(10.0 * rise, 1.0);
  vec3 color = mix(clearSky(toward), vec3(1.2), hasAir * cloud) + hasAir * halo * vec3(1.0, 0.92, 0.78);
  gl_FragColor = skyOpacity * developed(color);
}
#endif
