/** Generated from the OpenAPI document by `npm run types`. Do not edit. */

export interface Answers {
  data: DataAnswer;
  describe: DescribeAnswer;
  distances: DistancesAnswer;
  fit: FitFrame;
  advise: AdviceFrame;
  "bias-variance": BiasVarianceFrame;
  hall: HallAnswer;
  sweep: SweepFrame;
  "cross-validate": CrossValidationFrame;
  leakage: LeakageFrame;
  explain: ExplainFrame;
  compare: CompareFrame;
  transfer: TransferFrame;
  descend: Race;
  cost: CostFrame;
  convolution: ConvolutionFrame;
  "feature-maps": FeatureMaps;
  code: Code;
  elbow: ElbowFrame;
  reinforce: ReinforceFrame;
  language: LanguageFrame;
  "next-token": NextToken;
  generate: Generation;
  scaling: ScalingFrame;
  "self-test": SelfTestFrame;
  mark: MarkFrame;
  health: Health;
  catalog: Catalog;
  "own-models": OwnModels;
  lessons: LessonEntry[];
  exercises: PartEntry[];
  "lessons/{lesson_id}": LessonAnswer;
  "lesson-faults": LessonFault[];
  goal: Outcome;
  glossary: GlossaryTerm[];
  formulas: GlossaryFormula[];
  search: SearchResult[];
  qr: QrCode;
  "datasets/{kind}": RealColumns;
  rooms: OpenedRoom;
  "rooms/{code}": RoomResults;
  "rooms/{code}/results": RoomResults;
  "rooms/{code}/answers": Receipt;
  tables: Table;
  refusal: Refused;
}
export interface DataAnswer {
  task: "classification" | "regression" | "unsupervised";
  classes: (number | string)[] | null;
  columns: InputColumn[];
  train: Split;
  validation: Split | null;
  test: Split | null;
  augmented: Split | null;
  bayes_error: number | null;
  area: Area;
  plane: PlaneAnswer | null;
  truth: GridAnswer | null;
  warnings: string[];
  status: "done";
}
export interface InputColumn {
  name: string;
  type: "number" | "category";
  categories: (string | number)[] | null;
  gaps: number;
  log: boolean;
  log_shift: number;
}
export interface Split {
  x: number[][];
  y: (number | string | null)[] | null;
  rows: number[];
}
export interface Area {
  /**
   * @minItems 2
   * @maxItems 2
   */
  x: [number, number];
  y: [number, number] | null;
}
export interface PlaneAnswer {
  kind: "slice" | "follow" | "principal";
  columns: [number, number] | null;
  explained: number[] | null;
  origin: number[] | null;
  projections: Projection[] | null;
}
export interface Projection {
  weights: number[][];
  gap: number[];
}
export interface GridAnswer {
  size: number;
  area: Area;
  x: number[];
  y: number[] | null;
  value: Api.TypedArray | null;
  class_index: Api.TypedArray | null;
  strength: Api.TypedArray | null;
  probability: Api.TypedArray | null;
  boundary: Lines | null;
  levels: Lines | null;
  class_lines: Lines[] | null;
  deviation: Api.TypedArray | null;
}
export interface Lines {
  x: Api.TypedArray;
  y: Api.TypedArray;
  starts: number[];
}
export interface DescribeAnswer {
  rows: number;
  unlabelled: number;
  class_counts: number[] | null;
  target: Histogram | null;
  columns: Histogram[];
  pairs: ScoredPair[];
  classes: (number | string)[] | null;
  warnings: string[];
  status: "done";
}
export interface Histogram {
  name: string;
  type: "number" | "category";
  gaps: number;
  edges: number[] | null;
  categories: (string | number)[] | null;
  counts: number[];
  by_class: number[][] | null;
  mean_target: (number | null)[] | null;
  low: number | null;
  median: number | null;
  high: number | null;
}
export interface ScoredPair {
  /**
   * @minItems 2
   * @maxItems 2
   */
  columns: [number, number];
  score: number;
}
export interface DistancesAnswer {
  edges: number[];
  all_inputs: Distances;
  real_inputs: Distances | null;
  warnings: string[];
  status: "done";
}
export interface Distances {
  inputs: number;
  shares: number[];
  mean: number;
  spread: number;
  nearest_over_farthest: number;
}
export interface FitFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  step: number;
  step_name: string;
  classes: (number | string)[] | null;
  has_probabilities: boolean;
  threshold: number | null;
  metrics: FitMetrics;
  curves: FitCurves | null;
  loss_name: string | null;
  diagnosis: Diagnosis | Finding | null;
  naive: NaiveFit | null;
  labelled_share: LabelledShare | null;
  grid: GridAnswer | null;
  points: PlottedPoints | null;
  query: Query | null;
  parameters: number | null;
  details:
    | LinearDetails
    | PerceptronDetails
    | SVMDetails
    | KNNDetails
    | TreeDetails
    | NetworkDetails
    | GaussianDetails
    | GaussianProcessDetails
    | ForestDetails
    | AdaBoostDetails
    | GradientBoostingDetails
    | BaggingDetails
    | VotingDetails
    | SpreadingDetails
    | SelfTrainingDetails
    | PositiveUnlabelledDetails
    | KMeansDetails
    | MixtureDetails
    | PCADetails
    | HandLineDetails
    | HandBoundaryDetails
    | null;
  views: (
    | Facts
    | MarkedRows
    | Hyperplane
    | Levels
    | Tube
    | Weights
    | SizedRows
    | Core_Views_Usual__Residuals
    | ClassLines
    | Band
    | Ellipses
    | Centres
    | Memberships
    | Links
    | Cuts
    | Members
    | Margins
    | NetworkDiagram
    | Neuron
    | Gradients
    | Backprop
    | Warp
    | Lift
    | TreeDiagram
    | WeightPath
  )[];
  offered: string[];
  history: History | null;
  checkpoint: Checkpoint | null;
}
export interface FitMetrics {
  train: Metrics;
  validation: Metrics | null;
  test: Metrics | null;
  true: TrueMetrics | null;
  agreement: number | null;
}
export interface Metrics {
  count: number;
  error: number;
  standard_error: number;
  loss: number | null;
  confusion: number[][] | null;
  f1: number | null;
  auc: number | null;
  roc: Roc[] | null;
  r_squared: number | null;
  precision: number | null;
  recall: number | null;
  baseline_error: number | null;
}
export interface Roc {
  class_index: number;
  false_positive_rate: number[];
  true_positive_rate: number[];
  auc: number;
}
export interface TrueMetrics {
  error: number;
  bayes_error: number;
  baseline_error: number | null;
  precision: number | null;
  recall: number | null;
}
export interface FitCurves {
  train: Curves;
  validation: Curves | null;
  test: Curves | null;
  true: Curves | null;
}
export interface Curves {
  precision_recall: PrecisionRecall[] | null;
  thresholds: ThresholdCurve | null;
  cost: CostCurve | null;
  calibration: Reliability | null;
  true_probability: TrueProbability | null;
  residuals: Core_Evaluation_Curves__Residuals | null;
}
export interface PrecisionRecall {
  class_index: number;
  precision: number[];
  recall: number[];
  average_precision: number;
  prevalence: number;
}
export interface ThresholdCurve {
  threshold: number[];
  true_positives: number[];
  false_positives: number[];
  false_negatives: number[];
  true_negatives: number[];
}
export interface CostCurve {
  threshold: number[];
  cost: number[];
  current_cost: number;
  theoretical_threshold: number;
  theoretical_cost: number;
  best_threshold: number;
  best_cost: number;
  bayes_cost: number | null;
}
export interface Reliability {
  predicted: number[];
  observed: number[];
  count: number[];
  calibration_error: number;
  brier: number;
}
export interface TrueProbability {
  predicted: number[];
  true: number[];
  mean_gap: number;
}
export interface Core_Evaluation_Curves__Residuals {
  rows: number[];
  actual: number[];
  predicted: number[];
  residual: number[];
}
export interface Diagnosis {
  kind: "overfitting" | "underfitting" | "good" | "chance";
  text: string;
}
export interface Finding {
  kind: "good" | "misled" | "even";
  text: string;
}
export interface NaiveFit {
  name: string;
  metrics: FitMetrics;
  boundary: Lines | null;
}
export interface LabelledShare {
  estimated: number;
  true: number | null;
}
export interface PlottedPoints {
  wrong_train: number[] | null;
  wrong_validation: number[] | null;
  agreement: Core_Evaluation_Agreement__Agreement | null;
  probabilities: PointProbabilities | null;
}
export interface Core_Evaluation_Agreement__Agreement {
  points: number;
  agreeing: number | null;
  share: number | null;
  difference: number | null;
}
export interface PointProbabilities {
  own: number[];
  compared: number[];
  shaded: number[];
}
export interface Query {
  prediction: (number | string)[];
  probability: number[][] | null;
  deviation: number[] | null;
  reasons: (Reason | null)[] | null;
  code: number[][] | null;
  reconstruction: number[][] | null;
  x: number[][] | null;
}
export interface Reason {
  lines: string[];
  rows: number[];
  box: Box | null;
}
export interface Box {
  low: number[];
  high: number[];
}
export interface LinearDetails {
  features: string[];
  weights: number[][];
  intercepts: number[];
  automatic: {
    [k: string]: number;
  };
  kind: "linear";
}
export interface PerceptronDetails {
  weights: number[][];
  intercepts: number[];
  updates: number;
  epoch: number;
  row: number | null;
  mistakes: number;
  kind: "perceptron";
}
export interface SVMDetails {
  support_rows: number[];
  margin: number | null;
  automatic: {
    [k: string]: number;
  };
  kind: "svm";
}
export interface KNNDetails {
  stored: number;
  kind: "knn";
}
export interface TreeDetails {
  depth: number;
  leaves: number;
  kind: "tree";
}
export interface NetworkDetails {
  widths: number[];
  parameters: number;
  best_epoch: number | null;
  automatic: {
    [k: string]: number;
  };
  kind: "mlp";
}
export interface GaussianDetails {
  priors: number[];
  means: number[][];
  covariances: number[][][];
  features: string[];
  kind: "gaussian_classes";
}
export interface GaussianProcessDetails {
  log_marginal_likelihood: number;
  automatic: {
    [k: string]: number;
  };
  kind: "gaussian_process";
}
export interface ForestDetails {
  trees: number;
  leaves: number;
  out_of_bag_error: number | null;
  kind: "forest";
}
export interface AdaBoostDetails {
  members: number;
  weights: number[];
  errors: number[];
  kind: "adaboost";
}
export interface GradientBoostingDetails {
  rounds: number;
  start: number[];
  kind: "gradient_boosting";
}
export interface BaggingDetails {
  members: number;
  out_of_bag_error: number | null;
  kind: "bagging";
}
export interface VotingDetails {
  members: number;
  kind: "voting";
}
export interface SpreadingDetails {
  labelled: number;
  reached: number;
  unreached: number;
  alpha: number;
  settled: boolean;
  automatic: {
    [k: string]: number;
  };
  kind: "label_spreading";
}
export interface SelfTrainingDetails {
  labelled: number;
  self_labelled: number;
  unlabelled: number;
  kind: "self_training";
}
export interface PositiveUnlabelledDetails {
  labelled_share: number | null;
  kind: "positive_unlabelled";
}
export interface KMeansDetails {
  phase: "start" | "assign" | "move";
  centers: number[][];
  clusters: number[];
  sizes: number[];
  inertia: number;
  held_inertia: number | null;
  start_inertias: number[];
  kind: "kmeans";
}
export interface MixtureDetails {
  weights: number[];
  centers: number[][];
  covariances: number[][][];
  log_likelihood: number;
  bic: number;
  points: number;
  features: string[];
  kind: "gaussian_mixture";
}
export interface PCADetails {
  phase: "start" | "centre" | "decorrelate" | "whiten";
  mean: number[];
  scale: number[];
  components: number[][];
  explained_variance: number[];
  explained_variance_ratio: number[];
  kept: number;
  features: string[];
  kind: "pca";
}
export interface HandLineDetails {
  weights: number[];
  bias: number;
  least_squares: LeastSquares | null;
  kind: "hand_line";
}
export interface LeastSquares {
  weights: number[];
  bias: number;
  error: number;
}
export interface HandBoundaryDetails {
  strokes: number;
  corners: number;
  kind: "hand_boundary";
}
export interface Facts {
  items: {
    [k: string]: string;
  };
  kind: "facts";
  minItems?: 0;
}
export interface MarkedRows {
  label: string;
  rows: number[];
  kind: "marked_rows";
}
export interface Hyperplane {
  label: string;
  weights: number[];
  bias: number;
  kind: "hyperplane";
}
export interface Levels {
  label: string;
  leads: number[];
  kind: "levels";
}
export interface Tube {
  label: string;
  half_width: number;
  kind: "tube";
}
export interface Weights {
  label: string;
  names: string[];
  values: number[][];
  kind: "weights";
}
export interface SizedRows {
  label: string;
  rows: number[];
  sizes: number[];
  kind: "sized_rows";
}
export interface Core_Views_Usual__Residuals {
  label: string;
  rows: number[];
  values: number[];
  kind: "residuals";
}
export interface ClassLines {
  label: string;
  score: number;
  kind: "class_lines";
}
export interface Band {
  label: string;
  deviations: number;
  kind: "band";
}
export interface Ellipses {
  label: string;
  class_index: number[];
  means: number[][];
  covariances: number[][][];
  kind: "ellipses";
}
export interface Centres {
  centers: number[][];
  scale: number[];
  kind: "centres";
}
export interface Memberships {
  label: string;
  rows: number[];
  class_index: number[];
  runner_up: number[] | null;
  share: number[] | null;
  kind: "memberships";
}
export interface Links {
  label: string;
  rows: number[];
  to: number[][];
  kind: "links";
}
export interface Cuts {
  label: string;
  cuts: Box[];
  kind: "cuts";
}
export interface Members {
  count: number;
  first: number;
  names: string[];
  maps: Api.TypedArray;
  kind: "members";
}
export interface Margins {
  names: string[];
  trained: string | null;
  means: number[];
  y: number[];
  margins: Api.TypedArray;
  losses: Api.TypedArray;
  along: Api.TypedArray;
  curves: Api.TypedArray;
  kind: "margins";
}
export interface NetworkDiagram {
  inputs: NetworkInput[];
  layers: NetworkLayer[];
  settings: {
    [k: string]: string;
  };
  kind: "network";
}
export interface NetworkInput {
  name: string;
  choice: string | null;
  used: boolean;
}
export interface NetworkLayer {
  shades: Api.TypedArray;
  reach: number[];
  weights: Api.TypedArray;
  dead: number[];
}
export interface Neuron {
  layer: number;
  unit: number;
  values: Api.TypedArray;
  reach: number;
  kind: "neuron";
}
export interface Gradients {
  sizes: number[];
  widths: number[];
  dead: number[];
  settings: string[];
  kind: "gradients";
}
export interface Backprop {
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
  kind: "backprop";
}
export interface BackpropLayer {
  weights: Api.TypedArray;
  sums: number[];
  outputs: number[];
  slopes: number[];
  blame: number[];
  gradient: Api.TypedArray;
}
export interface Warp {
  layer: number;
  widths: number[];
  kept: number;
  cells: Api.TypedArray;
  points: Api.TypedArray;
  y: number[];
  separator: number[] | null;
  kind: "warp";
}
export interface Lift {
  height: string;
  formula: string;
  surface: Api.TypedArray;
  points: Api.TypedArray;
  y: number[];
  plane: number[];
  trace: number[][][];
  error: number;
  kind: "lift";
}
export interface TreeDiagram {
  names: string[];
  depth: number[];
  left: number[];
  input: number[];
  threshold: number[];
  count: number[];
  prediction: number[];
  share: number[] | null;
  regions: number[][];
  kind: "tree";
}
export interface WeightPath {
  setting: string;
  decays: number[];
  names: string[];
  classes: number[] | null;
  total: number;
  values: number[][];
  kind: "weight_path";
}
export interface History {
  epoch: number[];
  train: number[];
  validation: number[] | null;
}
export interface Checkpoint {
  epoch: number;
  updates: number;
  widths: number[] | null;
  weights: number[];
  velocity: number[];
  squares: number[];
  best: Best | null;
}
export interface Best {
  epoch: number;
  loss: number;
  weights: number[];
}
export interface AdviceFrame {
  kind: "overfitting" | "underfitting" | "good" | "chance" | "limited";
  text: string;
  error: number | null;
  remedies: Remedy[];
  trials: number;
  tried: number;
  of_one_fit: boolean;
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
}
export interface Remedy {
  label: string;
  set: {
    [k: string]: unknown;
  };
  error: number;
}
export interface BiasVarianceFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  loss: "zero_one" | "brier" | "squared";
  classes: (number | string)[] | null;
  replicates: number;
  diverged: number;
  not_converged: number;
  total: number;
  baseline_error: number | null;
  noise: number | null;
  bias: number;
  bias_bound: number | null;
  variance: number;
  disagreement: number | null;
  standard_error: StandardErrors;
  grid: TermMaps | null;
  query: Darts[] | null;
}
export interface StandardErrors {
  total: number | null;
  noise: number | null;
  bias: number | null;
  variance: number | null;
  disagreement: number | null;
}
export interface TermMaps {
  size: number;
  area: Area;
  x: number[];
  y: number[] | null;
  main: GridAnswer;
  total: Api.TypedArray | null;
  noise: Api.TypedArray | null;
  bias: Api.TypedArray | null;
  variance: Api.TypedArray | null;
  disagreement: Api.TypedArray | null;
  curves: Api.TypedArray | null;
  boundaries: Lines[] | null;
}
export interface Darts {
  x: number[];
  truth: number[] | null;
  predictions: number[][];
  place: number[] | null;
  noise: number | null;
  bias: number | null;
  variance: number | null;
}
export interface HallAnswer {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  loss: "zero_one" | "brier" | "squared";
  errors: number[];
  left_out: number;
  error: number;
  beaten: number;
  tied: number;
  noise: number;
  bias: number;
  variance: number;
  main: GridAnswer | null;
  curves: Api.TypedArray | null;
  boundaries: Lines[] | null;
}
export interface SweepFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  fits: number;
  planned_fits: number;
  loss: "zero_one" | "brier" | "squared";
  parameter: string;
  values: (number | null)[];
  second_parameter: string | null;
  second_values: (number | null)[] | null;
  rows: SweepRow[];
  best: number | null;
}
export interface SweepRow {
  value: number | null;
  second_value: number | null;
  replicates: number;
  diverged: number;
  not_converged: number;
  train_error: number;
  validation_error: number | null;
  total: number;
  noise: number | null;
  bias: number;
  variance: number;
  standard_error: RowErrors;
  bias_bound: number | null;
  baseline_error: number | null;
}
export interface RowErrors {
  total: number | null;
  noise: number | null;
  bias: number | null;
  variance: number | null;
  disagreement: number | null;
  train_error: number | null;
  validation_error: number | null;
}
export interface CrossValidationFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  classes: (number | string)[] | null;
  planned_folds: number;
  error: number;
  standard_error: number | null;
  baseline_error: number;
  r_squared: number | null;
  true_error: number | null;
  bayes_error: number | null;
  diverged: number;
  folds: FoldAnswer[];
}
export interface FoldAnswer {
  index: number;
  status: "running" | "done" | "diverged" | "not_converged";
  test_rows: number[];
  predictions: (number | string)[];
  error: number;
  grid: GridAnswer | null;
  baseline_error: number;
}
export interface LeakageFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  planned_repeats: number;
  before_split: MeanError;
  inside_folds: MeanError;
  true: MeanError;
  bayes_error: number;
  repeats: LeakageRepeat[];
  best_two: BestTwo;
}
export interface MeanError {
  error: number;
  standard_error: number | null;
}
export interface LeakageRepeat {
  before_split: number;
  inside_folds: number;
  true_error: number;
  informative_kept: number;
}
export interface BestTwo {
  features: number[];
  y: number[];
  x: number[][];
  new_x: number[][];
}
export interface ExplainFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  classes: (number | string)[] | null;
  threshold: number | null;
  split: "validation" | "train";
  rows: number;
  error: number;
  baseline_error: number;
  importance: Importances | null;
  dependence: PartialDependence | null;
  groups: GroupErrors | null;
  worst: WorstRows | null;
}
export interface Importances {
  rows: number;
  repeats: number;
  planned_columns: number;
  columns: ColumnImportance[];
}
export interface ColumnImportance {
  name: string;
  importance: number;
  spread: number;
  standard_error: number;
  rises: number[];
  true_importance: number | null;
  irrelevant: boolean;
}
export interface PartialDependence {
  name: string;
  type: "number" | "category";
  grid: (string | number | null)[];
  rows: number;
  measure: "value" | "probability" | "share";
  mean: number[][];
  predicted_share: number[][] | null;
  truth: number[][] | null;
  individual: number[][] | null;
  deciles: number[] | null;
}
export interface GroupErrors {
  name: string;
  groups: GroupError[];
  overall: GroupError;
}
export interface GroupError {
  label: string;
  category: string | number | null;
  start: number | null;
  end: number | null;
  count: number;
  error: number;
  standard_error: number | null;
  lower: number | null;
  upper: number | null;
  few: boolean;
  baseline_error: number;
  false_positive_rate: number | null;
  false_negative_rate: number | null;
  mean_residual: number | null;
}
export interface WorstRows {
  names: string[];
  mistakes: number | null;
  rows: WorstRow[];
}
export interface WorstRow {
  row: number;
  cells: (string | number | null)[];
  answer: string | number;
  prediction: string | number;
  probability: number | null;
  residual: number | null;
  best_prediction: string | number | null;
}
export interface CompareFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  fits: number;
  planned_fits: number;
  error: (number | null)[][];
  standard_error: (number | null)[][];
  train_error: (number | null)[][];
  seconds: (number | null)[][];
  diverged: number[][];
  bayes_error: (number | null)[];
  baseline_error: number[];
  grids: (GridAnswer | null)[][] | null;
  grid_error: (number | null)[][] | null;
  refusals: (string | null)[][];
}
export interface TransferFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  step: number;
  pretrained: Learner;
  tuned: Learner;
  scratch: Learner;
  bayes_error: number;
  related: Drawn;
  few: Drawn;
}
export interface Learner {
  train_error: number;
  true_error: number;
  grid: GridAnswer | null;
}
export interface Drawn {
  x: number[][];
  y: number[];
}
export interface Race {
  status: "done" | "diverged";
  warnings: string[];
  paths: Api.TypedArray[];
  details: PathDetails[];
  formula: string;
  optima: [number, number][];
  least_loss: number | null;
  grid: LossMap | null;
  model: ModelPoints | null;
}
export interface PathDetails {
  status: "done" | "diverged";
  loss: Api.TypedArray;
  gradient: Api.TypedArray;
  momentum: Api.TypedArray | null;
  step_size: Api.TypedArray;
}
export interface LossMap {
  size: number;
  area: Area;
  x: number[];
  y: number[] | null;
  loss: Api.TypedArray;
  shade: Api.TypedArray;
  contours: Lines;
}
export interface ModelPoints {
  x: Api.TypedArray;
  y: Api.TypedArray;
  classes: (number | string)[] | null;
  loss: "squared" | "logistic";
  mean: number[];
  deviation: number[];
}
export interface CostFrame {
  status: "running" | "done";
  rows: Core_Labs_Cost__Costs[];
  warnings: string[];
}
export interface Core_Labs_Cost__Costs {
  n: number;
  sgd_update: Timing;
  normal_equation: Timing;
  kernel_svm: Timing;
}
export interface Timing {
  seconds: number;
}
export interface ConvolutionFrame {
  status: "running" | "done" | "diverged";
  warnings: string[];
  step: number;
  classes: string[];
  cnn: Standing;
  mlp: Standing;
  samples: Api.TypedArray;
  checkpoint: ImageCheckpoint;
}
export interface Standing {
  weights: number;
  accuracy: number;
  by_shift: number[];
}
export interface ImageCheckpoint {
  cnn: number[];
  mlp: number[];
}
export interface FeatureMaps {
  image: Api.TypedArray;
  truth: string | null;
  filters: Api.TypedArray;
  first: Api.TypedArray;
  pooled: Api.TypedArray;
  second: Api.TypedArray;
  found: number[];
  classes: string[];
  cnn: number[];
  mlp: number[];
  status: "done";
  warnings: string[];
}
export interface Code {
  curl: string;
  core: string;
  scikit_learn: string | null;
  warnings: string[];
  status: "done";
}
export interface ElbowFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  rows: ElbowRow[];
}
export interface ElbowRow {
  k: number;
  inertia: number;
  silhouette: number | null;
  bic: number | null;
}
export interface ReinforceFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  step: number;
  cells: string[];
  returns: number[];
  changes: number[];
  greedy_return: number;
  optimal_return: number;
  q: number[][];
  learned: Policy;
  optimum: Policy;
  walk: number[];
}
export interface Policy {
  values: number[];
  actions: number[];
  route: number[];
  expected_return: number;
}
export interface LanguageFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  step: number;
  metrics: LanguageMetrics;
  history: LossHistory;
  parameters: number;
  context: number;
  train_tokens: number;
  tokens: string[];
  classes: string[];
  separator: string;
  example: string;
  prompt: string[];
  next: number[];
  true_next: number[] | null;
  embeddings: number[][] | null;
  checkpoint: LanguageCheckpoint;
}
export interface LanguageMetrics {
  train: SplitLoss;
  validation: SplitLoss;
  true: TrueLoss | null;
}
export interface SplitLoss {
  loss: number;
  perplexity: number;
}
export interface TrueLoss {
  loss: number;
  perplexity: number;
  entropy: number;
}
export interface LossHistory {
  step: number[];
  tokens_read: number[];
  train: number[];
  validation: number[];
  true: number[] | null;
}
export interface LanguageCheckpoint {
  read: number;
  weights: string;
  origin: number | null;
}
export interface NextToken {
  status: "done";
  warnings: string[];
  prompt: string[];
  surprise: (number | null)[];
  true_surprise: (number | null)[] | null;
  impossible: number | null;
  next: number[];
  true_next: number[] | null;
  sampled_from: number[];
  drawn: string;
  attention: AttentionHead[][];
  attention_start: number;
}
export interface AttentionHead {
  queries: number[][];
  keys: number[][];
  values: number[][];
  scores: number[][];
  weights: number[][];
  sums: number[][];
}
export interface Generation {
  status: "done";
  warnings: string[];
  prompt: string[];
  samples: Continuation[];
  possible: number | null;
  distinct: number;
}
export interface Continuation {
  tokens: string[];
  impossible: number | null;
}
export interface ScalingFrame {
  status: "running" | "done";
  warnings: string[];
  done: number;
  total: number;
  entropy: number | null;
  size_setting: string;
  by_parameters: ScalingPoint[];
  by_tokens: ScalingPoint[];
}
export interface ScalingPoint {
  axis: "parameters" | "tokens";
  size: number;
  parameters: number;
  tokens: number;
  step: number;
  metrics: LanguageMetrics;
  diverged: boolean;
}
export interface SelfTestFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  exercises: SetExercise[];
}
export interface SetExercise {
  kind: string;
  title: string;
  lesson: string;
  question: (Node | string)[];
  source: string;
  columns: (Node | string)[][];
  rows: ExerciseRow[];
  rounding: string;
}
export interface Node {
  tag: string;
  attributes: {
    [k: string]: string;
  };
  children: (Node | string)[];
}
export interface ExerciseRow {
  heading: (Node | string)[];
  cells: string[];
}
export interface MarkFrame {
  status: "running" | "done" | "diverged" | "not_converged";
  warnings: string[];
  right: boolean;
  read_as: number | null;
  answer: number;
  rounded: string;
  comment: (Node | string)[];
  working: WorkingStep[];
}
export interface WorkingStep {
  words: (Node | string)[];
  equation: (Node | string)[];
  source: string;
}
export interface Health {
  ready: boolean;
  compiling: boolean;
  progress: number;
  version: string;
  waiting: boolean;
}
export interface Catalog {
  datasets: DatasetEntry[];
  models: ModelEntry[];
  labs: {
    [k: string]: {
      [k: string]: unknown;
    };
  };
  own_models: boolean;
}
export interface DatasetEntry {
  kind: string;
  title: string;
  description: string;
  tasks: ("classification" | "regression" | "unsupervised")[];
  schema: {
    [k: string]: unknown;
  };
  inputs: number | null;
  real: RealTable | null;
}
export interface RealTable {
  rows: number;
  target: string;
  inputs: string[];
  credit: string;
  licence: string;
}
export interface ModelEntry {
  kind: string;
  title: string;
  description: string;
  tasks: ("classification" | "regression" | "unsupervised")[];
  schema: {
    [k: string]: unknown;
  };
  family: string;
}
export interface OwnModels {
  file: string | null;
  revision: string;
  problem: string | null;
  models: ModelEntry[];
}
export interface LessonEntry {
  id: string;
  title: string;
  part: string;
  summary: (Node | string)[][];
  goals: number[];
}
export interface PartEntry {
  id: string;
  title: string;
  exercises: ExerciseEntry[];
}
export interface ExerciseEntry {
  kind: string;
  title: string;
  lesson: string;
}
export interface LessonAnswer {
  id: string;
  title: string;
  part: string;
  summary: (Node | string)[][];
  goals: number[];
  file: string;
  pages: LessonPage[];
  assignment: boolean;
  tables: {
    [k: string]: OwnTable;
  };
}
export interface LessonPage {
  number: number;
  stage: "question" | "experiment" | "explanation" | "try" | "plain" | "written";
  text: (Node | string)[];
  notes: (Node | string)[];
  slide: boolean;
  state: {
    [k: string]: unknown;
  };
  controls: string[];
  verdict: ("overfitting" | "underfitting" | "good" | "chance" | "limited") | "none" | null;
  choices: LessonChoice[];
  answered_on: number | null;
  goal: LessonGoal | null;
}
export interface LessonChoice {
  number: number;
  text: (Node | string)[];
  reply: (Node | string)[];
  right: boolean;
}
export interface LessonGoal {
  conditions: (Node | string)[][];
  hint: (Node | string)[];
  solution: (Node | string)[];
  solution_state: {
    [k: string]: unknown;
  } | null;
  marks: number;
  kept_back: KeptBackMarks[];
  quick: boolean;
}
export interface KeptBackMarks {
  says: (Node | string)[];
  marks: number;
}
export interface OwnTable {
  name: string;
  columns: Column[];
}
export interface Column {
  name: string;
  type: "number" | "date" | "text";
  values: (number | null)[] | (string | null)[];
  unit: string | null;
}
export interface LessonFault {
  file: string;
  fault: string;
}
export interface Outcome {
  met: boolean;
  conditions: Reading[];
  not_offered: string[];
  problem: string | null;
  status: "done";
  warnings: string[];
}
export interface Reading {
  met: boolean;
  now: string | null;
  fault: string | null;
}
export interface GlossaryTerm {
  term: string;
  definition: string;
  lesson: string;
  aliases: string[];
  korean: string[];
  scikit_learn: string[];
  formula: string | null;
  symbols: string | null;
  forms: string[];
  ambiguous: string[];
  only_with: string[];
  not_with: string[];
}
export interface GlossaryFormula {
  term: string;
  text: (Node | string)[];
}
export interface SearchResult {
  kind: "lesson" | "term" | "panel" | "model" | "dataset" | "setting";
  id: string;
  title: string;
  context: string;
  text: string;
  places: SearchPlace[];
}
export interface SearchPlace {
  tab: string;
  part: ("model" | "data") | "panel";
  kind: string;
  needs: {
    [k: string]: unknown[];
  };
}
export interface QrCode {
  rows: string[];
}
export interface RealColumns {
  columns: Column[];
}
export interface OpenedRoom {
  code: string;
  key: string;
}
export interface RoomResults {
  poll: string | number | null;
  counts: number[];
  answered: number;
  answers: CountedVote[];
  received: number;
  listening: number;
  revision: number | null;
  instance: string;
}
export interface CountedVote {
  member: string;
  choice: number | null;
  fit: {
    [k: string]: unknown;
  } | null;
  at: number;
}
export interface Receipt {
  instance: string;
}
export interface Table {
  columns: Column[];
  rows: number[];
  format: Format;
  assumptions: string[];
  warnings: string[];
  suggested: Suggestions;
  status: "done";
}
export interface Format {
  encoding: string | null;
  separator: ("tab" | "semicolon" | "bar" | "comma" | "gaps" | "spaces" | "none") | null;
  header: number;
  decimal: ("point" | "comma") | null;
  dates: ("day_first" | "month_first") | null;
  sheet: string | null;
  sheets: string[];
}
export interface Suggestions {
  classification: string | null;
  regression: string | null;
  ignored: string[];
  reasons: {
    [k: string]: string;
  };
  task: "classification" | "regression" | "unsupervised";
  model: {
    [k: string]: unknown;
  };
  model_reason: string;
  codes: string[];
  skewed: string[];
  gap_codes: {
    [k: string]: number;
  };
  leaks: Leak[];
}
export interface Leak {
  target: string;
  column: string;
  reason: string;
}
export interface Refused {
  detail: Problem[];
}
export interface Problem {
  loc: (string | number)[];
  msg: string;
  type: string;
}
