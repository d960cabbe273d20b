// Runs the recipes of docs/embedding.md as they are printed there, and the npm package under Vite.
import mdx from "@mdx-js/esbuild";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as vite from "vite";
import { cliReport, installPackage } from "../module/support.mjs";
import { expect, Simulator, test } from "./fixtures.mjs";
import { example } from "./inputs.mjs";
import { root, serve } from "./server.mjs";

/** The code block that follows a file's name in the guide. */
function recipe(name, site) {
  const guide = readFileSync(`${root}docs/embedding.md`, "utf8");
  const [, , code] = guide.slice(guide.indexOf(`\`${name}\`:`)).match(/^(`{3,})\w*\n([^]*?)^\1$/m);
  return code.replaceAll("https://example.com/allocsim/", site.url);
}

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

async function expectLive(page) {
  const embed = new Simulator(page);
  await expect(embed.lead).toHaveText("eu serves every request.");
  await embed.button("Outage in eu").click();
  await expect(embed.lead).toContainText("eu is down");
}

test("plain HTML", async ({ browser, docs, page, site }) => {
  await page.goto(docs.publish(recipe("page.html", site), ""));
  await expectLive(page);
  const scriptless = await browser.newPage({ javaScriptEnabled: false });
  await scriptless.goto(docs.url);
  await expect(scriptless.getByText("kind: GameServerAllocationPolicy")).toBeVisible();
});

test("Hugo", async ({ page, site }, info) => {
  const folder = info.outputPath("hugo");
  write(folder, {
    "config.toml": 'baseURL = "/"\ndisableKinds = ["home", "section", "taxonomy", "term"]\n',
    "layouts/_default/single.html": '<!doctype html><html lang="en"><title>Docs</title>{{ .Content }}',
    "layouts/shortcodes/allocsim.html": recipe("layouts/shortcodes/allocsim.html", site),
    "content/routing.md": recipe("content/routing.md", site),
  });
  execFileSync("hugo", ["--quiet", "--minify", "--source", folder]);
  const docs = await serve({ folder: `${folder}/public` });
  await page.goto(`${docs.url}routing/`);
  await expectLive(page);
  docs.close();
});

test("MDX and React", async ({ docs, page, site }, info) => {
  const folder = info.outputPath("react");
  write(folder, {
    "AllocSim.jsx": recipe("AllocSim.jsx", site),
    "routing.mdx": recipe("routing.mdx", site),
    "main.jsx": `import { StrictMode } from "react"; import { createRoot } from "react-dom/client"; import Page from "./routing.mdx";
      createRoot(document.querySelector("#root")).render(<StrictMode><Page /></StrictMode>);`,
  });
  const { outputFiles } = await build({
    entryPoints: [`${folder}/main.jsx`],
    bundle: true,
    format: "esm",
    jsx: "automatic",
    plugins: [mdx()],
    write: false,
  });
  docs.pages["/main.js"] = outputFiles[0].text;
  await page.goto(docs.publish('<div id="root"></div>', '<script type="module" src="main.js"></script>'));
  await expectLive(page);
});

test("the npm package under Vite, served and built, gives the CLI's Report", async ({ page }) => {
  const [folder, text] = [installPackage(), example("surge")];
  write(folder, {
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
    await expect(new Simulator(page).lead).toContainText("on-premises serves every request");
    const report = await page.evaluate(() => window.report);
    expect(report).toEqual(cliReport(text, undefined, report.now));
  }
  built.close();
  await live.close();
});
