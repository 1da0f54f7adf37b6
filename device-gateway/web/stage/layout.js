// Finds the largest faces at which every group fits on the stage.

/**
 * In pixels. cast.css takes its sizes from these, so the two cannot disagree.
 * @typedef {object} Layout
 * @property {number} face A face's width and height.
 * @property {number} seat The width that a face and its name take.
 * @property {number} name The height of a name, or 0 where it would be too small to read.
 * @property {number} sign The height of a group's sign.
 * @property {number} gap Between groups, and inside their edges.
 * @property {{width: number, columns: number}[]} groups
 */

const SMALLEST_FACE = 12;
const SMALLEST_NAMED_FACE = 52;
const LARGEST_FACE_REM = 21;
/** How much wider than a face a seat may be, for its name's sake. The last is for the face alone. */
const STRETCHES = [2.2, 1.8, 1.4, 1.08];
/** Faces may shrink to this part of their size for it. */
const SMALLEST_FOR_NAMES = 0.8;
/** The fonts' sizes beside their boxes' heights, as in cast.css. */
const [NAME_FONT, SIGN_FONT] = [0.6, 0.5];
const WIDEST_SIGN_EM = 24;

/** @typedef {{count: number, nameEm: number, signEm: number}} Needs A group's faces, longest name and sign. */
/** @typedef {{width: number, height: number, rem: number}} Room */

/**
 * @param {Needs[]} needs
 * @param {Room} room
 * @returns {Layout}
 */
export function arrange(needs, room) {
  const layouts = STRETCHES.map((stretch) => largest(needs, room, stretch));
  const plain = layouts[layouts.length - 1];
  const isWorthIt = (/** @type {Layout} */ { face, name }) => name > 0 && face >= plain.face * SMALLEST_FOR_NAMES;
  return layouts.find(isWorthIt) ?? plain;
}

/**
 * @param {Needs[]} needs
 * @param {Room} room
 * @param {number} stretch
 * @returns {Layout}
 */
function largest(needs, room, stretch) {
  const most = Math.max(1, ...needs.map(({ count }) => count));
  const nameEm = Math.max(0, ...needs.map((group) => group.nameEm));
  for (let face = LARGEST_FACE_REM * room.rem; ; face *= 0.97) {
    const sizes = sizesFor(Math.floor(face), room.rem);
    sizes.seat = Math.round(Math.max(sizes.seat, Math.min((nameEm + 1.4) * sizes.name * NAME_FONT, face * stretch)));
    for (let rows = 1; rows <= most; rows++) {
      const groups = needs.map((group) => shapeOf(group, rows, sizes, room.width));
      if (heightOf(groups, sizes.gap, room.width) <= room.height || face < SMALLEST_FACE) return { ...sizes, groups };
    }
  }
}

/**
 * @param {number} face
 * @param {number} rem
 */
function sizesFor(face, rem) {
  return {
    face,
    seat: Math.round(face * 1.08),
    name: face < SMALLEST_NAMED_FACE ? 0 : Math.round(Math.max(18, Math.min(face * 0.24, 3.4 * rem))),
    sign: Math.round(Math.max(24, Math.min(face * 0.42, 3.8 * rem))),
    gap: Math.round(Math.max(6, Math.min(face * 0.11, 1.6 * rem))),
  };
}

/**
 * @param {Needs} needs
 * @param {number} wantedRows
 * @param {Omit<Layout, "groups">} sizes
 * @param {number} roomWidth
 */
function shapeOf({ count, signEm }, wantedRows, { face, seat, name, sign, gap }, roomWidth) {
  const mostColumns = Math.max(1, Math.floor((roomWidth - 2 * gap) / seat));
  const rows = Math.max(Math.min(wantedRows, count), Math.ceil(count / mostColumns));
  const columns = Math.ceil(count / rows);
  const signWidth = Math.min(Math.min(signEm + 1, WIDEST_SIGN_EM) * sign * SIGN_FONT + 2 * gap, roomWidth);
  const width = Math.max(columns * seat + 2 * gap, signWidth);
  return { columns, width, height: sign + Math.ceil(count / columns) * (face + name) + gap };
}

/**
 * How tall the groups are once they have wrapped, as in a flex box.
 * @param {{width: number, height: number}[]} groups
 * @param {number} gap
 * @param {number} roomWidth
 */
function heightOf(groups, gap, roomWidth) {
  let [top, left, tallest] = [0, 0, 0];
  for (const { width, height } of groups) {
    if (width > roomWidth) return Infinity;
    if (left + width > roomWidth) [top, left, tallest] = [top + tallest + gap, 0, 0];
    left += width + gap;
    tallest = Math.max(tallest, height);
  }
  return top + tallest;
}
