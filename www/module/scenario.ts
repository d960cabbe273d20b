// Generated from the Rust source by `./dev generate`.

import type { Int } from "./report.js";

/** The `spec` of a Scenario. */
export interface Scenario {
  /** Plays all Fleets, clusters and requests over time. */
  timeline?: {
    /** Its first second, which is also the time at which Schedules are read. The default is a forecast's first, or now. */
    start?: string;
    /** How long it runs. */
    duration?: string | number;
    /** How long a new server takes to get Ready. */
    startup?: string | number;
    /** How long a match lasts: one length, or a range. */
    match?: string | number | {
      /** The shortest. */
      min: string | number;
      /** The mean. The default is half way. */
      mean?: string | number;
      /** The longest. */
      max: string | number;
    };
    /** How long a request that finds no server tries again, each second. */
    retry?: string | number;
    /** A load for each request. It goes where that request's selectors and policies send it. */
    loads?: Array<{
      /** The name of a pasted GameServerAllocation, or `namespace/name`. */
      request: string;
      /** Its requests over time. */
      arrivals?: Array<{
        /** When, from the start. */
        at?: string | number;
        /** Requests, until the next point. */
        perMinute: number;
      }>;
      /** In place of `arrivals`, a column of a forecast. */
      csv?: {
        /** The name of a CSV file of the input, or of a Forecast. */
        file: string;
        /** The header of the column with the numbers. */
        column: string;
        /** Players at one time, or requests in that length of time. */
        unit: "players" | "perSecond" | "perMinute" | "perHour";
        /** How many players one match holds. The default is 1. */
        playersPerRequest?: number;
      };
      /** How long a match lasts: one length, or a range. */
      match?: string | number | {
        /** The shortest. */
        min: string | number;
        /** The mean. The default is half way. */
        mean?: string | number;
        /** The longest. */
        max: string | number;
      };
      /** How long a request that finds no server tries again, each second. */
      retry?: string | number;
    }>;
    /** In place of `loads`, one load that each Fleet gets. */
    arrivals?: Array<{
      /** When, from the start. */
      at?: string | number;
      /** Requests, until the next point. */
      perMinute: number;
    }>;
    /** Requests arrive at random, unless this is `false`: then they are evenly spaced. */
    random?: boolean;
    /** A change of each Fleet's template. */
    rollout?: {
      /** When, from the start. */
      at?: string | number;
      /** Whether new servers never get Ready. */
      broken?: boolean;
    };
    /** Clusters that are lost. */
    outages?: Array<{
      /** A policy's `clusterName`. */
      cluster: string;
      /** When, from the start. */
      at?: string | number;
      /** How long. Without it, to the end. */
      for?: string | number;
      /** The share of its ended matches that ask again. The default is 100%. */
      returning?: number | `${number}%`;
      /** The time over which they do. The default is `2m`. */
      returnWithin?: string | number;
    }>;
    /** The seconds that the Report lists. */
    samples?: Array<number>;
    /** Asks for a plan with which at most this share is unserved or leaves home. */
    target?: number | `${number}%`;
  };
  /** The seed of every sample and random pick. */
  seed?: Int;
  /** Scales Fleets and GameServerSets, by `namespace/name`. */
  replicas?: Record<string, number>;
  /** The state of each cluster, by its `clusterName`. */
  clusters?: Record<string, {
    /** The chance that one attempt there allocates. */
    availability?: number;
    /** How its other attempts fail. */
    failure?: "Full" | "Refusing" | "Hanging";
    /** Its Ready servers in a rush of requests, and the most servers that it holds in a timeline. */
    capacity?: Int;
    /** Its own settings in a timeline, by the FleetAutoscaler's name or `namespace/name`. */
    autoscalers?: Record<string, {
      /** Its buffer there. */
      bufferSize?: number | `${number}%`;
      /** The minimum of a Buffer policy there. */
      minReplicas?: number;
      /** The maximum of a Buffer policy there. */
      maxReplicas?: number;
      /** The minimum of a Counter or a List policy there. */
      minCapacity?: Int;
      /** The maximum of a Counter or a List policy there. */
      maxCapacity?: Int;
      /** The same for single entries of a Chain, by `id`. */
      chain?: Record<string, {
        /** Its buffer there. */
        bufferSize?: number | `${number}%`;
        /** The minimum of a Buffer policy there. */
        minReplicas?: number;
        /** The maximum of a Buffer policy there. */
        maxReplicas?: number;
        /** The minimum of a Counter or a List policy there. */
        minCapacity?: Int;
        /** The maximum of a Counter or a List policy there. */
        maxCapacity?: Int;
      }>;
    }>;
  }>;
  /** Weights by which multi-cluster requests, by name, split the load. They then share the capacities. */
  demand?: Record<string, number>;
  /** Takes Nodes down, adds some, or drains them. */
  nodes?: {
    /** Nodes that become unreachable once the replicas are placed. One that meets either field is lost. */
    lost?: {
      /** The names of Nodes. */
      names?: Array<string>;
      /** Labels that a Node must all have. */
      matchLabels?: Record<string, string>;
    };
    /** Copies of pasted Nodes, each with its own name and hostname, and only the Pods that every node runs. */
    add?: Array<{
      /** The name of a pasted Node. */
      like: string;
      /** How many copies. The default is 1, and 0 asks how many like this one are needed. */
      count?: number;
    }>;
    /** Groups to which an autoscaler adds a node while pods wait. */
    pools?: Array<{
      /** The name of the Node that it copies. */
      like?: string;
      /** In place of `like`, the labels of its members. It copies any of them. */
      matchLabels?: Record<string, string>;
      /** The most nodes that it has, members and copies together. */
      max: number;
      /** The cluster that has it. Without this, each has one. */
      cluster?: string;
      /** The fewest nodes that it has in a timeline. */
      min?: number;
      /** How long a node takes to join. The default is `2m`. */
      provision?: string | number;
      /** How long a node stays unneeded before it goes. The default is `10m`. */
      idle?: string | number;
      /** What one node costs, in any currency. */
      pricePerHour?: number;
    }>;
    /** Nodes to drain in the order of their names, each of which stays cordoned. */
    drain?: {
      /** The names of Nodes. */
      names?: Array<string>;
      /** Labels that a Node must all have. */
      matchLabels?: Record<string, string>;
    };
    /** Nodes to drain and replace, one by one. Without `names` and `matchLabels`, all of them. */
    upgrade?: {
      /** The names of Nodes. */
      names?: Array<string>;
      /** Labels that a Node must all have. */
      matchLabels?: Record<string, string>;
      /** With 1, the default, each new node comes before the drain. With 0, it comes after. */
      maxSurge?: number;
    };
  };
  /** The KubeBlocks operator. */
  kubeblocks?: {
    /** The line of releases to follow. Without it, one is guessed for each Cluster. */
    version?: "0.7" | "0.9" | "1.0";
    /** The affinity that it adds to every pod. */
    dataPlaneAffinity?: object | string;
    /** The tolerations that it adds to every pod. */
    dataPlaneTolerations?: object[] | string;
  };
  /** How many simulated requests the histogram counts. */
  trials?: number;
  /** How many requests rush into the clusters' capacities. */
  surge?: number;
  /** How often each GameServerAllocation is tried on the pasted servers. */
  requests?: number;
  /** How many of those wait together. */
  batchSize?: number;
  /** A Federation v1 control plane. */
  federation?: {
    /** The member clusters. */
    clusters?: Array<string>;
    /** The list to write into the annotation. */
    setTargets?: Array<string>;
  };
  /** The namespace of the manifests that name none, as with `kubectl apply -n`. It holds for all Scenarios. */
  namespace?: string;
  /** What must hold. */
  expect?: Array<{
    /** In each run of the timeline, the share of requests that get no server is within the bounds. */
    timelineUnserved: {
      /** The lowest share that passes. */
      atLeast?: number | `${number}%`;
      /** The highest share that passes. */
      atMost?: number | `${number}%`;
      /** Only the Fleet of this name. */
      name?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** While any one cluster is lost at its worst moment, at most this share of requests gets no server. */
    failoverUnserved: {
      /** The highest share that passes. */
      atMost: number | `${number}%`;
      /** Only the Fleet of this name. */
      name?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** In each run of the timeline, the share of requests that their first tier serves is within the bounds. */
    servedAtHome: {
      /** The lowest share that passes. */
      atLeast?: number | `${number}%`;
      /** The highest share that passes. */
      atMost?: number | `${number}%`;
      /** Only the GameServerAllocation of this name. */
      request?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** In each run of the timeline, the requests that are served wait at most this long. */
    wait: {
      /** So many percent of them, such as 99. The default is all. */
      percentile?: number;
      /** The longest wait that passes. */
      atMost: string | number;
      /** Only the GameServerAllocation of this name. */
      request?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** In the timeline, the request can get servers of these Fleets, and of no other. */
    servedBy: {
      /** Their names. */
      fleets: Array<string>;
      /** Only the GameServerAllocation of this name. */
      request?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** The share of requests that a cluster serves is within the bounds. */
    share: {
      /** A policy's `clusterName`. */
      cluster: string;
      /** The lowest share that passes. */
      atLeast?: number | `${number}%`;
      /** The highest share that passes. */
      atMost?: number | `${number}%`;
      /** Only the GameServerAllocation of this name. */
      request?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** The share of requests that no cluster serves is within the bounds. */
    unserved: {
      /** The lowest share that passes. */
      atLeast?: number | `${number}%`;
      /** The highest share that passes. */
      atMost?: number | `${number}%`;
      /** Only the GameServerAllocation of this name. */
      request?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** The request gets a server every time that it is sent. */
    getsServer: {
      /** Only the GameServerAllocation of this name. */
      request?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** Every replica finds a node, also after the loss that `nodes.lost` names. */
    allReplicasFit: {
      /** Only the workload of this name. */
      name?: string;
      /** Only this component of a KubeBlocks Cluster, or each shard of this sharding. */
      component?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** Enough replicas keep running, whichever zone or node is lost. Those that would move do not count. */
    survivesLoss: {
      /** What is lost: any one zone, or any one node. */
      of: "zone" | "node";
      /** How many must keep running. The default is a majority. */
      atLeast?: number;
      /** Only the workload of this name. */
      name?: string;
      /** Only this component of a KubeBlocks Cluster, or each shard of this sharding. */
      component?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** The change is accepted, and the update does not hang. */
    updateCompletes: {
      /** Only the workload of this name. */
      name?: string;
      /** Only what is in this namespace. */
      namespace?: string;
    };
  } | {
    /** The drain or upgrade in `nodes` ends with no evicted pod waiting. Without one, each Node's own drain does. */
    drainCompletes: Record<string, never>;
  }>;
  /** Codes of doubts to accept, and of warnings and notices to leave out. */
  allow?: Array<string>;
}
