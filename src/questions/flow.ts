import { ensureWithin } from '../base/limits.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { rulersOf } from '../grid/frame.js';
import { SQUARE_STEPS } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { NO_NODE } from '../search/open-list.js';
import { AT_START, BY_LINK, Search } from '../search/search.js';
import { listOf } from './place-names.js';
import { snappedAmong, unusableAmong } from './point-reports.js';
import { positionsOf, usableCells } from './position.js';
import { type AskContext, Traveller } from './traveller.js';

type Answer = QuestionAnswers['flow'];

const TAKE_LINK = 253;
const AT_TARGET = 254;
const NO_ROUTE = 255;
/** A cell's byte, and its base64 as text, as JSON and as bytes. */
const ROOM_FOR_A_CELL = 5;
const FLOAT_BYTES = 4;
const INFINITY = Uint8Array.of(0, 0, 0x80, 0x7f);

export function flow(map: LiveMap, request: QuestionRequests['flow'], context: AskContext): Answer {
  const { width, height } = rulersOf(map).cells.lattice;
  ensureWithin(context.limits, 'pixels', width * height, 'cells for a flow field');
  context.meter.spend((width * height) / 16);
  context.meter.makeRoom?.(width * height * ROOM_FOR_A_CELL * (request.costs ? 1 + FLOAT_BYTES : 1));
  const traveller = new Traveller(map, request, context);
  traveller.ensureMovesByCells('`flow`');
  const given = listOf(map.places, request.targets, 'targets', context.meter);
  const targets = positionsOf(traveller, given, 'targets');
  return {
    width,
    height,
    // The neighbours of a hex are six of the eight around its column and row; which six depends on its parity.
    steps: SQUARE_STEPS.slice(0, traveller.surface.moves === 4 ? 4 : 8),
    ...fieldToward(traveller, usableCells(targets), request.costs),
    ...(typeof request.targets === 'string' && { targetPlaces: given as string[] }),
    unusable: unusableAmong({ targets }),
    ...snappedAmong({ targets }),
    units: traveller.units,
    revision: map.revision,
  };
}

function fieldToward(
  { surface, meter, map, ruler }: Traveller,
  targets: number[],
  withCosts = false,
): Pick<Answer, 'directions' | 'costs' | 'links'> {
  const { lattice } = surface;
  const { cells } = rulersOf(map);
  const squareOffsets = SQUARE_STEPS.map(({ x, y }) => y * lattice.stride + x);
  const directions = Buffer.alloc(lattice.width * lattice.height, NO_ROUTE);
  const costs = withCosts ? Buffer.alloc(FLOAT_BYTES * directions.length, INFINITY) : undefined;
  const links: Answer['links'] = [];
  const search = new Search(surface, meter, { backward: true });
  for (const target of targets) search.start(target);
  for (let node = search.next(); node !== NO_NODE; node = search.next()) {
    const cell = search.cellOf(node);
    const step = search.stepTo(node);
    let byte = step === AT_START ? AT_TARGET : TAKE_LINK;
    if (step === BY_LINK) {
      const { name, from, to } = search.hopTo(node);
      links.push({ name, from: cells.pointOf(from), to: cells.pointOf(to) });
    } else if (step !== AT_START) {
      const back = lattice.opposites[step];
      byte = lattice.isHex ? squareOffsets.indexOf(lattice.offsetsAt(cell)[back]) : back;
    }
    const place = lattice.yOf(cell) * lattice.width + lattice.xOf(cell);
    directions[place] = byte;
    costs?.writeFloatLE(search.costOf(node) * ruler.scale, FLOAT_BYTES * place);
  }
  return { directions: directions.toString('base64'), ...(costs && { costs: costs.toString('base64') }), links };
}
