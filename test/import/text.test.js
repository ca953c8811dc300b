import t from 'tap';
import { png, read, refuses } from '../support/uploads.js';

const MOVING_AI = 'type octile\nheight 2\nwidth 3\nmap\n..@\n...\n';

t.test('any line ending, encoding and blank lines give the same map', async (t) => {
  const savings = {
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    CR: (text) => text.replaceAll('\n', '\r'),
    CRCRLF: (text) => text.replaceAll('\n', '\r\r\n'),
    BOM: (text) => `\ufeff${text}`,
    'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'blank lines': (text) => `\n \n${text}\t\n\n`,
    'no last line end': (text) => text.trimEnd(),
    'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
    'one trailing space': (text) => text.replace('\n', ' \n'),
    indented: (text) => text.replace(/^(?=.)/gm, '    '),
  };
  for (const clean of ['..#\n...\n', '001\n000\n', '0,0,1\n0,0,0\n', '[[0,0,1],\n[0,0,0]]\n', MOVING_AI]) {
    for (const [name, save] of Object.entries(savings)) {
      t.equal((await read(save(clean))).picture, '..#/...', `${JSON.stringify(clean)}, ${name}`);
    }
  }
});

t.test('a title above a grid and a note below it are skipped', async (t) => {
  for (const grid of ['..#\n...\n', '001\n000\n', '001\n\n000\n', '0,0,1\n0,0,0\n']) {
    for (const file of [`Level 1\n${grid}`, `# 3rd floor\n\n${grid}\nDrawn by Zoë.\n`, `\`\`\`text\n${grid}\`\`\``]) {
      const { picture, warned } = await read(file);
      t.same([picture, warned], ['..#/...', ['SKIPPED_LINES']], JSON.stringify(file));
    }
  }
  t.equal((await read(`Width of the hall\n${MOVING_AI}`)).picture, '..#/...');
  await refuses(t, read('abc\n...\n'), 'UNREADABLE_MAP', /"a" at line 1, column 1/);
  await refuses(t, read('..abc\n...\n...\n'), 'UNREADABLE_MAP', /"a" at line 1, column 3/);
  await refuses(t, read('abcd\n...\n...\n', 'walkable=abcd'), 'UNREADABLE_MAP', /ragged at line 1/);
});

t.test('drawings', async (t) => {
  t.has(await read('# #\n   \n#  \n   \n'), { picture: '#.#/.../#../...', source: { format: 'drawing' }, moves: 4 });
  t.has(await read('.# \n.. \n'), { picture: '.#/..', warned: ['AMBIGUOUS_SPACES'] });
  t.equal((await read('.# \n.. \n', 'walkable=%20')).picture, '.#./...');
  t.has(await read('. . #\n. . .\n'), { warned: ['AMBIGUOUS_SPACES'] });
  t.equal((await read('⋅⋅#\n⋅⋅⋅\n', 'walkable=⋅')).picture, '..#/...');
  t.equal((await read('###\n#.#\n[].\n', 'terrain=door:[]:2')).picture, '###/#.#/dd.');
  t.has(await read('..#...'), { warnings: [{ code: 'SINGLE_ROW' }] });
  t.equal(
    (await read('SG~:\n🌲█,1\n', 'walkable=S,G,1&terrain=mud:~::3&terrain=tree:🌲:blocked&terrain=wall:█,:blocked'))
      .picture,
    '..mm/t##.',
  );
  await refuses(t, read('\n..\n...\n...\n'), 'UNREADABLE_MAP', /line 2, column 3/);
  await refuses(t, read('...\n\n...\n'), 'UNREADABLE_MAP', /line 2, column 1/);
  await refuses(t, read('...\n.&.\n'), 'UNREADABLE_MAP', /"&" at line 2, column 2.*`walkable`/);
  await refuses(t, read('##\n##\n'), 'NO_WALKABLE_CELLS', /"#" \(100%\)/);
  await refuses(t, read('..\n', 'walkable=cost'), 'INVALID_REQUEST', /grid of numbers/);
  await refuses(t, read('..\n', 'threshold=3'), 'INVALID_REQUEST', /does not apply to a drawing/);
});

