//! A Node's taints.

use std::fmt;
use std::sync::LazyLock;

use super::meta;
use crate::base::words;
use crate::manifest::{Field, Keys, Shape, optional, required};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaintEffect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl TaintEffect {
    const ALL: [Self; 3] = [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute];
    pub const NAMES: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: TaintEffect,
}

impl Taint {
    pub const SHAPE: Shape = Shape::Partial(
        Keys::Known,
        &[
            required("key", &Shape::Text).about("The taint's name."),
            optional("value", &Shape::Text).about("The value that a toleration with `Equal` must have."),
            required("effect", &Shape::OneOf(&TaintEffect::NAMES))
                .about("Whether pods without a toleration are kept off, discouraged or evicted."),
        ],
        "timeAdded",
    );

    pub fn read(field: &Field) -> Option<Self> {
        Some(Self {
            key: field.get("key").text()?.to_owned(),
            value: field.get("value").string(),
            effect: TaintEffect::named(field.get("effect").str())?,
        })
    }

    /// From kubectl's syntax, `key=value:Effect`, or why it is no taint.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let (pair, effect) = typed.trim().rsplit_once(':').ok_or("Write it as `key=value:NoSchedule`.")?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let Some(problem) = meta::label_problem(key, value) {
            return Err(problem);
        }
        let unknown = || format!("The effect is {}.", words::or(TaintEffect::NAMES.map(words::code)));
        Ok(Self {
            key: key.to_owned(),
            value: value.to_owned(),
            effect: TaintEffect::named(effect).ok_or_else(unknown)?,
        })
    }

    /// The taint that stands for `spec.unschedulable`.
    pub fn cordon() -> Self {
        Self {
            key: "node.kubernetes.io/unschedulable".to_owned(),
            value: String::new(),
            effect: TaintEffect::NoSchedule,
        }
    }

    /// The taints of a node that no longer answers.
    pub fn unreachable() -> [Self; 2] {
        [TaintEffect::NoSchedule, TaintEffect::NoExecute].map(|effect| Self {
            key: UNREACHABLE.to_owned(),
            value: String::new(),
            effect,
        })
    }

    /// Those for which the API server gives a pod five minutes, unless the pod says otherwise.
    pub fn briefly_tolerated() -> &'static [Self; 2] {
        static TAINTS: LazyLock<[Taint; 2]> = LazyLock::new(|| {
            let taint = |key: &str| Taint { key: key.to_owned(), value: String::new(), effect: TaintEffect::NoExecute };
            ["node.kubernetes.io/not-ready", UNREACHABLE].map(taint)
        });
        &TAINTS
    }

    /// Whether the two differ at most in their values.
    pub fn is_like(&self, other: &Self) -> bool {
        self.effect == other.effect && self.key == other.key
    }

    /// Whether it is one of those that Kubernetes itself sets and clears, such as a cordon's.
    pub fn is_built_in(&self) -> bool {
        self.key.starts_with("node.kubernetes.io/")
    }

    pub fn is_hard(&self) -> bool {
        self.effect != TaintEffect::PreferNoSchedule
    }
}

/// In kubectl's syntax.
impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{}", self.key, self.value, self.effect.as_str())
    }
}
