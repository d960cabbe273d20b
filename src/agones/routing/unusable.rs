//! Policies through which no attempt can succeed. The odds still count on them, so every answer names them.

use rustc_hash::FxHashSet;

use super::iterator::Plan;
use super::odds::Law;
use super::policy::{Policy, Secret};
use super::selection::Selection;
use crate::base::source::ObjectKey;
use crate::base::{Map, words};
use crate::diagnostic::Code;
use crate::feature::Run;
use crate::store::Store;

pub struct Unusable(FxHashSet<ObjectKey>);

impl Unusable {
    /// Each one is a finding too.
    pub fn find(store: &Store, run: &mut Run) -> Self {
        let secrets: Map<&Secret> =
            store.all::<Secret>().into_iter().map(|secret| (secret.id.qualified_name(), secret)).collect();
        let mut unusable = FxHashSet::default();
        for policy in store.all::<Policy>() {
            let Some(connection) = &policy.connection.value else {
                let message =
                    "Without `connectionInfo`, this policy looks for servers in the namespace `\"\"` and finds none.";
                run.findings.add(Code::NoConnectionInfo, &policy.connection.site, message);
                unusable.insert(policy.id.key());
                continue;
            };
            if !policy.is_remote() {
                continue;
            }
            let name = &connection.secret.value;
            let secret = secrets.get(&format!("{}/{name}", policy.id.namespace)).copied();
            if let Some(problem) = secret_problem(name, &policy.id.namespace, secret, !secrets.is_empty()) {
                let message = format!("{problem} Agones then skips {} without a call.", words::name(policy.cluster()));
                run.findings.add(Code::MissingSecret, &connection.secret.site, message);
                unusable.insert(policy.id.key());
            }
            run.uses(secret.map(|secret| &*secret.id));
        }
        Self(unusable)
    }

    /// Their clusters among those that the selection can try, a standby too.
    pub fn clusters(&self, selection: &Selection, plan: &Plan, law: &Law) -> Vec<String> {
        let policies = selection.policies.iter().filter(|policy| self.0.contains(&policy.id.key()));
        let names: FxHashSet<&str> = policies.map(|policy| policy.cluster()).collect();
        let tried = law.in_order().into_iter().filter(|&cluster| !law.drawn_in[cluster].is_empty());
        tried.map(|cluster| &plan.clusters[cluster]).filter(|name| names.contains(name.as_str())).cloned().collect()
    }
}

/// People rarely paste their Secrets, so an absent one counts only if the input `has_secrets`.
fn secret_problem(name: &str, namespace: &str, secret: Option<&Secret>, has_secrets: bool) -> Option<String> {
    if name.is_empty() {
        return Some("This policy has endpoints, but no `secretName`.".to_owned());
    }
    let [name, namespace] = [name, namespace].map(words::code);
    match secret {
        Some(secret) => (!secret.has_key_pair).then(|| format!("The Secret {name} lacks `tls.crt` or `tls.key`.")),
        None => has_secrets.then(|| format!("None of the pasted Secrets is {name} in {namespace}.")),
    }
}
