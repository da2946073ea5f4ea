/** The part of plotly.js that the page calls. */
declare const Plotly: {
  react(element: HTMLElement, traces: object[], layout: object, config: object): Promise<unknown>;
};
