// Runs the Khronos validator on each file named, and prints its errors and warnings as a JSON array of strings.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import validator from "gltf-validator";

const WARNING = 1;

/** @type {string[]} */
const problems = [];
for (const path of process.argv.slice(2)) {
  /** @type {{issues: {messages: {severity: number, code: string, pointer?: string, message: string}[]}}} */
  const report = await validator.validateBytes(await readFile(path), {
    /** @param {string} uri */
    externalResourceFunction: (uri) => readFile(join(dirname(path), decodeURIComponent(uri))),
    maxIssues: 0,
  });
  for (const { severity, code, pointer, message } of report.issues.messages) {
    if (severity <= WARNING) problems.push(`${path}: ${code} ${pointer ?? ""}: ${message}`);
  }
}
console.log(JSON.stringify(problems));
