//! A pod's `volumes`, and its containers' `volumeMounts`.

use itertools::Itertools;

use super::{FILLED, LABEL_NAME, check_word, checked, count_set, demand, distinct, env, exactly_one, needed, security};
use crate::diagnostic::Findings;
use crate::kube::quantity;
use crate::manifest::Keys::{Known, Open};
use crate::manifest::Shape::{Bool, Defaulted, Int, List, Object, Partial, Ruled, Text};
use crate::manifest::{Field, Prop, Shape, optional, required};

pub const VOLUMES: Prop = optional(
    "volumes",
    &Ruled(&List(&Ruled(&VOLUME, check_source)), |all, findings| distinct(all.items(), "name", "volume", findings)),
)
.about("Its volumes, of which only claims affect placement.");

pub const MOUNTS: Prop =
    optional("volumeMounts", &Ruled(&List(&MOUNT), check_mounts)).about("The volumes that it uses.");

const VOLUME: Shape = Partial(
    Known,
    &[
        optional("persistentVolumeClaim", &CLAIM).about("A claim, whose volume the pod's node must reach."),
        required("name", &LABEL_NAME).about("The name of the volume in each pod."),
        optional("ephemeral", &EPHEMERAL).about("A claim made with the pod, which is taken to suit any node."),
        security::present("hostPath", &Object(Known, &[needed("path", &FILLED), checked("type", &HOST_PATH_TYPE)])),
        security::present(
            "nfs",
            &Partial(Known, &[needed("server", &FILLED), needed("path", &ABSOLUTE_PATH)], "readOnly"),
        ),
        unchecked_source("awsElasticBlockStore"),
        unchecked_source("azureDisk"),
        unchecked_source("azureFile"),
        unchecked_source("cephfs"),
        unchecked_source("cinder"),
        unchecked_source("fc"),
        unchecked_source("flexVolume"),
        unchecked_source("flocker"),
        unchecked_source("gcePersistentDisk"),
        unchecked_source("gitRepo"),
        unchecked_source("glusterfs"),
        unchecked_source("iscsi"),
        unchecked_source("photonPersistentDisk"),
        unchecked_source("portworxVolume"),
        unchecked_source("quobyte"),
        unchecked_source("rbd"),
        unchecked_source("scaleIO"),
        unchecked_source("storageos"),
        unchecked_source("vsphereVolume"),
        optional("emptyDir", &Object(Known, &[MEDIUM, checked("sizeLimit", &quantity::SHAPE)]))
            .about("Scratch space, which on disk keeps the Cluster Autoscaler from removing the node."),
        checked("configMap", &Object(Known, &[needed("name", &FILLED), ITEMS, DEFAULT_MODE, OPTIONAL])),
        checked("secret", &Object(Known, &[needed("secretName", &FILLED), ITEMS, DEFAULT_MODE, OPTIONAL])),
        checked(
            "projected",
            &Object(Known, &[checked("sources", &Ruled(&List(&PROJECTION), check_projected_paths)), DEFAULT_MODE]),
        ),
        checked("downwardAPI", &Object(Known, &[POD_FILES, DEFAULT_MODE])),
        checked(
            "csi",
            &Partial(Known, &[needed("driver", &DRIVER), ATTRIBUTES], "fsType nodePublishSecretRef readOnly"),
        ),
    ],
    "image",
);

const MEDIUM: Prop = optional("medium", &Text).about("`Memory`, or else the node's disk.");

const fn unchecked_source(key: &'static str) -> Prop {
    security::present(key, &Shape::ANY_MAP)
}

/// Whether this key of a volume is a source that the Pod Security level `restricted` forbids.
pub fn is_restricted_source(key: &str) -> bool {
    let is_allowed = matches!(
        key,
        "name"
            | "configMap"
            | "csi"
            | "downwardAPI"
            | "emptyDir"
            | "ephemeral"
            | "image"
            | "persistentVolumeClaim"
            | "projected"
            | "secret"
    );
    !is_allowed && VOLUME.prop(key).is_some()
}

const CLAIM: Shape = Object(
    Known,
    &[
        required("claimName", &FILLED).about("A PersistentVolumeClaim in the pod's namespace."),
        checked("readOnly", &Bool),
    ],
);
const EPHEMERAL: Shape =
    Object(Known, &[optional("volumeClaimTemplate", &CLAIM_TEMPLATE).about("The claim that each pod gets.")]);
const CLAIM_TEMPLATE: Shape = Partial(Open, &[optional("spec", &CLAIM_SPEC).about("What it asks for.")], "metadata");
const CLAIM_SPEC: Shape = Partial(
    Open,
    &[optional("storageClassName", &Text).about("The StorageClass whose driver attaches the volume.")],
    "accessModes resources",
);
const HOST_PATH_TYPE: Shape =
    Defaulted(&["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"]);
