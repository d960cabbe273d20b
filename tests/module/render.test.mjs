// `allocsim render`, from the package as a user installs it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { documents, example, policy, SCHEDULED, scenario, times, TWO } from "../browser/inputs.mjs";
import { element, pageWith, render, writeFiles } from "../browser/rendering.mjs";
import { root } from "../browser/server.mjs";
import { emptyFolder, installPackage } from "./support.mjs";

const installed = installPackage();
const script = `${installed}/node_modules/allocsim/render/cli.js`;
const TEMPLATE = /<template shadowrootmode.*?<\/template>/g;
const at = (date) => ({ env: { SOURCE_DATE_EPOCH: String(Date.parse(date) / 1000) } });

function siteOf(files, settings) {
  const folder = emptyFolder();
  writeFiles(folder, files);
  const again = (settings) => render(folder, { script, ...settings });
  const read = (path = "index.html", encoding = "utf8") => readFileSync(`${folder}/${path}`, encoding);
  const stamps = () =>
    readdirSync(folder, { recursive: true }).map((path) => [path, statSync(`${folder}/${path}`).mtimeMs]);
  return { folder, again, read, stamps, ...again(settings) };
}

const leads = (html) =>
  [...html.matchAll(/<p[^>]* class="lead".*?<\/p>/g)].map(([lead]) => lead.replace(/<.*?>|&#\d+;/g, "").trim());
const addresses = (html) => [...html.matchAll(/ (?:href|src)="([^"#]*)/g)].map(([, address]) => address);

test("npx renders the manual's first example, and says what else it takes", () => {
  const [, html] = readFileSync(`${root}docs/embedding.md`, "utf8").match(/```html\n([^]*?)```/);
  writeFiles(installed, { "public/index.html": html });
  const npx = (...words) => spawnSync("npx", ["--offline", "allocsim", ...words], { cwd: installed, encoding: "utf8" });
  assert.equal(npx("render", "public").stdout, "Rendered 1 embed in 1 page.\n");
  for (const words of [[], ["report", "a.yaml"], ["render"], ["render", "--bass", "public"], ["render", "missing"]])
    assert.equal(npx(...words).status, 2, words.join(" "));
  assert.match(siteOf({ "index.md": "" }).stderr, /has no HTML page/);
});

test("all other bytes stay as they were, with their lines and the file's mode", () => {
  const odd = `<!-- ${element(TWO)} --><textarea>${element(TWO)}</textarea><DIV CLASS=a>é<b><i></b>\r\n`;
  const body = `${odd}<ALLOC-SIM @x title='a>b' ><pre>${TWO.replaceAll("\n", "\r\n")}</pre></ALLOC-SIM>${odd}`;
  const pages = {
    "utf8.html": Buffer.from(`\uFEFF${pageWith(`😀${body}`)}`),
    "latin1.htm": Buffer.from(pageWith(body), "latin1"),
  };
  const site = siteOf({ ...pages, "plain.html": pageWith(odd) });
  assert.equal(site.stdout, "Rendered 2 embeds in 3 pages.\n");
  for (const [path, bytes] of Object.entries(pages)) {
    const written = site.read(path, "latin1");
    assert.match(leads(written)[0], /^paris serves 75%/);
    assert.equal(written.replace(TEMPLATE, ""), bytes.toString("latin1"));
  }
  writeFiles(site.folder, pages);
  chmodSync(`${site.folder}/utf8.html`, 0o640);
  site.again();
  assert.equal(statSync(`${site.folder}/utf8.html`).mode & 0o777, 0o640);
});

test("a second run changes nothing, on whichever day that gives the same answers", () => {
  const examples = readdirSync(`${root}www/examples`).map((name) => example(name.replace(".yaml", "")));
  const body = [...examples, SCHEDULED].map((text) => element(text)).join("");
  const site = siteOf({ "index.html": pageWith(body) }, at("2027-01-01T10:00:00Z"));
  assert.equal(site.status, 0);
  assert.equal(site.read().match(/ data-at=/g).length, 1);
  const before = site.stamps();
  assert.equal(site.again(at("2028-06-07T08:09:00Z")).stdout, site.stdout);
  assert.deepEqual(site.stamps(), before);
});

test("a changed input gets a new answer, and one that is gone leaves none", () => {
  const site = siteOf({ "index.html": pageWith('<alloc-sim src="a.yaml"></alloc-sim>'), "a.yaml": TWO });
  writeFiles(site.folder, { "a.yaml": policy("lima", 1) });
  site.again();
  assert.deepEqual(leads(site.read()), ["lima serves every request."]);
  writeFiles(site.folder, { "index.html": site.read().replace('src="a.yaml"', 'src="b.yaml"') });
  assert.equal(site.again().status, 1);
  assert.deepEqual(leads(site.read()), []);
});

test("an expectation that depends on the date is checked on the day of each run", () => {
  const timeline = { arrivals: [{ at: "0s", perMinute: 30 }], random: false };
  const text = documents(
    SCHEDULED,
    scenario({ timeline, expect: [{ timelineUnserved: { name: "duel", atMost: 0 } }] }),
  );
  const site = siteOf({ "index.html": pageWith(element(text)) }, at("2030-06-01"));
  assert.equal(site.status, 0);
  assert.match(site.read(), /as of 2030-06-01 00:00 UTC/);
  assert.match(site.again(at("2029-06-01")).stderr, /expectation-failed/);
  assert.match(site.read(), /as of 2029-06-01 00:00 UTC/);
  assert.doesNotMatch(site.read(), /your clock/);
});

test("src is read as the browser would fetch it", () => {
  const embed = (src) => `<alloc-sim src="${src}"></alloc-sim>`;
  const files = {
    "a/b/index.html": pageWith(["../my%20file.yaml?v=2#x", "/top.yaml", "../../../top.yaml"].map(embed).join("")),
    "based.html": pageWith(embed("my file.yaml"), '<base href="/a/">'),
    "a/my file.yaml": Buffer.from(`\uFEFF${policy("lima", 1)}`, "utf16le"),
    "top.yaml": policy("oslo", 1),
  };
  const site = siteOf(files);
  assert.equal(site.stderr, "");
  const served = (html) => leads(html).map((lead) => lead.split(" ")[0]);
  assert.deepEqual(served(site.read("a/b/index.html")), ["lima", "oslo", "oslo"]);
  assert.deepEqual(served(site.read("based.html")), ["lima"]);
  assert.ok(addresses(site.read("based.html")).includes("../allocsim/embed.js"));

  const under = { "index.html": pageWith(embed("/docs/top.yaml") + embed("https://example.com/docs/top.yaml")) };
  const unaware = siteOf({ ...files, ...under });
  assert.match(unaware.stderr, /`\/docs\/top.yaml` is no file of the site.*--base.*\n.*warning: .* another host/);
  const told = siteOf({ "top.yaml": TWO, ...under }, { options: ["--base", "https://example.com/docs"] });
  assert.equal(told.stdout, "Rendered 2 embeds in 1 page.\n");
  assert.ok(addresses(told.read()).includes("/docs/allocsim/embed.js"));
});

test("nothing outside the site is read or written", () => {
  const outer = emptyFolder();
  const page = pageWith('<alloc-sim src="..%2Fprivate.yaml"></alloc-sim>');
  writeFiles(outer, { "private.yaml": TWO, "other/index.html": pageWith(element(TWO)), "site/index.html": page });
  symlinkSync(`${outer}/other`, `${outer}/site/linked`);
  const { stdout, stderr } = render(`${outer}/site`, { script });
  assert.equal(stdout, "Rendered 0 of 1 embed in 1 page, with 1 error.\n");
  assert.match(stderr, /is no file of the site/);
  assert.doesNotMatch(readFileSync(`${outer}/other/index.html`, "utf8"), TEMPLATE);
});

test("each broken embed is reported at its line, and the others are rendered", () => {
  const failing = documents(TWO, scenario({ expect: [{ share: { cluster: "ohio", atLeast: "50%" } }] }));
  const cases = [
    [element(failing), /error: .*\[expectation-failed, line 29 of its YAML\]/],
    ['<alloc-sim src="bad.yaml"></alloc-sim>', /error: .*line 2 of bad.yaml\]/],
    [element(TWO, 'baseline="bad.yaml"'), /error: .*line 2 of bad.yaml\]/],
    ['<alloc-sim src="gone.yaml"></alloc-sim>', /error: `gone.yaml` is no file of the site/],
    ["<alloc-sim></alloc-sim>", /error: It is empty/],
    [element("# A comment."), /error: The input has nothing that gives an answer/],
    [element(TWO, 'figure="pie"'), /error: There is no figure `pie`/],
    [element(TWO, 'view="timeline"'), /error: There is no view `timeline`/],
    [element(TWO, 'scenario="\x1b[2J##[error]"'), /error: No Scenario is named `\\u\{1b\}\[2J##［error\]`/],
    [element(TWO, "expect-error"), /error: It has `expect-error`, but shows no error/],
    [element(TWO, 'expect-error="syntax"'), /error: It expects the error `syntax`/],
    [element(failing, 'expect-error view="timeline"'), /error: There is no view `timeline`/],
    [element(scenario({ expect: [] }) + TWO), /error: .*\[missing-separator/],
    [element(TWO).replace("<pre>", `<pre>${failing.slice(TWO.length)}</pre><pre>`), /expectation-failed/],
    ['<div><alloc-sim src="a.yaml" /><p>Prose.</p></div>', /error: It has no `<\/alloc-sim>`/],
    [element(TWO, 'senario="a" class="b" data-c'), /^[^\n]*warning: The attribute `senario` means nothing[^\n]*$/],
    [element(failing, 'expect-error="expectation-failed"')],
    [element(failing, "expect-error")],
    [`<p><alloc-sim><br /><pre>${TWO}</pre></p><p></alloc-sim></p>`],
    ['<alloc-sim value=""></alloc-sim>'],
    [element(TWO)],
  ];
  const body = cases.map(([html]) => `\n${html.replaceAll("\n", "&#10;")}`).join("");
  const site = siteOf({ "a/page.html": pageWith(body), "a/bad.yaml": "kind: Fleet\nspec: [\n" });
  assert.equal(site.status, 1);
  for (const [index, [, expected = /^$/]] of cases.entries()) {
    const lines = site.stderr.split("\n").filter((line) => line.startsWith(`a/page.html:${index + 2}: `));
    assert.match(lines.join("\n"), expected);
  }
  assert.match(leads(site.read("a/page.html")).at(-1), /^paris serves 75%/);
  assert.equal(site.again().stderr, site.stderr);
});

test("its files go where the page's script is, or else into allocsim/", () => {
  const withScript = (src) => ({
    "a/index.html": pageWith(element(TWO), `<script type="module" src="${src}"></script>`),
  });
  const atRoot = {
    "a/index.html": pageWith(
      element(TWO),
      '<link href="/a.css"><script type="module" src="/lib/allocsim/embed.js"></script>',
    ),
    "a.css": "",
  };
  for (const [files, folder, address, scripts] of [
    [{ "a/index.html": pageWith(element(TWO)) }, "allocsim", "../allocsim/", 1],
    [withScript("../js/embed.js"), "js", "../js/", 1],
    [withScript("/js/embed.js"), "js", "/js/", 1],
    [withScript("/docs/allocsim/embed.js"), "allocsim", "/docs/allocsim/", 1],
    [atRoot, "lib/allocsim", "/lib/allocsim/", 1],
    [withScript("https://example.com/allocsim/embed.js"), "allocsim", "../allocsim/", 2],
    [{ ...withScript("/js/embed.js"), "js/embed.js": "theirs" }, "allocsim", "../allocsim/", 2],
  ]) {
    const site = siteOf(files);
    const html = site.read("a/index.html");
    assert.equal(html.match(/<script/g).length, scripts);
    const linked = addresses(html.match(TEMPLATE)[0]);
    assert.ok(linked.length >= 2);
    for (const link of linked) assert.ok(existsSync(link.replace(address, `${site.folder}/${folder}/`)), link);
    const names = readdirSync(`${site.folder}/${folder}`);
    assert.deepEqual(
      names.filter((name) => !name.startsWith("allocsim-")),
      ["embed.js"],
    );
    if (files["js/embed.js"]) assert.equal(site.read("js/embed.js"), "theirs");
  }
});

test("a site that has no embed, or has the whole site of this release, gets no files", () => {
  assert.deepEqual(readdirSync(siteOf({ "index.html": pageWith("") }).folder), ["index.html"]);
  const site = siteOf({ "index.html": pageWith("") });
  cpSync(`${installed}/node_modules/allocsim/site`, `${site.folder}/allocsim`, { recursive: true });
  writeFiles(site.folder, { "index.html": pageWith(element(TWO)) });
  const others = () => site.stamps().filter(([path]) => path !== "index.html");
  const before = others();
  assert.equal(site.again().status, 0);
  assert.deepEqual(others(), before);
  assert.ok(addresses(site.read()).includes("./allocsim/index.html"));
});

test("the warnings that readers see are printed, and fail the run on request", () => {
  const site = siteOf({ "index.html": pageWith(element(example("zero-weight"))) });
  assert.match(site.stderr, /^index.html:1: warning: .*\[zero-weight, line \d+ of its YAML\]/);
  assert.deepEqual([site.status, site.again({ options: ["--deny-warnings"] }).status], [0, 1]);
  assert.match(siteOf({ "index.html": pageWith("") }).stderr, /^warning: No page has an <alloc-sim>/);
});

test("a page in UTF-16 is not passed over", () => {
  const site = siteOf({ "index.html": Buffer.from(`\uFEFF${pageWith(element(TWO))}`, "utf16le") });
  assert.equal(site.status, 1);
  assert.match(site.stderr, /^index.html: error: .*UTF-16/);
});

test("a page that cannot be finished is left whole", () => {
  const page = pageWith(element(TWO));
  const site = siteOf({ "index.html": page, "allocsim/embed.js": "theirs" });
  assert.equal(site.status, 1);
  assert.match(site.stderr, /^index.html: error: The page is left as it was: .* is in the way/);
  assert.deepEqual([site.read(), site.read("allocsim/embed.js")], [page, "theirs"]);
});

test("a large site shows its progress", () => {
  const site = siteOf(Object.fromEntries(times(2000, (index) => [`${index}.html`, "<p>"])));
  assert.match(site.stderr, /^Rendering: 1,000 of 2,000 pages\nRendering: 2,000 of 2,000 pages\n/);
});
