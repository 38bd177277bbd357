// Draws the heights that the canvas carries, and lets the pointer orbit them.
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
  const camera = { turn: 0.4, tilt: 0.55, distance: 1.45 };

  // The vertices are made from their index, so the only data is a texture of heights.
  const vertexShader = `#version 300 es
    uniform highp sampler2D heights;
    uniform float relief, aspect;
    uniform vec3 camera;
    out vec3 normal;
    out float level;
    float at(ivec2 p) { return texelFetch(heights, clamp(p, ivec2(0), textureSize(heights, 0) - 1), 0).r; }
    void main() {
      ivec2 size = textureSize(heights, 0), p = ivec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2);
      float cell = 1.0 / float(max(size.x, size.y) - 1);
      level = at(p);
      normal = vec3(at(p - ivec2(1, 0)) - at(p + ivec2(1, 0)), 0, at(p - ivec2(0, 1)) - at(p + ivec2(0, 1))) * relief + vec3(0, 2.0 * cell, 0);
      vec2 plan = (vec2(p) - vec2(size - 1) / 2.0) * cell;
      vec2 turned = mat2(cos(camera.x), sin(camera.x), -sin(camera.x), cos(camera.x)) * plan;
      float up = (level - 0.4) * relief;
      float depth = camera.z - turned.y * cos(camera.y) - up * sin(camera.y);
      gl_Position = vec4(2.6 * turned.x / aspect, 2.6 * (up * cos(camera.y) - turned.y * sin(camera.y)) + 0.1 * depth, depth - 0.02, depth);
    }`;
  const fragmentShader = `#version 300 es
    precision highp float;
    in vec3 normal;
    in float level;
    out vec4 color;
    void main() {
      vec3 n = normalize(normal);
      vec3 ground = mix(vec3(0.33, 0.48, 0.34), vec3(0.72, 0.66, 0.47), smoothstep(0.1, 0.6, level));
      ground = mix(ground, vec3(0.95), smoothstep(0.7, 0.95, level));
      ground = mix(vec3(0.50, 0.46, 0.43), ground, smoothstep(0.65, 0.85, n.y));
      color = vec4(ground * (0.35 + 0.85 * max(dot(n, normalize(vec3(-0.6, 0.6, -0.3))), 0.0)), 1);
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
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * columns, rows - 1);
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
  draw();
})();
