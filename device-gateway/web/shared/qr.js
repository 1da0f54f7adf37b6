// The outline of a QR code, for an SVG.

// Scanners need four light modules around the code.
const QUIET_ZONE = 4;

/**
 * @param {string[]} rows Of "0" and "1", with no quiet zone.
 * @returns {{viewBox: string, d: string}} The attributes of the `svg` and of its `path`.
 */
export function qrOutline(rows) {
  const side = rows.length + 2 * QUIET_ZONE;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ index, 0: run }) => `M${index} ${y}h${run.length}v1h-${run.length}z`),
  );
  return { viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, d: runs.join("") };
}
