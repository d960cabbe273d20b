import { pages, PATH, recipe, released, test } from "./support.mjs";

const { files, build, preview } = recipe("MkDocs Material");

const config = (url, features = "navigation.instant") =>
  `site_name: Docs\nsite_url: ${url}\ntheme: {name: material, font: false, features: [${features}]}\n`;

const site = (url, features) => ({
  ...pages({ base: new URL(url).pathname, content: "docs", assets: "docs" }),
  ...files,
  "mkdocs.yml": config(url, features) + files["mkdocs.yml"],
});

test("MkDocs Material with instant navigation, under a path", async ({ project, reader }) => {
  // Instant navigation follows only the addresses in the sitemap.
  const home = await project.host("site", PATH);
  project.write(site(home));
  project.build(build, PATH);
  await reader.expectRenderedSite(home, { hasRouter: true });
});

test("MkDocs Material without instant navigation", async ({ project, reader }) => {
  project.write(site("https://example.com/", ""));
  await reader.expectRenderedSite(await project.host(project.build(build)), { hasRouter: false });
});

test("`mkdocs serve`", async ({ project, reader }) => {
  project.write(site(`https://example.com${PATH}`));
  await reader.expectLiveSite(await project.start((port) => `${preview} --dev-addr 127.0.0.1:${port}`, PATH));
});

test("the released tag in MkDocs' Markdown answers, unrendered and rendered", async ({ project, reader, site }) => {
  const home = await project.host("site");
  project.write({ "mkdocs.yml": config(home), "docs/index.md": released("Tag", site.url)["page.html"] });
  project.run("mkdocs build");
  await reader.open(home);
  await reader.expectClickCounts("eu");
  project.run("npx allocsim render site");
  await reader.expectRenderedPage(home);
});
