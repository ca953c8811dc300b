import type { Point } from '../../grid/point.js';
import { Box } from '../box.js';
import { plain } from '../names.js';
import { trial } from '../other-readings.js';
import type { Part } from '../part.js';
import type { Landmark } from '../reader.js';
import { type Layer, offsetOf } from './layers.js';

/** A level's entities, on the plane of the layer whose cells are the map's. A damaged one is passed by. */
export function* entitiesOf(level: Part, base: Layer): Generator<Landmark> {
  for (const layer of level.list('layerInstances', 'layer')) {
    for (const entity of trial(() => layer.list('entityInstances', 'entity')) ?? []) {
      const landmark = trial(() => landmarkOf(entity, offsetOf(layer), base));
      if (landmark) yield landmark;
    }
  }
}

/** Its kind is its class if a field gives it a name, and otherwise its name. */
function landmarkOf(entity: Part, offset: Point, base: Layer): Landmark {
  const fields = entity
    .list('fieldInstances', 'field')
    .map((field) => [field.text('__identifier'), field.fields.__value] as const);
  const [, own] = fields.find(([key]) => plain(key) === 'name') ?? [];
  const kind = entity.text('__identifier');
  const [across, down] = (['x', 'y'] as const).map((axis, index) => {
    const size = entity.number(axis === 'x' ? 'width' : 'height', 0) / base.gridSize;
    const pivot = entity.child('__pivot').number(String(index), 0);
    const pixels = entity.child('px').number(String(index)) + offset[axis] - base.offset[axis];
    const first = pixels / base.gridSize - pivot * size - 0.5;
    // A hero stands where his feet are, which is where his pivot is.
    const inset = Math.min(size, 1) / 2;
    return { first, last: first + size, foot: first + inset + pivot * (size - 2 * inset), pivot };
  });
  const box = Box.round([
    { x: across.first, y: down.first },
    { x: across.last, y: down.last },
  ]);
  const hasArea = box.width > 0 && box.height > 0;
  const hangsFromCorner = across.pivot === 0 && down.pivot === 0;
  return {
    ...(typeof own === 'string' && own.trim() !== '' ? { className: kind, name: own } : { name: kind }),
    ...(!(hasArea && hangsFromCorner) && { at: { x: across.foot, y: down.foot } }),
    ...(hasArea && { outline: box.corners }),
    properties: [Object.fromEntries(fields)],
  };
}
