/** The views that come only when asked for. core/views/offered.py describes each field. Bulk arrays arrive flat. */
declare namespace Api {
  interface NetworkLayer {
    shades: Numbers;
    reach: number[];
    weights: Numbers;
    dead: number[];
  }
  interface BackpropLayer extends Record<"sums" | "outputs" | "slopes" | "blame", number[]> {
    weights: Numbers;
    gradient: Numbers;
  }
  interface Views {
    network: {
      inputs: { name: string; choice: string | null; used: boolean }[];
      layers: NetworkLayer[];
      settings: { widths: string; inputs: string };
    };
    neuron: { values: Numbers };
    gradients: { sizes: number[]; widths: number[]; dead: number[]; settings: string[] };
    backprop: {
      row: number;
      names: string[];
      inputs: number[];
      standardized: boolean;
      activation: string;
      layers: BackpropLayer[];
      classes: number[] | null;
      probability: number[] | null;
      target: number;
      loss: number;
    };
    warp: { layer: number; widths: number[]; kept: number; cells: Numbers; points: Numbers; y: number[] };
    margins: Record<"margins" | "losses" | "along" | "curves", Numbers> & {
      names: string[];
      trained: string | null;
      means: number[];
      y: number[];
    };
    lift: {
      height: string;
      formula: string;
      surface: Numbers;
      points: Numbers;
      y: number[];
      plane: number[];
      trace: number[][][];
      error: number;
    };
    tree: Record<"depth" | "left" | "input" | "threshold" | "count" | "prediction", number[]> & {
      names: string[];
      share: number[] | null;
      regions: number[][];
    };
    weight_path: {
      setting: string;
      decays: number[];
      names: string[];
      classes: number[] | null;
      total: number;
      values: number[][];
    };
  }

  interface Trained {
    true_error: number;
    grid: Grid;
  }
  interface Drawn {
    x: number[][];
    y: number[];
  }
  interface Transfer extends Frame, Record<"pretrained" | "tuned" | "scratch", Trained> {
    step: number;
    bayes_error: number;
    related: Drawn;
    few: Drawn;
  }
}
