// A game for the Go tests to drive. Its one light shows every surface in its own colour.
import * as THREE from "three";
import { Build, Pieces } from "../src/index.js";
/** @import { Options } from "../src/index.js" */

export { Build, Pieces, THREE };

/** @type {string[]} what three.js, WebGL or the runtime complained of */
export const faults = [];
console.error = console.warn = (...words) => faults.push(words.join(" "));
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));

export const renderer = new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
export const scene = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, Math.PI));
export const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 10000);
document.body.append(renderer.domElement);

/** @type {Build} */
export let build;
/** @type {Build[]} all that were loaded; while they live, their shaders need not be compiled again */
export const builds = [];

/**
 * @param {string} url
 * @param {Options} [options]
 */
export async function load(url, options) {
  build?.removeFromParent();
  scene.add((build = await Build.load(url, options)));
  builds.push(build);
  return true;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {number} fov degrees down the picture
 */
export function frame(width, height, fov) {
  renderer.setSize(width, height);
  Object.assign(camera, { aspect: width / height, fov }).updateProjectionMatrix();
  return true;
}

/** @typedef {{At: number[], LookAt: number[], Seconds: number}} View */

/** @param {View} view */
export async function visit({ At, LookAt }) {
  camera.position.fromArray(At);
  camera.lookAt(new THREE.Vector3().fromArray(LookAt));
  await build.ready(camera);
}

/** @param {View} view */
export async function draw(view) {
  await visit(view);
  build.update(camera, view.Seconds);
  renderer.render(scene, camera);
  const fault = renderer.getContext().getError();
  if (fault) faults.push(`WebGL error ${fault}`);
  return { calls: renderer.info.render.calls, png: renderer.domElement.toDataURL().split(",")[1] };
}
