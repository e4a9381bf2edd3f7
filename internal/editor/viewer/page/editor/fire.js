// The tool that fires the level's weapons and plays what came of it. It fires again whenever the level changes.
import { mix, subtract } from "../core/vector.js";
import { button, element, heading, remark } from "./dom.js";
import { capsule } from "./overlay.js";
import { request } from "./server.js";
import { drawZone, shapeOf } from "./shapes.js";
/** @import { Editor, Tool } from "./editor.js" */
/** @import { Overlay } from "./overlay.js" */

/** @typedef {number[][]} Path points of time, x, y and z */

/**
 * @typedef {object} Trial
 * @property {number} revision
 * @property {string} caveat
 * @property {number} seconds
 * @property {{name: string, color: number[], projectiles: number, hits: number, damage: number}[]} lines
 * @property {{line: number, path: Path, impacts: Path, blast: number}[]} tracers
 * @property {{path: Path, gone: number}[]} debris
 * @property {number[][]} wrecks time, and the world's x and z
 * @property {number[]} active debris, at each sixtieth of a second
 * @property {number} peak
 * @property {number} limit
 * @property {{rings: number[][][], levels: number, peak: number} | null} heavy
 */

const [DEBRIS, BROKEN] = ["#56b4e9", "#ff6b5e"];
/** How many seconds of its flight a tracer shows, and a blast lasts. */
const [STREAK, FLASH] = [0.12, 0.4];

/**
 * Returns where a path is at a time, or at its nearer end.
 * @param {Path} path
 * @param {number} time
 */
function along(path, time) {
  const next = path.findIndex(([then]) => then > time);
  const [from, to] = next < 0 ? [path[path.length - 1], null] : [path[Math.max(next - 1, 0)], next > 0 && path[next]];
  return (to ? mix(from, to, (time - from[0]) / (to[0] - from[0])) : from).slice(1);
}