t.test('Moving AI maps', async (t) => {
  const file = 'type octile\nwidth 7\nheight 1\nmap\n.G@OSTW\n';
  const map = await read(file);
  t.has(map, { picture: '..##stw', moves: 8, units: 'cells', source: { format: 'movingai' } });
  t.same(
    map.terrains.map(({ cost }) => cost),
    [1, null, 1, null, null],
  );
  t.same((await read(file, 'terrain=trees:T:5')).terrains[2], { name: 'trees', cost: 5 });
  await refuses(t, read(MOVING_AI.slice(0, -4)), 'UNREADABLE_MAP', /height 2, but has 1 rows/);
  await refuses(t, read(MOVING_AI.slice(0, -2)), 'UNREADABLE_MAP', /line 6, column 3/);
  await refuses(t, read(MOVING_AI.replace('3', 'three')), 'UNREADABLE_MAP', /"width".*line 3/);
  await refuses(t, read(MOVING_AI.replaceAll('\n', '')), 'UNREADABLE_MAP', /--data-binary/);
  await refuses(t, read(MOVING_AI.replace('3', '99999999')), 'LIMIT_EXCEEDED', /PATHBAKE_MAX_CELLS/);
});

t.test('grids of numbers as programs and spreadsheets save them', async (t) => {
  const files = [
    '1,2.5,0\n1500,1,1\n',
    '1, 2.5, 0,\n1500, 1, 1\n',
    '1;2,5;0\n1500;1;1\n',
    'sep=;\n1;2,5;0;\n;;;\n1.500;1;1;\n;;;\n',
    '"1","2.5","0"\n"1,500","1","1"\n',
    '1,"2,5",0\n1500,1,1\n',
    '1\t2,5\t0\n1\u00a0500\t1\t1\n',
    '1,0 2,5 0,0\n1500,0 1,0 1,0\n',
    '   1  2.5  -1\n1500    1   1\n',
    '# made by numpy 2 today\n1.000e+00 2.500e+00 inf\n1.500e+03 1.000e+00 1.000e+00\n',
    'Floor 3,,\nResolution: 5 cm\n\nA,B,C\n1,2.5,0\n\n1500,1,1\nExported,2026\n',
    'P1 car park\n1,2.5,0\n1500,1,1\n',
    ',,,\n,1,2.5,0\n,1500,1,1\n',
    '[[1,2.5,0],[1500,1,1]]',
    '// level 1\n[\n  [1, "2.5", Infinity], // top\n  [1500, 1, 1],\n];\n',
    '/**\n * Level 1\n */\nexport const grid: number[][] = [\n  [1, 2.5, 0], /* top */\n  [1500, 1, 1],\n];\n',
    '# level 1\nGRID = [  # costs\n    [1, 2.5, float("inf")],  # top\n    [1500, 1, 1],\n]\n',
    '[[   1.     2.5    0. ]\n [1500.     1.     1. ]]\n',
    '[[1.e+00 2.5e+00 0.e+00]\n [1.5e+03 1.e+00 1.e+00]]\n',
    'size = [3, 2]\n1,2.5,0\n1500,1,1\n',
    'grid = np.array([[1, 2.5, np.inf], [1500, 1, 1]])',
    'array([[   1. ,    2.5,    inf],\n       [1500. ,    1. ,    1. ]], dtype=float32)\n',
  ];
  for (const file of files) {
    const { picture, terrains } = await read(file, 'walkable=cost');
    t.same([picture, terrains.map(({ cost }) => cost)], ['.c#/c..', [1, null, 2.5, 1500]], JSON.stringify(file));
  }
  t.equal((await read('0.0\n1.0\n')).picture, './#');
  t.equal((await read('0;1\n')).picture, '.#');
});

t.test('a table with headings and row labels gives only its cells', async (t) => {
  const files = [
    ',0,1,2\n0,0,0,1\n1,0,0,0\n',
    ',a,b,c\n0,0,0,1\n1,0,0,0\n',
    ',a,b,c\n7,0,0,1\n7,0,0,0\n',
    'Level 1\n\t0\t1\t2\n0\t0\t0\t1\n1\t0\t0\t0\n',
    '   0  1  2\n0  0  0  1\n1  0  0  0\n',
    '"","V1","V2","V3"\n"1",0,0,1\n"2",0,0,0\n',
    '"V1" "V2" "V3"\n"1" 0 0 1\n"2" 0 0 0\n',
    'y\\x;0;0,1;0,2\n0,1;0;0;1\n0;0;0;0\n',
    ',1,2,3\nA,0,0,1\nB,0,0,0\n',
    'row,a,b,c\nnorth,0,0,1\nsouth,0,0,0\n',
    ',0,1,2\n0,False,False,True\n1,False,False,False\n',
  ];
  for (const file of files) {
    const { picture, warned } = await read(file, 'walkable=0');
    t.same([picture, warned], ['..#/...', ['SKIPPED_LINES', 'SKIPPED_COLUMNS']], JSON.stringify(file));
  }
  t.equal((await read('a,b,c\n0,0,1\n1,0,0\n')).picture, '..#/#..', 'a first column under a heading is cells');
  t.equal((await read('Ground floor\n0 0 1\n0 0 0\n')).picture, '..#/...', 'a title is no heading');
});

