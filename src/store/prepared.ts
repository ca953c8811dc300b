import type { Compilable, CompiledQuery } from 'kysely';
import type { Sql } from './database.js';

/**
 * A query that is built once for each connection pool, and then only given its values. Building one takes longer than
 * running it. `build` is handed stand-ins for the values, and may only pass them on as parameters.
 */
export function prepared<Values extends unknown[], Row>(
  build: (db: Sql, ...values: Values) => Compilable<Row>,
): (db: Sql, ...values: Values) => Promise<Row[]> {
  const queries = new WeakMap<Sql, CompiledQuery<Row>>();
  return async (db, ...values) => {
    const query = queries.get(db) ?? build(db, ...(values.map((_, place) => new StandIn(place)) as Values)).compile();
    queries.set(db, query);
    const parameters = query.parameters.map((value) => (value instanceof StandIn ? values[value.place] : value));
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

class StandIn {
  constructor(readonly place: number) {}
}
