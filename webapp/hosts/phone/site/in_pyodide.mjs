// Runs in_pyodide.py under Node.js, in a folder that holds Pyodide and the files named as arguments.
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url).href);
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", PYTHONOPTIMIZE: "2" };

try {
  const pyodide = await loadPyodide({ env });
  for (const name of process.argv.slice(2)) pyodide.FS.writeFile(name, readFileSync(name));
  pyodide.runPython(`${readFileSync("in_pyodide.py", "utf8")}\nmain()`);
  writeFileSync("compiled.zip", pyodide.FS.readFile("compiled.zip"));
} catch (/** @type {any} */ error) {
  console.error(error.message);
  process.exitCode = 1;
}
