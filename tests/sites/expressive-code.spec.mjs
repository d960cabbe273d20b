// Expressive Code, the highlighter of Astro's Starlight, puts each line into a `<div>`.
import { AWKWARD, expect, test } from "./support.mjs";

const highlighter = (showLineNumbers) => `
import { pluginLineNumbers } from "@expressive-code/plugin-line-numbers";
import { ExpressiveCode } from "expressive-code";
import { toHtml } from "expressive-code/hast";
import { readFileSync } from "node:fs";

const engine = new ExpressiveCode({ plugins: ${showLineNumbers} ? [pluginLineNumbers()] : [] });
const code = readFileSync("policy.yaml", "utf8");
const { renderedGroupAst } = await engine.render({ code, language: "yaml", meta: 'title="policy.yaml" {2}' });
console.log(\`<alloc-sim>\${toHtml(renderedGroupAst)}</alloc-sim>\`);`;

for (const showLineNumbers of [false, true]) {
  test(`Expressive Code ${showLineNumbers ? "with" : "without"} line numbers`, async ({ page, project, reader }) => {
    project.linkGenerators();
    project.write({
      "policy.yaml": AWKWARD,
      "highlight.js": highlighter(showLineNumbers),
      "public/index.html":
        '<!doctype html><meta charset="utf-8"><script type="module" src="allocsim/embed.js"></script>',
    });
    project.run("node highlight.js >>public/index.html; cp -R node_modules/allocsim/site public/allocsim");
    const url = await project.host("public");
    await reader.open(url);
    await expect(page.locator(".ec-line .ln")).toHaveCount(showLineNumbers ? AWKWARD.match(/\n/g).length : 0);
    expect(await reader.embed().text()).toBe(AWKWARD);
    await reader.expectClickCounts("us");

    project.run("npx allocsim render public");
    await reader.open(url);
    await reader.expectAsleep("us");
    await reader.expectClickCounts("us");
  });
}
