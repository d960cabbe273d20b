// The quick recipes of docs/recipes.md, and the npm package under Vite. `./dev sites` runs the other recipes.
import * as vite from "vite";
import { cliReport } from "../module/support.mjs";
import { expect, pages, PATH, recipe, released, test } from "../sites/support.mjs";
import { Simulator } from "./fixtures.mjs";
import { example } from "./inputs.mjs";
import { serve } from "./server.mjs";

const HUGO = recipe("Hugo");

const hugoSite = (base) => ({
  "config.toml": `baseURL = "https://example.com${base}"\ndisableKinds = ["taxonomy", "term"]\n`,
  ...Object.fromEntries(
    ["index", "_default/single"].map((name) => [
      `layouts/${name}.html`,
      '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Docs</title></head><body>{{ .Content }}</body>',
    ]),
  ),
  ...pages({ base, content: "content", assets: "static", home: "_index", link: (name) => `${base}${name}/` }),
  ...HUGO.files,
});

for (const base of ["/", PATH]) {
  test(`plain HTML at ${base}`, async ({ project, reader }) => {
    const { files, build } = recipe("Plain HTML");
    project.write(files);
    await reader.expectRenderedPage(`${await project.host(project.build(build, base), base)}routing.html`);
  });

  test(`Hugo at ${base}`, async ({ project, reader }) => {
    project.write(hugoSite(base));
    await reader.expectRenderedSite(await project.host(project.build(HUGO.build, base), base), { hasRouter: false });
  });
}

test("`hugo server` answers, and keeps the script once the template is edited", async ({ page, project, reader }) => {
  project.write(hugoSite(PATH));
  const home = await project.start((port) => `${HUGO.preview} --baseURL http://127.0.0.1${PATH} --port ${port}`, PATH);
  await reader.expectLiveSite(home);

  await reader.open(`${home}routing/`);
  const [name, template] = Object.entries(HUGO.files).find(([name]) => name.startsWith("layouts/"));
  project.write({ [name]: `${template}<p>Edited</p>` });
  await expect(page.getByText("Edited", { exact: true })).toBeVisible();
  await reader.expectClickCounts("eu");
});

test("the released tag answers unrendered, and shows its YAML without scripts", async ({
  browser,
  docs,
  reader,
  site,
}) => {
  await reader.open(docs.publish(released("Tag", site.url)["page.html"], ""));
  await reader.expectClickCounts("eu");
  const scriptless = await browser.newPage({ javaScriptEnabled: false });
  await scriptless.goto(docs.url);
  await expect(scriptless.getByText("kind: GameServerAllocationPolicy")).toBeVisible();
});

test("the released Hugo shortcode answers, unrendered and rendered", async ({ project, reader, site }) => {
  project.write({ ...hugoSite("/"), ...released("Shortcode", site.url) });
  project.run("hugo --minify");
  const url = `${await project.host("public")}shortcode/`;
  await reader.open(url);
  await reader.expectClickCounts("eu");
  project.run("npx allocsim render public");
  await reader.expectRenderedPage(url);
});

test("the npm package under Vite, served and built, gives the CLI's Report", async ({ page, project }) => {
  const [folder, text] = [project.folder, example("surge")];
  project.write({
    "index.html": '<!doctype html><alloc-sim></alloc-sim><script type="module" src="/main.js"></script>',
    "main.js": `import { analyze } from "allocsim"; import "allocsim/element";
      const text = document.querySelector("alloc-sim").value = ${JSON.stringify(text)};
      window.report = analyze(text);`,
  });
  const options = { root: folder, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
  await vite.build(options);
  const [built, live] = [await serve({ folder: `${folder}/dist` }), await (await vite.createServer(options)).listen()];
  for (const url of [built.url, live.resolvedUrls.local[0]]) {
    await page.goto(url);
    await expect(new Simulator(page).lead).toContainText("300 of 2,000 requests get no server");
    const report = await page.evaluate(() => window.report);
    expect(report).toEqual(cliReport(text, undefined, report.now));
  }
  built.close();
  await live.close();
});
