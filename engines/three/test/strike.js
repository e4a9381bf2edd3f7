// Prints what each of some blows does to a model. The file that it is given has both.
import { readFileSync } from "node:fs";
import { Damage } from "../src/strike.js";

/** @type {{model: any, options: any, blows: any[]}[]} */
const cases = JSON.parse(readFileSync(process.argv[2], "utf8"));
const results = cases.map(({ model, options, blows }) => {
  const damage = new Damage(model, options);
  return blows.map((blow) => {
    const result = damage.strike(blow);
    const gone = blow.despawn && result.loose.length > 0 ? result.loose[0].pieces[0] : result.opened[0];
    const despawned = gone === undefined ? [] : damage.remove(gone);
    return { ...result, despawned, drawn: damage.pieces() };
  });
});
console.log(JSON.stringify(results));
