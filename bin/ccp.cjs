#!/usr/bin/env node
// In old syntax, so that an old Node gets as far as the message.
var version = process.versions.node.split('.').map(Number);
if (version[0] < 20 || (version[0] === 20 && version[1] < 19)) {
  console.error(
    'ccp: this is Node ' +
      process.versions.node +
      ', and ccp needs 20.19 or later. Switch to one and open a new shell.',
  );
  process.exit(125);
}
require('../dist/launch.cjs').main(process.argv.slice(2));