/** @implements {Tool} */
export class FireTool {
  hint = "Draw lines of fire with the Zones tool, and play them here. Saving the weapons file plays them again.";
  running = false;
  /** @type {Trial | null} */
  #trial = null;
  /** The revision that was last fired at, or 0 while there is no trial to keep up. */
  #fired = 0;
  #time = 0;
  /** @type {number | null} the page's clock at the trial's start, while it plays */
  #began = null;
  #clock = element("p", { id: "clock" });
  #scrubber = element("input", { type: "range", name: "Time", ariaLabel: "Time", min: "0", step: "any" });

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.#scrubber.oninput = () => {
      [this.#time, this.#began] = [this.#scrubber.valueAsNumber, null];
      editor.invalidate(false);
    };
  }

  /** @param {Overlay} overlay */
  draw(overlay) {
    const zones = this.editor.server.state?.level.zones.filter(({ properties: { kind } }) => kind === "fire" || kind === "heavy") ?? [];
    for (const zone of zones) drawZone(overlay, shapeOf(zone), zone.properties, this.#trial ? "faint" : "plain", zone);
  }

  /**
   * Plays on, also while another tool changes the level.
   * @param {Overlay} overlay
   */
  play(overlay) {
    const [trial, { state }] = [this.#trial, this.editor.server];
    if (state && this.#fired > 0 && state.built === state.revision && state.revision > this.#fired && !this.running && !this.editor.input.dragging) this.#run();
    if (!trial) return;
    if (this.#began !== null) {
      this.#time = Math.min((performance.now() - this.#began) / 1000, trial.seconds);
      if (this.#time < trial.seconds) this.editor.requestFrame();
      else this.#began = null;
    }
    const time = this.#time;
    this.#scrubber.value = String(time);
    this.#clock.textContent = `${time.toFixed(1)} s: ${trial.active[Math.max(0, Math.ceil(time * 60) - 1)] ?? 0} pieces of debris are moving`;
    this.#drawShots(overlay, trial, time);
    for (const [then, ...place] of trial.wrecks) if (then <= time) overlay.handle(overlay.pixel(subtract(place, this.editor.origin)), BROKEN, 3, true);
    for (const { path, gone } of trial.debris) if (path[0][0] <= time && time < gone) overlay.handle(overlay.view.project(along(path, time)), DEBRIS, 2);
    for (const ring of trial.heavy?.rings ?? []) overlay.line([...ring, ring[0]], BROKEN, 1.5, [6, 5]);
  }

  /**
   * @param {Overlay} overlay
   * @param {Trial} trial
   * @param {number} time
   */
  #drawShots(overlay, { lines, tracers }, time) {
    for (const { line, path, impacts, blast } of tracers) {
      const [color, [ended, x, , z]] = [`rgb(${lines[line].color})`, path[path.length - 1]];
      const between = (/** @type {number} */ first) => [along(path, first), ...path.filter(([then]) => first < then && then < time).map((p) => p.slice(1)), along(path, time)];
      if (path[0][0] >= time) continue;
      overlay.streak(between(0), color, 1, 0.2);
      if (time < ended + STREAK) overlay.streak(between(time - STREAK), color, 2.5, 1);
      if (blast > 0 && ended <= time && time < ended + FLASH) overlay.line(capsule([x, z], [x, z], blast), color, 2);
      for (const [then, ...point] of impacts) if (then <= time) overlay.handle(overlay.view.project(point), color, 1.5);
    }
  }

  shows() {
    return [this.running, this.#trial?.revision, this.#trial?.caveat];
  }

  panel() {
    const [trial, heavy] = [this.#trial, this.#trial?.heavy];
    const play = Object.assign(button(this.running ? "Firing…" : "Play", () => this.#run(), "primary"), { id: "play", disabled: this.running });
    const clear = button("Clear", () => ([this.#trial, this.#fired] = [null, 0]));
    if (!trial) return [heading("Live fire"), remark("Fires each fire zone's weapon at its target, and shows what is hit, what breaks and how much debris moves at once."), element("div", { className: "buttons" }, play)];
    const add = Object.assign(button("Add the zone", addZone), { id: "add-heavy", disabled: this.running });
    const { editor } = this;
    async function addZone() {
      add.disabled = true; // until the level is fired at again
      add.disabled = Boolean(await editor.edit(() => ({ zone: { geometry: { type: "MultiPolygon", rings: heavy?.rings }, properties: { kind: "heavy", levels: heavy?.levels } } })));
    }
    return [
      heading("Live fire"),
      element("div", { className: "buttons" }, play, clear),
      this.#scrubber,
      this.#clock,
      element("p", { id: "verdict", className: heavy ? "failed" : "passed" }, `At most ${trial.peak} pieces of debris move at once; the limit is ${trial.limit}.`),
      Boolean(trial.caveat) && element("p", { className: "remark warning" }, trial.caveat),
      heavy && remark(`A heavy zone with levels = ${heavy.levels}, within the dashes, brings that to ${heavy.peak}.`),
      heavy && add,
      element("div", { id: "lines" }, ...trial.lines.map(({ name, projectiles, hits, damage }) => element("p", {}, element("b", {}, name), `: ${projectiles} fired, ${hits} on target, ${Math.round(damage)} damage`))),
    ];
  }

  async #run() {
    const { server, notices } = this.editor;
    [this.running, this.#fired] = [true, server.state?.revision ?? 0];
    // A level that has changed meanwhile is fired at again, so that is no error to show.
    const trial = await request("api/fire", {}).catch((error) => (server.state?.revision === this.#fired && notices.error(error), null));
    [this.running, this.#trial, this.#began] = [false, trial, performance.now()];
    if (trial) [this.#fired, this.#scrubber.max] = [trial.revision, String(trial.seconds)];
    else if (server.state?.revision === this.#fired) this.#fired = 0;
    this.editor.invalidate(false);
  }
}
