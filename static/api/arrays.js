/** Reads the arrays of the `base64` encoding, and of `packed`, which docs/packed.md describes. */

/**
 * @typedef {object} Packed
 * @property {keyof typeof ARRAYS} dtype
 * @property {string} shape
 * @property {number} axes
 * @property {"differences" | "interpolation"} method
 * @property {number} low
 * @property {number | null} step
 * @property {string} digits
 */

const ARRAYS = { u1: Uint8ClampedArray, f4: Float32Array, f8: Float64Array };
const [LAST_DIGIT, EARLIER_DIGIT] = [48, 95];
const FINER_FROM = 4;

/** @param {{dtype: keyof typeof ARRAYS, bdata: string}} array */
export function fromBase64({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[dtype](bytes.buffer);
}

/**
 * @param {string} digits
 * @param {number} count
 */
function residualsOf(digits, count) {
  const residuals = new Float64Array(count);
  for (let i = 0, at = 0, code = 0, worth = 1; i < digits.length; i++) {
    const character = digits.charCodeAt(i);
    if (character >= EARLIER_DIGIT) {
      code += worth * (character - EARLIER_DIGIT);
      worth *= 32;
      continue;
    }
    code += worth * (character - LAST_DIGIT);
    if (code % 2 === 0) at += code / 2 + 1;
    else residuals[at++] = code % 4 === 1 ? (code + 3) / 4 : -(code + 1) / 4;
    code = 0;
    worth = 1;
  }
  return residuals;
}

/**
 * One picture, in steps, from its residuals.
 * @typedef {(residuals: Float64Array, height: number, width: number) => Float64Array} Method
 */

/** @type {Method} */
function differences(cells, height, width) {
  for (let row = 0, cell = 0; row < height; row++) {
    for (let column = 0, sum = 0; column < width; column++, cell++) {
      sum += cells[cell];
      cells[cell] = row ? sum + cells[cell - width] : sum;
    }
  }
  return cells;
}

/** @type {Method} */
function interpolation(residuals, height, width) {
  const known = new Float64Array(residuals.length);
  let [read, gap] = [1, 1];
  known[0] = residuals[0] / 2;
  while (2 * gap < Math.max(height, width)) gap *= 2;
  for (; gap; gap >>= 1) {
    const worth = gap >= FINER_FROM ? 0.5 : 1;
    for (const up of [0, 1]) {
      const [apart, length] = up ? [gap * width, height] : [gap, width];
      for (let row = gap * up; row < height; row += 2 * gap) {
        for (let column = gap * (1 - up); column < width; column += gap * (2 - up)) {
          const cell = row * width + column;
          const place = up ? row : column;
          let guess = known[cell - apart];
          if (place + gap < length) {
            guess = (guess + known[cell + apart]) / 2;
            if (place >= 3 * gap && place < length - 3 * gap)
              guess += (2 * guess - known[cell - 3 * apart] - known[cell + 3 * apart]) / 16;
          } else if (place >= 3 * gap) guess += (guess - known[cell - 3 * apart]) / 2;
          known[cell] = guess + worth * residuals[read++];
        }
      }
    }
  }
  return known;
}

/** @param {Packed} array */
export function unpacked({ dtype, shape, axes, method, low, step, digits }) {
  const lengths = shape.split(",").map(Number);
  const [width, height = 1] = lengths.slice(-axes).reverse();
  const count = lengths.reduce((product, length) => product * length);
  const [residuals, unsigned] = [residualsOf(digits, count), dtype === "u1"];
  const values = step === null ? new Int32Array(count) : new ARRAYS[dtype](count);
  for (let start = 0; start < count; start += height * width) {
    const own = residuals.subarray(start, start + height * width);
    const steps = (method === "differences" ? differences : interpolation)(own, height, width);
    for (let cell = 0; step !== null && cell < steps.length; cell++) {
      const value = low + step * steps[cell];
      steps[cell] = unsigned ? Math.abs(value) : value;
    }
    values.set(steps, start);
  }
  return values instanceof Int32Array ? new Float32Array(values.buffer) : values;
}
