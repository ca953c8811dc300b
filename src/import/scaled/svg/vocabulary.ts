/** The part of SVG that is read. Scripts, animation, filters, fonts, includes and foreign content are not in it. */

const words = (list: string): string[] => list.trim().split(/\s+/);

export const SHAPES = new Set(words('path rect circle ellipse line polyline polygon'));

export const GROUPS = new Set(words('svg g a switch'));

/** They are drawn only where something refers to them. */
export const RESOURCES = new Set(words('defs symbol clipPath mask pattern marker linearGradient radialGradient stop'));

export const TAGS = new Set([...SHAPES, ...GROUPS, ...RESOURCES, ...words('use image text tspan')]);

/** An element has these of the group that it is in, unless it has its own. */
export const INHERITED = words(`
  fill fill-opacity stroke stroke-opacity stroke-width stroke-linecap stroke-linejoin color visibility`);

/** They may be attributes or CSS. */
export const PROPERTIES = new Set([
  ...INHERITED,
  ...words(`
    fill-rule clip-rule stroke-dasharray stroke-dashoffset stroke-miterlimit paint-order vector-effect opacity display
    overflow clip-path mask marker-start marker-mid marker-end stop-color stop-opacity transform`),
]);

export const ATTRIBUTES = new Set(
  words(`
    id href d points x y x1 y1 x2 y2 cx cy r rx ry fx fy width height viewBox preserveAspectRatio offset
    clipPathUnits maskUnits maskContentUnits patternUnits patternContentUnits patternTransform gradientUnits
    gradientTransform spreadMethod markerUnits markerWidth markerHeight refX refY orient`),
);
