/** The answers of sweeps, cross-validation and comparisons. */
declare namespace Api {
  type SweptValue = number | null;
  type SweptMeasure = "train_error" | Term;
  interface Study {
    bias_bound: number | null;
  }
  interface SweepRow extends Record<SweptMeasure, number | null> {
    value: SweptValue;
    second_value: SweptValue;
    replicates: number;
    diverged: number;
    validation_error: number | null;
    bias_bound: number | null;
    standard_error: Record<SweptMeasure | "validation_error", number | null>;
  }
  interface Sweep extends Frame {
    fits: number;
    planned_fits: number;
    loss: Loss;
    values: SweptValue[];
    second_values: SweptValue[] | null;
    rows: SweepRow[];
    best: number | null;
  }

  interface Fold {
    index: number;
    test_rows: number[];
    predictions: Label[];
    error: number;
    grid: Grid | null;
  }
  interface CrossValidation extends Frame {
    planned_folds: number;
    error: number;
    standard_error: number | null;
    r_squared: number | null;
    true_error: number | null;
    bayes_error: number | null;
    folds: Fold[];
  }

  interface Comparison extends Frame {
    grid_error: (number | null)[][] | null;
    refusals: (string | null)[][];
    fits: number;
    planned_fits: number;
    error: (number | null)[][];
    standard_error: (number | null)[][];
    train_error: (number | null)[][];
    seconds: (number | null)[][];
    diverged: number[][];
    bayes_error: (number | null)[];
    grids: (Grid | null)[][] | null;
  }
}
