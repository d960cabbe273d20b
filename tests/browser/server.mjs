// Serves folders on loopback, the way a static host would.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../", import.meta.url));

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves `folder` under `prefix`, and `pages` (path to text) beside it. */
export async function serve({
  folder,
  prefix = "/",
  pages = {},
  headers = {},
  send = (response, body) => response.end(body),
}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const file = folder && path.startsWith(prefix) && join(folder, normalize(path.slice(prefix.length - 1)));
    const body = pages[path] ?? (file && (await readFile(file).catch(() => undefined)));
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      ...headers,
    });
    send(response, body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin, url: origin + prefix, pages, close };
}

/** The built site, under a sub-path and open to other origins. */
export const serveSite = () =>
  serve({ folder: `${root}dist`, prefix: "/tools/allocsim/", headers: { "access-control-allow-origin": "*" } });

function onPath(...names) {
  return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], {
    encoding: "utf8",
  }).trim();
}

/** The headless shell opens a page in an eighth of the time. */
export const chromiumOptions = () => ({
  executablePath:
    process.env.CHROMIUM ?? onPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
});
export const firefoxPath = () => process.env.FIREFOX ?? onPath("firefox", "firefox-esr");
