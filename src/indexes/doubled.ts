/** A copy with twice the room. */
export function doubled<Elements extends Uint8Array | Int16Array | Uint16Array | Int32Array | Float64Array>(
  array: Elements,
): Elements {
  const larger = new (array.constructor as new (length: number) => Elements)(2 * array.length);
  larger.set(array);
  return larger;
}
