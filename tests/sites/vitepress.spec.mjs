import { pages, PATH, recipe, released, test } from "./support.mjs";

const { files, build, preview } = recipe("VitePress");
const CONFIG = "docs/.vitepress/config.mjs";

const site = (base) => ({
  ...pages({ base, content: "docs", assets: "docs/public" }),
  ...files,
  [CONFIG]: files[CONFIG].replace('base = "/"', `base = "${base}"`),
});

test.beforeEach(({ project }) => project.linkGenerators());

test("VitePress, under a path", async ({ project, reader }) => {
  project.write(site(PATH));
  await reader.expectRenderedSite(await project.host(project.build(build, PATH), PATH), { hasRouter: true });
});

test("`vitepress dev`", async ({ project, reader }) => {
  project.write(site(PATH));
  await reader.expectLiveSite(await project.start((port) => `${preview} --host 127.0.0.1 --port ${port}`, PATH));
});

test("the released tag in VitePress's Markdown answers", async ({ project, reader, site: hosted }) => {
  // Vue takes a `<script>` in Markdown for the page's own code.
  const tag = released("Tag", hosted.url)["page.html"].replace(/<script.*/, "");
  project.write({ ...site("/"), "docs/tag.md": tag });
  await reader.expectRenderedPage(`${await project.host(project.build(build))}tag.html`);
});
