/** The answer of /api/reinforce. server/endpoints/reinforce.py describes each field. */
declare namespace Api {
  interface Policy {
    values: number[];
    actions: number[];
    route: number[];
    expected_return: number;
  }
  interface Episode extends Frame {
    step: number;
    cells: string[];
    returns: number[];
    greedy_return: number;
    optimal_return: number;
    q: number[][];
    learned: Policy;
    optimum: Policy;
    walk: number[];
  }
}
