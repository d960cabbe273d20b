//! The objects that routing reads: policies, the requests that select them, and the Secrets that they name.

use std::sync::Arc;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::report::PolicyRef;
use crate::agones::selector::Selector;
use crate::base::source::{Identity, Located, Site};
use crate::base::{Int, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::Labels;
use crate::kube::selector::LabelSelector;
use crate::manifest::{Field, FieldRole, Keys, Shape, YamlNode, YamlValue, optional, required};

const CONNECTION: Shape = Shape::Object(
    Keys::Closed,
    &[
        optional("clusterName", &Shape::Text).about("The name by which the cluster is known, and tried at most once."),
        required("namespace", &Shape::Text).about("The namespace to allocate in, in that cluster."),
        optional("secretName", &Shape::Text).about("The Secret with the client certificate for its allocator."),
        optional("allocationEndpoints", &Shape::Ruled(&Shape::TEXTS, check_endpoints))
            .with_role(FieldRole::PartlyRead(hosts))
            .about("Its allocator's addresses; without any, the request is served locally."),
        optional("serverCa", &Shape::Custom(check_certificate))
            .opaque()
            .about("The CA certificate of its allocator, in base64."),
        // Refused too, but with its own explanation.
        optional("apiServerEndpoint", &Shape::Any).opaque(),
    ],
);

const SPEC: Shape = Shape::Object(
    Keys::Closed,
    &[
        required("priority", &Shape::COUNT64)
            .about("The tier of this cluster, where the smallest number is tried first."),
        required("weight", &Shape::COUNT64).about("Its share of its tier's requests, where 0 is never tried."),
        optional("connectionInfo", &CONNECTION).about("The cluster, and how to reach it."),
    ],
);

pub const POLICY: Shape = Shape::Partial(
    Keys::Closed,
    &[optional("spec", &SPEC).about("A cluster that can serve requests, and when it is tried.")],
    "apiVersion kind metadata",
);

fn check_endpoints(field: &Field, findings: &mut Findings) {
    if field.is_empty_list() {
        findings.push(field.must("list at least one endpoint, or be left out"));
    }
}

/// With `…` for a URL's user, password, path and query. All that counts of those is that gRPC does not take them.
fn host(endpoint: &str) -> String {
    let (scheme, rest) = endpoint
        .split_at(["dns:///", "://"].iter().find_map(|mark| Some(endpoint.find(mark)? + mark.len())).unwrap_or(0));
    let (user, rest) = rest.rsplit_once('@').map_or(("", rest), |(_, rest)| ("…@", rest));
    let (host, path) = rest.split_once(['/', '?', '#']).map_or((rest, ""), |(host, _)| (host, "/…"));
    [scheme, user, host, path].concat()
}

fn hosts<'t>(endpoints: &YamlNode<'t>) -> Option<YamlNode<'t>> {
    let cut = |endpoint: &YamlNode<'t>| match endpoint.text().map(host) {
        Some(host) if endpoint.text() != Some(&host) => YamlNode::new(YamlValue::Text(host.into())),
        _ => endpoint.clone(),
    };
    Some(match &endpoints.value {
        YamlValue::List(items) => YamlNode { value: YamlValue::List(items.iter().map(cut).collect()), ..*endpoints },
        _ => cut(endpoints),
    })
}

fn check_certificate(field: &Field, findings: &mut Findings) {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    Shape::Text.check(field, findings);
    if field.text().is_some_and(|text| text.is_empty() || BASE64.decode(text).is_err()) {
        findings.push(field.must("be the certificate in base64, on one line, as `base64 -w0` prints it"));
    }
}

/// A GameServerAllocationPolicy.
#[derive(Debug)]
pub struct Policy {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub priority: Located<i32>,
    pub weight: Located<i64>,
    pub connection: Located<Option<ConnectionInfo>>,
}

#[derive(Debug)]
pub struct ConnectionInfo {
    pub cluster: String,
    pub namespace: String,
    pub secret: Located<String>,
    pub endpoints: Vec<Located<String>>,
}

