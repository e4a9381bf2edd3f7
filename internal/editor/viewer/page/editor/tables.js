// Edits the tables of a level's files: its species, row and room styles, fields and vehicles.
import { button, element, remark, selectField, textField } from "./dom.js";
import { freeName, keyField } from "./form.js";
import { Gesture } from "./gesture.js";
import { request } from "./server.js";
/** @import { Editor } from "./editor.js" */
/** @import { Field, OnChange } from "./form.js" */
/** @import { Properties } from "./server.js" */

/** One table, known by its identity, which it follows through its own edits. */
export class TableRef {
  /** @type {{gesture: Gesture, values: Properties} | null} */
  #drag = null;

  /**
   * @param {Editor} editor
   * @param {string} kind
   * @param {string} layer "" for a table of level.toml
   * @param {string} id
   */
  constructor(editor, kind, layer, id = "") {
    this.editor = editor;
    this.kind = kind;
    this.layer = layer;
    this.id = id;
  }

  /** Returns all of its kind in its file, and their form. */
  list() {
    return listOf(this.editor, this.kind, this.layer);
  }

  table() {
    return this.list().tables?.find(({ id }) => id === this.id);
  }

  /**
   * @param {"add" | "set" | "copy" | "rename" | "remove"} action
   * @param {{name?: string, values?: Properties}} [more]
   */
  do(action, more) {
    return this.editor.edit(() => this.#request(action, more), (answer) => this.#follow(answer));
  }

  /**
   * @param {Field[]} keys
   * @returns {HTMLElement}
   */
  controls(keys) {
    const [table, { editor }] = [this.table(), this];
    const meshes = keys.some((key) => key.meshes || key.fields) ? editor.meshes.of(this.layer) : [];
    const offers = { meshes, own: table?.values, fields: editor.server.state?.level.fields, view: editor.fieldView };
    const control = (/** @type {Field} */ key) => {
      const measured = table?.defaults?.[key.name];
      return keyField(measured === undefined ? key : { ...key, default: Number(measured.toPrecision(3)) }, table?.values[key.name], this.setter(key.name), offers);
    };
    return element("div", { className: "grid" }, ...keys.map(control));
  }

  /**
   * A drag is saved as it goes, and is one step to undo.
   * @param {string} key
   * @returns {OnChange}
   */
  setter(key) {
    return (value, phase) => {
      if (!phase) return void this.do("set", { values: { [key]: value } });
      /** @type {{gesture: Gesture, values: Properties}} */
      const drag = this.#drag ?? { values: {}, gesture: new Gesture(this.editor, () => this.#request("set", { values: drag.values }), (answer) => this.#follow(answer)) };
      drag.values = { [key]: value };
      drag.gesture.step();
      this.#drag = phase === "ends" ? null : drag;
      if (phase === "ends") drag.gesture.end();
    };
  }

  /**
   * @param {string} action
   * @param {object} [more]
   */
  #request(action, more) {
    return { table: { do: action, kind: this.kind, layer: this.layer, id: this.id, ...more }, focus: this.editor.focus() };
  }

  /** @param {import("./server.js").Answer} answer */
  #follow({ ids }) {
    this.id = ids?.[0] ?? "";
  }
}

/**
 * @param {Editor} editor
 * @param {string} kind
 * @param {string} layer
 */
export function listOf({ server: { state } }, kind, layer) {
  const holder = layer ? state?.level.layers.find(({ name }) => name === layer) : state?.level;
  return holder?.lists?.[kind] ?? { form: [], tables: null };
}

/** The meshes that each layer's script can name. They are asked for again now and then, since files come and go. */
export class Meshes {
  /** @type {Map<string, {names: string[], asked: number}>} */
  #known = new Map();
  /** Counts the lists that have changed. */
  version = 0;

  /** @param {() => void} onLoad */
  constructor(onLoad) {
    this.onLoad = onLoad;
  }

