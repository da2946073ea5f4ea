/** Short names for the parts of the API's answers, whose fields are generated in answers.d.ts. */
declare namespace Api {
  type Answers = import("./answers.js").Answers;
  type Item<List extends unknown[] | null> = NonNullable<NonNullable<List>[number]>;
  type ByKind<Union extends { kind: string }> = { [Member in Union as Member["kind"]]: Member };
  type TypedArray = Uint8Array | Uint8ClampedArray | Float32Array | Float64Array;
  type Numbers = ArrayLike<number>;

  type Data = Answers["data"];
  type Task = Data["task"];
  type Label = Item<Data["classes"]>;
  /** Of a table, as requests take it: null is a gap. */
  type Cell = Label | null;
  type Area = Data["area"];
  type Range = Area["x"];
  type Split = Data["train"];
  type Grid = NonNullable<Data["truth"]>;
  type Cells = Pick<Grid, "size" | "area" | "x" | "y">;
  /** The page makes lines of its own too, from plain arrays. */
  type Lines = Omit<NonNullable<Grid["boundary"]>, "x" | "y"> & Record<"x" | "y", Numbers>;

  /** The page sets `sketch` on a frame that has its scores but no picture, and `rounded` on one whose maps are. */
  type Fit = Answers["fit"] & { sketch?: boolean; rounded?: boolean };
  type Frame = Pick<Fit, "status" | "warnings">;
  type FitMetrics = Fit["metrics"];
  type Metrics = FitMetrics["train"];
  type Roc = Item<Metrics["roc"]>;
  type FitCurves = NonNullable<Fit["curves"]>;
  type Curves = FitCurves["train"];
  type PrecisionRecall = Item<Curves["precision_recall"]>;
  type ThresholdCurve = NonNullable<Curves["thresholds"]>;
  type CostCurve = NonNullable<Curves["cost"]>;
  type Reliability = NonNullable<Curves["calibration"]>;
  type Residuals = NonNullable<Curves["residuals"]>;
  type Query = NonNullable<Fit["query"]>;
  type Reason = Item<Query["reasons"]>;
  type Details = ByKind<NonNullable<Fit["details"]>>;
  type View = Item<Fit["views"]>;
  type Views = ByKind<View>;
  type NetworkLayer = Item<Views["network"]["layers"]>;

  type Description = Answers["describe"];
  type Advice = Answers["advise"];
  /** On a frame that has the maps of an earlier one, the page sets `mapped` to the number of models in those. */
  type Study = Answers["bias-variance"] & { mapped?: number };
  type Loss = Study["loss"];
  type Term = keyof Pick<Study, "noise" | "bias" | "variance" | "total">;
  type TermMaps = NonNullable<Study["grid"]>;
  type Darts = Item<Study["query"]>;
  type Sweep = Answers["sweep"];
  type SweepRow = Item<Sweep["rows"]>;
  type SweptValue = SweepRow["value"];
  type SweptMeasure = "train_error" | Term;
  type CrossValidation = Answers["cross-validate"];
  type Fold = Item<CrossValidation["folds"]>;
  type Leakage = Answers["leakage"];
  type Explanation = Answers["explain"];
  type Dependence = NonNullable<Explanation["dependence"]>;
  type Group = NonNullable<Explanation["groups"]>["overall"];
  type WorstRow = Item<NonNullable<Explanation["worst"]>["rows"]>;
  type Comparison = Answers["compare"];
  type Distances = Answers["distances"];
  type Histogram = Distances["all_inputs"];
  type Transfer = Answers["transfer"];
  type Trained = Transfer["tuned"];
  type Drawn = Transfer["few"];
  type Elbow = Answers["elbow"];

  type Race = Answers["descend"];
  type LossMap = NonNullable<Race["grid"]> & { area: { y: Range }; y: number[] };
  type ModelPoints = NonNullable<Race["model"]>;
  type Cost = Answers["cost"];
  type Learner = Exclude<keyof Item<Cost["rows"]>, "n">;
  type Convolution = Answers["convolution"];
  type Network = keyof Convolution["checkpoint"];
  type FeatureMaps = Answers["feature-maps"];
  type Language = Answers["language"];
  type NextToken = Answers["next-token"];
  type AttentionHead = Item<Item<NextToken["attention"]>>;
  type Generation = Answers["generate"];
  type Scaling = Answers["scaling"];
  type Episode = Answers["reinforce"];
  type Policy = Episode["learned"];

  type Health = Answers["health"];
  type Problem = Pick<Item<Answers["refusal"]["detail"]>, "loc" | "msg">;
  type Path = Problem["loc"];
  type Table = Answers["tables"];
  type Column = Item<Table["columns"]>;
  type Suggestions = Table["suggested"];
  type LessonEntry = Item<Answers["lessons"]>;
  type Lesson = Answers["lessons/{lesson_id}"];
  type LessonPage = Item<Lesson["pages"]>;
  type LessonChoice = Item<LessonPage["choices"]>;
  type GoalOutcome = Answers["goal"];
  type RichText = LessonPage["text"];

  // biome-ignore lint/suspicious/noExplicitAny: the shape of settings is known only from the catalog, at run time
  type Setting = any;
  type Settings = Record<string, Setting>;

  // The catalog holds JSON Schemas, which the OpenAPI document knows only as objects.
  type Listed = Answers["catalog"];
  type Entry = Omit<Item<Listed["datasets" | "models"]>, "schema"> & {
    schema: Schema;
    inputs?: number | null;
    real?: Item<Listed["datasets"]>["real"];
    family?: string;
  };
  type Catalog = Record<"datasets" | "models", Entry[]> & {
    labs: Record<string, Schema>;
    own_models: boolean;
  };
  type OwnModels = Omit<Answers["own-models"], "models"> & { models: Entry[] };
  interface Control {
    primary?: boolean;
    last?: boolean;
    hidden?: boolean;
    typed?: boolean;
    inputs?: number;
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
    "x-data"?: Settings;
    "x-revision"?: string;
  }
}
