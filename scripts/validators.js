// Compiles `x.schema.json?validator` imports with ajv, for the build and for the tests.
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';

const SUFFIX = /\?validator$/;

function compile(file) {
  const schema = JSON.parse(fs.readFileSync(file, 'utf8'));
  // A schema that people write against has descriptions, and errors pass them on.
  const ajv = new Ajv({ code: { source: true, esm: true }, strictTypes: false, verbose: 'description' in schema });
  const code = standaloneCode(ajv, ajv.compile(schema));
  // For ccp's own files an error needs only its place and message. The rest would be a tenth of what a launch loads.
  return 'description' in schema ? code : code.replace(/schemaPath:"[^"]*",keyword:"\w+",params:\{[^{}]*\},/g, '');
}

export const esbuildValidators = {
  name: 'validators',
  setup(build) {
    build.onResolve({ filter: SUFFIX }, ({ path: name, resolveDir }) => ({
      path: path.relative('.', path.join(resolveDir, name.replace(SUFFIX, ''))),
      namespace: 'validator',
    }));
    build.onLoad({ filter: /./, namespace: 'validator' }, ({ path: file }) => ({ contents: compile(file) }));
  },
};

export const viteValidators = {
  name: 'validators',
  enforce: 'pre',
  resolveId: (name, importer) => (SUFFIX.test(name) ? `\0${path.resolve(importer, '..', name)}.js` : undefined),
  load: (id) => (id.endsWith('?validator.js') ? compile(id.slice(1).replace('?validator.js', '')) : undefined),
};
