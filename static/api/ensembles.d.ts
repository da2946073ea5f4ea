/** The views of ensembles and Gaussian models, and the answer of /api/distances. */
declare namespace Api {
  interface Views {
    sized_rows: { label: string; rows: number[]; sizes: number[] };
    residuals: { label: string; rows: number[]; values: number[] };
    cuts: { label: string; cuts: { low: number[]; high: number[] }[] };
    class_lines: { label: string };
    band: { label: string; deviations: number };
    ellipses: { label: string; class_index: number[]; means: number[][]; covariances: number[][][] };
    members: { count: number; first: number; names: string[]; maps: Numbers };
  }
  interface Grid {
    class_lines?: Lines[] | null;
    deviation?: Numbers | null;
  }
  interface Data {
    augmented?: Split | null;
  }

  interface Histogram {
    inputs: number;
    shares: number[];
    spread: number;
    nearest_over_farthest: number;
  }
  interface Distances {
    edges: number[];
    all_inputs: Histogram;
    real_inputs: Histogram | null;
  }
}
