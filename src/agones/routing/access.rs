//! Whether an attempt through a policy can succeed at all.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::destinations::Fleets;
use super::policy::{Policy, Secret};
use crate::answer::{Direction, Doubt, Run};
use crate::base::source::{ObjectKey, Site};
use crate::base::words;
use crate::diagnostic::Code;
use crate::store::Store;

/// Why every attempt on a cluster fails at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AccessProblem {
    NoConnection,
    NoSecretName,
    IncompleteSecret,
    ZeroCapacity,
}

impl fmt::Display for AccessProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoConnection => "its policy has no `connectionInfo`",
            Self::NoSecretName => "its policy has no `secretName`",
            Self::IncompleteSecret => "its Secret lacks `tls.crt` or `tls.key`",
            Self::ZeroCapacity => "its `capacity` is 0",
        })
    }
}

/// What is wrong with one policy.
struct Flaw {
    /// None if it may or may not work, as when its Secret is not among the pasted ones.
    obstacle: Option<AccessProblem>,
    code: Code,
    site: Site,
}

pub struct Access<'a> {
    flaws: FxHashMap<ObjectKey, Flaw>,
    pub fleets: Fleets<'a>,
    /// The clusters that some policy gives endpoints, each after that policy's namespace.
    remote: FxHashSet<[&'a str; 2]>,
}

/// Agones hands an endpoint to gRPC as it is, and gRPC knows the scheme `dns`, but no URL.
fn is_address(endpoint: &str) -> bool {
    let address = endpoint.strip_prefix("dns:///").unwrap_or(endpoint);
    !address.is_empty() && !address.contains(['/', '@', ' ', ',', ';'])
}

impl<'a> Access<'a> {
    /// Each flaw is a finding too.
    pub fn new(store: &'a Store, run: &mut Run) -> Self {
        let secrets = store.all::<Secret>();
        let by_name: FxHashMap<[&str; 2], &Secret> =
            secrets.iter().map(|&secret| ([&*secret.id.namespace, &secret.id.name], secret)).collect();
        let namespaces: FxHashSet<&str> =
            secrets.iter().filter(|secret| secret.is_for_tls).map(|secret| &*secret.id.namespace).collect();
        let names: FxHashSet<&str> = secrets.iter().map(|secret| &*secret.id.name).collect();
        let (mut flaws, mut remote) = (FxHashMap::default(), FxHashSet::default());
        for policy in store.all::<Policy>() {
            let Some(connection) = &policy.connection.value else {
                let (code, site) = (Code::NoConnectionInfo, policy.connection.site.clone());
                let message =
                    "Without `connectionInfo`, this policy looks for servers in the namespace `\"\"` and finds none.";
                run.findings.add(code, &site, message);
                flaws.insert(policy.id.key(), Flaw { obstacle: Some(AccessProblem::NoConnection), code, site });
                continue;
            };
            if !policy.is_remote() {
                continue;
            }
            remote.insert([&*policy.id.namespace, policy.cluster()]);
            if let [first, ..] = policy.endpoints()
                && !policy.endpoints().iter().any(|endpoint| is_address(&endpoint.value))
            {
                let (code, site) = (Code::NotAnAddress, first.site.clone());
                run.findings.add(code, &site, "No endpoint of this policy is a host, or a host and a port.");
                flaws.insert(policy.id.key(), Flaw { obstacle: None, code, site });
            }
            let (name, namespace) = (&*connection.secret.value, &*policy.id.namespace);
            let secret = by_name.get(&[namespace, name]);
            run.uses(secret.map(|secret| &*secret.id));
            let (obstacle, problem) = match secret {
                _ if name.is_empty() => {
                    (Some(AccessProblem::NoSecretName), "This policy has endpoints, but no `secretName`.".to_owned())
                }
                Some(secret) if !secret.has_key_pair => (
                    Some(AccessProblem::IncompleteSecret),
                    format!("The Secret {} lacks `tls.crt` or `tls.key`.", words::code(name)),
                ),
                // People rarely paste their Secrets, so an absent one counts only beside others that it could be among.
                None if namespaces.contains(namespace) || names.contains(name) => {
                    let [name, namespace] = [name, namespace].map(words::code);
                    (None, format!("None of the pasted Secrets is {name} in {namespace}."))
                }
                _ => continue,
            };
            let (code, site) = (Code::MissingSecret, connection.secret.site.clone());
            let message = format!("{problem} Agones then skips {} without a call.", words::name(policy.cluster()));
            run.findings.add(code, &site, message);
            flaws.insert(policy.id.key(), Flaw { obstacle, code, site });
        }
        Self { flaws, fleets: Fleets::new(store), remote }
    }

    /// Whether it has no endpoints for a cluster that another policy calls.
    pub fn has_lost_endpoints(&self, policy: &Policy) -> bool {
        !policy.is_remote() && self.remote.contains(&[&*policy.id.namespace, policy.cluster()])
    }

    /// Agones uses any one of a cluster's `policies`, so there is an obstacle only if each has one.
    pub fn obstacle(&self, policies: &[&Policy]) -> Option<AccessProblem> {
        let obstacles = policies.iter().map(|policy| self.flaws.get(&policy.id.key())?.obstacle);
        obstacles.collect::<Option<Vec<_>>>()?.first().copied()
    }

    /// For a cluster that is simulated as usable, and may not be.
    pub fn doubt(&self, policies: &[&Policy]) -> Option<Doubt> {
        if self.obstacle(policies).is_some() {
            return None;
        }
        let (policy, flaw) = policies.iter().find_map(|policy| Some((policy, self.flaws.get(&policy.id.key())?)))?;
        let cluster = words::name(policy.cluster());
        let doubt = |text| Doubt::new(flaw.code, Direction::Worse, &flaw.site, text);
        Some(match flaw.obstacle {
            Some(_) => doubt(format!("Agones may pick a policy for {cluster} that it cannot use")),
            None if flaw.code == Code::NotAnAddress => doubt(format!("Agones may be unable to call {cluster}")),
            None => doubt(format!("the Secret for {cluster} is not among the pasted ones"))
                .settled_by("Paste that Secret too, in the policy's namespace. Only its keys are read."),
        })
    }
}
