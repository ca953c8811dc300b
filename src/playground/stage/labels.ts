import { divIcon, type Layer, type Map as Leaflet, marker } from 'leaflet';
import type { Point } from '../api/types.js';
import { type Geometry, middleOf } from '../model/geometry.js';
import { spotOfPlace, titleOf } from '../model/places.js';
import { stopsOn } from '../model/site.js';
import { expected } from '../model/writes.js';
import { keepDrawn, viewOf } from './drawing.js';
import { toLatLng } from './sheet.js';

interface Label {
  readonly text: string;
  /** On the sheet. */
  readonly spot: Point;
  readonly kind: string;
}

/** About what the style sheet gives a label, in pixels. */
const LETTER_WIDTH = 7;
const LINE_HEIGHT = 18;
const MOST_LETTERS = 24;

/** The names of what is on the map, as many as there is room for. */
export function showLabels(leaflet: Leaflet): void {
  const view = viewOf(leaflet);
  keepDrawn(leaflet, (grid) => {
    const shown: { x: number; y: number; width: number }[] = [];
    const hasRoom = ({ text, spot }: Label): boolean => {
      const pixel = leaflet.project(toLatLng(spot));
      const { x, y, width } = { ...pixel, width: (Math.min(text.length, MOST_LETTERS) + 1) * LETTER_WIDTH };
      const overlaps = (other: (typeof shown)[number]): boolean =>
        Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < LINE_HEIGHT;
      return view.value.contains(pixel) && !shown.some(overlaps) && shown.push({ x, y, width }) > 0;
    };
    return labelsOn(grid).filter(hasRoom).map(asLayer);
  });
}

function labelsOn(grid: Geometry): Label[] {
  const { zones = [], links = [], places = [] } = expected.value ?? {};
  return [
    ...stopsOn(grid).map(({ title, spot }) => ({ text: title, spot, kind: 'of-link' })),
    ...zones.map(({ name, shape, units }) => ({
      text: name,
      spot: grid.toSheet(middleOf(shape), units),
      kind: 'of-zone',
    })),
    ...places.map((place) => ({ text: titleOf(place), spot: spotOfPlace(grid, place), kind: 'of-place' })),
    ...links.flatMap(({ name, from, to, units }) =>
      [from, to].map((end) => ({ text: name, spot: grid.toSheet(end, units), kind: 'of-link' })),
    ),
  ];
}

function asLayer({ text, spot, kind }: Label): Layer {
  // Leaflet would read a string as HTML.
  const html = Object.assign(document.createElement('span'), { textContent: text });
  const icon = divIcon({ html, className: `label ${kind}`, iconSize: [0, 0] });
  return marker(toLatLng(spot), { icon, interactive: false, keyboard: false, pane: 'shadowPane' });
}
