/** What fits say about few labels or none. server/api/answers.py and the models' own files describe each field. */
declare namespace Api {
  interface KMeansDetails {
    kind: "kmeans";
    phase: "start" | "assign" | "move";
    centers: number[][];
    inertia: number;
    held_inertia: number | null;
    start_inertias: number[];
  }
  interface MixtureDetails {
    kind: "gaussian_mixture";
    centers: number[][];
    log_likelihood: number;
    bic: number;
  }
  interface PCADetails {
    kind: "pca";
    phase: "start" | "centre" | "decorrelate" | "whiten";
    mean: number[];
    scale: number[];
    components: number[][];
    explained_variance: number[];
    explained_variance_ratio: number[];
    kept: number;
  }
  interface Views {
    centres: { centers: number[][]; scale: number[] };
    memberships: {
      label: string;
      rows: number[];
      class_index: number[];
      runner_up: number[] | null;
      share: number[] | null;
    };
    links: { label: string; rows: number[]; to: number[][] };
  }
  interface FitMetrics {
    agreement: number | null;
  }
  interface Fit {
    details: Setting;
    naive: { name: string; metrics: FitMetrics; boundary: Lines | null } | null;
    labelled_share: { estimated: number; true: number | null } | null;
  }
  interface Schema {
    "x-data"?: Settings;
  }
  interface Elbow extends Frame {
    rows: { k: number; inertia: number; silhouette: number | null; bic: number | null }[];
  }
}
