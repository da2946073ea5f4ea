/** More of the answer of /api/compare. server/endpoints/compare.py describes each field. */
declare namespace Api {
  interface Comparison {
    grid_error: (number | null)[][] | null;
    refusals: (string | null)[][];
  }
}
