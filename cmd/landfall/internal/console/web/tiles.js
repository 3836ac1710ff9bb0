// Fetches a region's tiles, which hold a code for each pixel, and colours them.

import {get, themeColour} from './dom.js';

const tileWidth = 512, maxLevel = 12, chunkWidth = 16;
const maxKept = 48, maxFetching = 4;

export const colourOf = kind => kind.colour ?? themeColour(kind.name === 'ungenerated' ? 'ungenerated' : 'unjudged');

export class Tiles {
  #kept = new Map();
  #fetching = 0;
  #edition = 0;

  constructor(place, legend, changed) {
    Object.assign(this, {place, legend, changed});
  }

  get busy() { return this.#fetching > 0; }

  // expire has each tile fetched again when it is next wanted. Until then the old one serves.
  expire() { this.#edition++; }

  recolour() { this.#kept.forEach(tile => delete tile.image); }

  // visible returns the tiles to draw. While some are missing, those of other levels go under them.
  visible(view) {
    const level = Math.max(0, Math.min(maxLevel, Math.round(-Math.log2(chunkWidth * view.scale))));
    const size = chunkWidth * tileWidth * 2 ** level, limit = 2 ** (maxLevel - level);
    const index = v => Math.max(-limit, Math.min(limit - 1, Math.floor(v / size)));
    const [west, north] = view.toWorld(0, 0).map(index), [east, south] = view.toWorld(view.width, view.height).map(index);
    const wanted = [];
    for (let z = north; z <= south; z++) {
      for (let x = west; x <= east; x++) wanted.push(this.#want(`${level},${x},${z}`, {x: x * size, z: z * size, size}));
    }
    for (const name of [...this.#kept.keys()].slice(0, -Math.max(maxKept, wanted.length))) this.#kept.delete(name);
    return wanted.every(tile => tile.codes) ? wanted : [...this.#kept.values()].filter(tile => tile.codes);
  }

  #want(name, square) {
    const tile = this.#kept.get(name) ?? square;
    // A map keeps the order of insertion, so the least recently wanted come first.
    this.#kept.delete(name);
    this.#kept.set(name, tile);
    if (tile.edition !== this.#edition && this.#fetching < maxFetching) this.#fetch(name, tile);
    return tile;
  }

  async #fetch(name, tile) {
    tile.edition = this.#edition;
    this.#fetching++;
    try {
      tile.codes = new Uint8Array(await (await get('tile', {...this.place, tile: name})).arrayBuffer());
      delete tile.image;
      this.problem = '';
    } catch (error) {
      this.problem = error.message;
    }
    this.#fetching--;
    this.changed();
  }

  image(tile) {
    if (!tile.image) {
      const palette = new Uint32Array(256), bytes = new DataView(palette.buffer);
      for (const kind of this.legend) bytes.setUint32(4 * kind.code, parseInt(colourOf(kind).slice(1) + 'ff', 16));
      const data = new ImageData(tileWidth, tileWidth), pixels = new Uint32Array(data.data.buffer);
      for (let i = 0; i < pixels.length; i++) pixels[i] = palette[tile.codes[i]];
      tile.image = new OffscreenCanvas(tileWidth, tileWidth);
      tile.image.getContext('2d').putImageData(data, 0, 0);
    }
    return tile.image;
  }

  kindAt(tiles, x, z) {
    const pixel = (v, from, size) => Math.floor((v - from) / size * tileWidth);
    const tile = tiles.findLast(t => x >= t.x && x < t.x + t.size && z >= t.z && z < t.z + t.size);
    const code = tile?.codes[pixel(z, tile.z, tile.size) * tileWidth + pixel(x, tile.x, tile.size)];
    return this.legend.find(kind => kind.code === code);
  }
}
