// Which part of the world a canvas shows, and the gestures that change it.

const worldLimit = 30e6;
const closest = 2; // pixels a block

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Viewport {
  x = 0;
  z = 0;
  scale = 1;
  #bounds;
  // Until the user moves it, the view follows the region and the window.
  #fitted = true;
  #pointers = new Map();

  constructor(canvas, changed) {
    this.canvas = canvas;
    this.changed = changed;
    new ResizeObserver(() => this.#fitted ? this.fit() : changed()).observe(canvas);
    canvas.addEventListener('wheel', e => {
      e.preventDefault();
      this.zoom(Math.exp(-e.deltaY * (e.deltaMode ? 0.05 : 0.002)), e.offsetX, e.offsetY);
    }, {passive: false});
    canvas.addEventListener('dblclick', e => this.zoom(2, e.offsetX, e.offsetY));
    canvas.addEventListener('pointerdown', e => {
      canvas.setPointerCapture(e.pointerId);
      this.#pointers.set(e.pointerId, [e.offsetX, e.offsetY]);
    });
    canvas.addEventListener('pointermove', e => this.#drag(e));
    canvas.addEventListener('lostpointercapture', e => this.#pointers.delete(e.pointerId));
    canvas.addEventListener('keydown', e => this.#press(e));
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }

  toScreen(x, z) { return [(x - this.x) * this.scale + this.width / 2, (z - this.z) * this.scale + this.height / 2]; }
  toWorld(left, top) { return [(left - this.width / 2) / this.scale + this.x, (top - this.height / 2) / this.scale + this.z]; }

  // follow takes the region's bounds. With none, the next that come are fitted.
  follow(bounds) {
    this.#bounds = bounds;
    if (this.#fitted ||= !bounds) this.fit();
  }

  fit() {
    this.#fitted = true;
    if (this.#bounds && this.width && this.height) {
      const {min, max} = this.#bounds;
      this.x = (min.x + max.x + 1) / 2;
      this.z = (min.z + max.z + 1) / 2;
      this.scale = Math.min(closest, 0.92 * Math.min(this.width / (max.x - min.x + 1), this.height / (max.z - min.z + 1)));
    }
    this.changed();
  }

  // zoom keeps the ground under a point of the canvas where it is.
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [x, z] = this.toWorld(left, top);
    this.scale = clamp(this.scale * factor, Math.min(this.width, this.height) / (3 * worldLimit), closest);
    const [nowLeft, nowTop] = this.toScreen(x, z);
    this.pan(left - nowLeft, top - nowTop);
  }

  pan(right, down) {
    this.#fitted = false;
    this.x = clamp(this.x - right / this.scale, -worldLimit, worldLimit);
    this.z = clamp(this.z - down / this.scale, -worldLimit, worldLimit);
    this.changed();
  }

  #drag(e) {
    const from = this.#pointers.get(e.pointerId), to = [e.offsetX, e.offsetY];
    if (!from) return;
    const other = [...this.#pointers.values()].find(p => p !== from);
    const reach = p => Math.hypot(p[0] - other[0], p[1] - other[1]) || 1;
    this.#pointers.set(e.pointerId, to);
    if (other) this.zoom(reach(to) / reach(from), ...other);
    else this.pan(to[0] - from[0], to[1] - from[1]);
  }

  #press(e) {
    const action = {
      ArrowLeft: () => this.pan(80, 0), ArrowRight: () => this.pan(-80, 0),
      ArrowUp: () => this.pan(0, 80), ArrowDown: () => this.pan(0, -80),
      '+': () => this.zoom(2), '=': () => this.zoom(2), '-': () => this.zoom(0.5), 0: () => this.fit(),
    }[e.key];
    if (action && !e.ctrlKey && !e.metaKey && !e.altKey) {
      e.preventDefault();
      action();
    }
  }
}
