/** The little algebra that lets the plot follow a drag without asking the server. */

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
export const between = (from, to, share) => from.map((value, j) => value + (to[j] - value) * share);

/**
 * The squared distance, with each input in units of its scale.
 * @param {number[]} a
 * @param {number[]} b
 * @param {number[]} scale
 */
export const apart = (a, b, scale) => a.reduce((sum, value, j) => sum + ((value - b[j]) / scale[j]) ** 2, 0);

/**
 * Each centre's Voronoi cell: the window, with every part that is nearer to another centre cut off.
 * @param {number[][]} centres
 * @param {number[]} scale
 * @param {import("../../plot/surface.js").Window} window
 */
export const voronoi = (centres, scale, { x, y }) =>
  centres.map((centre, index) =>
    centres.reduce(
      (corners, other, rival) => {
        const leads = corners.map((corner) => apart(corner, other, scale) - apart(corner, centre, scale));
        // Of two centres at one place, the first takes the cell.
        if (rival < index && leads.every((lead) => lead === 0)) return [];
        return corners.flatMap((corner, i) => {
          const next = (i + 1) % corners.length;
          const crossing =
            leads[i] * leads[next] < 0
              ? [between(corner, corners[next], leads[i] / (leads[i] - leads[next]))]
              : [];
          return leads[i] >= 0 ? [corner, ...crossing] : crossing;
        });
      },
      [
        [x[0], y[0]],
        [x[1], y[0]],
        [x[1], y[1]],
        [x[0], y[1]],
      ],
    ),
  );

/**
 * The sample covariance of points in the plane.
 * @param {number[][]} points
 */
export function covarianceOf(points) {
  const offsets = [0, 1].map((j) => {
    const centre = points.reduce((sum, point) => sum + point[j] / points.length, 0);
    return points.map((point) => point[j] - centre);
  });
  return offsets.map((a) => offsets.map((b) => dot(a, b) / Math.max(1, points.length - 1)));
}

/** @param {number} degrees */
export const direction = (degrees) => [Math.cos, Math.sin].map((wave) => wave((degrees * Math.PI) / 180));

/**
 * @param {number[][]} covariance
 * @param {number} degrees
 */
export const varianceAlong = (covariance, degrees) =>
  Math.max(
    0,
    dot(
      direction(degrees),
      covariance.map((row) => dot(row, direction(degrees))),
    ),
  );
