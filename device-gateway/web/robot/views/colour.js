import { colourFor } from "../../shared/colours.js";

/**
 * The colour that an agent has on the stage, unless the stage has had to tell two alike apart.
 * @param {{id: string, name: string}} agent
 */
export function caseColour({ id, name }) {
  const isVisitor = id.startsWith("visitor-");
  return colourFor({ id, name, kind: "agent", venue: null, state: "available", hasShell: true, isVisitor }, []);
}
