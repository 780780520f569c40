import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder imports only from the rows below its own. See docs/architecture.md. */
const LAYERS = [
  ['commands', 'library'],
  ['ui'],
  ['api'],
  ['doctor', 'worker', 'gc'],
  ['lifecycle', 'inspect', 'sync', 'history'],
  ['clone', 'template', 'config', 'shell'],
  ['install'],
  ['contents'],
  ['launch'],
  ['profile'],
  ['claude'],
  ['system'],
];

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((folder) => {
    const barred = LAYERS.slice(0, index + 1)
      .flat()
      .filter((other) => other !== folder);
    const patterns = [
      {
        regex: `^(\\.\\./)+(${[...barred, 'main', 'cli', 'index'].join('|')})[/.]`,
        message: 'Import only from lower layers.',
      },
    ];
    return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default [
  { ignores: ['dist', 'test/tools', 'bench/peer', 'templates'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ['src/**/*.ts'] })),
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  { files: ['test/**/*.ts'], languageOptions: { parser: typescript.parser } },
  ...layerRules,
  {
    // A command parses and prints. Beside the API, it may take only types, and these few words for its help and output.
    files: ['src/commands/*.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^\\.\\./(?!(api|ui|system)/)',
              allowTypeImports: true,
              allowImportNames: ['PARTS', 'isList', 'accountText', 'readServers'],
            },
          ],
        },
      ],
    },
  },
];
