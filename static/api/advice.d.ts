/** What /api/advise answers. */
declare namespace Api {
  interface Advice extends Frame {
    kind: "overfitting" | "underfitting" | "good" | "chance" | "limited";
    text: string;
    error: number | null;
    remedies: { label: string; set: Settings; error: number }[];
  }
}
