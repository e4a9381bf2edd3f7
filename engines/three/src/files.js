// A build's files, each checked against the hash in its name.
import { xxhash3 } from "hash-wasm";
import { readManifest } from "./core/manifest.js";

const FILE_NAME = /^[a-z0-9-]+\.([0-9a-f]{16})\.[a-z0-9]+$/;
const CHECKSUM = /^ {2}"checksum": "([0-9a-f]{16})"\n\}\n$/;
const CHECKSUM_SIZE = 35;

/** @typedef {(url: string, init: RequestInit) => Promise<Response>} Fetch */

export class Files {
  #folder;
  #fetch;
  /** @type {Set<string>} those that came damaged, which a cache must not give again */
  #damaged = new Set();

  /**
   * @param {string | URL} url the build's folder, or its manifest.json
   * @param {Fetch} fetch
   */
  constructor(url, fetch) {
    this.#folder = new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href);
    this.#folder.pathname = this.#folder.pathname.replace(/(\/manifest\.json|\/)?$/, "/");
    this.#fetch = fetch;
  }

  manifest() {
    // It is the one file whose content changes under its name.
    return this.#get("manifest.json", { cache: "no-cache" }, async (buffer) => {
      const text = new TextDecoder().decode(buffer).replaceAll("\r\n", "\n"); // as git may check it out
      const manifest = readManifest(text);
      const hash = await xxhash3(text.slice(0, -CHECKSUM_SIZE));
      if (CHECKSUM.exec(text.slice(-CHECKSUM_SIZE))?.[1] !== hash) throw new Error("it fails its checksum; serve it byte for byte as scatter wrote it");
      return manifest;
    });
  }

  /**
   * @param {string} name
   * @param {AbortSignal} [signal]
   */
  async read(name, signal) {
    const hash = FILE_NAME.exec(name)?.[1];
    if (!hash) throw new Error(`${JSON.stringify(name)} is not the name of a build's file`);
    return this.#get(name, { signal, cache: this.#damaged.delete(name) ? "reload" : "default" }, async (buffer) => {
      if ((await xxhash3(new Uint8Array(buffer))) === hash) return buffer;
      this.#damaged.add(name);
      throw new Error("it is damaged; scatter verify checks the build's folder");
    });
  }

  /**
   * @template T
   * @param {string} name
   * @param {RequestInit} init
   * @param {(buffer: ArrayBuffer) => Promise<T>} open
   */
  async #get(name, init, open) {
    const [url, fetch] = [new URL(name, this.#folder), this.#fetch];
    try {
      const response = await fetch(url.href + this.#folder.search, init);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return await open(await response.arrayBuffer());
    } catch (cause) {
      throw init.signal?.aborted ? cause : new Error(`${url}: ${cause instanceof Error ? cause.message : cause}`, { cause });
    }
  }
}
