import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./tests/browser/server.mjs";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.mjs",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  // CI machines stall now and then. A test that needs its retry is still listed, as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { launchOptions: chromiumOptions(), viewport: { width: 1400, height: 1000 }, actionTimeout: 15_000 },
});
