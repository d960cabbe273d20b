import { expect, test } from "./fixtures.mjs";
import { example, fleetExport } from "./inputs.mjs";

test("overflow follows the replicas slider, and explains each server", async ({ app }) => {
  await app.choose("overflow");
  await expect(app.lead).toHaveText("At 3 replicas, arena-e, arena-f and arena-a are marked.");
  await expect(app.element.locator(".sum")).toHaveText("7 allocated − 3 replicas − 1 already marked = 3 to mark");
  await expect(app.element.getByText("6 candidates before the scale-down, and 3 after")).toBeVisible();
  await app.field("Replicas of default/arena").fill("5");
  await expect(app.element.locator(".tile.to-mark")).toHaveText(["arena-e 1"]);
  await expect(app.element.locator("ins")).toHaveText(["phase: draining"]);
  await app.element.locator(".tile", { hasText: "arena-b" }).click();
  await app.button("arena-b: left alone. It lacks the label phase=draining.").click();
  await expect.poll(app.selection).toBe("name: arena-b");
  await app.button("Table of: Servers on their nodes").click();
  await expect(app.rows("Servers on their nodes").nth(1)).toHaveText("node-2101000");
});

test("a Fleet alone gets sample servers", async ({ app }) => {
  await app.paste(example("overflow").split("---\n")[0]);
  await app.button("Add sample servers").click();
  await expect(app.lead).toHaveText("At 3 replicas, arena-8, arena-5 and arena-6 are marked.");
  await expect(app.element.locator(".node")).toHaveCount(3);
});

test("allocation says why not this one, and shows a random pick as its set", async ({ app }) => {
  await app.choose("packed-distributed");
  await app.field("Request to show").fill("1");
  await expect(app.rows("Servers and clauses")).toContainText([
    /duel-d.*picked/,
    /duel-e.*name sorts after/,
    /duel-a.*0 Allocated, against 1/,
    /race-f.*fails mode=duel/,
  ]);
  await app.field("Which one to show").selectOption("Allocation default/distributed");
  await expect(app.element.locator(".chip")).toHaveText(["duel-a", "duel-b", "duel-d", "duel-e", "duel-g"]);
  await app.field("Number of requests").fill("6");
  await expect(app.element.locator(".sum")).toHaveText("Request 6 is UnAllocated: no server fits.");
});

test("a burst plays beside single requests", async ({ app }) => {
  await app.choose("burst");
  await expect(app.element.locator(".sum")).toContainText("each server that fits was taken earlier in this batch");
  await expect(app.element.locator(".grid")).toHaveText([
    /One at a time.*rooms 10\/10.*12 of 12 served/,
    /In batches of 6.*8 of 12 served/,
  ]);
  await app.field("Number of requests").fill("3");
  await app.settled();
  await app.button("Play").click();
  await expect(app.element.locator(".sum")).toContainText("Request 1 gets rooms-a");
  await expect(app.element.locator(".sum")).toContainText("Request 3 gets");
  await expect(app.button("Play")).toBeVisible();
  await app.field("Batch size").fill("1");
  await expect(app.element.locator(".grid")).toHaveCount(1);
});

test("the table sorts, filters and edits the YAML in place", async ({ app }) => {
  await app.choose("burst", "Servers");
  const names = app.rows("GameServers").locator(".server-name .link");
  await app.field("State of rooms-d").selectOption("Allocated");
  await app.field("Count rooms of rooms-d").fill("7");
  await app.enter("Node of rooms-d", "node-9");
  await app.enter("Labels of rooms-d", "tier=gold");
  await app.expectText(
    /labels: \{tier: gold\}\n.*\nstatus:\n {2}state: Allocated\n {2}nodeName: node-9\n.*\n {4}rooms: \{count: 7, capacity: 10\}\n$/,
  );
  await app.button("Duplicate rooms-d").click();
  await expect(names).toHaveCount(5);
  await expect(app.button("Duplicate rooms-d")).toBeFocused();
  await app.button("Remove rooms-b").click();
  await expect(names).toHaveText(["rooms-a", "rooms-c", "rooms-d", "rooms-d-2"]);
  await app.button("Counts").click();
  await expect(names).toHaveText(["rooms-c", "rooms-a", "rooms-d", "rooms-d-2"]);
  await app.field("Filter: GameServers").fill("gold");
  await expect(names).toHaveText(["rooms-d", "rooms-d-2"]);
});

test("a dropped file of 10,000 servers is read, added up and windowed", async ({ app, page }) => {
  await page.evaluate((text) => {
    const { shadowRoot } = document.querySelector("alloc-sim");
    new MutationObserver(() => (window.sawProgress ||= Boolean(shadowRoot.querySelector("progress")))).observe(
      shadowRoot,
      { childList: true, subtree: true },
    );
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "export.yaml"));
    shadowRoot
      .querySelector(".cm-content")
      .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true, composed: true }));
  }, fleetExport(10_000));
  await expect(app.lead).toContainText("At 10,000 replicas, there is no overflow", { timeout: 60_000 });
  expect(await page.evaluate(() => window.sawProgress)).toBe(true);
  await expect(app.findings).toHaveText("No findings");
  await expect(app.button("Show it anyway")).toBeVisible();

  await page.evaluate(() =>
    addEventListener("report", ({ detail }) => {
      window.reported = { objects: detail.objects.length, marked: detail.overflow[0].marked.length };
    }),
  );
  await app.field("Replicas of default/arena").fill("4000");
  await expect(app.element.locator(".sum")).toContainText("= 1,000 to mark");
  await expect(app.button("what-if.yaml")).toBeVisible();
  await expect(app.element.locator(".node")).toHaveCount(24);
  await expect.poll(() => page.evaluate(() => window.reported)).toEqual({ objects: 10_001, marked: 1000 });

  await app.button("Servers").click();
  await expect(app.rows("Totals").first()).toHaveText("Fleet arenacounter rooms250001000002500050000");
  await app.button("Last rows").click();
  await expect(app.rows("GameServers")).toHaveCount(4);
  await app.button("arena-7x2kq-09999").click();
  await expect.poll(app.selection).toBe("name: arena-7x2kq-09999");
});
