// A robot's address, as a person types it.

/**
 * @param {string} typed Such as `midori.local`, `192.168.1.20:8080`, or a whole address.
 * @returns {string | null} `null` if it is none.
 */
export function socketAddress(typed) {
  const text = typed.normalize("NFKC").trim().replace(/^http/i, "ws");
  try {
    const url = new URL(text.includes("://") ? text : `ws://${text}`);
    if (!["ws:", "wss:"].includes(url.protocol) || url.username || /\s/.test(text)) return null;
    if (url.pathname === "/") url.pathname = "/conversation";
    url.hash = "";
    return url.href;
  } catch {
    return null;
  }
}
