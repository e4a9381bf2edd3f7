// Makes a control for any key that the server describes. The page knows the forms that a value can have, and no key.
import { curvesControl } from "./curve.js";
import { element, field, iconButton, menu, textInput } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} form
 * @property {string} [unit]
 * @property {{min: number, max: number}} [range]
 * @property {string[]} [choices]
 * @property {boolean} [required]
 * @property {string} example
 * @property {string} help
 * @property {string} [shape] the one geometry that a zone's key is for
 * @property {any} value
 * @property {any} default what an empty field stands for
 * @property {boolean} [slider]
 * @property {any} [start] its example, as a value
 * @property {Field[]} [fields] the keys of its table, or of each in its list
 * @property {boolean} [meshes] it names a mesh
 * @property {boolean} [borrows] a new table starts with its plant's value
 * @property {string} [nothing] what an empty list means, if that is not the default
 */

/** @typedef {(value: any, drag?: "moves" | "ends") => void} OnChange gets null for an empty field */

/**
 * What the level offers to keys that name a mesh or a field.
 * @typedef {object} Offers
 * @property {string[]} [meshes]
 * @property {Record<string, any>} [own] the values of the table that the key is in
 * @property {import("./server.js").LevelField[]} [fields]
 * @property {import("./fieldview.js").FieldView} [view]
 */