t.test('true and false are 1 and 0', async (t) => {
  const files = [
    '[[false,false,true],[false,false,false]]',
    'grid = [[False, False, True], [False, False, False]]',
    '[[False False  True]\n [False False False]]\n',
    'FALSE;FALSE;TRUE\nFALSE;FALSE;FALSE\n',
    'False False True\nFalse False False\n',
  ];
  for (const file of files) {
    t.match(await read(file), { picture: '..#/...', warnings: [{ message: /walkable=true/ }] }, JSON.stringify(file));
    const { picture, warned } = await read(file, 'walkable=true');
    t.same([picture, warned], ['##./###', []]);
  }
});

t.test('what the numbers mean', async (t) => {
  t.has(await read('0,0,1\n0,0,0\n'), { source: { format: 'csv', rule: 'zero' } });
  t.has(await read('210\n', 'walkable=1,2'), { picture: '..#', source: { rule: 'numbers' } });
  t.equal((await read('[[0,1,2,-0]]', 'terrain=mud:2:3')).picture, '.#m.');
  t.equal((await read('120\n', 'walkable=Cost&terrain=river:0:9')).picture, '.cr');
});

t.test('a grid that can be read two ways says so', async (t) => {
  const warned = async (file, query) => (await read(file, query)).warned;
  t.same(await warned('0,0,0\n0,1,0\n'), []);
  t.same(await warned('0,0,0\n0,1,5\n'), ['AMBIGUOUS_NUMBERS']);
  t.same(await warned('1,1,1\n1,1,0\n'), ['AMBIGUOUS_NUMBERS']);
  t.same(await warned('1,1,1\n1,1,0\n', 'walkable=0'), []);
  t.same(await warned('1.500;0\n1;1\n', 'walkable=cost'), ['AMBIGUOUS_NUMBERS']);
  t.same(await warned('0,1,2\n0,0,0\n', 'walkable=0'), ['AMBIGUOUS_HEADING']);
  t.same(await warned('0,1,1\n1,1,1\n2,1,1\n', 'walkable=cost'), ['AMBIGUOUS_HEADING']);
  t.same(await warned('Level\n0,0,1\n'), ['SKIPPED_LINES']);
  t.same(await warned('0,1,\n0,0,\n'), ['SKIPPED_COLUMNS']);
  t.same(await warned('\t0\t1\n\t0\t0\n'), ['SKIPPED_COLUMNS']);
  t.same(await warned('0,1,\n0,0\n'), []);
  t.same(await warned('| 0 | 1 |\n| 0 | 0 |\n'), []);
});

t.test('a fault in a grid is named by its place', async (t) => {
  const faults = {
    '0,0,0\n0,0\n0,0,0\n': /line 2, column 3/,
    '0,0,0\n0,,0\n': /empty cell at line 2, column 2/,
    ',0,0\n0,0,0\n': /empty cell at line 1, column 1/,
    ',0,1\n0,0,0\n0,0,0\n': /empty cell at line 1, column 1/,
    ',,1\n1,,\n': /empty cell at line 1, column 1/,
    'O,0,0\n0,0,0\n': /"O".*line 1, column 1/,
    '#DIV/0!,0,0\n0,0,0\n': /"#DIV\/0!".*line 1/,
    '0,0\nnote\n0,0\n': /"note".*line 2/,
    '0,0\n0,"0\n': /line 2.*quotes/,
    '000\n0x0\n': /"x".*line 2, column 2/,
    '[[0,0],[0]]': /row 2/,
    '[[0,[0]]]': /row 1, column 2/,
    '[0,1]': /array of rows/,
    '[]': /no numbers/,
    '[[0,0],\n[0 0]]': /JSON at line 2/,
    '/* a\n */ grid =\n[[0,0],\n[0 0]]': /JSON at line 4/,
    '[[0 0 ... 0 0]\n [0 0 ... 0 0]]': /not valid JSON/,
    '[[0,0],\n[0,': /not valid JSON/,
  };
  for (const [file, message] of Object.entries(faults)) await refuses(t, read(file), 'UNREADABLE_MAP', message);
  await refuses(t, read('1,1e9\n', 'walkable=cost'), 'UNREADABLE_MAP', /cost 1000000000 at line 1, column 2/);
  await refuses(t, read('1,1\n'), 'NO_WALKABLE_CELLS', /commonest numbers are 1/);
});

