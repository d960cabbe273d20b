// A real etcd, kube-apiserver and kube-scheduler on 127.0.0.1. There is no kubelet and no controller manager.
import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const HOST = "127.0.0.1";
const PATIENCE = 60_000;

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
  process.on("exit", () => child.kill("SIGKILL"));
  const log = new EventEmitter().setMaxListeners(0);
  let last;
  createInterface(child.stderr).on("line", (line) => log.emit("line", (last = line)));
  child.on("exit", () => {
    throw new Error(`${program} stopped: ${last}`);
  });
  return log;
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
  return async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const [response] = await once(
      request({ host: HOST, port, agent, method, path, headers }).end(body && JSON.stringify(body)),
      "response",
    );
    return { ok: response.statusCode < 300, body: await text(response) };
  };
}

async function whenReady(connect) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(250)) {
    try {
      const api = connect();
      if ((await api("GET", "/readyz")).ok) return api;
    } catch {
      // It has no certificate yet, or does not listen yet.
    }
  }
  throw new Error("The API server did not start.");
}

/** Gives a client of the API server, and the scheduler's log. Everything is kept in `folder`. */
export async function startControlPlane(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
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
  });
  const certificate = `${folder}/apiserver.crt`;
  const api = await whenReady(() => client(port, token, readFileSync(certificate)));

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
  const log = start("kube-scheduler", {
    kubeconfig: file("kubeconfig", JSON.stringify(kubeconfig)),
    "secure-port": 0,
    "leader-elect": false,
    "kube-api-qps": 5000,
    "kube-api-burst": 5000,
    v: 3,
    // These log each node's score, and the node that a pod with volumes gets.
    vmodule: "schedule_one=10,binder=4,eventhandlers=4",
  });
  return { api, log, version: JSON.parse((await api("GET", "/version")).body).gitVersion };
}
