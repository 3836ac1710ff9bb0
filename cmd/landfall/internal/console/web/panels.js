// Shows the status of the network, and of one region, as text and meters.

import {$, banner, el, largestFirst, millis, number, percent, show} from './dom.js';

const modes = {BLIND_GOVERNED: 'governed', PREDICATE_FILTERED: 'biome query', STRATIFIED_PREGEN: 'pregenerated'};
const tickMs = 50;

export const linkTo = r => '#' + new URLSearchParams({server: r.server, world: r.world, region: r.region});

const fact = ([name, value, title]) => el('div', {title}, el('dt', {}, name), el('dd', {}, value));
const counts = facts => el('dl', {class: 'counts'}, ...facts.map(([name, n]) => fact([name, number(n)])));
const meter = (name, share, text, tone = '') => el('div', {class: `meter ${tone}`},
  el('span', {}, name),
  el('div', {class: 'track'}, el('div', {style: {width: `${Math.min(100, 100 * share || 0)}%`}})),
  el('span', {}, text));

export function showNetwork({workers, servers, regions}, current) {
  const filter = $('filter').value.toLowerCase();
  const byServer = Map.groupBy(regions.filter(r => `${r.server} ${r.region}`.toLowerCase().includes(filter)), r => r.server);
  const link = r => el('a', {
    class: `entry ${r.problem ? 'bad' : r.bridgeOnly ? 'warn' : 'good'}`, href: linkTo(r), title: r.world, 'aria-current': r === current && 'page',
  }, el('span', {}, r.temporary ? `${r.region} in ${r.world}` : r.region), el('small', {}, number(r.totals.outcomes.arrived ?? 0)));

  $('filter').hidden = regions.length < 12 && !filter;
  show('regions', ...servers.filter(s => !filter || byServer.has(s.name)).flatMap(s => [
    el('h2', {}, el('span', {}, s.name), el('small', {}, s.silent ? 'silent' : millis(s.mspt))),
    ...(byServer.get(s.name) ?? []).map(link),
  ]));
  show('workers', ...workers.map(w => el('div', {class: `entry ${w.silent ? 'bad' : 'good'}`, title: `config ${w.configDigest}`},
    el('span', {}, w.name), el('small', {}, w.silent ? 'no answer' : w.version))));

  $('region').hidden = !current;
  $('empty').hidden = !!current;
  show('empty-title', servers.length ? 'No region is running' : 'No server is connected');
  show('empty-text', servers.length ? 'Run “landfall doctor” to see why.' : 'Pair one with “landfall pair NAME”.');
}

export function showRegion({workers, servers}, r) {
  const server = servers.find(s => s.name === r.server) ?? {};
  document.title = `${r.region} on ${r.server} · Landfall`;
  show('title', r.region);
  show('where', `${r.world} on ${r.server}, run by ${workers.find(w => w.id === r.worker)?.name ?? r.worker}`);
  banner('problem', r.problem);
  show('chips', ...[
    [r.temporary, 'temporary'], [r.bypass, 'bypassing the files'], [r.bridgeOnly, 'files cannot be read', 'warn'],
    [server.distress, 'tick distress', 'warn'], [server.pressure, 'heap pressure', 'bad'], [server.silent, 'server silent', 'bad'],
    [!r.problem && !server.silent, 'serving', 'good'],
  ].filter(([shown]) => shown).map(([, text, tone = '']) => el('span', {class: `chip ${tone}`}, text)));
  showFigures(r);
  showServer(server);
  showQueue(r);
  showTelemetry(r);
  showRequests(r.totals);
}

const ended = totals => Object.values(totals.outcomes).reduce((sum, n) => sum + n, 0);

function showFigures(r) {
  const {totals, memory} = r, arrived = totals.outcomes.arrived ?? 0, judged = memory.safe + memory.bad;
  const p = r.distributionFidelityPValue;
  show('figures', ...[
    ['Arrivals', number(arrived), `of ${number(ended(totals))} requests`],
    ['Median wait', millis(r.latencyP50Ms, 0), `95% within ${millis(r.latencyP95Ms, 0)}`],
    ['Safe ground', percent(judged ? memory.safe / judged : null), `of ${number(judged)} chunks judged`],
    ['Loads spared', number(totals.memorySkips + totals.hintSkips), 'by memory and biome hints'],
    ['Fidelity', p == null ? '–' : `p = ${number(p, p < 0.01 ? 4 : 2)}`, 'draws against the distribution', p != null && p < 0.001 && 'warn'],
  ].map(([name, value, note, tone]) => el('div', {class: `card ${tone || ''}`}, el('small', {}, name), el('b', {}, value), el('small', {}, note))));
}

function showServer(s) {
  show('platform', s.platform ?? '');
  show('server',
    meter('Tick (MSPT)', s.mspt / tickMs, millis(s.mspt), s.distress ? 'warn' : 'good'),
    meter('Heap', s.heapPercent / 100, number(s.heapPercent, 0, '%'), s.pressure ? 'bad' : 'good'),
    counts([['permits', s.permitsHeld], ['asking', s.permitsWaiting], ['reserved', s.reservations], ['players', s.players]]));
}

function showQueue(r) {
  const {state, percent: done, chunksPerSecond, etaMs, generate} = r.scan;
  const text = {
    '': 'not started', following: 'complete, and following new chunks',
    running: `${generate ? 'generating' : 'reading'} ${number(chunksPerSecond)} chunks a second` + (etaMs ? `, ${number(etaMs / 60000, 1)} minutes left` : ''),
  }[state] ?? state;
  show('queue',
    counts([['queued', r.queued], ['ready', r.ready], ['pinned', r.pinned], ['owed', r.owed], ['waiting', r.waiting]]),
    meter('Scan', done / 100, number(done, 0, '%')),
    el('p', {class: 'note'}, text));
}

function showTelemetry(r) {
  const field = (name, key, format) => fact([name, format(r[key]), key]);
  show('telemetry',
    field('Mode', 'mode', mode => modes[mode] ?? mode),
    field('Safe, from files', 'pSafeFile', percent),
    field('Safe, from the server', 'pSafeNative', percent),
    field('Fidelity p-value', 'distributionFidelityPValue', p => number(p, 3)),
    field('File read', 'ewmaFileReadMs', ms => millis(ms, 2)),
    field('Native load', 'ewmaNativeLoadMs', millis),
    field('CPU per teleport', 'ewmaCpuCoreMsPerTp', millis),
    field('Header skips', 'mcaHeaderSkips', number),
    field('Latency, median', 'latencyP50Ms', millis),
    field('Latency, 95th percentile', 'latencyP95Ms', millis),
    field('Active generations', 'activeGenerations', number),
    field('Throttled generations', 'throttledGenerations', number));
}

function showRequests(totals) {
  const rows = (counts, tone) => largestFirst(counts).map(([name, n]) => meter(name, n / ended(totals), number(n), tone));
  show('requests', ...rows(totals.routes, 'good'), ...rows(totals.reasons, 'warn'),
    el('p', {class: 'note'}, ended(totals) ? 'Arrivals by how the spot was vetted; the rest by reason.' : 'None yet.'));
}
