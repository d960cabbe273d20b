//! GKE Autopilot, on which Agones refuses some Fleets.

use crate::agones::admission::port_policy;
use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::live_pod::LivePod;
use crate::manifest::Field;
use crate::store::Store;

/// A Fleet's setting that is refused there. Its text completes "Agones refuses …".
#[derive(Debug)]
pub struct UnfitForAutopilot(Located<&'static str>);

impl UnfitForAutopilot {
    /// None for an exported Fleet, which its cluster has accepted.
    pub fn read(fleet: &Field) -> Option<Self> {
        let spec = fleet.get("spec");
        let scheduling = spec.get("scheduling");
        let in_port = |port: Field| {
            if port_policy(&port) == "Static" {
                return Some(port.get("portPolicy").locate("a `Static` port"));
            }
            let range = port.get("range");
            let is_drawn = port_policy(&port) != "None";
            (is_drawn && !matches!(range.str(), "" | "default")).then(|| range.locate("a named port range"))
        };
        let setting = (scheduling.str() == "Distributed")
            .then(|| scheduling.locate("a `Distributed` Fleet"))
            .or_else(|| spec.get("template").get("spec").get("ports").items().find_map(in_port));
        setting.filter(|_| fleet.owner.uid.is_empty()).map(Self)
    }
}

/// Only the annotations of its Pods show that a cluster is Autopilot.
pub fn check_autopilot(store: &Store, findings: &mut Findings) {
    let unfit = store.all::<UnfitForAutopilot>();
    if unfit.is_empty() {
        return;
    }
    let Some(witness) = store.all::<LivePod>().into_iter().find(|own| own.is_on_autopilot) else { return };
    let pod = words::code(&witness.id().name);
    for UnfitForAutopilot(Located { value, site }) in unfit {
        let message = format!("The Pod {pod} shows that this is GKE Autopilot, where Agones refuses {value}.");
        findings.add(Code::Autopilot, site, message);
    }
}
