// Takes one JSON command a line. Every line on stdout is {"ok":VALUE} or {"error":"…"}; the first is about signing in.

import { createInterface } from "node:readline";

/**
 * Prints the outcome of `work` as one line, and resolves once that is written.
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} Whether it succeeded.
 */
export async function answer(work) {
  const outcome = await work().then(
    (value) => ({ ok: value ?? null }),
    (error) => ({ error: String(error?.message ?? error) }),
  );
  await new Promise((written) => process.stdout.write(`${JSON.stringify(outcome)}\n`, written));
  return "ok" in outcome;
}

/**
 * Resolves when stdin ends.
 * @param {Record<string, (command: any) => unknown>} known
 */
export async function obey(known) {
  for await (const line of createInterface({ input: process.stdin })) {
    await answer(async () => {
      const command = JSON.parse(line);
      if (!Object.hasOwn(known, command?.do)) throw new Error(`unknown command: ${command?.do}`);
      return known[command.do](command);
    });
  }
}
