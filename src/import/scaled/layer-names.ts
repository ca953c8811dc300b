/** What draughtsmen call the parts of a plan, in the languages that plans most often come in. */

const WALLS =
  /wall(?!paper)|(?<!\p{L})(murs?|muros?|mur[ai]|muur|muren|vegg|v(ä|ae|æ)gg?(ar|e)?|duvar|zid)(?!\p{L})|w(a|ä|ae)nd|mauer|cloison|pared|paret[ei]|alvenaria|[sś]cian|стен|стін|墙|牆|壁|벽/iu;
const OTHER_BARRIERS =
  /window|glaz|column|pillar|(?<!\p{L})cols?(?!\p{L})|fen[eê]tre|fenster|ventana|janela|окн|窗|窓|柱/iu;
const DOORS = /door|porte|porta|puerta|t(ü|ue)r|двер|门|門|扉|ドア/iu;
const NOTES =
  /furn|möbel|meuble|mueble|mobili|fixture|couch|sofa|shel[fv]|table|equip|dim|measure|cot[ae]s?\b|anno|note|label|te?xt|title|legend|grid|guide|ax[ei]s|hatch|defpoints|path(?![\d-])|route|icon|symbol|家具|寸法/iu;
const LABELS = /label|name|te?xt|caption|beschrift/i;
const STOREY = /(floor|level|storey|[eé]tage|stock|piso|этаж)[-_ ]?-?\d|(ground|first|second|third|top)[-_ ]?floor/i;

export const soundsLikeWalls = (layer: string): boolean => WALLS.test(layer) && !NOTES.test(layer);

/** Windows and columns stop a walker as walls do, unless doors are drawn with them. */
export const soundsLikeBarriers = (layer: string): boolean => OTHER_BARRIERS.test(layer) && !soundsLikeClutter(layer);

export const soundsLikeClutter = (layer: string): boolean => DOORS.test(layer) || NOTES.test(layer);

export const soundsLikeLabels = (layer: string): boolean => LABELS.test(layer);

export const soundsLikeStorey = (layer: string): boolean => STOREY.test(layer);
