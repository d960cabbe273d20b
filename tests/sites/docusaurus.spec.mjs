import { BASES, pages, recipe, released, test } from "./support.mjs";

const { files, build, preview } = recipe("Docusaurus");

function site(base) {
  const config = {
    title: "Docs",
    url: "https://example.com",
    baseUrl: base,
    presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
    plugins: ["./allocsim-plugin.js"],
  };
  return {
    "package.json": "{}",
    "docusaurus.config.js": `export default ${JSON.stringify(config)};`,
    ...pages({ base, content: "docs", assets: "static" }),
    ...files,
  };
}

const onLoopback = (command) => (port) => `${command} --no-open --host 127.0.0.1 --port ${port}`;
// Unlike most static hosts, it serves `routing/index.html` at `routing`, with no redirect.
const serveBuild = onLoopback("npx docusaurus serve");

test.beforeEach(({ project }) => project.linkGenerators());

for (const base of BASES) {
  test(`Docusaurus at ${base}`, async ({ project, reader }) => {
    project.write(site(base));
    project.build(build, base);
    await reader.expectRenderedSite(await project.start(serveBuild, base), { hasRouter: true });
  });
}

test("`docusaurus start`", async ({ project, reader }) => {
  const base = "/handbook/";
  project.write(site(base));
  await reader.expectLiveSite(await project.start(onLoopback(preview), base));
});

test("the released React component answers, unrendered and rendered", async ({ project, reader, site: hosted }) => {
  const bare = Object.entries(site("/")).filter(([name]) => !(name in files));
  project.write({ ...Object.fromEntries(bare), ...released("Component", hosted.url) });
  project.write({ "allocsim-plugin.js": "export default () => null;" });
  project.run("npx docusaurus build");
  const url = `${await project.start(serveBuild)}component`;
  await reader.open(url);
  await reader.expectClickCounts("eu");
  project.run("npx allocsim render build");
  await reader.expectRenderedPage(url);
});
