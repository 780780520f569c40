import { expect, test } from 'vitest';
import { EDITS, readingsOf } from '../../src/config/edit.ts';

test.for([
  ['env.PORT', '80', ['80']],
  ['env.LIST', '["a"]', ['["a"]']],
  ['model', 'opus', ['opus']],
  ['model', '"true"', ['true']],
  ['verbose', 'true', [true, 'true']],
  ['statusLine', '{"a":1}', [{ a: 1 }]],
])('%s reads %s as %j', ([key, typed, readings]) => {
  expect(readingsOf(typed, key.split('.'))).toEqual(readings);
});

test('an emptied table goes, and a key may be named as a property of every object', () => {
  expect(EDITS.unset({ env: { A: '1' }, model: 'x' }, ['env', 'A'], [])).toEqual({ model: 'x' });
  expect(JSON.stringify(EDITS.set({}, ['env', '__proto__'], ['1']))).toBe('{"env":{"__proto__":"1"}}');
  expect(EDITS.unset({ model: 'x' }, ['constructor'], [])).toEqual({ model: 'x' });
});
