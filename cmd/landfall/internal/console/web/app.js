// Keeps the page in step with the network, and with the region that the address names.

import {$, banner, get} from './dom.js';
import {showHistogram} from './histogram.js';
import {RegionMap} from './map.js';
import {linkTo, showNetwork, showRegion} from './panels.js';

const statusEvery = 1000, mapEvery = 2000;

let map, network, region, opened;

const placeOf = r => ({worker: r.worker, server: r.server, region: r.region});

function render() {
  if (!network) return;
  region = network.regions.find(r => linkTo(r) === location.hash) ?? network.regions[0];
  showNetwork(network, region);
  if (!region) return;
  showRegion(network, region);
  map.showLegend(region.memory);
  const key = region.worker + linkTo(region);
  if (key !== opened) {
    opened = key;
    map.open(placeOf(region));
    showHistogram(null);
    refreshMap();
  }
}

async function refreshStatus() {
  try {
    map ??= new RegionMap(await (await get('legend')).json());
    network = await (await get('network')).json();
  } catch (error) {
    banner('offline', `These figures are not live: ${error.message}`);
    return;
  }
  banner('offline', '');
  render();
}

async function refreshMap() {
  if (!region || map.busy) return;
  const askedFor = opened;
  let sheet = null, problem = 'A temporary region has no map.';
  try {
    if (!region.temporary) [sheet, problem] = [await (await get('sheet', placeOf(region))).json(), ''];
  } catch (error) {
    problem = error.message;
  }
  if (askedFor === opened) {
    map.update(sheet, problem);
    showHistogram(sheet);
  }
}

// repeat rests longer after a slow answer, and asks nothing for a page that nobody sees.
async function repeat(refresh, period) {
  const began = performance.now();
  if (!document.hidden) await refresh();
  setTimeout(repeat, Math.min(15 * period, Math.max(period, 5 * (performance.now() - began))), refresh, period);
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function setTheme() {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? (prefersDark.matches ? 'dark' : 'light');
  map?.recolour();
  render();
}

$('theme').onclick = () => {
  localStorage.setItem('theme', document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');
  setTheme();
};
prefersDark.onchange = () => setTheme();
$('filter').oninput = render;
addEventListener('hashchange', render);

setTheme();
repeat(refreshStatus, statusEvery);
repeat(refreshMap, mapEvery);
