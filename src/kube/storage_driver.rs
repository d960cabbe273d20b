//! The driver behind a volume, and what its name tells about where the volume can be used.

use super::node::Node;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

/// The nodes that can use a volume which was made for one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VolumeReach {
    Node,
    Zone,
    /// A file system that nodes mount without attaching it.
    Anywhere,
}

impl VolumeReach {
    pub fn spans(self, made_for: &Node, node: &Node) -> bool {
        match self {
            Self::Node => made_for.name() == node.name(),
            Self::Zone => made_for.zone().is_none_or(|zone| node.zone() == Some(zone)),
            Self::Anywhere => true,
        }
    }
}

/// Kubernetes' own plugins that a CSI driver has taken over: the provisioner, the field of a volume, and that driver.
const MIGRATED: [[&str; 3]; 6] = [
    ["kubernetes.io/aws-ebs", "awsElasticBlockStore", "ebs.csi.aws.com"],
    ["kubernetes.io/azure-disk", "azureDisk", "disk.csi.azure.com"],
    ["kubernetes.io/azure-file", "azureFile", "file.csi.azure.com"],
    ["kubernetes.io/cinder", "cinder", "cinder.csi.openstack.org"],
    ["kubernetes.io/gce-pd", "gcePersistentDisk", "pd.csi.storage.gke.io"],
    ["kubernetes.io/vsphere-volume", "vsphereVolume", "csi.vsphere.vmware.com"],
];

/// The fields of a volume that is mounted with no driver, and never attached.
const UNATTACHED: [&str; 4] = ["nfs", "cephfs", "glusterfs", "hostPath"];

/// Words in the name of a provisioner that uses a node's own disk: `rancher.io/local-path`.
const LOCAL: &str = "directpv hostpath local lvm topolvm zfs";

/// Words in the name of a shared file system's driver. Installers choose the rest: `rook-ceph.cephfs.csi.ceph.com`.
const SHARED: &str = "azurefile blob cephfs efs file filestore fsx gcsfuse glusterfs juicefs lustre manila nfs s3 smb";

#[derive(Debug)]
pub struct Driver {
    pub name: String,
    pub reach: VolumeReach,
}

impl Driver {
    pub const CSI: Prop = optional(
        "csi",
        &Shape::Object(Keys::Open, &[optional("driver", &Shape::Text).about("The driver that attaches the volume.")]),
    )
    .about("The CSI volume behind it.");

    /// A further field of a volume that names its driver.
    pub const fn source(key: &'static str) -> Prop {
        optional(key, &Shape::ANY_MAP).opaque().about("The storage behind it, of which only the type counts.")
    }

    /// From the name of a CSI driver or of a provisioner.
    pub fn named(name: &str) -> Self {
        let name = MIGRATED.iter().find(|[provisioner, ..]| *provisioner == name).map_or(name, |[.., driver]| driver);
        let has_any = |words: &str| name.split(['.', '/', '-']).any(|word| words.split(' ').any(|own| own == word));
        let reach = if has_any(SHARED) {
            VolumeReach::Anywhere
        } else if has_any(LOCAL) {
            VolumeReach::Node
        } else {
            VolumeReach::Zone
        };
        Self { name: name.to_owned(), reach }
    }

    /// Whether nothing in its name tells, so that its volumes are only taken to be zonal.
    pub fn is_reach_guessed(&self) -> bool {
        self.reach == VolumeReach::Zone && MIGRATED.iter().all(|[.., driver]| *driver != self.name)
    }

    /// From a PersistentVolume's `spec`.
    pub fn of_volume(spec: &Field) -> Option<Self> {
        let migrated = || migrated_driver(spec);
        let unattached = || UNATTACHED.into_iter().find(|key| has_source(spec, key));
        let by_name = spec.get(Self::CSI.key).get("driver").text().or_else(migrated).map(Self::named);
        by_name.or_else(|| unattached().map(|key| Self { name: key.to_owned(), reach: VolumeReach::Anywhere }))
    }
}

fn has_source(volume: &Field, key: &str) -> bool {
    volume.raw_entries().iter().any(|entry| entry.key == key && !entry.value.is_null())
}

fn migrated_driver(volume: &Field) -> Option<&'static str> {
    MIGRATED.iter().find(|[_, key, _]| has_source(volume, key)).map(|&[.., driver]| driver)
}

/// A volume that is attached for one pod alone. An inline `csi` volume is not attached.
#[derive(Clone, Debug)]
pub enum OwnVolume {
    /// With the StorageClass that it names.
    Ephemeral(Option<String>),
    /// A disk of a plugin that this driver has taken over.
    Inline(&'static str),
}

impl OwnVolume {
    /// From an item of a pod's `volumes`.
    pub fn read(volume: &Field) -> Option<Self> {
        if !has_source(volume, "ephemeral") {
            return migrated_driver(volume).map(Self::Inline);
        }
        let claim = volume.get("ephemeral").get("volumeClaimTemplate").get("spec");
        Some(Self::Ephemeral(claim.get("storageClassName").text().map(str::to_owned)))
    }
}
