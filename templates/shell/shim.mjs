// {{mark}}. The other shims call this, and so can a program that starts no batch file.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const main = resolve(import.meta.dirname, {{main}});
if (!existsSync(main)) {
  console.error('ccp: ccp has moved, so claude was not started. Install ccp again and open a new shell.');
  process.exit(125);
}
// In a copy of the store, the shim is the copy's.
const store = existsSync(`${import.meta.dirname}/../profiles`) ? resolve(import.meta.dirname, '..') : {{store}};
const { CCP_ARGUMENTS } = process.env;
delete process.env.CCP_ARGUMENTS;
const args = CCP_ARGUMENTS ? JSON.parse(CCP_ARGUMENTS) : process.argv.slice(2);
createRequire(import.meta.url)(main).load('main.cjs').main(['{{entry}}', store, ...args]);