impl Policy {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        POLICY.check(root, findings);
        Self::check_retired_endpoint(root, findings);
        let spec = root.get("spec");
        let [priority, weight, connection] = ["priority", "weight", "connectionInfo"].map(|key| spec.get(key));
        let tier = priority.int().unwrap_or_default();
        if tier > i32::MAX.into() {
            findings.add(
                Code::PriorityOverflow,
                &priority.site(),
                "The cluster stores this priority, but Agones cannot decode the policy.",
            );
        }
        let read_connection = |info: &Field| ConnectionInfo {
            cluster: info.get("clusterName").string(),
            namespace: info.get("namespace").string(),
            secret: info.get("secretName").locate(info.get("secretName").string()),
            endpoints: info.get("allocationEndpoints").list(|endpoint| endpoint.locate(host(endpoint.str()))),
        };
        Self {
            id: root.owner.clone(),
            labels: root.get("metadata").get("labels").string_map(),
            priority: priority.locate(tier as i32),
            weight: weight.locate(weight.int().unwrap_or_default()),
            connection: connection.locate(connection.if_set(read_connection)),
        }
    }

    pub fn check_retired_endpoint(root: &Field, findings: &mut Findings) {
        let endpoint = root.get("spec").get("connectionInfo").get("apiServerEndpoint");
        if endpoint.is_set() {
            let message = "`apiServerEndpoint` is the `v1alpha1` form of 2019, and is refused today. A `v1` policy has \
                `allocationEndpoints`, a list of allocator services, and a `namespace`. If a lenient client drops the \
                old field, the policy allocates locally.";
            findings.add(Code::ApiServerEndpoint, &endpoint.site(), message);
        }
    }

    pub fn cluster(&self) -> &str {
        self.connection.value.as_ref().map_or("", |connection| &connection.cluster)
    }

    /// Where a request looks for a server.
    pub fn target_namespace(&self) -> &str {
        self.connection.value.as_ref().map_or("", |connection| &connection.namespace)
    }

    pub fn rank(&self) -> (i32, &str) {
        (self.priority.value, self.cluster())
    }

    pub fn endpoints(&self) -> &[Located<String>] {
        self.connection.value.as_ref().map_or(&[], |connection| &connection.endpoints)
    }

    /// Its endpoints in one spelling, for telling whether two are the same: in lower case, and without the default port.
    pub fn addresses(&self) -> impl Iterator<Item = String> {
        self.endpoints().iter().map(|endpoint| endpoint.value.trim_end_matches(":443").to_lowercase())
    }

    pub fn is_remote(&self) -> bool {
        !self.endpoints().is_empty()
    }

    pub fn describe(&self) -> PolicyRef {
        let with_port = |endpoint: &Located<String>| {
            endpoint.value.clone() + if endpoint.value.contains(':') { "" } else { ":443" }
        };
        PolicyRef {
            name: self.id.name.clone(),
            weight: Int(self.weight.value),
            endpoints: self.endpoints().iter().map(with_port).collect(),
            target_namespace: self.target_namespace().to_owned(),
            location: self.id.locate(),
        }
    }
}

/// A GameServerAllocation with `multiClusterSetting.enabled`.
#[derive(Debug)]
pub struct RoutedRequest {
    pub id: Arc<Identity>,
    pub selector: LabelSelector,
    /// Which servers it takes.
    pub servers: Vec<Selector>,
    pub site: Site,
}

impl RoutedRequest {
    pub const SETTING: Shape = Shape::Object(
        Keys::Known,
        &[
            optional("enabled", &Shape::Bool).about("Whether the request follows the policies."),
            optional("policySelector", &LabelSelector::SHAPE)
                .about("The policies to follow, by their labels, or all in the namespace."),
        ],
    );

    pub fn read(root: &Field, servers: &[Selector], findings: &mut Findings) -> Option<Self> {
        let setting = root.get("spec").get("multiClusterSetting");
        if !setting.get("enabled").is_true() {
            return None;
        }
        let field = setting.get("policySelector");
        let selector = LabelSelector::read(&field);
        if !selector.match_expressions.is_empty() {
            let message = "The allocator service's gRPC form has no `matchExpressions` here. Sent that way, the request selects more policies.";
            findings.add(Code::GrpcSelector, &field.get("matchExpressions").site(), message);
        }
        Some(Self { id: root.owner.clone(), selector, servers: servers.to_vec(), site: field.site() })
    }

    /// The policies that it uses of its `own` namespace's, or why there are none.
    pub fn select<'a>(&self, own: &[&'a Policy]) -> Result<Vec<&'a Policy>, String> {
        if let Some(problem) = self.selector.problem() {
            return Err(format!("`policySelector` is malformed. {problem}"));
        }
        let selected: Vec<_> = own.iter().copied().filter(|policy| self.selector.matches(&policy.labels)).collect();
        let namespace = words::code(&self.id.namespace);
        if own.is_empty() {
            Err(format!("The input has no policy in the namespace {namespace}."))
        } else if selected.is_empty() {
            Err(format!("No policy in {namespace} has the labels {}.", words::code(&self.selector.to_string())))
        } else {
            Ok(selected)
        }
    }
}

/// What is kept of a Secret: never its values.
#[derive(Debug)]
pub struct Secret {
    pub id: Arc<Identity>,
    pub has_key_pair: bool,
    /// Whether it has either half of one.
    pub is_for_tls: bool,
}

impl Secret {
    /// It is not checked.
    pub const SHAPE: Shape = Shape::Partial(
        Keys::Open,
        &[
            optional("data", &Self::KEY_PAIR)
                .opaque()
                .about("Its entries in base64, of which only the keys are looked at."),
            optional("stringData", &Self::KEY_PAIR)
                .opaque()
                .about("Its entries as text, of which only the keys are looked at."),
        ],
        "type",
    );
    const KEY_PAIR: Shape = Shape::Object(
        Keys::Open,
        &[
            optional("tls.crt", &Shape::Text).about("The client certificate for a remote allocator."),
            optional("tls.key", &Shape::Text).about("The key of that certificate."),
        ],
    );

    pub fn read(root: &Field) -> Self {
        let has = |key| root.get("data").get(key).is_set() || root.get("stringData").get(key).is_set();
        let [has_certificate, has_key] = ["tls.crt", "tls.key"].map(has);
        Self {
            id: root.owner.clone(),
            has_key_pair: has_certificate && has_key,
            is_for_tls: has_certificate || has_key,
        }
    }
}
