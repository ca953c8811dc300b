import { MIB } from '../base/limits.js';

/** From glibc's malloc.h. */
const M_MMAP_THRESHOLD = -3;
/** A smaller buffer, such as an edit makes, is four times as quick to get from the heap. */
const THRESHOLD_BYTES = MIB;

/**
 * Has large buffers go back to the system when they are freed. Left alone, glibc raises its threshold to the largest
 * buffer yet freed, and each thread that has built an index then keeps the room that it took. Setting the threshold ends
 * that (see mallopt(3)). Node has no call for it, and the variable that does the same is read before any script runs.
 * Gives the reason if it fails, as it does on another C library or without the optional package.
 */
export async function returnFreedBuffers(): Promise<string | undefined> {
  const { MALLOC_MMAP_THRESHOLD_, GLIBC_TUNABLES } = process.env;
  if (process.platform !== 'linux' || MALLOC_MMAP_THRESHOLD_ || GLIBC_TUNABLES?.includes('mmap_threshold'))
    return undefined;
  try {
    const { load } = await import('koffi');
    load('libc.so.6').func('int mallopt(int, int)')(M_MMAP_THRESHOLD, THRESHOLD_BYTES);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
