/** The answers of /api/convolution and /api/feature-maps. Images and maps are flat, top row first. */
declare namespace Api {
  type Network = "cnn" | "mlp";
  interface Convolution
    extends Frame,
      Record<Network, { weights: number; accuracy: number; by_shift: number[] }> {
    step: number;
    samples: Float32Array;
    checkpoint: object;
  }
  interface FeatureMaps extends Record<Network, number[]> {
    image: Float32Array;
    truth: string | null;
    filters: Float32Array;
    first: Float32Array;
    pooled: Float32Array;
    second: Float32Array;
    found: number[];
    classes: string[];
    warnings: string[];
  }
}
