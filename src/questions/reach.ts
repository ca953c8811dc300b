import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { exceeds } from '../search/budget.js';
import { NO_NODE } from '../search/open-list.js';
import { Search } from '../search/search.js';
import { outcomeFrom } from './outcome.js';
import { outlineOf } from './outline.js';
import { type Position, positionOf } from './position.js';
import { type AskContext, Traveller } from './traveller.js';

type Answer = QuestionAnswers['reach'];

export function reach(map: LiveMap, request: QuestionRequests['reach'], context: AskContext): Answer {
  const traveller = new Traveller(map, request, context);
  traveller.ensureMovesByCells('`reach`');
  const from = positionOf(traveller, request.from, 'from');
  const maxCost = request.maxCost / traveller.ruler.scale;
  return {
    ...outcomeFrom(traveller, from),
    ...(request.as === 'outline' ? asOutline(traveller, from, maxCost) : asCells(traveller, from, maxCost)),
    units: traveller.units,
    revision: map.revision,
  };
}

/** Visits the cells in reach, cheapest first. */
export function spread(
  traveller: Traveller,
  from: Position,
  maxCost: number,
  visit: (cell: number, cost: number) => void,
): void {
  if (from.fault !== undefined) return;
  const search = new Search(traveller.surface, traveller.meter);
  search.start(from.cell);
  for (let node = search.next(); node !== NO_NODE && !exceeds(search.costOf(node), maxCost); node = search.next()) {
    visit(search.cellOf(node), search.costOf(node));
  }
}

function asCells(traveller: Traveller, from: Position, maxCost: number): Pick<Answer, 'count' | 'cells'> {
  const { ruler } = traveller;
  const cells: NonNullable<Answer['cells']> = [];
  spread(traveller, from, maxCost, (cell, cost) => {
    traveller.list(1);
    const { x, y } = ruler.pointOf(cell);
    cells.push({ x, y, cost: cost * ruler.scale });
  });
  return { count: cells.length, cells };
}

function asOutline(traveller: Traveller, from: Position, maxCost: number): Pick<Answer, 'count' | 'outline'> {
  const cells: number[] = [];
  spread(traveller, from, maxCost, (cell) => cells.push(cell));
  return { count: cells.length, outline: outlineOf(traveller, cells) };
}
