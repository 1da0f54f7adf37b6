import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import vm from "node:vm";

const ROOT = new URL("../../", import.meta.url);

export const MANIFEST = JSON.parse(readFileSync(new URL("manifest.json", ROOT), "utf8"));

/** What XS adds to the language. */
const XS_EXTRAS = `(Buffer) => {
  const own = (bytes) => new Uint8Array(bytes).buffer;
  ArrayBuffer.fromString = (text) => own(Buffer.from(text));
  ArrayBuffer.prototype.concat = function (other) {
    return own(Buffer.concat([Buffer.from(this), Buffer.from(other)]));
  };
  String.fromArrayBuffer = (bytes) => Buffer.from(bytes).toString();
}`;

/**
 * Runs the MOD in a realm of its own, and returns its hooks. As on a robot, it has none of Node's globals, and can
 * import only what the manifest lists and `hostModules`, which maps names to default exports. Their properties are
 * the named exports. `watch` gets a function that lists which of the MOD's own modules have run so far.
 */
export async function loadMod(hostModules, globals, watch) {
  if (!vm.SourceTextModule) throw new Error("run Node with --experimental-vm-modules");
  const context = vm.createContext(globals);
  vm.runInContext(XS_EXTRAS, context)(Buffer);
  const importModuleDynamically = async (name) => {
    const module = modules.get(name);
    if (module.status === "unlinked") await module.link(() => {});
    await module.evaluate();
    return module;
  };
  const modules = new Map();
  for (const [identifier, file] of archive()) {
    const source = readFileSync(new URL(file, ROOT), "utf8");
    modules.set(identifier, new vm.SourceTextModule(source, { identifier, context, importModuleDynamically }));
  }
  const own = [...modules.keys()];
  watch?.(() => own.filter((name) => modules.get(name).status === "evaluated"));
  const importNow = (name) => {
    if (name in hostModules || !own.includes(name)) return hostModules.modules.importNow(name);
    const module = modules.get(name);
    // With no top-level await, the module has run by the time that this returns its promise.
    module.evaluate().catch(() => {});
    if (module.status === "errored") throw module.error;
    return module.namespace.default;
  };
  for (const [name, value] of Object.entries({ ...hostModules, modules: { ...hostModules.modules, importNow } })) {
    if (value === undefined) continue;
    const exports = { ...value, default: value };
    const evaluate = () => Object.entries(exports).forEach((entry) => module.setExport(...entry));
    const module = new vm.SyntheticModule(Object.keys(exports), evaluate, { context });
    modules.set(name, module);
  }

  const link = (specifier, { identifier }) => {
    const relative = posix.join(posix.dirname(identifier), specifier).replace(/\.js$/, "");
    const module = modules.get(specifier.startsWith(".") ? relative : specifier);
    if (!module) throw new Error(`${identifier} imports ${specifier}, which this robot does not have`);
    return module;
  };
  for (const name of own) if (modules.get(name).status === "unlinked") await modules.get(name).link(link);
  const mod = modules.get("mod");
  await mod.evaluate();
  return mod.namespace.default;
}

/** Each module's name and file. */
export function* archive() {
  for (const [target, source] of Object.entries(MANIFEST.modules)) {
    const folder = posix.dirname(source);
    const files = source.endsWith("*") ? readdirSync(new URL(folder, ROOT)) : [`${posix.basename(source)}.js`];
    for (const file of files) yield [target.replace("*", posix.basename(file, ".js")), posix.join(folder, file)];
  }
}
