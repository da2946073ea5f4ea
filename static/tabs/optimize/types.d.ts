/** The answers of /api/descend and /api/cost. Arrays are flat: a pair for each point, where there are two. */
declare namespace Api {
  interface PathDetails {
    status: "done" | "diverged";
    loss: Float64Array;
    gradient: Float64Array;
    momentum: Float64Array | null;
    step_size: Float64Array;
  }
  interface LossMap extends Cells {
    area: { x: Range; y: Range };
    y: number[];
    loss: Numbers;
    shade: Numbers;
    contours: Lines;
  }
  interface ModelPoints {
    x: Numbers;
    y: Numbers;
    classes: Label[] | null;
    loss: "squared" | "logistic";
    mean: number[];
    deviation: number[];
  }
  interface Race extends Frame {
    paths: Float64Array[];
    details: PathDetails[];
    formula: string;
    optima: number[][];
    least_loss: number | null;
    grid: LossMap;
    model: ModelPoints | null;
  }
  type Learner = "sgd_update" | "normal_equation" | "kernel_svm";
  interface Cost extends Frame {
    rows: ({ n: number } & Record<Learner, { seconds: number }>)[];
  }
}
