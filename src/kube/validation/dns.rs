//! How a pod resolves names.

use super::{FILLED, IP_ADDRESS, OBJECT_NAME, check_word, checked, demand, needed};
use crate::diagnostic::Findings;
use crate::manifest::Keys::Known;
use crate::manifest::Shape::{Defaulted, List, Object, Ruled, Text};
use crate::manifest::{Field, Prop, Shape};

pub const POLICY: Prop =
    checked("dnsPolicy", &Defaulted(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]));

pub const CONFIG: Prop = checked(
    "dnsConfig",
    &Object(
        Known,
        &[
            checked("nameservers", &List(&IP_ADDRESS)),
            checked("searches", &List(&DOMAIN)),
            checked("options", &List(&OPTION)),
        ],
    ),
);

pub const HOST_ALIASES: Prop = checked(
    "hostAliases",
    &List(&Object(Known, &[needed("ip", &IP_ADDRESS), checked("hostnames", &List(&OBJECT_NAME))])),
);

const DOMAIN: Shape = Ruled(&Text, |domain, findings| check_word(domain, "-_.", findings));
const OPTION: Shape = Object(Known, &[needed("name", &FILLED), checked("value", &Text)]);

pub fn check(pod: &Field, findings: &mut Findings) {
    let policy = pod.get(POLICY.key);
    let has_servers = || pod.get(CONFIG.key).get("nameservers").items().next().is_some();
    demand(&policy, policy.str() != "None" || has_servers(), "not be `None` without `dnsConfig.nameservers`", findings);
}
