import assert from 'node:assert/strict'
import { after, afterEach, before, describe, it } from 'node:test'

import { patient, pregenerated } from '../rig/regions.js'
import { Rig } from '../rig/rig.js'
import { until } from '../rig/until.js'

const UNAVAILABLE = 'Random teleport is unavailable at the moment.'
/** The bridge allows two seconds of silence. This leaves room for a busy machine, and is half a request's deadline. */
const PROMPT_MS = 5_000

const regions = {
  pinned: pregenerated.taiga,
  unpinned: { ...pregenerated.woods, activeChunkCap: 0, cooldown: '1h' },
}

describe('faults', () => {
  const rig = new Rig('faults', { regions, performance: patient })
  before(() => rig.start())
  afterEach(() => rig.clear())
  after(() => rig.stop())

  /** Types /rtp, and returns once the teleport has stopped at a gate. */
  async function stall(bot, gate) {
    await rig.pull('shut', { gate })
    bot.type('/rtp region=unpinned')
    await rig.untilState(`a teleport to reach the ${gate} gate`, ({ held }) => held > 0)
  }

  for (const [gate, stage] of [['loads', 'while the chunk loads'], ['moves', 'during the move itself']]) {
    it(`leaves no ticket, arrival or cooldown after a quit ${stage}`, async () => {
      const name = `Quitter_${gate}`
      const { tickets: pins } = await rig.untilState('both pins', ({ tickets }) => tickets === 2)
      await stall(await rig.join(name), gate)
      await rig.clear()
      await rig.pull('open', { gate })

      assert.notEqual((await rig.teleportOf(name)).outcome, 'arrived')
      const { arrivals } = await rig.untilState('only the pins to be left', ({ tickets }) => tickets === pins)
      assert.ok(!arrivals.some(({ playerName }) => playerName === name))
      const bot = await rig.join(name, 'rtp.info')
      await until('nothing to be open', async () =>
        (await bot.ask('/rtp info', /tickets/)).startsWith(`0 waiting, 0 loading, 0 generating, ${pins} reserved`))
      await bot.rtp('region=unpinned')
    })
  }

  it('says so promptly when the worker is killed, lets go of every ticket, and recovers', async (t) => {
    const [caught, late] = await Promise.all([rig.join('Caught'), rig.join('Late')])
    await rig.untilState('a ticket to leak', ({ tickets }) => tickets > 0)
    await stall(caught, 'loads')

    const killed = performance.now()
    assert.equal(await rig.worker.stop('SIGKILL'), 'SIGKILL')
    assert.equal(await late.ask('/rtp'), UNAVAILABLE)
    await caught.hears(/unavailable/)
    const told = performance.now() - killed
    assert.ok(told < PROMPT_MS, `told after ${told} ms`)

    await rig.pull('open', { gate: 'loads' })
    await rig.untilState('the tickets to expire', ({ tickets }) => tickets === 0)
    t.diagnostic(`told after ${Math.round(told)} ms; no tickets after ${Math.round(performance.now() - killed)} ms`)
    assert.deepEqual([caught.moves, late.moves], [[], []])

    await rig.startWorker()
    await rig.untilState('the new worker', ({ ready }) => ready)
    await Promise.all([caught.rtp('region=unpinned'), late.rtp()])
  })
})
