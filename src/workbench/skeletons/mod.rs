//! A small manifest of each kind, to start from. Their names fit together: the autoscaler scales the Fleet, and so on.

/// Each has its `apiVersion` on the first line, and its `kind` on the second.
const SKELETONS: &[&str] = &[
    include_str!("cluster.yaml"),
    include_str!("config-map.yaml"),
    include_str!("cron-job.yaml"),
    include_str!("csi-node.yaml"),
    include_str!("daemon-set.yaml"),
    include_str!("deployment.yaml"),
    include_str!("fleet-autoscaler.yaml"),
    include_str!("fleet.yaml"),
    include_str!("forecast.yaml"),
    include_str!("game-server-allocation-policy.yaml"),
    include_str!("game-server-allocation.yaml"),
    include_str!("game-server-set.yaml"),
    include_str!("game-server.yaml"),
    include_str!("horizontal-pod-autoscaler.yaml"),
    include_str!("job.yaml"),
    include_str!("limit-range.yaml"),
    include_str!("namespace.yaml"),
    include_str!("node.yaml"),
    include_str!("persistent-volume-claim.yaml"),
    include_str!("persistent-volume.yaml"),
    include_str!("pod-disruption-budget.yaml"),
    include_str!("pod.yaml"),
    include_str!("priority-class.yaml"),
    include_str!("replica-set.yaml"),
    include_str!("resource-quota.yaml"),
    include_str!("runtime-class.yaml"),
    include_str!("scaled-object.yaml"),
    include_str!("scenario.yaml"),
    include_str!("secret.yaml"),
    include_str!("service.yaml"),
    include_str!("stateful-set.yaml"),
    include_str!("storage-class.yaml"),
    include_str!("vertical-pod-autoscaler.yaml"),
];

pub fn skeleton(kind: &str) -> Option<&'static str> {
    SKELETONS
        .iter()
        .copied()
        .find(|text| text.lines().nth(1).and_then(|line| line.strip_prefix("kind: ")) == Some(kind))
}
