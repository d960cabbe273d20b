//! Every diagnostic code, with its explanation and cure. The page, the CLI and `docs/codes.md` all show this text.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Severity;
use crate::base::words;

macro_rules! codes {
    ($($topic:literal { $($(#[doc = $doc:literal])+ $severity:ident $variant:ident = $number:literal $name:literal $cure:literal;)+ })+) => {
        /// The stable name of a kind of finding.
        ///
        /// ```
        /// let code = allocsim::Code::parse("zero-weight").ok_or("no such code")?;
        /// assert_eq!(code.severity(), allocsim::Severity::Warning);
        /// # Ok::<(), &str>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
        #[non_exhaustive]
        pub enum Code { $($($(#[doc = $doc])+ $variant = $number,)+)+ }

        impl Code {
            /// Every code, by topic.
            pub const ALL: &[Self] = &[$($(Self::$variant,)+)+];

            /// The name that the Report uses.
            pub fn as_str(self) -> &'static str {
                match self { $($(Self::$variant => $name,)+)+ }
            }

            /// How much a finding with this code matters.
            pub fn severity(self) -> Severity {
                match self { $($(Self::$variant => Severity::$severity,)+)+ }
            }

            /// The part of the simulation that raises it.
            pub fn topic(self) -> &'static str {
                match self { $($(Self::$variant)|+ => $topic,)+ }
            }

            /// What the real system does, in Markdown.
            pub fn explanation(self) -> &'static str {
                match self { $($(Self::$variant => concat!($($doc),+).trim_start(),)+)+ }
            }

            /// What to do about it, in Markdown.
            pub fn cure(self) -> &'static str {
                match self { $($(Self::$variant => $cure,)+)+ }
            }
        }
    };
}

impl Code {
    /// The code with this name.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.as_str() == name)
    }

    /// The code with this name, if it is one that can be allowed. Otherwise, why not.
    pub fn parse_allowed(name: &str) -> Result<Self, String> {
        match Self::parse(name) {
            Some(code) if code.severity() == Severity::Error => {
                Err(format!("`{name}` is an error, and cannot be allowed."))
            }
            Some(code) => Ok(code),
            None => {
                let hint = words::suggestion(name, Self::ALL.iter().map(|code| code.as_str()));
                Err(format!("{} is not a diagnostic code.{hint}", words::code(name)))
            }
        }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("unknown diagnostic code"))
    }
}

// A new code takes the next free number, so that `code as usize` keeps its value.
codes! {
    "Reading" {
        /// The text is neither YAML nor JSON. kubectl applies the documents above it and stops; allocsim reads on.
        Error Syntax = 0 "syntax" "Fix this line: kubectl stops here and applies nothing below it.";
        /// kubectl cuts a stream at every line that starts with `---`, and allows only a comment after the dashes.
        Error BadSeparator = 1 "bad-separator" "Put `---` on a line of its own.";
        /// kubectl reads UTF-8, and UTF-16 only after a byte order mark.
        Error Encoding = 2 "encoding" "Save the file as UTF-8.";
        /// The text is a Helm, Terraform or shell template, and a placeholder stands where a value must be.
        Error Template = 3 "template" "Render it first, for instance with `helm template` or `envsubst`.";
        /// The text is not a Kubernetes object. Tables and `kubectl describe` leave out most of what decides an outcome.
        Error NotAManifest = 4 "not-a-manifest" "Paste a manifest, or the output of `kubectl get … -o yaml`.";
        /// The input is past one of the limits that keep allocsim quick. The real system may well accept it.
        Error Limit = 5 "limit" "Make it smaller, or split the input over several runs.";
        /// kubectl would refuse the paste as it stands, so these lines were skipped or read differently. Your text is
        /// unchanged, and line numbers are those of the paste.
        Info Repaired = 6 "repaired" "Check that nothing of a manifest was skipped, and clean the text before you give it to kubectl.";
        /// Text that was skipped holds what looks like an object: it follows Helm's `NOTES:`, stands above Helm's
        /// heading, or lacks both `apiVersion` and `kind`.
        Warning SkippedObject = 106 "skipped-object" "If it is meant to count, complete it and give it a file of its own.";
        /// A value holds a byte that is not UTF-8, as when a file is saved as Latin-1 or Windows-1252. kubectl replaces it
        /// with U+FFFD without a word.
        Warning DamagedText = 99 "damaged-text" "Save the file as UTF-8, and type the character again.";
        /// A file named on the command line holds no object. A step that renders manifests may have failed.
        Warning EmptyFile = 100 "empty-file" "Fill the file, or leave it out.";
        /// A file in a folder cannot be read, for instance because it is a link to nothing.
        Error UnreadableFile = 101 "unreadable-file" "Fix it or remove it.";
        /// Like `kubectl apply -f`, the command line reads only the files directly in a folder, and follows no link to
        /// another folder.
        Info SkippedFolder = 102 "skipped-folder" "Add `-R` to read sub-folders too, or name this one.";
        /// A Kustomization is a recipe for manifests. The files beside it are simulated as they are, without its patches,
        /// namespace, labels or replica counts.
        Warning Kustomization = 103 "kustomization" "Pipe the result instead: `kustomize build DIR | allocsim report -`.";
        /// A key that occurs twice is not an error to kubectl. The last one wins, and maps are replaced, not merged.
        Warning RepeatedKey = 7 "repeated-key" "Remove one of the two.";
        /// Without `---` between them, two objects are one map with repeated keys, and only the second is applied.
        Warning MissingSeparator = 8 "missing-separator" "Put `---` between the objects.";
        /// kubectl drops whatever follows a `...` line, up to the next `---`.
        Warning DroppedText = 9 "dropped-text" "Use `---` between documents.";
        /// In kubectl a merge key takes effect where it stands, so `<<` overrides the keys written above it.
        Warning MergeOverrides = 10 "merge-overrides" "Move `<<` to the top of the map.";
        /// A number with a leading zero is octal: `010` is 8.
        Warning OctalNumber = 11 "octal-number" "Remove the leading zero.";
        /// Of two manifests with one kind, namespace and name, the later replaces the earlier. So does the later of two
        /// exported objects.
        Warning ReplacedObject = 12 "replaced-object" "Rename or remove one of the two.";
        /// Some fields are fixed once an object exists, such as a workload's `selector`, a StatefulSet's claim templates
        /// and a Job's `template`. The API server refuses the whole manifest, and the live object stays as it is.
        Error ImmutableField = 204 "immutable-field" "Keep the live value, or delete the object and create it anew.";
        /// A manifest without `metadata.namespace` goes into `default`. If the export has an object of its kind and name in
        /// another namespace, it is most likely meant for that one, so the answers are unknown. So they are if the export
        /// lists its Namespaces, and that of a manifest is not among them.
        Warning NamespaceMissing = 205 "namespace-missing" "Pass `-n NAMESPACE`, or set the Scenario's `namespace`.";
        /// Field names are case-sensitive, and strict validation, kubectl's default, refuses an unknown one. With
        /// `--validate=warn` the field is dropped instead.
        Error UnknownField = 13 "unknown-field" "Correct the name, or remove the field.";
        /// The key is unknown here. Depending on the kind, the cluster refuses the object or drops the field; either
        /// way the setting never takes effect. A misspelt `matchLabel` leaves a selector that matches everything.
        Warning IgnoredField = 14 "ignored-field" "Correct the name, or remove the field.";
        /// A required field is missing. A null counts as missing.
        Error MissingField = 15 "missing-field" "Add the field.";
        /// Nothing is coerced: `"100"` is not a number, and unquoted `no`, `007` and `1.10` are not text.
        Error WrongType = 16 "wrong-type" "Quote text, and leave numbers unquoted.";
        /// The value has the right type, but is not one that the field allows.
        Error InvalidValue = 17 "invalid-value" "Use a value that the field allows.";
        /// The cluster does not serve this kind under this `apiVersion`, and answers 404.
        Error UnservedVersion = 18 "unserved-version" "Use the current `apiVersion`, and check the fields against it.";
        /// allocsim does not model this part of the input, and says so instead of guessing.
        Info NotSimulated = 19 "not-simulated" "Check this part on a real cluster.";
        /// A part of this object cannot be worked out from the input, so the answers that it may bear on are unknown.
        Info PartNotRead = 167 "part-not-read" "Write that part out, or correct it.";
    }
    "Scenarios" {
        /// The what-if names nothing in the input, or nothing that it can change. It was not tried, so its Scenario's
        /// expectations are unknown.
        Warning UnusedWhatIf = 20 "unused-what-if" "Correct the name, or remove the what-if.";
        /// An entry of a Scenario's `expect` list does not hold.
        Error ExpectationFailed = 21 "expectation-failed" "Change the manifests, or the expectation.";
        /// Something in the input could overturn an entry of a Scenario's `expect` list, and cannot be worked out.
        Error ExpectationUnknown = 166 "expectation-unknown" "Settle the doubt that is named, or accept it with `allow`.";
        /// The what-if is tried, but a part of it changes nothing.
        Info WhatIfWithoutEffect = 168 "what-if-without-effect" "Remove that part.";
        /// A duration without a unit counts as seconds.
        Warning MissingUnit = 136 "missing-unit" "Write the unit: `30s` or `30m`.";
        /// A forecast needs a header, a column of times, and numbers from 0 up. A cell that could be read in two ways is
        /// never guessed at. The timeline is played without such a cell, and its verdict is unknown.
        Error BadForecast = 220 "bad-forecast" "Mend the cell, or empty it to have the gap bridged.";
    }
    "Routing" {
        /// A multi-cluster request uses the policies of its own namespace that its `policySelector` matches. With none,
        /// or with a malformed selector, it fails with HTTP 500, even if Ready servers are at hand.
        Error NoPolicy = 22 "no-policy" "Add a policy to the request's namespace, or change `policySelector`.";
        /// `apiServerEndpoint` belongs to the `v1alpha1` policy of 2019. Strict validation refuses it. A lenient client
        /// drops it, and a policy without endpoints allocates in the local cluster.
        Error ApiServerEndpoint = 23 "api-server-endpoint"
            "List the allocator service's address under `allocationEndpoints`, and make sure that `namespace` is set.";
        /// The CRD stores any 64-bit `priority`, but Agones decodes it into 32 bits and fails.
        Error PriorityOverflow = 24 "priority-overflow" "Use a priority of at most 2147483647.";
        /// Agones never draws a cluster whose weight is 0, even when all others fail. If every weight is 0, the caller
        /// gets HTTP 201 with the body `null`.
        Warning ZeroWeight = 25 "zero-weight" "For a standby, use a larger `priority` number and a weight of at least 1.";
        /// Policies for one cluster at one priority are averaged, not added, and rounded down: 1 and 0 give 0. Which one's
        /// endpoints are used is arbitrary.
        Warning AveragedWeights = 26 "averaged-weights" "Keep one policy for each cluster, with all its endpoints.";
        /// A cluster is tried once, at the first priority where its weight is positive. Its later policies do nothing.
        Warning AlreadyTried = 27 "already-tried" "To try it again, give this policy a `clusterName` of its own.";
        /// A cluster is known by `clusterName` alone, so all policies without one are a single cluster. An unnamed
        /// backup behind an unnamed primary is never used.
        Warning UnnamedCluster = 28 "unnamed-cluster" "Give each policy a `clusterName`.";
        /// Agones adds weights in 64 bits. A sum past 2^63−1 wraps, which can silently switch off every cluster of that priority.
        Warning WeightOverflow = 29 "weight-overflow" "Use small weights. For \"always first\", use a smaller `priority` number.";
        /// A multi-cluster request reaches the local cluster only through a policy without `allocationEndpoints`.
        Warning NoLocalPolicy = 30 "no-local-policy" "If this cluster should serve too, add a policy without endpoints.";
        /// A policy without `connectionInfo` is accepted and takes its share of attempts, but looks for servers in the
        /// namespace `""` and finds none.
        Warning NoConnectionInfo = 31 "no-connection-info" "Add `connectionInfo` with `clusterName` and `namespace`.";
        /// The last endpoint's error decides whether Agones retries. If that one is dead, a request goes through seven
        /// rounds, 6.3 s, before it fails over, even if the others answered that no server is free.
        Warning SlowFailover = 32 "slow-failover" "List the most reliable endpoint last, or use one load-balanced address.";
        /// An attempt on a remote cluster needs the Secret `secretName`, with `tls.crt` and `tls.key`, in the request's namespace. Without
        /// it the cluster is skipped, and the caller sees nothing of that if a later cluster allocates.
        Warning MissingSecret = 33 "missing-secret" "Name a TLS Secret of the policy's namespace in `secretName`.";
        /// Agones hands an endpoint to gRPC as `host:port`. A URL or an empty text names no host there.
        Warning NotAnAddress = 198 "not-an-address" "Write the host, or the host and the port, without `https://` or a path.";
        /// Clusters with one namespace and an endpoint in common, or no endpoints, may be one cluster under two names.
        /// A standby's policy without endpoints allocates wherever the request is made. A timeline also needs each cluster's policies
        /// to agree on an endpoint.
        Info SharedEndpoint = 199 "shared-endpoint" "Give each policy the address of its own cluster's allocator.";
        /// The allocator service's gRPC request has no `policySelector.matchExpressions`. Converted to it, a request
        /// selects more policies.
        Warning GrpcSelector = 34 "grpc-selector" "Use `matchLabels` if the request goes through the allocator service.";
    }
    "Allocation" {
        /// `Distributed` does not look at nodes. It is random without priorities, and fully predictable with any.
        Warning DistributedIgnoresNodes = 35 "distributed-ignores-nodes"
            "To spread servers over nodes, set `scheduling: Distributed` on the Fleet.";
        /// `Packed` prefers the node with the most Allocated servers, and then the most Ready ones. Priorities only break ties.
        Warning PackedPriorities = 36 "packed-priorities" "Use `scheduling: Distributed` to let the priorities decide.";
        /// `Packed` counts every server on a node, so those of other namespaces steer the choice.
        Warning ForeignServers = 37 "foreign-servers" "Give each namespace its own nodes if they must not affect each other.";
        /// Priorities compare free capacity, not count. `Ascending` means fullest first.
        Warning PriorityComparesFree = 38 "priority-compares-free" "Use `Ascending` for fullest first, `Descending` for emptiest.";
        /// A maximum of 0 means no limit. `maxCount: 0` does not select empty servers.
        Warning ZeroMaximum = 39 "zero-maximum" "To select empty servers, set `minAvailable` to their capacity.";
        /// A missing `required` is the empty selector, so `preferred` falls back to any Ready server in the namespace.
        Warning PreferredFallback = 40 "preferred-fallback" "Use `selectors`, which has no hidden fallback.";
        /// When `selectors` is not empty, `required` and `preferred` are validated and then ignored.
        Warning HiddenSelectors = 41 "hidden-selectors" "Move it into `selectors`, or remove it.";
        /// An action never fails an allocation. A full counter or list stays full, and the server keeps being picked.
        Warning UnguardedAction = 42 "unguarded-action" "Add `minAvailable` for that key to the selector.";
        /// An action with a misspelt verb, a key that the server lacks or a list capacity above 1000 is skipped, and the
        /// allocation still succeeds.
        Warning SkippedAction = 43 "skipped-action" "Correct the action.";
        /// Counts are added in 64 bits and then clamped, so a huge increment can wrap a count to 0.
        Warning WrappingIncrement = 44 "wrapping-increment" "Use a smaller `amount`.";
        /// Values are added before others are deleted, so swapping a value in a full list loses the new one.
        Warning AddBeforeDelete = 45 "add-before-delete" "Delete in one allocation and add in the next, or leave room.";
        /// A server serves one request in each batch, however much room it has. The others get `UnAllocated`, which then
        /// does not mean full. A batch holds about rate × `allocationBatchWaitTime` (500 ms by default) requests.
        Warning TakenInBatch = 46 "taken-in-batch" "Retry on `UnAllocated`, or lower `allocationBatchWaitTime`.";
        /// A server picked, opened or labelled in a batch cannot be reused until the next. So a burst opens Ready servers
        /// while an Allocated one is nearly empty, and they stay Allocated.
        Warning BurstOpensServers = 47 "burst-opens-servers" "Lower `allocationBatchWaitTime`, or pace the requests.";
        /// The order of servers is fixed for a whole batch. `Packed` can then spread over equally used nodes, and
        /// `Ascending` takes the fullest servers once each instead of filling one.
        Warning BurstSpreads = 48 "burst-spreads" "Lower `allocationBatchWaitTime`, or pace the requests.";
    }
    "Overflow" {
        /// A Fleet copies `allocationOverflow` to a GameServerSet only when it creates the set. Adding or editing it
        /// later does nothing until a template change creates a new set.
        Warning OverflowNotCopied = 49 "overflow-not-copied" "Edit the GameServerSet too, or roll the Fleet.";
        /// Unless `scheduling` is `Packed`, the oldest servers are marked first. A GameServerSet has no default for it.
        Warning OverflowMarksOldest = 50 "overflow-marks-oldest" "Set `scheduling: Packed` to mark the emptiest nodes first.";
        /// Servers that already carry the overflow labels and annotations count as marked.
        Warning OverflowAlreadyMatches = 51 "overflow-already-matches" "Use a label or value that servers do not start with.";
        /// A server that is being deleted can use up a mark, which leaves a live one unmarked.
        Warning OverflowMarksDeleted = 52 "overflow-marks-deleted" "Export again once it has been deleted.";
        /// Scaling down also shuts down Ready servers, which changes the node counts. Under `Packed`, who is marked then
        /// depends on which controller runs first.
        Warning OverflowRace = 53 "overflow-race" "Do not rely on which servers are marked.";
        /// A GameServerSet accepts overflow labels and annotations that the API server then refuses on the GameServer.
        Warning OverflowRefusedMarks = 54 "overflow-refused-marks" "Use valid keys and values.";
        /// A set's members have its label and a controller reference to its `uid`. The label alone is not enough.
        Warning NotAMember = 55 "not-a-member" "Paste an export, or the servers with their Fleet and without the set.";
        /// The controller reads `status.allocatedReplicas`. If that is stale and asks for more marks than there are
        /// servers, its sync can panic.
        Warning StaleStatus = 56 "stale-status" "Export the set and all its GameServers in one command.";
        /// The marks take away the last servers that fit a request's selectors. It fails until another one fits.
        Warning NoCandidatesLeft = 137 "no-candidates-left" "Add a selector for Ready servers that the marks do not reach.";
        /// A mark is only a label or an annotation. A request that re-allocates goes on picking marked and old servers, so
        /// they may never empty, and a rollout may never end.
        Warning MarkedStillPicked = 138 "marked-still-picked"
            "Mark with a label, and make the selector for Allocated servers exclude it.";
    }
    "Autoscalers" {
        /// Agones accepts an empty Chain, and a Schedule whose inner policy lacks its block. The controller then panics.
        Error AutoscalerPanics = 139 "autoscaler-panics" "Add the missing entries or block.";
        /// What a Webhook or a Wasm module answers cannot be known. The Fleet is simulated at the size that it has.
        Info ExternalPolicy = 140 "external-policy" "Try sizes with the Scenario's `replicas`, or a Buffer in its place.";
        /// An autoscaler acts only on the Fleet of that exact name in its own namespace.
        Warning FleetNotFound = 141 "fleet-not-found" "Correct `fleetName` or the namespace, or paste that Fleet.";
        /// Autoscalers of one Fleet overwrite each other's answers. allocsim follows the first.
        Warning SeveralAutoscalers = 142 "several-autoscalers" "Keep one, with a Chain if it needs several policies.";
        /// An autoscaler overwrites `spec.replicas`, and any scaling by hand, at its next sync.
        Warning ReplicasOverwritten = 143 "replicas-overwritten" "Leave `replicas` out, and set the autoscaler's minimum.";
        /// The buffer is not a number of Ready servers: starting and Reserved ones fill it too. A Fleet grows by at most
        /// one buffer in each sync, so it must cover the requests of one sync interval and one start-up.
        Warning BufferTooSmall = 144 "buffer-too-small" "Raise `bufferSize`, or shorten the sync interval.";
        /// A percent buffer is a share of the result, so 50% doubles the Allocated count. An idle Fleet falls to
        /// `minReplicas`, and grows slowly from there.
        Warning PercentBuffer = 145 "percent-buffer" "Make `minReplicas` large enough for the first rush, or use a number.";
        /// Free room on Allocated servers counts as Counter or List buffer. Unless requests re-allocate, the Fleet stops
        /// growing while no server is Ready.
        Warning RoomCountsAsBuffer = 146 "room-counts-as-buffer"
            "Put a selector with `gameServerState: Allocated` first, or use a Buffer policy.";
        /// A percent Counter or List policy whose Allocated servers all count 0 asks for 1 replica, however many are
        /// Allocated, unless `minCapacity` is above one server's capacity.
        Warning PercentOfNothing = 147 "percent-of-nothing" "Raise the count in each request, or use a number.";
        /// Agones accepts a `key` that the template lacks, or in which a new server has no room. The Fleet then never grows.
        Warning UnusableKey = 148 "unusable-key" "Name a counter or list of the template whose capacity is above what a new server holds.";
        /// A cron without a `duration` is always on.
        Warning CronWithoutDuration = 149 "cron-without-duration" "Add a `duration`, such as `2h`.";
        /// A cron's period begins 89 seconds before the cron fires.
        Warning CronStartsEarly = 150 "cron-starts-early" "Plan for the early start, or use `between`, which is exact.";
        /// A start in the hour that summer time skips never comes.
        Warning SkippedStart = 151 "skipped-start" "Start at another hour, or use UTC.";
        /// Outside its period a Schedule fails, and a failing autoscaler leaves the Fleet alone. It keeps the event's size.
        Warning NoFallback = 152 "no-fallback" "Use a Chain whose last entry is an ordinary policy.";
        /// A Buffer always answers, so the entries after it in a Chain are never reached.
        Warning UnreachableEntry = 153 "unreachable-entry" "Put the Schedules first.";
        /// Agones does not validate a Schedule's inner policy, and runs it as written. A percentage without a minimum
        /// scales an idle Fleet to 0.
        Warning UncheckedSchedule = 154 "unchecked-schedule" "Make it valid as a policy of its own.";
        /// The autoscaler asks for more than its maximum allows, and requests go unserved.
        Warning MaximumReached = 155 "maximum-reached" "Raise `maxReplicas` or `maxCapacity`.";
    }
    "Rollouts and scale-downs" {
        /// In a Fleet's strategy, a number in quotes is a percentage, with or without `%`.
        Warning TextIsPercent = 156 "text-is-percent" "Remove the quotes, or add `%`.";
        /// A Fleet's `maxUnavailable` does not guarantee a number of Ready servers. It is taken again at each sync for as long as fewer new servers than
        /// that are starting, so with a smaller `maxSurge` the Ready servers run down.
        Warning UnavailableIsNoFloor = 157 "unavailable-is-no-floor" "Raise `maxSurge` until it starts at least as many servers.";
        /// Under load the new set always has servers starting. While they are as many as one step, the old set keeps
        /// its size and replaces its own servers.
        Warning RolloutStalls = 158 "rollout-stalls" "Raise `maxUnavailable`, or ship at a quiet hour.";
        /// When new servers never become Ready, the old set stops shrinking. It stays short by the steps already taken.
        Warning BrokenImage = 159 "broken-image" "Lower `maxUnavailable`, and roll back when no new server gets Ready.";
        /// `Recreate` deletes every Ready server at once, which leaves none for one start-up.
        Warning RecreateGap = 160 "recreate-gap" "Use `RollingUpdate`.";
        /// An old set with only Allocated servers goes to 0, and all are marked at once. If its size falls below its
        /// Allocated count first, only the difference is marked until matches end.
        Warning RolloutMarks = 161 "rollout-marks" "Let a marked server finish its match, and expect some to be marked late.";
        /// Templates are compared as they are written. Spelling out a default, or reordering a list, starts a rollout.
        Warning NeedlessRollout = 162 "needless-rollout" "Write the template as the running set has it.";
        /// With fewer replicas than old Allocated servers, the active set's size comes out negative, and its write is refused.
        Warning NegativeReplicas = 163 "negative-replicas" "Scale down after the rollout.";
        /// `Distributed` deletes the oldest servers, so Ready ones go while starting ones stay. `Packed` prefers those
        /// that are not yet Ready only within a node.
        Warning ReadyDeletedFirst = 164 "ready-deleted-first" "Keep a larger buffer, or scale down once servers are Ready.";
        /// In the timeline, servers wait for a node, as Pending pods do: the pasted Nodes are full, or a pool is at its `max`.
        Warning PeakDoesNotFit = 165 "peak-does-not-fit" "Add nodes ahead of the peak, or describe an autoscaler in `nodes.pools`.";
    }
    "Doubts about Fleets" {
        /// A Schedule's answer depends on the time. The page, the command line and the JavaScript module pass in the clock.
        /// The crate has none of its own.
        Info TimeUnknown = 169 "time-unknown" "Set the Scenario's `timeline.start`, or `Options::now`.";
        /// The other clusters carry a lost one's whole load only once a match has passed.
        Info TimelineTooShort = 170 "timeline-too-short" "Raise `duration` to one match past the outage's start.";
        /// A timeline without `loads` sends its whole load to each Fleet, and a routing takes each cluster to have a server free. The pasted
        /// requests or policies ask for servers that no pasted Fleet makes.
        Info LoadGoesElsewhere = 171 "load-goes-elsewhere" "Make the request, its policies and the Fleet agree.";
        /// The timeline plays a long stretch for which the forecast has no values, or it ends before the forecast's peak.
        Info ForecastNotCovered = 172 "forecast-not-covered" "Fill in the forecast, or make `start` and `duration` fit it.";
        /// The loads of one Fleet differ in how many requests share a server. The timeline goes by the first.
        Info RequestsMixed = 173 "requests-mixed" "Try one of those loads at a time.";
        /// A selector for Allocated servers without a counter or a list matches a server however full it is. Request after
        /// request then gets the same one, while the timeline gives each its own.
        Info EndlessReallocation = 223 "endless-reallocation" "Filter on a counter or a list, or take only Ready servers.";
        /// A timeline lets every match finish. This Fleet's pods have a deadline that a match or the timeline outlasts,
        /// or are safe to evict from a pool's nodes.
        Info MatchesCutShort = 224 "matches-cut-short" "Raise `activeDeadlineSeconds`, or set `eviction.safe` to `Never`.";
        /// A pool grows by what pods request. Servers that request no CPU are packed up to a node's limit on pods, whatever
        /// they use, so the pool looks cheap while its nodes may be too busy to run them.
        Info NoCpuRequest = 221 "no-cpu-request" "Give the game's container `resources.requests.cpu`.";
        /// Overflow marks take servers out of a request's selectors. A timeline goes on filling those servers, so it needs
        /// fewer new ones than a real Fleet would.
        Info MarksHideServers = 174 "marks-hide-servers" "Leave room for it in the buffer.";
    }
    "Admission" {
        /// With two or more containers, Agones must be told which one is the game server.
        Error ContainerRequired = 57 "container-required" "Name the game's container in `container`.";
        /// A `Dynamic` or `Static` port needs a `containerPort`.
        Error ContainerPortRequired = 58 "container-port-required" "Add `containerPort`.";
        /// A `Passthrough` port gets the host port's number as its `containerPort`.
        Error ContainerPortPassthrough = 59 "container-port-passthrough" "Remove `containerPort`.";
        /// Agones chooses the host port of a `Dynamic` or `Passthrough` port.
        Error HostPort = 60 "host-port" "Remove `hostPort`, or use `portPolicy: Static`.";
        /// The name is neither a container nor an init container with `restartPolicy: Always`.
        Error ContainerNameInvalid = 61 "container-name-invalid" "Name one of the pod's containers.";
        /// A development server, one with `agones.dev/dev-address`, needs `Static` ports with a `hostPort`.
        Error PortPolicyStatic = 62 "port-policy-static" "Use `portPolicy: Static` with a `hostPort`.";
        /// `players` is refused unless the PlayerTracking feature gate is on. It is off by default.
        Warning PlayerTracking = 63 "player-tracking" "Turn the gate on, or use a Counter or a List.";
    }
    "KubeBlocks" {
        /// The data-plane settings must be strict JSON of the right types. Otherwise every Cluster fails, and the
        /// operator refuses to start.
        Error DataPlaneInvalid = 64 "data-plane-invalid" "Write strict JSON: text in double quotes, numbers without.";
        /// KubeBlocks drops unknown keys in the data-plane settings without a word. A toleration that loses its `effect`
        /// becomes broader.
        Warning DataPlaneDroppedKey = 65 "data-plane-dropped-key" "Correct the name.";
        /// KubeBlocks 1.0.2 removed the data-plane settings, and with them the default `kb-data` toleration. Nodes
        /// tainted for the old default take no new pods.
        Warning DataPlaneRemoved = 66 "data-plane-removed" "Move the rules into each Cluster's `schedulingPolicy`.";
        /// The data plane's required node terms are appended to the component's. Terms are alternatives, so a node needs
        /// only one of them: a pod can land where either rule alone would keep it out.
        Warning WidenedNodeTerms = 67 "widened-node-terms" "Use `schedulingPolicy.nodeSelector`, or put both conditions in one term.";
        /// In 0.7, `tenancy` without an `availabilityPolicy`, or with `none`, gives an empty topology key. The Cluster is
        /// accepted, and no pod can be created.
        Warning EmptyTopologyKey = 68 "empty-topology-key" "Set `availabilityPolicy` to `zone` or `node`, or use `affinity`.";
        /// `tenancy` and `availabilityPolicy` pass the CRD but do nothing: in 0.9 once components are listed, and in 0.7
        /// beside an `affinity`.
        Warning ShorthandIgnored = 69 "shorthand-ignored" "Say it in `affinity` or `schedulingPolicy`.";
        /// In 0.9 any `schedulingPolicy`, even `{}`, drops all of `affinity` and `tolerations`. One on the cluster also
        /// beats a component's own `affinity`.
        Warning PolicyDropsLegacy = 70 "policy-drops-legacy" "Move the rules into `schedulingPolicy`.";
        /// Nothing is merged between the cluster and a component. One key on the component loses all the cluster's.
        Warning ComponentReplaces = 71 "component-replaces" "Repeat on the component what it should keep.";
        /// An empty `tolerations` list on a component counts as not set, so the cluster's list still applies.
        Warning EmptyTolerations = 72 "empty-tolerations" "Move the cluster's tolerations to the components that need them.";
        /// In 0.7 `DedicatedNode` repels only KubeBlocks pods of the same namespace. In 0.9 it looks for a label that
        /// pods no longer carry, so even its own replicas can share a node.
        Warning WeakDedicatedNode = 73 "weak-dedicated-node" "Reserve nodes with a taint and a toleration.";
        /// `Required` means one replica in each domain, not an even spread. Three replicas over two zones leave one Pending.
        Warning OnePerDomain = 74 "one-per-domain" "Use `Preferred`, fewer replicas or more domains.";
        /// `podAntiAffinity: Required` does nothing without `topologyKeys`.
        Warning RequiredWithoutKeys = 75 "required-without-keys" "Add `topologyKeys`, such as `kubernetes.io/hostname`.";
        /// `nodeLabels` values are cut at commas and not trimmed. Kubernetes 1.34 refuses the pod; 1.32 accepts it, and no
        /// node matches.
        Warning SpaceInNodeLabels = 76 "space-in-node-labels" "Remove the space.";
        /// A preferred data-plane node term, such as the Helm default, draws every replica to the same few nodes when
        /// nothing keeps them apart.
        Warning StackedReplicas = 77 "stacked-replicas" "Add anti-affinity on `kubernetes.io/hostname`.";
        /// Without a conversion webhook, which the chart does not install by default, KubeBlocks 1.0 loses the `affinity`
        /// and `tolerations` of a `v1alpha1` Cluster.
        Warning LegacyLost = 78 "legacy-lost" "Rewrite the Cluster as `v1`, with a `schedulingPolicy`.";
        /// In allocsim, "0.7" stands for 0.8 too. Only 0.7 needs `clusterDefinitionRef` and `componentDefRef`, and only
        /// 0.8 has `componentDef` and `labels` on a component.
        Warning NeedsNewerCrd = 104 "needs-newer-crd" "Apply it to KubeBlocks 0.8 or later, or name its definitions as 0.7 does.";
        /// Without a conversion webhook, KubeBlocks 1.0 stores a `v1alpha1` Cluster without `clusterDefinitionRef` and
        /// `componentDefRef`. Its operator then creates no pods, unless every component has a `componentDef`.
        Warning DefinitionLost = 105 "definition-lost" "Give every component a `componentDef`.";
    }
    "Placement" {
        /// The API server refuses a pod with this rule. Where an operator creates the pods, their owner is accepted and
        /// no pod ever appears.
        Error RefusedPod = 79 "refused-pod" "Correct the rule.";
        /// No node passes the scheduler's filters for some replicas.
        Warning PendingReplicas = 80 "pending-replicas" "Add nodes, loosen the rule or ask for fewer replicas.";
        /// Node selector terms are alternatives: each further one admits more nodes.
        Warning AlternativeTerms = 81 "alternative-terms" "To require both, put the expressions in one term.";
        /// `NotIn` also holds for a node that lacks the label.
        Warning NotInUnlabelled = 82 "not-in-unlabelled" "Add an `Exists` expression for the same key.";
        /// A `DoNotSchedule` spread excludes a node without the topology label. Anti-affinity ignores such a node, so any
        /// number of replicas can pile up there.
        Warning MissingTopologyLabel = 83 "missing-topology-label" "Label the nodes.";
        /// A tainted or cordoned zone still counts as an empty domain, and holds every other zone at `maxSkew`.
        Warning EmptyDomain = 84 "empty-domain" "Set `nodeTaintsPolicy: Honor`, or exclude the domain by node affinity.";
        /// With fewer domains than `minDomains`, the lowest count is taken as 0, which caps each domain at `maxSkew`.
        Warning MinDomains = 85 "min-domains" "Lower `minDomains`, or add domains.";
        /// With one replica for each node, a spread stalls on its smallest domain while other nodes stand free.
        Warning SpreadStalls = 86 "spread-stalls" "Add nodes to the smallest domain, or raise `maxSkew`.";
        /// A spread whose selector misses the pod's own labels spreads nothing, without any error.
        Warning SpreadMissesSelf = 87 "spread-misses-self" "Select the labels of the pod template.";
        /// A running pod's required anti-affinity also keeps out new pods that have no rule of their own.
        Warning BlockedByOthers = 88 "blocked-by-others" "Narrow that pod's selector, or add nodes.";
        /// A pod term looks in the pod's own namespace by default, and a `namespaces` list replaces that default.
        Warning TermNamespace = 89 "term-namespace" "List every namespace that is meant, or use `namespaceSelector`.";
        /// Several required affinity terms need one running pod that meets them all, not one for each.
        Warning SeveralAffinityTerms = 90 "several-affinity-terms" "Keep one term required, and make the others preferred.";
        /// Affinity to its own pods commits a group to the domain of its first replica, so how many fit can be luck.
        Warning SelfAffinity = 91 "self-affinity" "Pin the domain with node affinity.";
        /// A terminating pod still repels through anti-affinity, but no longer counts for spread.
        Warning TerminatingPod = 92 "terminating-pod" "Export again once it has been deleted.";
        /// A toleration without a key tolerates every taint, and so opens cordoned nodes too.
        Warning ToleratesEverything = 93 "tolerates-everything" "Name the taint's `key`.";
        /// The API server refuses a workload without a selector, a container, an image or a volume that it mounts. allocsim
        /// places it anyway, so that a sketch stays usable.
        Warning IncompleteWorkload = 107 "incomplete-workload" "Add the field before you apply it.";
        /// This pod template passes the schema, and the API server then refuses a pod that is made from it.
        Warning InvalidPod = 203 "invalid-pod" "Correct the field.";
        /// On GKE Autopilot, Agones refuses `Distributed`, `Static` ports and named port ranges. The Pods show Autopilot.
        Warning Autopilot = 201 "autopilot" "Use `Packed`, and `Dynamic` ports from the default range.";
        /// Kubernetes 1.16 removed the beta versions of Deployment, ReplicaSet, StatefulSet and DaemonSet. allocsim places
        /// the workload anyway. Later releases did the same for other kinds, such as Ingress and PodDisruptionBudget.
        Warning RemovedVersion = 108 "removed-version" "Use `apps/v1`, which also needs a `selector`.";
        /// The scheduler never tries a pod that has a scheduling gate.
        Warning SchedulingGated = 109 "scheduling-gated" "Check that some controller removes the gate.";
        /// The API server accepts a preferred node term that the scheduler cannot parse. Scoring then fails, so the pod
        /// stays Pending whenever two or more nodes fit.
        Warning UnparsablePreference = 110 "unparsable-preference" "Use valid label values, and an integer for `Gt` and `Lt`.";
        /// An anti-affinity term asks for a value that is nearly that of the pod's own label, so it keeps nothing apart.
        Warning TermMissesPods = 111 "term-misses-pods" "Select the labels that the pods really have.";
        /// An anti-affinity term selects no pod of the input. The pods to avoid may simply not be pasted.
        Info TermSelectsNothing = 112 "term-selects-nothing" "Paste those Pods too, or correct the selector.";
        /// Node terms are alternatives, so with one `NotIn` in each, every node meets at least one.
        Warning NotInAlternatives = 113 "not-in-alternatives" "List all the values in one `NotIn`.";
        /// The status of a pasted Pod says that the real scheduler found no node, where allocsim finds one. Something that
        /// decides it is missing from the input, or has changed since.
        Warning StatusContradicts = 114 "status-contradicts"
            "Export Nodes, all namespaces' Pods, claims, volumes and StorageClasses in one go.";
    }
    "Capacity" {
        /// A Node without `status.allocatable` or `status.capacity` is taken to have room for anything.
        Info NodeSizeUnknown = 115 "node-size-unknown" "Paste `kubectl get nodes -o yaml`, or add `status.allocatable`.";
        /// A claim, a volume or a StorageClass is not in the input, or does not say where a volume would be made.
        Info VolumeAssumed = 116 "volume-assumed" "Paste `kubectl get pvc,pv,storageclass -A -o yaml`.";
        /// A resource that `allocatable` does not list counts as 0, even `pods`. `capacity` fills no gaps.
        Warning AllocatableGap = 117 "allocatable-gap" "List `cpu`, `memory` and `pods`.";
        /// A limit without a request is also the request, and so is a LimitRange's `default` or `max`.
        Warning LimitIsRequest = 118 "limit-is-request" "Write the request that the container needs.";
        /// The suffix `m` means thousandths, so `400m` of memory is 0.4 bytes, which is rounded up to 1.
        Warning MilliBytes = 119 "milli-bytes" "Use `Mi`.";
        /// The scheduler's sentence counts each node under its first failing filter only, so fixing that one may just
        /// bring up the next.
        Warning HiddenReasons = 120 "hidden-reasons" "Mend the hidden reason as well as the one that the event names.";
        /// The scheduler does not keep the users of a `ReadWriteOnce` claim on one node. Most storage attaches to one node
        /// only, so the pods elsewhere never start.
        Warning SharedVolume = 121 "shared-volume" "Use a StatefulSet with `volumeClaimTemplates`, or `ReadWriteMany`.";
        /// A StatefulSet or a KubeBlocks component creates its pods one by one, so a Pending one holds back the rest.
        Warning StuckOrdinal = 122 "stuck-ordinal" "Mend what keeps that replica Pending, or set `podManagementPolicy: Parallel`.";
        /// The built-in spread charges a node without a zone label nothing for its zone, so it attracts replicas.
        Warning ZonelessNode = 123 "zoneless-node" "Label the Node with `topology.kubernetes.io/zone`.";
        /// A pod with any spread constraint of its own loses the built-in spread over nodes and zones.
        Warning BuiltInSpreadOff = 124 "built-in-spread-off" "Add a constraint for that key too.";
        /// Agones adds a sidecar that requests 30m of CPU, so four CPUs hold seven game servers of 500m.
        Warning SidecarTakesRoom = 125 "sidecar-takes-room" "Request 30m less for the game.";
        /// A fixed host port allows one replica on each node, and Agones has 1,001 dynamic ports for each.
        Warning HostPortLimit = 126 "host-port-limit" "Use a Service instead of `hostPort`, or add nodes.";
        /// A shard's pods are labelled with the shard's name, never with the template's, so a term on that repels nothing.
        Warning ShardTemplateName = 127 "shard-template-name" "Select `apps.kubeblocks.io/sharding-name` to keep all shards apart.";
    }
    "Updates and losses" {
        /// A rolling update needs room for a new pod before an old one may go, unless `maxUnavailable` comes to at least
        /// 1. Nothing reports a hang: the old pods serve, one pod is Pending, and nothing is rolled back. A larger `maxSurge`
        /// does not help.
        Warning UpdateHangs = 128 "update-hangs" "Set `maxUnavailable: 1`, or use `Recreate`.";
        /// During an update, old pods count for a spread and then leave, so the new ones can end further apart than `maxSkew`.
        Warning UpdateSkews = 129 "update-skews" "Add `matchLabelKeys: [pod-template-hash]` to the constraint.";
        /// Some replicas of the lost nodes find no other node.
        Warning ReplicasWait = 130 "replicas-wait" "Keep spare room outside each zone.";
        /// Lost nodes stay in the cluster, so a lost zone counts as an empty domain and nothing moves.
        Warning LostDomain = 131 "lost-domain" "Set `nodeTaintsPolicy: Honor`. That does not move a zonal volume.";
        /// A replica follows its volume, so it waits for as long as the nodes that reach that volume are lost.
        Warning VolumeLost = 132 "volume-lost" "Use regional storage. Or, if a majority keeps running, allow this code.";
        /// The update that the manifest starts hangs whatever its strategy, since a new pod does not fit even in the place
        /// of an old one.
        Warning TemplateDoesNotFit = 134 "template-does-not-fit" "Make room before you apply it, or ask for less.";
        /// The API server takes the workload and refuses its pods: for a quota, a LimitRange, Pod Security or a class that
        /// does not exist. Running pods stay, and only the controller's FailedCreate event tells. A claim or a Service is refused likewise.
        Warning FailedCreate = 206 "failed-create" "Mend what the API server names.";
        /// An answer reads more than Nodes and Pods. A quota, a LimitRange or an autoscaler that is not exported is not seen.
        Info ExportIncomplete = 207 "export-incomplete" "Export all kinds in one go, with the line that `allocsim --help` gives.";
        /// The manifest omits a field that its live object has, and the export does not show who set it. `kubectl apply` then
        /// keeps it, as allocsim does. A server-side apply removes a field that it has set, and Helm does so with `replicas`.
        Info FieldMayGo = 208 "field-may-go" "Write the field to keep it, or set it to `null` to remove it.";
        /// A DaemonSet leaves every node that runs it. All its replicas then fit only because it has none.
        Info RunsNowhere = 209 "runs-nowhere" "Correct its selector or its tolerations.";
        /// A Service selects Ready pods today, and none once the manifests are applied. Its clients then get no answer.
        Warning ServiceLosesPods = 210 "service-loses-pods" "Make its `selector` match pods that are Ready.";
        /// A workload serves today, and is left with no Ready pod. Its old pods go, and no other takes their place.
        Warning NoReadyReplica = 225 "no-ready-replica" "Keep a Ready pod until another can take its place.";
        /// The page's sample Nodes count like any other, so beside your own they add room that your cluster lacks.
        Warning SampleNodesLeft = 135 "sample-nodes-left" "Delete the sample Nodes.";
        /// In a large cluster, updates, losses and advice wait until they are asked for, and long lists of nodes are cut.
        Info NotWorkedOut = 133 "not-worked-out"
            "Ask with `updateCompletes` or `survivesLoss` in a Scenario's `expect`, or with the workload's button on the page.";
        /// A HorizontalPodAutoscaler keeps its workload between `minReplicas` and `maxReplicas`, whatever `replicas` says.
        Info ReplicasBounded = 175 "replicas-bounded" "Leave `replicas` out, or change the autoscaler's bounds.";
    }
    "Drains and evictions" {
        /// Even with every replica Ready, this budget lets none go. A drain of any node that has one of its pods never ends,
        /// and a surge node does not help, since nothing starts a further pod first.
        Warning BudgetAllowsNone = 211 "budget-allows-none" "Use `maxUnavailable: 1`, or run another replica.";
        /// A budget selects pods of its own namespace, by their labels. This one protects nothing.
        Warning BudgetSelectsNothing = 212 "budget-selects-nothing" "Give it the namespace and the labels of the pods.";
        /// The API server refuses to evict a pod that two budgets select, whatever they allow, and kubectl gives up on it.
        Warning SeveralBudgets = 213 "several-budgets" "Narrow one of the selectors, or delete one of the budgets.";
        /// The manifests leave a budget that allows no eviction, or two on one pod, and the export has no such fault.
        Warning ChangeBlocksDrains = 214 "change-blocks-drains" "Keep one budget for each pod, and a replica to spare.";
        /// The Scenario's drain or upgrade gets stuck at a node, or leaves pods without one.
        Warning DrainBlocked = 215 "drain-blocked" "Mend what holds that node.";
        /// A pod that finds no node evicts pods of a lower priority, if that makes room on one. Their budgets steer that
        /// choice, and never stop it.
        Info Preemption = 181 "preemption" "Make room for every pod, or give its PriorityClass `preemptionPolicy: Never`.";
        /// A budget that the input lacks could hold a node. Agones' chart installs one for the servers that are never safe to
        /// evict, and an export of only some kinds may have left out any.
        Info BudgetsNotPasted = 216 "budgets-not-pasted" "Paste `kubectl get pdb -A -o yaml`.";
        /// `maxUnavailable` and percentages need the `scale` subresource of the pods' controller. Without one the budget allows
        /// nothing, and only its exported status tells whether a custom kind has one.
        Info ScaleUnknown = 218 "scale-unknown" "Give it a whole number in `minAvailable`, or export it once it is applied.";
        /// A drain takes a pod to go at once, and its replacement to become Ready. One that waits for a finalizer, or whose
        /// container crashes or cannot be made, speaks against that.
        Info PodInTrouble = 219 "pod-in-trouble" "Mend that pod first, and export the cluster again.";
        /// The budget selects only some pods of an operator, such as a database's primary. Many operators move that role
        /// once its node is cordoned, and the pod can then be evicted.
        Info OperatorMayMove = 217 "operator-may-move" "Check what the operator does about a cordoned node.";
    }
    "Doubts about workloads" {
        /// Where pods land cannot be told without Nodes.
        Info NoNodes = 176 "no-nodes" "Add an export of the cluster, or at least `kubectl get nodes,pods -A -o yaml`.";
        /// These Nodes come from a running cluster, and all or some of its Pods take room that the input does not show.
        Info PodsNotExported = 177 "pods-not-exported" "Paste `kubectl get pods -A -o yaml` too.";
        /// Karpenter, the Cluster Autoscaler or GKE Autopilot may add a node for a pod that waits, and the export does not
        /// say which, or how many.
        Info NodeAutoscaler = 200 "node-autoscaler" "Describe it in the Scenario's `nodes.pools`.";
        /// An object of a kind that is not simulated has a pod template, or replicas and resources. Its pods would take room.
        Info OtherWorkload = 202 "other-workload" "Export it from the cluster with its Pods, or put a Deployment of its size in its place.";
        /// A pod with a `nodeName` or another `schedulerName` does not go through the scheduler that is simulated.
        Info OtherScheduler = 178 "other-scheduler" "Remove the field to see what the default scheduler does.";
        /// The devices that a pod claims decide which nodes can take it, and they are not read.
        Info DeviceClaims = 179 "device-claims" "Name the nodes that have the devices in a `nodeSelector`.";
        /// A ResourceQuota also counts objects other than pods: workloads, their ReplicaSets, GameServers and written claims.
        /// Which of several the API server refuses depends on the order in which they come.
        Info QuotaMayRefuse = 180 "quota-may-refuse" "Raise the quota, or ask for less.";
        /// Room is short or several workloads compete, and the cluster is too large to be placed several times unasked. Or the
        /// scheduler draws among equal victims, and no run has met the pods in question.
        Info OtherDraws = 182 "other-draws" "Ask with an expectation in a Scenario, or paste fewer Nodes.";
        /// An autoscaler may keep more servers than are simulated, or too few replicas to survive a loss.
        Info ReplicasUnknown = 183 "replicas-unknown" "Write the number that runs in `replicas`, or raise the autoscaler's minimum.";
        /// What the manifest changes cannot be told or played: its live object is not in the input, or it is a Fleet, whose
        /// servers in use keep their room for as long as their matches last.
        Info TemplateChanged = 184 "template-changed" "Export the workload itself with its Pods.";
        /// These Pods belong to a kind whose controller is not simulated. It is taken to replace a lost pod as a ReplicaSet does.
        Info NotReplaced = 186 "not-replaced" "Use `survivesLoss`, which counts only the replicas that keep running.";
        /// The API server refuses a pod whose PriorityClass or RuntimeClass does not exist. A RuntimeClass can also add
        /// overhead and node rules, and a PriorityClass decides who evicts whom. A StorageClass that a claim needs may exist, though only others are written here.
        Info ClassNotPasted = 188 "class-not-pasted" "Paste `kubectl get priorityclasses,runtimeclasses -o yaml`, or correct the name.";
        /// A namespace can add a node selector to its pods through an annotation, if the API server has that plugin on.
        Info NamespacePolicy = 189 "namespace-policy" "Write the namespace's node selector into the pod.";
        /// A `namespaceSelector` goes by the labels of Namespaces, and some of those are not pasted.
        Info NamespacesNotPasted = 190 "namespaces-not-pasted" "Paste `kubectl get namespaces -o yaml`.";
        /// The size of a named Agones port range is set in its Helm values, and the host ports of a KubeBlocks component
        /// in its definition. Either can limit how many replicas share a node.
        Info PortsUnknown = 191 "ports-unknown" "Keep the replicas on nodes of their own, or check the number of ports.";
        /// A VerticalPodAutoscaler sets the requests of new pods, which then differ from the template. Or a webhook adds a
        /// sidecar that no running Pod of this workload shows yet: other Pods of the namespace have one, or a label or an
        /// annotation asks for one or changes it, as those under `sidecar.istio.io` do.
        Info InjectedRequests = 192 "injected-requests" "Write what the pods really request in the template.";
        /// Running Pods tolerate a taint that their workload's manifest does not. Either a webhook adds that toleration, or the
        /// manifest drops it. Only the live workload tells which.
        Info TolerationMayBeDropped = 222 "toleration-may-be-dropped" "Export the workload too, or write the toleration.";
        /// The workload is paused, has the strategy `OnDelete`, or is known only by its Pods, so no update can be played.
        Info UpdateNotPlayed = 194 "update-not-played" "Export the workload itself, or ask about one that replaces its pods.";
        /// Only the scheduler's preferences keep these replicas apart. They give way when a zone or a node is short of room.
        /// A rolling update also gets round a spread that counts the old pods, which then leave.
        Info SpreadNotRequired = 195 "spread-not-required"
            "Add a required anti-affinity, or a `DoNotSchedule` spread with a small `maxSkew`, that selects the pods' own labels. In a Deployment, give the spread `matchLabelKeys: [pod-template-hash]`.";
        /// A replica is on a Node without a zone label, so what a lost zone takes cannot be told.
        Info ZoneUnknown = 196 "zone-unknown" "Label each Node with `topology.kubernetes.io/zone`.";
        /// A `v1alpha1` Cluster does not say which KubeBlocks runs it, and the versions give its pods different rules.
        Info VersionGuessed = 197 "version-guessed" "Set the Scenario's `kubeblocks.version`.";
    }
    "Federation" {
        /// The annotation must be a JSON object such as `{"Names":["us"]}`. Otherwise no schedule is made, and the object
        /// stops syncing to all clusters.
        Error TargetsUnreadable = 94 "targets-unreadable" "Write it as `{\"Names\":[\"us\",\"eu\"]}`.";
        /// Empty is the opposite of absent: without the annotation every cluster is selected, and with an empty list none
        /// is. A misspelt `Names` key is no error and has the same effect.
        Warning TargetsEmpty = 95 "targets-empty" "List clusters under `Names`, or remove the annotation to select all.";
        /// Cluster names are compared exactly: no case folding, no trimming, no `*`.
        Warning TargetUnknown = 96 "target-unknown" "Use the member cluster's exact name.";
        /// While the annotation is there, `spec.replicas` does nothing. A newly listed cluster starts at 0.
        Warning ReplicasIgnored = 97 "replicas-ignored" "Scale through the HorizontalPodAutoscaler.";
        /// Only the object's own annotations count. On the pod template it has no effect.
        Warning TargetsOnTemplate = 98 "targets-on-template" "Move it to the object's own `metadata.annotations`.";
    }
}
