// Prints the errors and warnings that the official parser has about each file, or else how much it found there.
import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";

const WARNING = 1;

for (const file of process.argv.slice(2)) {
  const { document, diagnostics } = await new Parser().parse(readFileSync(file, "utf8"));
  for (const { severity, path, message } of diagnostics) {
    if (severity <= WARNING) console.log(`${file}: ${path.join("/")}: ${message}`);
  }
  console.log(document ? `${file}: ${document.version()}, ${document.operations().length} operations` : `${file}: refused`);
}
