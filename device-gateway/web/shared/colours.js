// Which colour a face gets.

import { COLOURS, colourOf } from "./face.js";

export const PERSON_COLOUR = "#ffcfae";
export const HOST_COLOUR = "#ffc94d";

const [GREEN, BLUE, YELLOW, PINK, PURPLE, ORANGE] = COLOURS;
// Owners often name a robot after its case.
/** @type {[RegExp, string][]} */
const NAMED = [
  [/^(midori|green|みどり|ミドリ|緑)$/i, GREEN],
  [/^(ao|blue|あお|アオ|青)$/i, BLUE],
  [/^(kiiro|yellow|きいろ|キイロ|黄色?)$/i, YELLOW],
  [/^(momo|sakura|pink|もも|モモ|さくら|サクラ|ピンク|桃|桜)$/i, PINK],
  [/^(murasaki|purple|むらさき|ムラサキ|紫)$/i, PURPLE],
  [/^(daidai|orange|だいだい|オレンジ|橙)$/i, ORANGE],
  [/^(aka|red|あか|アカ|赤)$/i, "#ff7a70"],
];

/**
 * @param {Pick<import("./feed.js").Participant, "id" | "name" | "kind" | "isVisitor">} participant
 * @param {string[]} taken The colours that are on stage.
 */
export function colourFor({ id, name, kind, isVisitor }, taken) {
  if (kind === "person") return PERSON_COLOUR;
  const own = colourOf(id);
  // A visitor looks for the colour that their phone shows.
  if (isVisitor) return own;
  const named = NAMED.find(([pattern]) => pattern.test(name));
  if (named) return named[1];
  const uses = (/** @type {string} */ colour) => taken.filter((other) => other === colour).length;
  return COLOURS.reduce((best, colour) => (uses(colour) < uses(best) ? colour : best), own);
}

/**
 * The colour that someone has on the stage, unless the stage has had to tell two alike apart.
 * @param {{id: string, name: string, kind?: import("./feed.js").Speaker["kind"]}} someone
 */
export function usualColour({ id, name, kind = "agent" }) {
  return kind === "host" ? HOST_COLOUR : colourFor({ id, name, kind, isVisitor: id.startsWith("visitor-") }, []);
}
