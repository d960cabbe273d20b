// A real etcd and kube-apiserver on 127.0.0.1, and the scheduler and controller manager to go with them.
import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const HOST = "127.0.0.1";
const PATIENCE = 120_000;
const AS_ONLY_CLIENT = { "secure-port": 0, "leader-elect": false, "kube-api-qps": 5000, "kube-api-burst": 5000 };

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Each program is killed when this process ends, however it does. */
function start(program, flags) {
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  running.add(child);
  const log = new EventEmitter().setMaxListeners(0);
  let last;
  createInterface(child.stderr).on("line", (line) => log.emit("line", (last = line)));
  child.on("exit", () => {
    if (running.has(child)) throw new Error(`${program} stopped: ${last}`);
  });
  async function stop() {
    running.delete(child);
    child.kill("SIGKILL");
    await once(child, "close");
  }
  return { log, stop };
}

/** Resolves with the lines of `log` from now up to the first that `isLast`. */
export const linesUntil = (log, isLast, what) =>
  new Promise((resolve, reject) => {
    const lines = [];
    const timer = setTimeout(() => reject(new Error(`The scheduler never logged ${what}.`)), PATIENCE);
    log.on("line", function listen(line) {
      lines.push(line);
      if (!isLast(line)) return;
      clearTimeout(timer);
      log.off("line", listen);
      resolve(lines);
    });
  });

function client(port, token, ca) {
  const agent = new Agent({ keepAlive: true, ca });

  async function send(method, path, body) {
    const type = method === "PATCH" ? "application/strategic-merge-patch+json" : "application/json";
    const json = JSON.stringify(body) ?? "";
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": type,
      "content-length": Buffer.byteLength(json),
    };
    const sent = request({ host: HOST, port, agent, method, path, headers }).end(json);
    return (await once(sent, "response"))[0];
  }

  async function api(method, path, body) {
    const response = await send(method, path, body);
    return { ok: response.statusCode < 300, status: response.statusCode, body: await text(response) };
  }

  /** The object as the API server has stored it. */
  async function call(method, path, sent) {
    const { ok, body } = await api(method, path, sent);
    if (!ok) throw new Error(`${method} ${path}: ${body}`);
    return JSON.parse(body);
  }

  /** Never ends. When the API server closes a watch, the next begins with all that exists. */
  async function watch(path, onEvent) {
    for (;;) {
      for await (const line of createInterface(await send("GET", `${path}?watch=true`))) {
        const event = JSON.parse(line);
        if (event.type !== "ERROR") onEvent(event);
      }
    }
  }

  return { api, call, watch };
}

async function whenReady(connect) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(250)) {
    try {
      const connection = connect();
      if ((await connection.api("GET", "/readyz")).ok) return connection;
    } catch {
      // It has no certificate yet, or does not listen yet.
    }
  }
  throw new Error("The API server did not start.");
}

/** Gives a client of the API server, which gets `flags` besides its own. The `folder` goes when this process ends. */
export async function startControlPlane(flags = {}) {
  const folder = mkdtempSync(`${tmpdir()}/allocsim-oracle-`);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const [etcd, peer] = [`http://${HOST}:${await freePort()}`, `http://${HOST}:${await freePort()}`];
  const [port, token] = [await freePort(), randomUUID()];
  const file = (name, content) => (writeFileSync(`${folder}/${name}`, content, { mode: 0o600 }), `${folder}/${name}`);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = file("accounts.key", privateKey.export({ type: "pkcs1", format: "pem" }));

  start("etcd", {
    "data-dir": `${folder}/etcd`,
    "listen-client-urls": etcd,
    "advertise-client-urls": etcd,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
    "unsafe-no-fsync": true,
  });
  start("kube-apiserver", {
    "etcd-servers": etcd,
    "bind-address": HOST,
    "advertise-address": HOST,
    "secure-port": port,
    "endpoint-reconciler-type": "none",
    "cert-dir": folder,
    "token-auth-file": file("tokens.csv", `${token},oracle,oracle,system:masters\n`),
    "anonymous-auth": false,
    "service-account-key-file": key,
    "service-account-signing-key-file": key,
    "service-account-issuer": "https://kubernetes.default.svc",
    // Each of these waits for a controller or a kubelet.
    "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
    ...flags,
  });
  const certificate = `${folder}/apiserver.crt`;
  const connection = await whenReady(() => client(port, token, readFileSync(certificate)));

  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [
      { name: "oracle", cluster: { server: `https://${HOST}:${port}`, "certificate-authority": certificate } },
    ],
    users: [{ name: "oracle", user: { token } }],
    contexts: [{ name: "oracle", context: { cluster: "oracle", user: "oracle" } }],
    "current-context": "oracle",
  };
  const { gitVersion: version } = await connection.call("GET", "/version");
  return { ...connection, folder, kubeconfig: file("kubeconfig", JSON.stringify(kubeconfig)), version };
}

export const startScheduler = (kubeconfig, flags) =>
  start("kube-scheduler", { kubeconfig, ...AS_ONLY_CLIENT, ...flags });

export const startControllerManager = (kubeconfig, flags) =>
  start("kube-controller-manager", { kubeconfig, ...AS_ONLY_CLIENT, ...flags });