t.test('text past a limit is refused', async (t) => {
  for (const file of ['.....\n', '0,0,0,0,0\n', '0\n'.repeat(5), '[[0,0,0,0,0]]', `.${'\n'.repeat(2000)}`]) {
    await refuses(t, read(file, '', { side: 4 }), 'LIMIT_EXCEEDED', /PATHBAKE_MAX_SIDE/);
  }
  await refuses(
    t,
    read('2,3,4\n', 'terrain=a:2:2&terrain=b:3:3&terrain=c:4:4', { terrains: 4 }),
    'LIMIT_EXCEEDED',
    /PATHBAKE_MAX_TERRAINS/,
  );
  await refuses(
    t,
    read(`[${'[],'.repeat(99)}[]]`, '', { uploadBytes: 1000 }),
    'LIMIT_EXCEEDED',
    /PATHBAKE_MAX_UPLOAD_MB/,
  );
});

t.test('what is no map is refused with a word on what to do', async (t) => {
  const files = {
    '%PDF-1.7\n\0': /pdftoppm/,
    'AC1032\0\0': /ASCII DXF/,
    '<!DOCTYPE html><html>': /HTML/,
    'PK\x03\x04': /archive/,
    '{"grid":[[0]]}': /bare array/,
    '<tileset name="a"/>': /with its map/,
    'version 1\n0\ta.map\t1\t1\t0\t0\t0\t0\t0\n': /scenario/,
    '\0\x01\x02': /no known format/,
  };
  for (const [file, message] of Object.entries(files)) await refuses(t, read(file), 'UNSUPPORTED_FORMAT', message);
  await refuses(t, read(' \n'), 'UNREADABLE_MAP', /empty/);
  await refuses(t, read({}), 'INVALID_REQUEST', /no file/);
  await refuses(t, read({ a: png('.'), b: '..\n' }), 'INVALID_REQUEST', /2 files/);
});

t.test('the frame', async (t) => {
  const file = '#....\n.....\n.....\n';
  const frame = async (query) => (await read(file, query)).frame;
  t.same(await frame(''), { cellSize: 1, origin: { x: 0, y: 0 }, yaw: 0, yAxis: 'down' });
  t.same(await frame('preset=unity&center=1500,-2000'), {
    cellSize: 0.2,
    origin: { x: 1.1, y: -2.2 },
    yaw: 0,
    yAxis: 'up',
  });
  t.has(await frame('preset=unity&origin=3,4&cellSize=2&yAxis=down'), {
    cellSize: 2,
    origin: { x: 3, y: 4 },
    yAxis: 'down',
  });
  t.has(await frame('center=10,10&yaw=-1.5'), { origin: { x: 8, y: 9 }, yaw: -1.5 });
  t.equal((await read(file, 'yAxis=up')).picture, '...../...../#....');
  const units = {
    'yaw=1': 'cells',
    'cellSize=1': 'world',
    'origin=0,0': 'world',
    'center=0,0': 'world',
    'cellSize=2&units=cells': 'cells',
  };
  for (const [query, expected] of Object.entries(units)) t.equal((await read(file, query)).units, expected, query);
  t.has(await read(file, 'moves=8&corners=cut'), { moves: 8, corners: 'cut' });
  t.has(await read(MOVING_AI, 'grid=hex-even-q'), { kind: 'hex-even-q', moves: 6 });
});

t.test('a wrong option is refused by name', async (t) => {
  const faults = {
    'walkabel=x': /"walkabel".*walkable/,
    'constructor=x': /no option "constructor"/,
    '__proto__=x': /no option "__proto__"/,
    'yaw=Infinity': /"yaw" must be a number/,
    'threshold=1.5': /"threshold" must be an integer/,
    'cellSize=0': /cellSize/,
    'cellSize=0x10': /cellSize/,
    'yaw=': /yaw is empty/,
    'moves=5': /4, 6, 8/,
    'moves=4&moves=8': /once/,
    'moves=6': /square/,
    'grid=hex-odd-r&moves=8': /hex/,
    'grid=hex-odd-r&corners=cut': /corners/,
    'origin=1': /x,y/,
    'origin=1,1&center=1,1': /one of them/,
    'centerScale=10': /needs center/,
    'center=1e12,0&centerScale=0.001': /origin/,
    'terrain=mud:3': /name:match:cost/,
    'terrain=m d:~:3': /name/,
    'terrain=mud:~:0': /cost/,
    'terrain=wall:~:3': /second cost/,
    'terrain=a:~:3&terrain=b:~:3': /two terrains/,
  };
  for (const [query, message] of Object.entries(faults))
    await refuses(t, read('..\n', query), 'INVALID_REQUEST', message);
});
