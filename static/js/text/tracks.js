// Stacks the bars under one row of text so that none hides another.

/**
 * @typedef {object} Claim The room that a bar and its label take up, in pixels.
 * @property {number} lane
 * @property {number} left
 * @property {number} right
 */

/**
 * Give each claim the highest free track of its lane. Earlier claims come nearer to the text.
 * @template {Claim} T
 * @param {T[]} claims
 * @returns {{lane: number, claims: T[]}[]}
 */
export function stack(claims) {
  /** @type {{lane: number, claims: T[]}[]} */
  const tracks = [];
  for (const claim of claims.toSorted((a, b) => a.lane - b.lane)) {
    const clear = (/** @type {T} */ other) => other.right <= claim.left + 0.5 || claim.right <= other.left + 0.5;
    const track = tracks.find(({ lane, claims }) => lane === claim.lane && claims.every(clear));
    if (track) track.claims.push(claim);
    else tracks.push({ lane: claim.lane, claims: [claim] });
  }
  return tracks;
}
