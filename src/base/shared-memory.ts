interface ArrayKind<Elements> {
  new (buffer: SharedArrayBuffer): Elements;
  readonly BYTES_PER_ELEMENT: number;
}

/** A zeroed typed array that threads pass to each other without a copy. */
export function sharedArray<Elements>(Kind: ArrayKind<Elements>, length: number): Elements {
  return new Kind(new SharedArrayBuffer(length * Kind.BYTES_PER_ELEMENT));
}

export function sharedCopy<Elements extends { set(values: ArrayLike<number>): void }>(
  Kind: ArrayKind<Elements>,
  values: ArrayLike<number>,
): Elements {
  const copy = sharedArray(Kind, values.length);
  copy.set(values);
  return copy;
}

/** The bytes of a buffer or typed array, or of those that an object holds in its own fields. */
export function bytesHeld(value: object): number {
  if (value instanceof SharedArrayBuffer || ArrayBuffer.isView(value)) return value.byteLength;
  return Object.values(value).reduce(
    (sum: number, field) => sum + (ArrayBuffer.isView(field) ? field.byteLength : 0),
    0,
  );
}
