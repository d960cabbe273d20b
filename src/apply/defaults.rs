//! What the API server puts into a field that is left out.

use super::object_type::ObjectType;

/// The default of the field under `keys`, as text. Go drops some zeros on the way, so that they are defaults too.
pub fn default(object: ObjectType, keys: &[&str]) -> Option<&'static str> {
    match keys {
        _ if has_own_keys(keys.split_last()?.1) => None,
        ["spec", within @ ..] if object.is_custom => of_agones(object.kind, within),
        ["spec", "jobTemplate", within @ ..] => default(ObjectType { kind: "Job", ..object }, within),
        ["spec", "template", "spec", within @ ..] => of_pod(within),
        ["spec", within @ ..] if object.kind == "Pod" => of_pod(within),
        ["spec", within @ ..] => of_spec(object.kind, within),
        [key] => of_root(object.kind, key),
        _ => None,
    }
}

/// Whether the map under `keys` has the user's own keys, for which an empty value is one like any other.
pub fn has_own_keys(keys: &[&str]) -> bool {
    matches!(
        keys,
        [.., "labels" | "annotations" | "matchLabels" | "nodeSelector" | "volumeAttributes"]
            | ["data" | "stringData" | "binaryData" | "parameters"]
    )
}

fn of_root(kind: &str, key: &str) -> Option<&'static str> {
    Some(match (kind, key) {
        ("StorageClass", "reclaimPolicy") => "Delete",
        ("StorageClass", "volumeBindingMode") => "Immediate",
        ("PriorityClass", "preemptionPolicy") => "PreemptLowerPriority",
        ("PriorityClass", "globalDefault") => "false",
        ("PriorityClass", "value") => "0",
        ("Secret", "type") => "Opaque",
        _ => return None,
    })
}

fn of_spec(kind: &str, keys: &[&str]) -> Option<&'static str> {
    Some(match (kind, keys) {
        (_, ["replicas" | "parallelism" | "minReplicas"]) => "1",
        (_, ["minReadySeconds"] | ["ordinals", "start"] | ["updateStrategy", "rollingUpdate", "partition"]) => "0",
        (_, ["paused" | "suspend" | "manualSelector" | "unschedulable" | "publishNotReadyAddresses"]) => "false",
        (_, ["revisionHistoryLimit"]) => "10",
        (_, ["progressDeadlineSeconds"]) => "600",
        (_, ["strategy" | "updateStrategy", "type"]) => "RollingUpdate",
        (_, ["strategy", "rollingUpdate", "maxSurge" | "maxUnavailable"]) => "25%",
        (_, ["updateStrategy", "rollingUpdate", "maxUnavailable"]) => "1",
        (_, ["updateStrategy", "rollingUpdate", "maxSurge"]) => "0",
        (_, ["podManagementPolicy"]) => "OrderedReady",
        (_, ["persistentVolumeClaimRetentionPolicy", _] | ["persistentVolumeReclaimPolicy"]) => "Retain",
        (_, ["volumeMode"] | ["volumeClaimTemplates", "spec", "volumeMode"]) => "Filesystem",
        ("Job", ["backoffLimit"]) => "6",
        ("Job", ["completionMode"]) => "NonIndexed",
        ("Job", ["podFailurePolicy", "rules", "onPodConditions", "status"]) => "True",
        ("CronJob", ["concurrencyPolicy"]) => "Allow",
        ("CronJob", ["successfulJobsHistoryLimit"]) => "3",
        ("CronJob", ["failedJobsHistoryLimit"]) => "1",
        ("Service", ["type"]) => "ClusterIP",
        ("Service", ["ports", "protocol"]) => "TCP",
        ("Service", ["sessionAffinity"]) => "None",
        ("Service", ["ipFamilyPolicy"]) => "SingleStack",
        ("Service", ["internalTrafficPolicy" | "externalTrafficPolicy"]) => "Cluster",
        ("Service", ["allocateLoadBalancerNodePorts"]) => "true",
        ("HorizontalPodAutoscaler", ["behavior", _, "selectPolicy"]) => "Max",
        ("HorizontalPodAutoscaler", ["behavior", "scaleUp", "stabilizationWindowSeconds"]) => "0",
        _ => return None,
    })
}

fn of_pod(keys: &[&str]) -> Option<&'static str> {
    Some(match keys {
        ["restartPolicy"] => "Always",
        ["dnsPolicy"] => "ClusterFirst",
        ["schedulerName"] => "default-scheduler",
        ["terminationGracePeriodSeconds"] => "30",
        ["hostNetwork" | "hostPID" | "hostIPC"] => "false",
        [.., "fieldRef", "apiVersion"] => "v1",
        [.., "resourceFieldRef", "divisor"] => "0",
        ["volumes", "configMap" | "secret" | "downwardAPI" | "projected", "defaultMode"] => "420",
        ["volumes", .., "serviceAccountToken", "expirationSeconds"] => "3600",
        ["volumes", "ephemeral", .., "volumeMode"] => "Filesystem",
        ["volumes", _, "readOnly"] => "false",
        ["containers" | "initContainers", within @ ..] => return of_container(within),
        _ => return None,
    })
}

fn of_container(keys: &[&str]) -> Option<&'static str> {
    Some(match keys {
        ["terminationMessagePath"] => "/dev/termination-log",
        ["terminationMessagePolicy"] => "File",
        ["stdin" | "stdinOnce" | "tty"] | ["volumeMounts", "readOnly"] => "false",
        ["ports", "protocol"] => "TCP",
        ["ports", "hostPort"] | [_, "initialDelaySeconds"] => "0",
        [_, "timeoutSeconds" | "successThreshold"] => "1",
        [_, "periodSeconds"] => "10",
        [_, "failureThreshold"] => "3",
        [.., "httpGet", "path"] => "/",
        [.., "httpGet", "scheme"] => "HTTP",
        _ => return None,
    })
}

/// Those that the CRDs and Agones' webhook store in the object itself.
fn of_agones(kind: &str, keys: &[&str]) -> Option<&'static str> {
    Some(match (kind, keys) {
        ("Fleet", ["replicas"]) => "0",
        ("Fleet", ["scheduling"]) => "Packed",
        ("Fleet", ["strategy", "type"]) => "RollingUpdate",
        ("Fleet", ["strategy", "rollingUpdate", _]) => "25%",
        ("Fleet", ["template", "spec", "immutableReplicas"]) => "1",
        ("Fleet", ["template", "spec", "counters" | "lists", _, "capacity"]) => "1000",
        ("FleetAutoscaler", ["sync", "type"]) => "FixedInterval",
        ("FleetAutoscaler", ["sync", "fixedInterval", "seconds"]) => "30",
        _ => return None,
    })
}

/// The `imagePullPolicy` of a container with this image.
pub fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    match name.rsplit('/').next().and_then(|last| last.split_once(':')) {
        Some((_, "latest")) => "Always",
        None if digest.is_empty() => "Always",
        _ => "IfNotPresent",
    }
}