/** @param {{name: string}} key */
export function labelOf({ name }) {
  return name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * @param {Field} key
 * @param {any} value
 * @param {OnChange} onChange
 * @param {Offers} [offers]
 * @returns {HTMLElement}
 */
export function keyField(key, value, onChange, offers = {}) {
  const label = key.unit ? `${labelOf(key)} (${key.unit})` : labelOf(key);
  const several = controlsFor(key, value ?? null, onChange, offers);
  const made = several ? element("div", { className: `field ${key.form}` }, element("span", {}, label), ...several) : field(label, controlFor(key, value, onChange, offers));
  made.classList.toggle("wide", Boolean(key.meshes || key.fields || ["names", "curves", "colors"].includes(key.form)));
  made.dataset.key = key.name;
  return Object.assign(made, { title: `${key.name}: ${key.help}` });
}

/**
 * Returns null for a key that has one plain control. A value that its form's controls cannot show is typed as text.
 * @param {Field} key
 * @param {any} value
 * @param {OnChange} onChange
 * @param {Offers} offers
 */
function controlsFor(key, value, onChange, offers) {
  if (key.fields && Array.isArray(key.start)) return tableList(key, [value ?? []].flat(), onChange, offers);
  if (key.fields && value === true) return oneTable(key, {}, onChange, offers);
  if (key.fields && typeof value === "object") return oneTable(key, value, onChange, offers);
  if (key.form === "curves") return curvesControl(key, value, onChange, offers);
  if (key.form === "colors") return colors(key, [value ?? []].flat(), onChange);
  if (key.form === "names" && key.choices) return names(key, value === null ? null : [value].flat(), onChange);
  if ((key.form === "range" || key.form === "distribution") && typeof value !== "string") return ends(key, value, onChange);
  return null;
}

/**
 * @param {Field} key
 * @param {any} value
 * @param {OnChange} onChange
 * @param {Offers} offers
 */
function controlFor(key, value, onChange, { meshes }) {
  const text = format(key, value);
  const choices = key.meshes ? meshes : key.form === "bool" ? ["false", "true"] : key.form === "choice" ? (key.choices ?? []) : undefined;
  const changed = (/** @type {string} */ typed) => onChange(parse(key, typed));
  if (!choices) return inputFor(key, labelOf(key), text, format(key, key.default), changed);
  const canBeEmpty = !key.required && key.value === null;
  const options = [...new Set([...(canBeEmpty ? [""] : []), ...choices, text])].map((choice) => new Option(choice || format(key, key.default), choice, false, choice === text));
  // A node of a pack, as in pack.glb#Fir, is in no list.
  const typing = key.meshes && new Option("Type a name…");
  const select = element("select", { name: labelOf(key) }, typing, ...options);
  select.onchange = (event) => {
    if (!typing || !typing.selected) return changed(select.value);
    event.stopPropagation(); // or the panel would be made again
    const input = textInput(labelOf(key), text, changed);
    select.replaceWith(input);
    input.focus();
  };
  return select;
}

/**
 * @param {Field} key
 * @param {string} name
 * @param {string} text
 * @param {string} placeholder
 * @param {(text: string) => void} onChange
 */
function inputFor(key, name, text, placeholder, onChange) {
  const input = Object.assign(textInput(name, text, onChange), { placeholder });
  if (!["number", "whole", "ends"].includes(key.form)) return input;
  Object.assign(input, { type: "number", step: key.form === "whole" ? "1" : "any" }, key.range);
  // A key that is left out may hold what no file can say, such as 0 for no limit.
  if (input.validity.rangeUnderflow) input.defaultValue = "";
  return input;
}

/**
 * The least and the most. An end that is left empty is open in a range, and the same as the other in a distribution.
 * @param {Field} key
 * @param {number | number[] | null} value
 * @param {OnChange} onChange
 */
function ends(key, value, onChange) {
  /** @type {(number | null)[]} */
  const pair = Array.isArray(value) ? [...value] : [value, null];
  const [usual, open] = [[key.default ?? []].flat(), [key.range?.min, key.range?.max]];
  const inputs = ["least", "most"].map((end, i) =>
    inputFor({ ...key, form: "ends" }, `${labelOf(key)}, ${end}`, String(pair[i] ?? ""), String((value === null ? usual[i] : null) ?? ""), (text) => {
      pair[i] = text === "" ? null : Number(text);
      const given = pair.filter((v) => v !== null);
      onChange(given.length === 0 ? null : key.form === "range" ? pair.map((v, k) => v ?? open[k]) : given.length === 1 ? given[0] : [...pair]);
    }),
  );
  return [element("div", { className: "ends" }, inputs[0], "–", inputs[1])];
}

/**
 * @param {Field} key
 * @param {string[] | null} chosen
 * @param {OnChange} onChange
 */
function names(key, chosen, onChange) {
  const set = (/** @type {string[] | null} */ list) => onChange((chosen = list?.length === 0 && !key.nothing ? null : list));
  const tags = (chosen ?? []).map((name) => element("button", { className: "tag", title: `Take out ${name}`, onclick: () => set(chosen?.filter((other) => other !== name) ?? []) }, name));
  /** @type {[string, () => void][]} */
  const choices = (key.choices ?? []).filter((name) => !chosen?.includes(name)).map((name) => [name, () => set([...(chosen ?? []), name])]);
  if (key.nothing) choices.push(chosen ? [`(${key.default ?? "default"})`, () => set(null)] : [`(${key.nothing})`, () => set([])]);
  const words = tags.length > 0 ? "+" : chosen && key.nothing ? key.nothing : format(key, key.default) || "none";
  return [element("div", { className: "tags" }, ...tags, menu(labelOf(key), words, choices))];
}

/**
 * @param {Field} key
 * @param {string[]} ramp
 * @param {OnChange} onChange
 */
function colors(key, ramp, onChange) {
  const set = (/** @type {string[]} */ list) => onChange((ramp = list).length > 1 ? list : (list[0] ?? null));
  const wells = ramp.map((color, i) => {
    const digits = color.trim().replace("#", "");
    const well = element("input", { type: "color", name: `${labelOf(key)} ${i + 1}`, value: `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}` });
    well.onchange = () => set(ramp.with(i, well.value));
    return well;
  });
  const next = [key.start].flat()[ramp.length] ?? ramp.at(-1);
  return [element("div", { className: "tags" }, ...wells, ramp.length > 0 && iconButton("−", "Take out the last colour", () => set(ramp.slice(0, -1))), iconButton("+", "Add a colour", () => set([...ramp, next])))];
}

/**
 * The controls of a table inside a key. Where it has many keys, those that it leaves out are folded away.
 * @param {Field[]} keys
 * @param {Record<string, any>} table
 * @param {(table: Record<string, any>) => void} onChange
 * @param {() => void} onRemove
 * @param {Offers} offers
 */
function part(keys, table, onChange, onRemove, offers) {
  const control = (/** @type {Field} */ key) =>
    keyField(key, table[key.name], (value) => onChange((table = Object.fromEntries(Object.entries({ ...table, [key.name]: value }).filter(([, v]) => v !== null)))), offers);
  const first = (/** @type {Field} */ key) => keys.length <= 4 || key.required || key.name in table || key === keys.find(({ meshes }) => meshes);
  const rest = keys.filter((key) => !first(key));
  return element(
    "div",
    { className: "part" },
    iconButton("×", "Take out", onRemove),
    element("div", { className: "grid" }, ...keys.filter(first).map(control)),
    rest.length > 0 && element("details", {}, element("summary", {}, "More"), element("div", { className: "grid" }, ...rest.map(control))),
  );
}

/**
 * @param {Field} key
 * @param {Record<string, any> | null} table
 * @param {OnChange} onChange
 * @param {Offers} offers
 */
function oneTable(key, table, onChange, offers) {
  return [table ? part(key.fields ?? [], table, onChange, () => onChange(null), offers) : iconButton("+", `Add ${key.name}`, () => onChange(key.start))];
}

/**
 * @param {Field} key
 * @param {Record<string, any>[]} list
 * @param {OnChange} onChange
 * @param {Offers} offers
 */
function tableList(key, list, onChange, offers) {
  /** @type {(Record<string, any> | null)[]} one that was taken out keeps its place, since the others' controls know theirs */
  const items = [...list];
  const set = (/** @type {number} */ i, /** @type {Record<string, any> | null} */ table) => {
    items[i] = table;
    onChange(items.some(Boolean) ? items.filter(Boolean) : null);
  };
  const add = () => {
    const start = Object.fromEntries((key.fields ?? []).filter((key) => key.required || key.borrows).map(({ name, start, borrows }) => [name, borrows ? offers.own?.[name] : start]));
    if ("name" in start) start.name = freeName("variant", items.map((item) => item?.name));
    set(items.length, start);
  };
  return [...list.map((table, i) => part(key.fields ?? [], table, (changed) => set(i, changed), () => set(i, null), offers)), iconButton("+", `Add to ${key.name}`, add)];
}

/**
 * Returns a stem with the first number that makes it none of some names.
 * @param {string} stem
 * @param {(string | undefined)[]} taken
 */
export function freeName(stem, taken, from = 1) {
  const known = new Set(taken.map((name) => name?.toLowerCase()));
  for (let n = from; ; n++) if (!known.has(`${stem} ${n}`.toLowerCase())) return `${stem} ${n}`;
}

/**
 * @param {Field} key
 * @param {any} value
 */
function format({ form }, value) {
  if (typeof value === "string" || value === null || value === undefined) return value ?? "";
  if (form === "number") return String(Number(value.toPrecision(8)));
  return form === "names" ? value.join(", ") : JSON.stringify(value);
}

/**
 * What is no value of the key's form is sent as it is typed, and the loader says what is wrong with it.
 * @param {Field} key
 * @param {string} text
 */
function parse({ form }, text) {
  if (text.trim() === "") return null;
  if (["text", "choice", "color", "file"].includes(form)) return text;
  if (form === "number" || form === "whole") return Number(text);
  if (form === "names") return text.split(/[,;]/).map((name) => name.trim()).filter(Boolean);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
