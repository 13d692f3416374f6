// Draws a liquid with WebGL 2 alone: its density into a texture, and then that texture's surface.
import { BillowError } from './error.js';
import type { Liquid } from './liquid.js';
import { splatShaders, surfaceShaders } from './metaball-shaders.js';

export interface MetaballView {
  /** The point of the liquid that is in the middle of the viewport. */
  center: readonly [x: number, y: number];
  /** The metres that the viewport's height spans. */
  height: number;
  /** From 0 to 1; 0.9 by default. The rim is always opaque. */
  opacity?: number;
  /** 0 gives flat colour; 1 by default. */
  gloss?: number;
  /** Of the density texture, as a share of the viewport's; 0.5 by default. */
  resolution?: number;
  materialMask?: number;
}

function link(gl: WebGL2RenderingContext, [vertex, fragment]: readonly [string, string]): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]] as const) {
    const shader = gl.createShader(type);
    if (!shader) throw new BillowError('error_device', 'the WebGL context is lost');
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new BillowError('error_device', `the metaball shaders did not link: ${gl.getProgramInfoLog(program) ?? ''}`);
}

/** After a lost context, make another. */
export class Metaballs {
  private readonly splat: WebGLProgram;
  private readonly surface: WebGLProgram;
  private readonly particles: WebGLVertexArrayObject;
  private readonly buffers: [centers: WebGLBuffer, colors: WebGLBuffer];
  private readonly field: WebGLTexture;
  private readonly target: WebGLFramebuffer;
  private readonly hasFloats: boolean;
  private fieldSize = [0, 0];

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.hasFloats = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float'].some((name) => gl.getExtension(name));
    this.splat = link(gl, splatShaders);
    this.surface = link(gl, surfaceShaders);
    this.particles = gl.createVertexArray();
    this.buffers = [gl.createBuffer(), gl.createBuffer()];
    this.field = gl.createTexture();
    this.target = gl.createFramebuffer();
  }

  /**
   * Blends the liquid, in sRGB, over the bound framebuffer's viewport. Both are bound again
   * afterwards. An engine that remembers the rest of WebGL's state must be told to forget it.
   */
  draw(liquid: Liquid, view: MetaballView): void {
    const { gl } = this;
    const { center, resolution = 0.5, opacity = 0.9, gloss = 1, materialMask } = view;
    const [left = 0, bottom = 0, width = 0, height = 0] = (gl.getParameter(gl.VIEWPORT) as Int32Array | null) ?? [];
    if (width * height === 0) return;
    if (!(view.height > 0 && resolution > 0 && resolution <= 1)) {
      throw new BillowError('error_out_of_range', 'height must be above 0, and resolution above 0 and at most 1');
    }
    const scale = height / view.height;
    const offset = [width / 2 - scale * center[0], height / 2 - scale * center[1]];
    const { count, positions, colors } = liquid.readVertices('points', { scale: [scale, scale], offset, materialMask });
    const [columns, rows] = [Math.ceil(width * resolution), Math.ceil(height * resolution)];
    const radius = liquid.parameters.get('draw_radius');
    const uniforms = {
      screen: [width, height],
      texel: [width / columns, height / rows],
      reach: [scale * liquid.spacing * radius],
      threshold: [liquid.parameters.get('draw_threshold')],
      // Bytes stop at 1, and deep liquid has a density of about pi r^2 / 4.
      gain: [this.hasFloats ? 1 : 1 / (1 + radius * radius)],
      opacity: [opacity],
      gloss: [gloss],
    };
    const destination = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const isScissored = gl.isEnabled(gl.SCISSOR_TEST);
    for (const test of [gl.DEPTH_TEST, gl.STENCIL_TEST, gl.SCISSOR_TEST, gl.CULL_FACE]) gl.disable(test);
    gl.enable(gl.BLEND);
    gl.blendEquation(gl.FUNC_ADD);

    this.startField(columns, rows);
    this.upload(positions, colors);
    this.use(this.splat, uniforms);
    gl.blendFunc(gl.ONE, gl.ONE);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);

    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, destination);
    gl.viewport(left, bottom, width, height);
    if (isScissored) gl.enable(gl.SCISSOR_TEST);
    gl.bindVertexArray(null);
    this.use(this.surface, uniforms);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  dispose(): void {
    const { gl } = this;
    gl.deleteProgram(this.splat);
    gl.deleteProgram(this.surface);
    gl.deleteVertexArray(this.particles);
    for (const buffer of this.buffers) gl.deleteBuffer(buffer);
    gl.deleteTexture(this.field);
    gl.deleteFramebuffer(this.target);
  }

  private startField(columns: number, rows: number): void {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, this.field);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.target);
    if (columns !== this.fieldSize[0] || rows !== this.fieldSize[1]) {
      const [format, type] = this.hasFloats ? [gl.RGBA16F, gl.HALF_FLOAT] : [gl.RGBA8, gl.UNSIGNED_BYTE];
      gl.texImage2D(gl.TEXTURE_2D, 0, format, columns, rows, 0, gl.RGBA, type, null);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.field, 0);
      this.fieldSize = [columns, rows];
    }
    gl.viewport(0, 0, columns, rows);
    gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
  }

  private upload(centers: Float32Array, colors: Uint8Array): void {
    const { gl } = this;
    gl.bindVertexArray(this.particles);
    this.buffers.forEach((buffer, location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, location ? colors : centers, gl.STREAM_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, location ? 4 : 2, location ? gl.UNSIGNED_BYTE : gl.FLOAT, location === 1, 0, 0);
      gl.vertexAttribDivisor(location, 1);
    });
  }

  private use(program: WebGLProgram, uniforms: Record<string, number[]>): void {
    const { gl } = this;
    gl.useProgram(program);
    for (const [name, values] of Object.entries(uniforms)) {
      gl[values.length === 2 ? 'uniform2fv' : 'uniform1fv'](gl.getUniformLocation(program, name), values);
    }
  }
}
