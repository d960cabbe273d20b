import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./tests/browser/server.mjs";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.mjs",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { launchOptions: chromiumOptions(), viewport: { width: 1400, height: 1000 }, actionTimeout: 15_000 },
});
