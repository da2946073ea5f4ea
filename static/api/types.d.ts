/** The parts of the HTTP API that the page reads. server/api/answers.py describes each field. */
declare namespace Api {
  type Task = "classification" | "regression" | "unsupervised";
  type Label = string | number;
  type Range = [number, number];
  type Path = (string | number)[];
  // biome-ignore lint/suspicious/noExplicitAny: the shape of settings is known only from the catalog, at run time
  type Setting = any;
  type Settings = Record<string, Setting>;
  type Numbers = ArrayLike<number>;

  interface Control {
    primary?: boolean;
    hidden?: boolean;
    slider?: Range;
    log?: boolean;
    zero?: boolean;
    fine?: boolean;
    null?: string;
    labels?: Record<string, string>;
    tasks?: Task[];
    choice_tasks?: Record<string, Task[]>;
    when?: Record<string, unknown[]>;
    implies?: Record<string, Settings>;
  }
  interface Schema {
    type?: string;
    title?: string;
    description?: string;
    default?: Setting;
    minimum?: number;
    maximum?: number;
    minItems?: number;
    maxItems?: number;
    enum?: string[];
    items?: Schema;
    anyOf?: Schema[];
    oneOf?: Schema[];
    properties?: Record<string, Schema>;
    $ref?: string;
    $defs?: Record<string, Schema>;
    "x-control"?: Control;
    "x-tasks"?: Task[];
  }
  interface Entry {
    kind: string;
    title: string;
    description: string;
    tasks: Task[];
    schema: Schema;
    inputs?: number | null;
    family?: string;
  }
  interface Catalog {
    datasets: Entry[];
    models: Entry[];
    labs: Record<string, Schema>;
  }
  interface Health {
    ready: boolean;
    compiling: boolean;
    progress: number;
  }
  interface Problem {
    loc: Path;
    msg: string;
  }

  interface Area {
    x: Range;
    y: Range | null;
  }
  interface Lines {
    x: Numbers;
    y: Numbers;
    starts: number[];
  }
  interface Cells {
    size: number;
    area: Area;
    x: number[];
    y: number[] | null;
  }
  interface Grid extends Cells {
    value: Numbers | null;
    class_index: Numbers | null;
    strength: Numbers | null;
    boundary: Lines | null;
    levels: Lines | null;
  }
  interface Split {
    x: number[][];
    y: Label[];
    rows: number[];
  }
  interface Data {
    task: Task;
    classes: Label[] | null;
    train: Split;
    validation: Split | null;
    test: Split | null;
    area: Area;
    truth: Grid | null;
    warnings: string[];
  }

  interface Roc {
    class_index: number;
    false_positive_rate: number[];
    true_positive_rate: number[];
  }
  interface Metrics {
    count: number;
    error: number;
    standard_error: number;
    loss: number | null;
    confusion: number[][] | null;
    f1: number | null;
    auc: number | null;
    roc: Roc[] | null;
    r_squared: number | null;
  }
  interface FitMetrics {
    train: Metrics;
    validation: Metrics | null;
    test: Metrics | null;
    true: { error: number; bayes_error: number } | null;
  }
  interface Views {
    facts: { items: Record<string, string> };
    marked_rows: { label: string; rows: number[] };
    levels: { label: string };
    tube: { label: string; half_width: number };
    weights: { label: string; names: string[]; values: number[][] };
  }
  type View = { [Kind in keyof Views]: Views[Kind] & { kind: Kind } }[keyof Views];
  interface Reason {
    lines: string[];
    rows: number[];
    box: { low: number[]; high: number[] } | null;
  }
  interface Query {
    prediction: Label[];
    probability: number[][] | null;
    reasons: (Reason | null)[] | null;
  }
  interface Frame {
    status: "running" | "done" | "diverged" | "not_converged";
    warnings: string[];
  }
  interface Fit extends Frame {
    /** Set by the page on a frame that has its scores, but no picture. */
    sketch?: boolean;
    step: number;
    step_name: string;
    classes: Label[] | null;
    metrics: FitMetrics;
    loss_name: string | null;
    diagnosis: { kind: "overfitting" | "underfitting" | "good"; text: string } | null;
    grid: Grid | null;
    query: Query | null;
    views: View[];
    offered: string[];
    checkpoint: object | null;
  }

  type Loss = "zero_one" | "brier" | "squared";
  type Term = "noise" | "bias" | "variance" | "total";
  interface TermMaps extends Cells, Record<Term, Numbers | null> {
    main: Grid;
    disagreement: Numbers | null;
    curves: Numbers | null;
    boundaries: Lines[] | null;
  }
  interface Darts {
    x: number[];
    truth: number[] | null;
    predictions: number[][];
  }
  interface Study extends Frame {
    loss: Loss;
    classes: Label[] | null;
    replicates: number;
    total: number;
    noise: number | null;
    bias: number;
    variance: number;
    disagreement: number | null;
    standard_error: Record<Term, number | null>;
    grid: TermMaps | null;
    query: Darts[] | null;
  }
}

/** The part of plotly.js that the page calls. */
declare const Plotly: {
  react(element: HTMLElement, traces: object[], layout: object, config: object): Promise<unknown>;
};
