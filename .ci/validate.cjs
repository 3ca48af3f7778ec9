// Runs the Khronos validator on GLB files, and fails on any error.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const ERROR = 0;

async function main(files) {
  for (const file of files) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
    console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const { code, pointer, message } of issues.messages.filter(({ severity }) => severity === ERROR)) {
      console.log(`  ${code} at ${pointer}: ${message}`);
      process.exitCode = 1;
    }
  }
}

main(process.argv.slice(2));
