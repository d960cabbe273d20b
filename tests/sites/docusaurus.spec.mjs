import { pages, PATH, recipe, released, test } from "./support.mjs";

const { files, build, preview } = recipe("Docusaurus");

/** A site with none of the recipe in it yet. */
function bare(base, plugins = []) {
  const config = {
    title: "Docs",
    url: "https://example.com",
    baseUrl: base,
    presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
    plugins,
  };
  return {
    "package.json": "{}",
    "docusaurus.config.js": `export default ${JSON.stringify(config)};`,
    "docs/index.md": "# Home\n",
  };
}

const site = (base) => ({
  ...bare(base, ["./allocsim-plugin.js"]),
  ...pages({ base, content: "docs", assets: "static" }),
  ...files,
});

const onLoopback = (command) => (port) => `${command} --no-open --host 127.0.0.1 --port ${port}`;
// Unlike most static hosts, it serves `routing/index.html` at `routing`, with no redirect.
const serveBuild = onLoopback("npx docusaurus serve");

test.beforeEach(({ project }) => project.linkGenerators());

test("Docusaurus, under a path", async ({ project, reader }) => {
  project.write(site(PATH));
  project.build(build, PATH);
  await reader.expectRenderedSite(await project.start(serveBuild, PATH), { hasRouter: true });
});

test("`docusaurus start`", async ({ project, reader }) => {
  project.write(site(PATH));
  await reader.expectLiveSite(await project.start(onLoopback(preview), PATH));
});

test("the released React component answers, unrendered and rendered", async ({ project, reader, site: hosted }) => {
  project.write({ ...bare("/"), ...released("Component", hosted.url) });
  project.run("npx docusaurus build");
  const url = `${await project.start(serveBuild)}component`;
  await reader.open(url);
  await reader.expectClickCounts("eu");
  project.run("npx allocsim render build");
  await reader.expectRenderedPage(url);
});
