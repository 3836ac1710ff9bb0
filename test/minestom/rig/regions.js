/** Returns a square region over chunks from (x, z), so many on a side. */
const chunks = (x, z, side) => ({
  shape: 'square', centerX: 16 * x + 8 * side, centerZ: 16 * z + 8 * side, minRadius: 0, maxRadius: 8 * side - 1,
})

/** Squares in which every chunk of the sample world is finished. */
export const pregenerated = {
  taiga: chunks(76, 177, 15), // a third is river
  coast: chunks(101, 161, 15), // over half is sea
  woods: chunks(143, 152, 10), // taiga and forest, about evenly
  meadow: chunks(172, 150, 10),
  shore: chunks(200, 150, 10),
  valley: chunks(123, 158, 10),
}

/** Far from every region file. */
export const ungenerated = { centerX: -20_000, centerZ: -20_000, minRadius: 0, maxRadius: 10_000 }

/** Limits that keep a busy machine from turning an arrival into "the server is busy". */
export const patient = { permitTimeout: '8s', loadTimeout: '8s', distressMspt: 1000 }

export function contains(region, { x, z }) {
  const [dx, dz] = [x - region.centerX, z - region.centerZ]
  const distance = region.shape === 'square' ? Math.max(Math.abs(dx), Math.abs(dz)) : Math.hypot(dx, dz)
  return distance <= region.maxRadius + 1
}
