// Prints the errors and warnings that Khronos's validator finds in a GLB file, one a line.
const validator = require('gltf-validator');

validator.validateBytes(new Uint8Array(require('node:fs').readFileSync(process.argv[2]))).then(report => {
    for (const issue of report.issues.messages.filter(issue => issue.severity <= 1))
        console.log(issue.code, issue.pointer, issue.message);
});
