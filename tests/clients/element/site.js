// Serves the built Element, set up for one homeserver and for none of Element's own services.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".wasm": "application/wasm",
};

function configFor(homeserver, serverName, site) {
  return {
    brand: "Element",
    default_theme: "light",
    disable_guests: true,
    disable_custom_urls: true,
    disable_3pid_login: true,
    validated_server_config: { hsUrl: homeserver, hsName: serverName, isUrl: "", isDefault: true, warning: "" },
    integrations_ui_url: null,
    integrations_rest_url: null,
    integrations_widgets_urls: [],
    jitsi: { preferred_domain: new URL(site).host },
    element_call: { url: site },
    room_directory: { servers: [] },
    features: { feature_release_announcement: false },
    setting_defaults: {
      "UIFeature.identityServer": false,
      "UIFeature.voip": false,
      "UIFeature.urlPreviews": false,
      "UIFeature.feedback": false,
      notificationsEnabled: true,
      use_system_theme: false,
    },
  };
}

/** Returns its address. */
export async function serve(folder, homeserver, serverName) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const site = `http://127.0.0.1:${server.address().port}`;
  const policy = `default-src 'self' ${homeserver} blob: data: 'unsafe-inline' 'unsafe-eval'; frame-src http://127.0.0.1:*`;
  server.on("request", async (request, response) => {
    const path = new URL(request.url, site).pathname;
    const body =
      path === "/config.json"
        ? JSON.stringify(configFor(homeserver, serverName, site))
        : await readFile(join(folder, path)).catch(() => null);
    const headers = { "content-type": TYPES[extname(path)] ?? "application/octet-stream", "content-security-policy": policy };
    response.writeHead(body ? 200 : 404, headers).end(body);
  });
  return site;
}
