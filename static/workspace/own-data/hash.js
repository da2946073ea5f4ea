/**
 * Mixes 32 bits, so that neighbouring numbers give unrelated ones.
 * @param {number} bits
 */
export function hash(bits) {
  const once = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}
