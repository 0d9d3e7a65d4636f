import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assertWritable, writeAtomically } from '../../src/util/atomic-write.ts';
import { scratchFolder } from '../support/command.ts';

test('writes through a symbolic link and keeps the mode', async () => {
  const folder = scratchFolder({ real: 'old' });
  chmodSync(join(folder, 'real'), 0o640);
  symlinkSync('real', join(folder, 'link'));
  await writeAtomically(join(folder, 'link'), ['n', 'ew']);
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
  expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
  expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o640);
});

test('creates the file that a dangling link names', async () => {
  const folder = scratchFolder();
  symlinkSync('real', join(folder, 'link'));
  await writeAtomically(join(folder, 'link'), Buffer.from('new'));
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
});

test('a write that fails halfway leaves the old file and nothing else', async () => {
  const folder = scratchFolder({ file: 'old' });
  function* failing() {
    yield 'half';
    throw new Error('no more');
  }
  await expect(writeAtomically(join(folder, 'file'), failing())).rejects.toThrow('no more');
  expect(readdirSync(folder)).toEqual(['file']);
  expect(readFileSync(join(folder, 'file'), 'utf8')).toBe('old');
});

test('asking whether a path is writable changes nothing', async () => {
  const folder = scratchFolder({ file: 'old' });
  await assertWritable(join(folder, 'file'));
  await assertWritable(join(folder, 'other'));
  expect(readdirSync(folder)).toEqual(['file']);
  expect(readFileSync(join(folder, 'file'), 'utf8')).toBe('old');
  await expect(assertWritable(folder)).rejects.toMatchObject({ code: 'EISDIR' });
  await expect(assertWritable(join(folder, 'missing/file'))).rejects.toMatchObject({ code: 'ENOENT' });
});
