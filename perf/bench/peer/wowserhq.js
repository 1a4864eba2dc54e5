// @ts-check
// Times @wowserhq/format on models in memory. Usage: node wowserhq.js [MODEL SKIN]...
// Prints one line for each pair: its best time in nanoseconds, or 0 when the library refuses it.
'use strict';

const fs = require('node:fs');
const { M2Model, M2SkinProfile } = require('@wowserhq/format');

const WARM_UP_NS = 1e9; // for the JIT, before anything is timed
const NS_FOR_EACH_MODEL = 3e7;
const FEWEST_RUNS = 3;

/** @typedef {{ model: Uint8Array, skin: Uint8Array }} Files */

/**
 * @param {Files} files
 * @returns {number} nanoseconds
 */
function timeLoad(files) {
  const start = process.hrtime.bigint();
  new M2SkinProfile(new M2Model().load(files.model)).load(files.skin);
  return Number(process.hrtime.bigint() - start);
}

/**
 * @param {Files} files
 * @param {number} budgetNs
 * @returns {number} nanoseconds, or 0
 */
function bestTime(files, budgetNs) {
  let best = Infinity;
  try {
    for (let runs = 0, spent = 0; runs < FEWEST_RUNS || spent < budgetNs; runs++) {
      const time = timeLoad(files);
      best = Math.min(best, time);
      spent += time;
    }
  } catch {
    return 0;
  }
  return best;
}

/** @type {Files[]} */
const pairs = [];
for (let i = 2; i + 1 < process.argv.length; i += 2) {
  const [model, skin] = process.argv.slice(i, i + 2).map((path) => new Uint8Array(fs.readFileSync(path)));
  pairs.push({ model, skin });
}
pairs.slice(0, 10).forEach((files) => bestTime(files, WARM_UP_NS / 10));
pairs.forEach((files) => console.log(bestTime(files, NS_FOR_EACH_MODEL)));
