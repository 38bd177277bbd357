// Drapes the map over the heights that the canvas carries, and lets the pointer orbit them.
(function () {
  "use strict";
  const canvas = document.getElementById("orbit");
  const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
  if (!gl) {
    canvas.replaceWith("This browser has no WebGL 2, which the 3D view needs.");
    return;
  }
  const columns = Number(canvas.dataset.columns), rows = Number(canvas.dataset.rows);
  const bytes = atob(canvas.dataset.heights);
  const heights = Float32Array.from({ length: columns * rows },
    (_, i) => (bytes.charCodeAt(2 * i) + 256 * bytes.charCodeAt(2 * i + 1)) / 65535);
  const camera = { turn: 0.4, tilt: 0.55, distance: 1.7 };

  // The vertices are made from their index, so the only data is a texture of heights. An outer ring of
  // them drops to make the block's walls.
  const vertexShader = `#version 300 es
    uniform highp sampler2D heights;
    uniform float relief, aspect;
    uniform vec3 camera;
    out vec2 onMap;
    out float wall;
    void main() {
      ivec2 size = textureSize(heights, 0), wish = ivec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2) - 1;
      ivec2 p = clamp(wish, ivec2(0), size - 1);
      float cell = 1.0 / float(max(size.x, size.y) - 1);
      onMap = vec2(p) / vec2(size - 1);
      wall = float(p != wish);
      vec2 plan = (vec2(p) - vec2(size - 1) / 2.0) * cell;
      vec2 turned = mat2(cos(camera.x), sin(camera.x), -sin(camera.x), cos(camera.x)) * plan;
      float up = (p == wish ? texelFetch(heights, p, 0).r * relief : -0.02) - 0.3 * relief;
      float depth = camera.z - turned.y * cos(camera.y) - up * sin(camera.y);
      gl_Position = vec4(2.6 * turned.x / aspect, 2.6 * (up * cos(camera.y) - turned.y * sin(camera.y)) + 0.2 * depth, depth - 0.02, depth);
    }`;
  const fragmentShader = `#version 300 es
    precision highp float;
    uniform sampler2D map;
    in vec2 onMap;
    in float wall;
    out vec4 color;
    void main() {
      vec3 ground = texture(map, onMap).rgb;
      color = vec4(wall > 0.0 ? mix(vec3(0.42, 0.34, 0.28), vec3(0.2, 0.16, 0.14), wall) : ground, 1);
    }`;

  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, columns, rows, 0, gl.RED, gl.FLOAT, heights);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.enable(gl.DEPTH_TEST);

  function draw() {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform1f(gl.getUniformLocation(program, "relief"), Number(canvas.dataset.relief));
    gl.uniform1f(gl.getUniformLocation(program, "aspect"), canvas.width / canvas.height);
    gl.uniform3f(gl.getUniformLocation(program, "camera"), camera.turn, camera.tilt, camera.distance);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * (columns + 2), rows + 1);
  }

  let grip = null;
  canvas.addEventListener("pointerdown", (event) => { grip = event; });
  addEventListener("pointerup", () => { grip = null; });
  addEventListener("pointermove", (event) => {
    if (!grip) return;
    camera.turn -= (event.clientX - grip.clientX) / 200;
    camera.tilt = Math.min(Math.max(camera.tilt + (event.clientY - grip.clientY) / 200, 0.05), Math.PI / 2);
    grip = event;
    draw();
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.distance = Math.min(Math.max(camera.distance * Math.exp(event.deltaY / 1000), 0.3), 5);
    draw();
  }, { passive: false });
  addEventListener("resize", draw);
  addEventListener("load", () => {
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, document.getElementById("map"));
    gl.generateMipmap(gl.TEXTURE_2D);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    gl.uniform1i(gl.getUniformLocation(program, "map"), 1);
    draw();
  });
  draw();
})();
