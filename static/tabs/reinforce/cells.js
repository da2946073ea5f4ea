/** The kinds of cell, and painting them. A cell is counted row by row from the top left. */

/**
 * @typedef {object} Kind
 * @property {string} title
 * @property {string} help
 * @property {string} [colour] a name in the palette, for cells that the agent never acts in
 * @property {(world: Api.Settings) => number} [reward] for a step onto it, if that is not the usual
 */

/** @type {Record<string, Kind>} */
export const KINDS = {
  ".": { title: "Floor", help: "An ordinary cell." },
  "#": { title: "Wall", help: "A step into it goes nowhere.", colour: "wall" },
  S: { title: "Start", help: "Where every episode begins." },
  G: {
    title: "Goal",
    help: "It adds its reward to the step, and ends the episode.",
    colour: "goal",
    reward: (world) => world.step_reward + world.goal_reward,
  },
  g: {
    title: "Small goal",
    help: "It adds a smaller reward, and ends the episode.",
    colour: "small-goal",
    reward: (world) => world.step_reward + world.small_goal_reward,
  },
  O: {
    title: "Pit",
    help: "A fall that ends the episode.",
    colour: "pit",
    reward: (world) => world.fall_reward,
  },
  X: {
    title: "Cliff",
    help: "A fall that sends the agent back to the start.",
    colour: "cliff",
    reward: (world) => world.fall_reward,
  },
  m: { title: "Mud", help: "A step onto it costs more.", reward: (world) => world.mud_reward },
  "~": { title: "Ice", help: "A step from it may slip to one side." },
};

/**
 * @param {string[]} rows
 * @param {number} cell
 */
export const letterAt = (rows, cell) => rows[Math.floor(cell / rows[0].length)]?.[cell % rows[0].length];

/**
 * The rows with one cell painted. There is always one start: painting it moves it, and nothing covers it.
 * @param {string[]} rows
 * @param {number} cell
 * @param {string} letter
 */
export function painted(rows, cell, letter) {
  if (letterAt(rows, cell) === "S") return rows;
  const letters = [...rows.join("")].map((old) => (old === "S" && letter === "S" ? "." : old));
  letters[cell] = letter;
  const width = rows[0].length;
  return rows.map((_, row) => letters.slice(row * width, (row + 1) * width).join(""));
}
