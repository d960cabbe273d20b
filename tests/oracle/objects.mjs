// Kubernetes objects, their well-known keys, and their addresses on the API server.
export const HOSTNAME = "kubernetes.io/hostname";
export const ZONE = "topology.kubernetes.io/zone";
export const UNREACHABLE = "node.kubernetes.io/unreachable";
export const UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
export const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

export const object = (apiVersion, kind, metadata, rest) => ({ apiVersion, kind, metadata, ...rest });

export const storageClass = (name, provisioner, volumeBindingMode, rest) =>
  object("storage.k8s.io/v1", "StorageClass", { name }, { provisioner, volumeBindingMode, ...rest });

export function collection({ apiVersion, kind, metadata: { namespace } }) {
  const plural = kind.toLowerCase() + (kind.endsWith("s") ? "es" : "s");
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ""}/${plural}`;
}

export const path = (object) => `${collection(object)}/${object.metadata.name}`;