const DRIVER: Shape = Ruled(&Text, |driver, findings| check_word(driver, "-.", findings));
const ATTRIBUTES: Prop = checked("volumeAttributes", &Shape::TEXT_MAP);

/// A file's permissions, which are rightly written in octal.
const MODE: Shape = Shape::Custom(|mode, findings| {
    let is_mode = mode.int().is_some_and(|bits| (0..=0o777).contains(&bits));
    demand(mode, is_mode, "be a number from 0 to 0777, with its leading 0", findings);
});
const DEFAULT_MODE: Prop = checked("defaultMode", &MODE);
const OPTIONAL: Prop = checked("optional", &Bool);
const ITEMS: Prop = checked("items", &List(&Object(Known, &[needed("key", &FILLED), PATH, checked("mode", &MODE)])));
const PATH: Prop = needed("path", &Ruled(&FILLED, check_inner_path));

const POD_FILES: Prop = checked("items", &List(&Ruled(&POD_FILE, check_pod_file)));
const POD_FILE: Shape = Object(
    Known,
    &[
        PATH,
        checked("fieldRef", &env::POD_FIELD_AS_FILE),
        checked("resourceFieldRef", &env::RESOURCE_FIELD),
        checked("mode", &MODE),
    ],
);

const PROJECTED_KEYS: Shape = Object(Known, &[needed("name", &FILLED), ITEMS, OPTIONAL]);
const TOKEN: Shape =
    Object(Known, &[PATH, checked("audience", &Text), checked("expirationSeconds", &Int(600, 1 << 32))]);
const PROJECTION: Shape = Partial(
    Known,
    &[
        checked("configMap", &PROJECTED_KEYS),
        checked("secret", &PROJECTED_KEYS),
        checked("downwardAPI", &Object(Known, &[POD_FILES])),
        checked("serviceAccountToken", &TOKEN),
    ],
    "clusterTrustBundle podCertificate",
);

const ABSOLUTE_PATH: Shape =
    Ruled(&Text, |path, findings| demand(path, path.str().starts_with('/'), "start with `/`", findings));

const MOUNT: Shape = Object(
    Known,
    &[
        required("name", &Text).about("One of the pod's volumes."),
        needed("mountPath", &FILLED),
        checked("readOnly", &Bool),
        checked("subPath", &Ruled(&Text, check_inner_path)),
        checked("subPathExpr", &Ruled(&Text, check_inner_path)),
        checked("mountPropagation", &Shape::OneOf(&["None", "HostToContainer", "Bidirectional"])),
        checked("recursiveReadOnly", &Shape::OneOf(&["Disabled", "IfPossible", "Enabled"])),
    ],
);

/// Without a source it is an `emptyDir`.
fn check_source(volume: &Field, findings: &mut Findings) {
    let sources = Vec::from_iter(VOLUME.keys().filter(|&key| key != "name"));
    demand(volume, count_set(volume, &sources) <= 1, "have only one source", findings);
}

fn check_pod_file(file: &Field, findings: &mut Findings) {
    exactly_one(file, &["fieldRef", "resourceFieldRef"], findings);
    let resource = file.get("resourceFieldRef");
    let has_container = !resource.is_set() || !resource.get("containerName").str().is_empty();
    demand(&resource, has_container, "have a `containerName` in a volume", findings);
}

fn check_inner_path(path: &Field, findings: &mut Findings) {
    let stays_inside = !path.str().starts_with('/') && !path.str().split('/').any(|step| step == "..");
    demand(path, stays_inside, "be a relative path without `..`", findings);
}

fn check_projected_paths(sources: &Field, findings: &mut Findings) {
    let files = sources.items().cartesian_product(["configMap", "secret", "downwardAPI"]);
    let files = files.flat_map(|(source, key)| source.get(key).get("items").list(Field::clone));
    distinct(files, "path", "file of this volume", findings);
}

fn check_mounts(mounts: &Field, findings: &mut Findings) {
    distinct(mounts.items(), "mountPath", "mount", findings);
    for mount in mounts.items().filter(|mount| !mount.get("subPath").str().is_empty()) {
        let expression = mount.get("subPathExpr");
        demand(&expression, expression.str().is_empty(), "not stand beside a `subPath`", findings);
    }
}

pub fn check_propagation(container: &Field, findings: &mut Findings) {
    let is_privileged = || container.get(security::CONTEXT).get("privileged").is_true();
    for field in container.get(MOUNTS.key).items().map(|mount| mount.get("mountPropagation")) {
        let is_allowed = field.str() != "Bidirectional" || is_privileged();
        demand(&field, is_allowed, "not be `Bidirectional`, unless the container is `privileged`", findings);
    }
}
