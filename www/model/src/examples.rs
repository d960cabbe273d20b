//! The questions that the page answers, each with its examples. The first of all opens the page.

use crate::view::View;

#[derive(Debug, PartialEq)]
pub struct Question {
    pub topic: ExampleTopic,
    pub text: &'static str,
    /// Whose behaviour it is about.
    pub system: &'static str,
    pub examples: &'static [Example],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExampleTopic {
    Cluster,
    Server,
    Marks,
    Buffer,
    Rules,
    Fit,
    Upgrade,
}

#[derive(Debug, PartialEq)]
pub struct Example {
    /// Its file in `www/examples`.
    pub id: &'static str,
    pub title: &'static str,
    pub text: &'static str,
    pub view: Option<View>,
}

macro_rules! example {
    ($id:literal, $title:literal, $view:expr) => {
        Example { id: $id, title: $title, text: include_str!(concat!("../../examples/", $id, ".yaml")), view: $view }
    };
}

pub fn all() -> impl Iterator<Item = &'static Example> {
    QUESTIONS.iter().flat_map(|question| question.examples)
}

pub static QUESTIONS: [Question; 7] = [
    Question {
        topic: ExampleTopic::Cluster,
        text: "Which cluster?",
        system: "Agones policies",
        examples: &[
            example!("weighted-split", "A weighted split", None),
            example!("on-premises-first", "On-premises first, then cloud", None),
            example!("zero-weight", "The weight-0 trap", None),
            example!("outage", "An unreachable region", None),
            example!("surge", "A launch-day rush", Some(View::Failover)),
            example!("guard", "Expectations for CI", None),
            example!("hpa-targets", "Federated HPA targets", None),
        ],
    },
    Question {
        topic: ExampleTopic::Server,
        text: "Which server?",
        system: "Agones allocation",
        examples: &[
            example!("packed-distributed", "Packed against Distributed", None),
            example!("burst", "High-density rooms in a burst", None),
        ],
    },
    Question {
        topic: ExampleTopic::Marks,
        text: "Who is marked or deleted?",
        system: "Agones scale-downs",
        examples: &[
            example!("overflow", "Scale-down with overflow", None),
            example!("scale-down", "Which Ready servers go", Some(View::Fleet)),
            example!("rollout", "A rollout with matches running", None),
            example!("broken-image", "A broken image", None),
        ],
    },
    Question {
        topic: ExampleTopic::Buffer,
        text: "How big a buffer?",
        system: "Agones autoscalers",
        examples: &[
            example!("ramp", "A ramp outruns the buffer", None),
            example!("scheduled-event", "A scheduled event", None),
            example!("launch-day", "Launch day over three regions", None),
        ],
    },
    Question {
        topic: ExampleTopic::Rules,
        text: "What rules does my pod get?",
        system: "KubeBlocks",
        examples: &[
            example!("one-per-zone", "One replica per zone", None),
            example!("widening-merge", "A merge that opens more nodes", None),
            example!("upgrade", "From 0.9 to 1.0: a lost toleration", None),
        ],
    },
    Question {
        topic: ExampleTopic::Fit,
        text: "Will it fit, and survive?",
        system: "kube-scheduler",
        examples: &[
            example!("cpu-runs-out", "CPU runs out", Some(View::Placement)),
            example!("pending-replica", "A Pending replica", Some(View::Placement)),
            example!("update-hangs", "An update that hangs", None),
            example!("change", "A change to a running cluster", None),
            example!("redis-loses-a-zone", "A sharded Redis loses a zone", Some(View::Placement)),
            example!("two-fleets", "Packed beside Distributed", Some(View::Placement)),
            example!("preemption", "A pod evicts another", Some(View::Placement)),
        ],
    },
    Question {
        topic: ExampleTopic::Upgrade,
        text: "Will the node upgrade finish?",
        system: "Drains and budgets",
        examples: &[
            example!("database-blocks", "A database blocks the second node", None),
            example!("surge-node", "A surge node helps", None),
            example!("fleet-holds-nodes", "A Fleet holds its nodes", None),
            example!("scale-down-nodes", "Which nodes could go", Some(View::Drain)),
        ],
    },
];
