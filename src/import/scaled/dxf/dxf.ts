import { BASIC_TERRAINS } from '../../../grid/terrain.js';
import type { Box } from '../../box.js';
import { ensureFewParts } from '../../footprint.js';
import type { Landmark, Reader } from '../../reader.js';
import { withJointCure } from '../joint-cure.js';
import { moved } from '../matrix.js';
import { Raster } from '../raster.js';
import { Sheet } from '../sheet.js';
import { doubtOfUnits, type Scale } from '../units.js';
import { type Arc, pointsOf, stepsOf } from './curves.js';
import { DxfDocument } from './document.js';
import { Layers } from './layers.js';

/** The length in metres of each value of `$INSUNITS`. 0 is none, and the others are not for plans. */
const UNITS: Readonly<Record<number, number>> = {
  ...{ 1: 0.0254, 2: 0.3048, 3: 1609.344, 4: 0.001, 5: 0.01, 6: 1, 7: 1000, 8: 2.54e-8, 9: 2.54e-5, 10: 0.9144 },
  ...{ 13: 1e-6, 14: 0.1, 15: 10, 16: 100, 21: 1200 / 3937 },
};

const USUAL_UNITS: readonly Scale[] = [
  ['The units are millimetres', UNITS[4]],
  ['The units are centimetres', UNITS[5]],
  ['The units are metres', UNITS[6]],
  ['The units are inches', UNITS[1]],
  ['The units are feet', UNITS[2]],
];

/** How far, in cells, the sides that stand for an arc may stray from it. */
const FLATNESS = 0.02;
/** A side is drawn and forgotten, so a drawing may have this many for each part that it may keep. */
const SIDES_A_PART = 8;

export const reader: Reader = {
  subject: 'a DXF drawing',
  options: ['layer', 'metersPerUnit', 'crop'],
  read(upload) {
    const document = new DxfDocument(upload);
    const metersPerUnit = upload.options.metersPerUnit === undefined ? UNITS[document.units] : undefined;
    const doubtOf = (box: Box) => doubtOfUnits(box, metersPerUnit, USUAL_UNITS);
    const layers = new Layers(document, upload.options.layer, (box) => doubtOf(box)?.suggestions?.[0]);
    const { box } = layers;
    const sheet = new Sheet({ box, yAxis: 'up', metersPerUnit, doubt: doubtOf(box) }, upload);
    const raster = new Raster(sheet, upload.limits);
    let sides = 0;
    const anglesOf = (arc: Arc): number[] => {
      const angles = stepsOf(arc, FLATNESS * sheet.pitch);
      sides += angles.length;
      ensureFewParts(sides / SIDES_A_PART, 'With its arcs drawn, the DXF', upload.limits);
      return angles;
    };
    for (const { entity, matrix, layers: names } of document.shown()) {
      if (!entity.paths || !layers.areWalls(names)) continue;
      for (const path of entity.paths) raster.wall(pointsOf(path, matrix, anglesOf));
    }
    return {
      ...sheet.frame,
      rows: raster.rows,
      terrains: BASIC_TERRAINS,
      source: { format: 'dxf', rule: 'layer' },
      warnings: withJointCure([...layers.warnings(), ...sheet.warnings]),
      landmarks: sheet.place(captionsOf(document)),
      suggestFor: (symptom) => sheet.suggestFor(symptom),
      describeContent: () => `Layer ${layers.names} touches every cell. Give a smaller cellSize.`,
    };
  },
};

function* captionsOf(document: DxfDocument): Generator<Landmark> {
  for (const { entity, matrix, layers } of document.shown()) {
    const { caption } = entity;
    if (caption?.text)
      yield { name: caption.text, at: moved(matrix, caption.at), properties: [{ layer: layers.at(-1) }] };
  }
}
