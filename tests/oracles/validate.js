// usage: node validate.js FILE...
// Prints each error that the Khronos validator finds, and exits 1 if there is one. It is given no
// way to load another file, so a glTF that needs one fails.
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';

const ERROR = 0;

for (const path of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
    maxIssues: 0,
    externalResourceFunction: (uri) => Promise.reject(new Error(`it refers to ${uri}`)),
  });
  for (const issue of report.issues.messages.filter(({ severity }) => severity === ERROR)) {
    console.error(`${path}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
    process.exitCode = 1;
  }
}
