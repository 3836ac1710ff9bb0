import assert from 'node:assert/strict'
import { after, afterEach, before, describe, it } from 'node:test'

import { contains, patient, pregenerated } from '../rig/regions.js'
import { Rig } from '../rig/rig.js'
import { until } from '../rig/until.js'

describe("the binary in the plugin's folder", () => {
  const rig = new Rig('pairing', { regions: { taiga: pregenerated.taiga }, performance: patient })
  const isServing = () => rig.landfall('pair', 'survival').then(() => true, () => false)
  before(() => {
    rig.uploadBinary()
    return rig.startServer()
  })
  afterEach(() => rig.clear())
  after(() => rig.stop())

  async function workerPid() {
    const { workers } = await rig.pull('state')
    assert.equal(workers.length, 1)
    return workers[0]
  }

  it('is started and paired with, and reads landfall.yml', async () => {
    const bot = await rig.join('First')
    assert.ok(contains(pregenerated.taiga, await bot.rtp()))
  })

  it('is started again after a kill', async () => {
    const killed = await workerPid()
    const serving = () => rig.server.log.match(/\[worker\] .*serving;/g).length
    process.kill(killed, 'SIGKILL')
    await until('a second worker', () => serving() === 2)
    assert.notEqual(await workerPid(), killed)

    // For a moment the bridge may still believe in the first worker, and only a reply proves the second.
    const bot = await rig.join('Second', 'rtp.info')
    await until('a reply', async () => /ready,/.test(await bot.ask('/rtp info', /ready,|No worker answered/)))
    await rig.untilState('the world to be served', ({ ready }) => ready)
    await bot.rtp()
  })

  it('is stopped cleanly when the server stops', async () => {
    const pid = await workerPid()
    assert.equal(await rig.server.stop(), 0)
    assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' })
    assert.match(rig.server.log, /\[worker\] .*stopping/)
    assert.doesNotMatch(rig.server.log, /Dropped a command/)
  })

  it('does not outlive a server that is killed', async () => {
    await rig.startServer()
    assert.ok(await isServing())
    await rig.server.stop('SIGKILL')
    await until('the worker to stop', async () => !(await isServing()))
  })
})