  /** @param {string} layer */
  of(layer) {
    const known = this.#known.get(layer) ?? { names: [], asked: -Infinity };
    if (performance.now() - known.asked > 5000) {
      this.#known.set(layer, Object.assign(known, { asked: performance.now() }));
      request(`api/meshes?layer=${encodeURIComponent(layer)}`).then((names) => {
        if (String(names) !== String(known.names)) this.version++;
        known.names = names;
        this.onLoad();
      }, () => {});
    }
    return known.names;
  }
}

/**
 * Returns the species' name that a mesh suggests.
 * @param {string} mesh
 * @param {string[]} taken
 */
export function nameFor(mesh, taken) {
  const stem = mesh.replace(/^.*[:/]/, "").replace(/\.\w+$/, "");
  return taken.some((name) => name.toLowerCase() === stem.toLowerCase()) ? freeName(stem, taken, 2) : stem;
}

/** A folding list of tables of some kinds, one of which is open, with a button to add each kind. */
export class TableList {
  /** @type {TableRef | null} */
  open = null;
  #layer = "";

  /**
   * @param {Editor} editor
   * @param {Record<string, string>} kinds each with what a new one is called
   * @param {boolean} inScripts
   */
  constructor(editor, kinds, inScripts) {
    this.editor = editor;
    this.kinds = kinds;
    this.inScripts = inScripts;
  }

  shows() {
    return [this.open?.kind, this.open?.layer, this.open?.id, this.#layer, this.#layers().map((layer) => Object.keys(this.kinds).map((kind) => listOf(this.editor, kind, layer)))];
  }

  /**
   * @param {string} kind
   * @returns {Promise<boolean>} whether it was saved
   */
  async add(kind) {
    const [layers, stem] = [this.#layers(), this.kinds[kind]];
    const taken = layers.flatMap((layer) => listOf(this.editor, kind, layer).tables?.map(({ name }) => name) ?? []);
    const added = new TableRef(this.editor, kind, layers.includes(this.#layer) ? this.#layer : (layers[0] ?? ""));
    const saved = await added.do("add", { name: taken.includes(stem) ? freeName(stem, taken, 2) : stem });
    if (saved) this.open = added;
    this.editor.invalidate(false);
    return Boolean(saved);
  }

  panel() {
    const [layers, kinds] = [this.#layers(), Object.keys(this.kinds)];
    if (layers.length === 0) return [remark("Convert the level to TOML to add some.")];
    const rows = layers.flatMap((layer) => kinds.flatMap((kind) => (listOf(this.editor, kind, layer).tables ?? []).map((table) => this.#row(kind, layer, table))));
    const adders = kinds.map((kind) => Object.assign(button(`Add a ${kind}`, () => this.add(kind)), { name: `add ${kind}` }));
    const where = layers.length > 1 && selectField("Add to the script of", this.#layer, layers.map((name) => [name, name]), (layer) => (this.#layer = layer));
    return [...rows, where, element("div", { className: "buttons" }, ...adders)];
  }

  /** Lists the files that can hold the tables, by their layers. */
  #layers() {
    const all = this.inScripts ? (this.editor.server.state?.level.layers.map(({ name }) => name) ?? []) : [""];
    return all.filter((layer) => listOf(this.editor, Object.keys(this.kinds)[0], layer).tables);
  }

  /**
   * @param {string} kind
   * @param {string} layer
   * @param {import("./server.js").Table} table
   */
  #row(kind, layer, { id, name }) {
    const open = this.open?.kind === kind && this.open.layer === layer && this.open.id === id ? this.open : null;
    const title = element("button", { className: "title", name: `${kind} ${name}`, ariaExpanded: String(Boolean(open)) }, element("span", {}, name || "unnamed"), element("small", {}, kind));
    title.onclick = () => (this.open = open ? null : new TableRef(this.editor, kind, layer, id));
    if (!open) return element("div", { className: "table" }, title);
    const named = textField("Name", name, (to) => open.setter("name")(to || null));
    const remove = element("div", { className: "buttons" }, button("Remove", () => open.do("remove"), "danger"));
    return element("div", { className: "table" }, title, named, open.controls(open.list().form.filter((key) => key.name !== "name")), remove);
  }
}
