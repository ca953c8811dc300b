import t from 'tap';
import { npy, read, refuses } from '../support/uploads.js';

const bytesOf = (Values, values) => Buffer.from(Values.from(values).buffer);
const CELLS = [0, 0, 1, 0, 1, 0];

t.test('every type, byte order and layout gives the same map', async (t) => {
  const files = {
    bool: npy('|b1', [2, 3], Buffer.from(CELLS)),
    int16: npy('<i2', [2, 3], bytesOf(Int16Array, CELLS)),
    int64: npy('<i8', [2, 3], bytesOf(BigInt64Array, CELLS.map(BigInt))),
    'big-endian': npy('>f8', [2, 3], bytesOf(Float64Array, CELLS).swap64()),
    'by columns': npy('<f4', [2, 3], bytesOf(Float32Array, [0, 0, 0, 1, 1, 0]), true),
  };
  for (const [name, file] of Object.entries(files)) t.equal((await read(file)).picture, '..#/.#.', name);
});

t.test('NaN is a wall, however it is written', async (t) => {
  const files = [npy('<f8', [2, 2], bytesOf(Float64Array, [1, NaN, 2, 1])), '1,nan\n2,1\n', '[[1,NaN],[2,1]]'];
  for (const file of files) t.equal((await read(file, 'walkable=cost')).picture, '.#/c.');
});

t.test('an array that is no grid is refused with the reason', async (t) => {
  await refuses(t, read(npy('|u1', [2, 2, 3], Buffer.alloc(12))), 'UNREADABLE_MAP', /dimension/);
  await refuses(t, read(npy('|O', [1, 1], Buffer.alloc(8))), 'UNSUPPORTED_FORMAT', /Python objects/);
  await refuses(t, read(npy('<f8', [2, 3], Buffer.alloc(8))), 'UNREADABLE_MAP', /cut off/);
  await refuses(t, read(npy('|u1', [30000, 30000], Buffer.alloc(1))), 'LIMIT_EXCEEDED', /PATHBAKE_MAX/);
});
