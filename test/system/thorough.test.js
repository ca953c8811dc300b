// The slower properties, with all their runs.
import t from 'tap';

t.setTimeout(1_100_000);
process.env.THOROUGH = 'yes';
await import('../grid/cover.test.js');
await import('../import/fuzz.test.js');
await import('../indexes/changes.test.js');
await import('../indexes/exactness.test.js');
await import('../movement/surface.test.js');
await import('../plans/steps/properties.js');
await import('../plans/discs/properties.js');
await import('../questions/directions.test.js');
await import('../questions/geo.test.js');
await import('../questions/line-properties.test.js');
await import('../questions/places.test.js');
await import('../questions/properties.test.js');
await import('../sites/properties.test.js');
