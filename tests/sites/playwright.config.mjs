// `./dev sites`: the generators that are too slow to install and run at every check.
import { defineConfig } from "@playwright/test";
import common from "../../playwright.config.mjs";

export default defineConfig({
  ...common,
  testDir: ".",
  outputDir: "../../test-results",
  workers: 1,
  timeout: 360_000,
  use: { ...common.use, navigationTimeout: 60_000 },
});
