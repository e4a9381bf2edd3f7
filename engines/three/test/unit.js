// Tests of the runtime's parts, which the Go tests run: node unit.js FOLDER, for a build that has a far forest.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as pause } from "node:timers/promises";
import { cutOutLevels } from "../src/core/cutout.js";
import { FAR_WORDS, FarBuffer, FarFile } from "../src/core/far.js";
import { readManifest } from "../src/core/manifest.js";
import { Files } from "../src/files.js";
import { Nearby } from "../src/nearby.js";
import { Stream } from "../src/stream.js";

const manifestText = readFileSync(new URL("../../../testdata/build-v1/manifest.json", import.meta.url), "utf8");
const serving = (/** @type {string} */ text) => new Files("https://game.example/level", async () => new Response(text));

test("a manifest opens as git may check it out, and not when it is changed", async () => {
  assert.equal((await serving(manifestText.replaceAll("\n", "\r\n")).manifest()).layers[1].like, "undergrowth");
  await assert.rejects(serving(manifestText.replace('"seed": 11', '"seed": 12')).manifest(), /level\/manifest.json: it fails its checksum/);
  await assert.rejects(serving(manifestText.replace('"version": 1', '"version": 2')).manifest(), /newer scatter/);
  await assert.rejects(serving("<!doctype html>").manifest(), /level\/manifest.json: not the manifest of a build/);
  await assert.rejects(serving("").read("../mesh.0123456789abcdef.glb"), /not the name of a build's file/);
});

test("a folder's address may name the manifest, and carry a query", async () => {
  for (const url of ["a/b?key=1", "a/b/?key=1", "a/b/manifest.json?key=1"]) {
    const files = new Files(`https://game.example/${url}`, async (asked) => new Response(asked === "https://game.example/a/b/manifest.json?key=1" ? manifestText : ""));
    assert.equal((await files.manifest()).name, "version 1");
  }
});

/**
 * @param {Stream} stream
 * @param {number[]} keys each is also its distance
 * @param {(key: number, signal: AbortSignal) => Promise<unknown>} make
 */
function update(stream, keys, make) {
  stream.begin(true);
  const values = keys.map((key) => stream.want(key, key, (signal) => make(key, signal)));
  stream.end();
  return values;
}

test("a stream loads the nearest few, and drops those that are left behind", async () => {
  const stream = new Stream(assert.ifError);
  /** @type {Map<number, AbortSignal>} */
  const started = new Map();
  const hang = (/** @type {number} */ key, /** @type {AbortSignal} */ signal) => new Promise((_, reject) => started.set(key, signal) && (signal.onabort = reject));
  update(stream, [9, 3, 8, 1, 7, 2, 6, 5, 4], hang);
  assert.deepEqual([...started.keys()], [1, 2, 3, 4, 5, 6]);
  for (let i = 0; i < 40; i++) update(stream, [6, 9], hang);
  await pause();
  assert.deepEqual([...started].filter(([, signal]) => !signal.aborted).map(([key]) => key), [6, 9]);
});

test("a stream holds a bounded amount along an endless way", async () => {
  const stream = new Stream(assert.ifError);
  let [held, most] = [0, 0];
  for (let at = 0; at < 500; at++) {
    update(stream, [at, at + 1, at + 2], async () => ({ number: (most = Math.max(most, ++held)), dispose: () => held-- }));
    await pause();
  }
  stream.dispose();
  assert.ok(most > 3 && most < 40 && held === 0, `${most} at most, and ${held} in the end`);
});

test("a stream tries again by itself, ever less often", async (t) => {
  let [now, errors] = [0, 0];
  t.mock.method(performance, "now", () => now);
  const stream = new Stream(() => errors++);
  const make = async () => (now < 10000 ? Promise.reject(new Error("offline")) : "here");
  for (; update(stream, [1], make)[0] === undefined; now += 100) await pause();
  assert.deepEqual([errors, now], [5, 15600]);
});

test("Nearby finds what looking at everything does", () => {
  const all = Array.from({ length: 900 }, (_, i) => ({ area: [i % 30, Math.floor(i / 30), (i % 30) + 1, Math.floor(i / 30) + 1].map((v) => 100 * v) }));
  const nearby = new Nearby(all, 260);
  for (let step = 0; step < 300; step++) {
    const [x, z] = [1500 + 1600 * Math.sin(step / 40), step % 50 ? 9 * step : 0];
    /** @type {unknown[]} */
    const found = [];
    nearby.each([x, 0, z], (thing) => found.push(thing));
    assert.deepEqual(found, all.filter(({ area: [x0, z0, x1, z1] }) => Math.hypot(Math.max(x0 - x, x - x1, 0), Math.max(z0 - z, z - z1, 0)) < 260));
  }
});

test("a far forest's buffer always holds what the camera needs, and seldom changes", () => {
  const layer = readManifest(readFileSync(join(process.argv[2], "manifest.json"), "utf8")).layers.find(({ far }) => far);
  assert.ok(layer?.far && layer.far_distance);
  const files = readdirSync(process.argv[2]).filter((name) => name.endsWith(".far")).map((name) => new FarFile(new Uint8Array(readFileSync(join(process.argv[2], name))).buffer));
  const reaches = files.flatMap(({ words }) => [...new Float32Array(words.slice().buffer).filter((_, i) => i % FAR_WORDS === 3)]).sort((a, b) => a - b);
  layer.far.detail = layer.far_distance / 2 / reaches[reaches.length >> 1]; // so that the plants thin out on the way
  const buffer = new FarBuffer();
  const counts = new Set();
  let changes = 0;
  for (let step = 0; step < 400; step++) {
    const sight = { eye: [-1.1 * layer.far_distance * Math.abs(step / 200 - 1), 30, 20], seesBox: () => true };
    changes += Number(buffer.gather(layer, files, sight));
    counts.add(buffer.needed);
    const held = new Set(buffer.words.subarray(0, buffer.count * FAR_WORDS).filter((_, i) => i % FAR_WORDS === 0));
    for (const file of files) for (let i = file.countFor(layer, sight, 0) - 1; i >= 0; i--) assert.ok(held.has(file.words[i * FAR_WORDS]));
  }
  assert.ok(counts.size > 10 && changes < 40, `${counts.size} counts, and ${changes} changes`);
});

test("thin leaves keep their coverage and their colour at every level", async () => {
  const [width, height] = [200, 64];
  const data = new Uint8ClampedArray(4 * width * height);
  for (let i = 0; i < width * height; i++) data.set(i % 5 === 0 ? [40, 160, 20, 90] : [255, 0, 255, 60], 4 * i);
  const levels = await cutOutLevels({ width, height, data }, 0.3);
  assert.deepEqual(levels.map((level) => level.width), [200, 100, 50, 25, 12, 6, 3, 1]);
  for (const { data } of levels.slice(0, 5)) {
    const covered = data.filter((value, i) => i % 4 === 3 && value >= 128).length / (data.length / 4);
    assert.ok(Math.abs(covered - 0.2) < 0.02, `${covered} is covered`);
    assert.ok(data.every((value, i) => i % 4 === 3 || value === [40, 160, 20][i % 4]));
  }
});
