import { XmlText } from '@rgrove/parse-xml';
import { Box } from '../../box.js';
import { largestOf } from '../../polygons.js';
import type { Landmark } from '../../reader.js';
import { childrenOf } from '../../xml.js';
import { soundsLikeWalls } from '../layer-names.js';
import { moved } from '../matrix.js';
import { lengthOf, outlineOf } from './geometry.js';
import { type Figure, isHidden } from './scene.js';
import { tagOf, wordsOf } from './source.js';

/** What drawing programs call the things that nobody named. */
const UNNAMED =
  /^(svg|g|use|path|rect|circle|ellipse|line|polyline|polygon|image|text|shape|object|layer|group|frame|vector|rectangle|oval|surface|patch|xmlid|id|union|subtract)[-_ \d]*$/i;

/** Classes that only carry a style have numbers in them: `st0`, `cls-1`. */
const CLASS = /^[a-z][-a-z_]*$/i;

/** A text is compared with so many of the shapes that have its words for their name. */
const MOST_NAMESAKES = 1000;

/** The name that a person gave an element. */
export function nameOf({ node: { source } }: Figure): string | undefined {
  const { 'inkscape:label': label, 'data-name': dataName, 'serif:id': serifId, id } = source.attributes;
  // Illustrator spells in hex what an id cannot hold, and numbers repeats.
  const spelt = id
    ?.slice(0, 1024)
    .replace(/_x([\dA-F]{2,4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/_\d+_$/, '');
  return [label, dataName, serifId, spelt].find((name) => name?.trim() && !UNNAMED.test(name));
}

/** The landmarks of a scene. A text that only repeats the name of the shape that it lies in is not one more. */
export function landmarksOf(scene: Figure): Landmark[] {
  const all = [...landmarksIn(scene)];
  const boxes = new Map<string, Box[]>();
  for (const { name, className, outline } of all) {
    if (outline === undefined || className !== undefined) continue;
    const namesakes = boxes.get(name) ?? [];
    if (namesakes.length < MOST_NAMESAKES) namesakes.push(Box.round(outline));
    boxes.set(name, namesakes);
  }
  return all.filter(({ name, at }) => !(at && boxes.get(name)?.some((box) => box.holds(at))));
}

/** The texts, and the closed shapes that have a name or a title. A group lends its own to its only shape. */
function* landmarksIn(figure: Figure, lender?: Figure): Generator<Landmark> {
  const { node, children, geometry, viewport, matrix } = figure;
  if (isHidden(figure)) return;
  const namer = (nameOf(figure) ?? titleOf(figure)) === undefined ? lender : figure;
  if (node.tag === 'text') {
    // Words start where their first span does, unless some come before it.
    const [first] = node.source.children.filter((child) => !(child instanceof XmlText) || child.text.trim() !== '');
    const span = node.children.find(({ source }) => source === first);
    const [x, y] = (['x', 'y'] as const).map((axis) =>
      lengthOf(span?.attributes[axis] ?? node.attributes[axis], axis === 'x' ? viewport.width : viewport.height),
    );
    const name = wordsOf(node.source).trim();
    if (name !== '') yield { name, at: moved(matrix, { x, y }), properties: [dataOf(figure)] };
  } else if (geometry?.isClosed && namer && node.tag !== 'image') {
    const name = (nameOf(namer) ?? titleOf(namer)) as string;
    if (soundsLikeWalls(name) || geometry.box.isEmpty) return;
    const rings = outlineOf(node, viewport, matrix).map(({ points }) => points);
    const outline = rings[largestOf(rings)];
    const className = CLASS.exec(namer.node.source.attributes.class ?? '')?.[0];
    yield { name, className, label: titleOf(namer), outline, properties: [dataOf(namer)] };
  }
  const isLayer = node.tag === 'svg' || node.source.attributes['inkscape:groupmode'] === 'layer';
  const lends = !isLayer && children.filter((child) => child.node.tag !== 'text').length === 1;
  for (const child of children) yield* landmarksIn(child, lends ? namer : undefined);
}

function titleOf({ node }: Figure): string | undefined {
  const title = childrenOf(node.source).find((child) => tagOf(child) === 'title');
  return (title && wordsOf(title).trim()) || undefined;
}

function dataOf({ node }: Figure): Record<string, string> {
  const data = Object.entries(node.source.attributes).filter(
    ([name]) => name.startsWith('data-') && name !== 'data-name',
  );
  return Object.fromEntries(data.map(([name, value]) => [name.slice('data-'.length), value]));
}
