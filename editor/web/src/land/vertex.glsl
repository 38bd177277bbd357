// Places are (x, height, y) in meters about the map's corner.
uniform float nearer; // meters toward the eye, which keep water and marks out of coarse ground
uniform float dotSize;
varying vec3 place;
#ifdef SOLID
attribute vec4 paint;
varying vec4 ownColor;
#endif

void main() {
  place = position;
#ifdef SOLID
  ownColor = paint;
#endif
  vec4 seen = modelViewMatrix * vec4(position, 1.0);
  seen.xyz *= max(1.0 - nearer / length(seen.xyz), 0.97);
  gl_Position = projectionMatrix * seen;
  gl_PointSize = dotSize;
}
