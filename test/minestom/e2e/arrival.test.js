import assert from 'node:assert/strict'
import { after, afterEach, before, describe, it } from 'node:test'

import { contains, patient, pregenerated, ungenerated } from '../rig/regions.js'
import { Rig } from '../rig/rig.js'

const { taiga, coast, woods } = pregenerated
const regions = { taiga, coast, woods, fresh: ungenerated }

describe('arriving', () => {
  const rig = new Rig('arrival', { regions, performance: patient })
  const crowd = (prefix, size, ...nodes) =>
    Promise.all(Array.from({ length: size }, (_, i) => rig.join(`${prefix}${i}`, ...nodes)))
  before(() => rig.start())
  afterEach(() => rig.clear())
  after(() => rig.stop())

  it('is judged by a check that fails over water, in the air, in a wall and in lava', async () => {
    await rig.pull('place', { x: 3, y: 72, z: 3, block: 'minecraft:lava' })
    const places = [
      { at: { x: 0, y: 72, z: 0 }, expected: [] },
      { at: { x: 129, y: 63, z: 97 }, expected: ['has water for a floor', 'has not stayed put', 'is off the ground'] },
      { at: { x: 0, y: 78, z: 0 }, expected: ['has air for a floor', 'has not stayed put', 'is hurt'] },
      { at: { x: 0, y: 60, z: 0 }, expected: ['is in dirt', 'is in dirt', 'is hurt'] },
      { at: { x: 3, y: 72, z: 3 }, expected: ['is in lava', 'is hurt'] },
    ]
    const bots = await crowd('Control', places.length)
    const found = await Promise.all(bots.map(async (bot, i) => {
      await rig.pull('put', { player: bot.name, ...places[i].at })
      return bot.troubles()
    }))
    assert.deepEqual(found, places.map(({ expected }) => expected))
  })

  it('lands in generated land, and generates nothing to find it', async () => {
    const bot = await rig.join('Settler')
    for (const [nth, [words, region]] of [['', taiga], ['region=coast', coast], ['region:woods', woods]].entries()) {
      const spot = await bot.rtp(words)
      assert.ok(contains(region, spot))
      assert.doesNotMatch(bot.biome, /^plains$|desert|ocean|river/)
      const event = await rig.teleportOf(bot.name, nth)
      assert.deepEqual([event.outcome, event.spot, event.search.generations], ['arrived', spot, 0])
    }
  })

  it('lands in ungenerated land, from the queue or by generating on the spot', async () => {
    const [queued, unqueued] = await Promise.all([rig.join('Pioneer'), rig.join('Scout', 'rtp.unqueued')])
    for (const bot of [queued, unqueued, queued, unqueued]) {
      assert.ok(contains(ungenerated, await bot.rtp('region=fresh')))
      assert.match(bot.biome, /^(plains|desert)$/)
    }
    const searches = await Promise.all([0, 1].map((nth) => rig.teleportOf(unqueued.name, nth)))
    assert.ok(searches.some(({ search }) => search.generations > 0))
  })

  it('lands in the biome that was asked for', async () => {
    const bots = await crowd('Botanist', 4, 'rtp.biome', 'rtp.biome.*')
    for (const [region, biome] of [['woods', 'forest'], ['fresh', 'desert']]) {
      await Promise.all(bots.map((bot) => bot.rtp(`region=${region} biome=${biome}`)))
      assert.deepEqual(bots.map((bot) => bot.biome), bots.map(() => biome))
    }
    assert.equal(await bots[0].ask('/rtp region=woods biome=jungle'), 'Teleport failed: that biome was not found.')
  })

  it('scatters a burst of 10', async () => {
    const bots = await crowd('Burst', 10)
    for (const region of ['coast', 'fresh']) {
      const spots = await Promise.all(bots.map((bot) => bot.rtp(`region=${region}`)))
      assert.ok(spots.every((spot) => contains(regions[region], spot)))
      // In a small region two draws can fall on one spot by chance.
      assert.ok(new Set(spots.map(({ x, z }) => `${x} ${z}`)).size >= (region === 'fresh' ? 10 : 7))
    }
  })
})
