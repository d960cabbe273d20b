// Random PodDisruptionBudgets, of every form.
import { namespaced } from "../running/build.mjs";

function randomLimit({ spec: { replicas = 1 } }, { pick, weighted }) {
  return weighted([
    [6, { maxUnavailable: 1 }],
    [1.2, { maxUnavailable: pick(0, "0%", 2, 2) }],
    [3, { maxUnavailable: pick("10%", "25%", "34%", "50%", "100%") }],
    [4, { minAvailable: Math.max(0, replicas - pick(0, 1, 1, 1, 2)) }],
    [1, { minAvailable: pick(0, 1) }],
    [3, { minAvailable: pick("0%", "30%", "50%", "50%", "66%", "67%", "100%") }],
    [0.5, {}],
  ]);
}

/** Most select one workload. The others may overlap with those, or take in pods that have no scale. */
export function randomBudgets(world) {
  const { dice, workloads } = world;
  const budget = (name, workload, selector) =>
    namespaced(world, "policy/v1", "PodDisruptionBudget", name, {
      selector,
      ...randomLimit(workload, dice),
      unhealthyPodEvictionPolicy: dice.maybe(0.3, () => dice.pick("AlwaysAllow", "AlwaysAllow", "IfHealthyBudget")),
    });
  const among = (...values) => ({ matchExpressions: [{ key: "app", operator: "In", values: values.filter(Boolean) }] });
  const nameOf = (workload) => workload?.metadata.name;
  const [finished, scaled] = [world.finished, workloads.filter(({ spec }) => spec.replicas)];

  const budgets = workloads
    .filter((workload) => workload !== finished && dice.chance(scaled.includes(workload) ? 0.6 : 0.15))
    .map((workload) => {
      const [name, isShared] = [nameOf(workload), finished && dice.chance(0.5)];
      // A chart's migration Job often has the labels of its Deployment.
      return budget(
        `${name}-budget`,
        workload,
        isShared ? among(name, nameOf(finished)) : { matchLabels: { app: name } },
      );
    });
  const [one, other] = [dice.pick(...scaled), dice.pick(...workloads)];
  if (dice.chance(0.13)) budgets.push(budget("pair", one, among(...new Set([nameOf(one), nameOf(other)]))));
  if (dice.chance(0.03)) budgets.push(budget("nobody", one, undefined));
  if (dice.chance(0.1)) return [budget("everyone", one, {}), ...budgets.filter(() => dice.chance(0.3))];
  return budgets;
}
