//! The Scenario: the user's what-ifs, as an ordinary document.
//!
//! Unlike other objects, one with an error is not refused whole. The faulty value is left out, and the rest applies.

mod expect;

use std::sync::Arc;

pub use expect::{Expectation, Subject};

use crate::agones::sets::Scale;
use crate::agones::{allocation, routing};
use crate::base::source::{Identity, Located};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Keys, Shape, optional};
use crate::{federation, kubeblocks, limits};

pub const API_VERSION: &str = "allocsim/v1";

const SPEC: Shape = Shape::Partial(
    Keys::Closed,
    &[
        optional("seed", &Shape::INT64),
        optional("clusters", &routing::WhatIf::CLUSTERS),
        optional("replicas", &Shape::Map(&Shape::COUNT32)),
        optional("kubeblocks", &kubeblocks::WhatIf::SHAPE),
        optional("federation", &federation::WhatIf::SHAPE),
        optional("allow", &Shape::TEXTS),
        optional("expect", &Shape::List(&Shape::Any)),
    ],
    "trials surge requests batchSize",
);

pub const SCENARIO: Shape = Shape::Partial(
    Keys::Closed,
    &[optional("spec", &SPEC), optional("metadata", &Shape::Object(Keys::Open, &[optional("name", &Shape::Text)]))],
    "apiVersion kind",
);

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// None for the defaults, when the input has no Scenario.
    pub id: Option<Arc<Identity>>,
    seed: Option<i64>,
    pub routing: routing::WhatIf,
    pub allocation: allocation::WhatIf,
    pub scale: Scale,
    pub expectations: Vec<Located<Expectation>>,
    pub kubeblocks: kubeblocks::WhatIf,
    pub federation: Option<federation::WhatIf>,
    pub allowed: Vec<Code>,
}

impl Scenario {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        SCENARIO.check(root, findings);
        let spec = root.get("spec");
        let mut amount = |key, least, limit| amount(&spec.get(key), least, limit, findings);
        let routing = routing::WhatIf {
            trials: amount("trials", 0, limits::TRIALS)
                .map_or(routing::WhatIf::default().trials, |trials| trials.value),
            surge: amount("surge", 0, limits::SURGE).filter(|surge| surge.value > 0),
            clusters: routing::WhatIf::read_clusters(&spec.get("clusters")),
            shares_only: false,
        };
        let allocation = allocation::WhatIf {
            requests: amount("requests", 1, limits::REQUESTS),
            batch_size: amount("batchSize", 1, limits::BATCH_SIZE),
        };
        let expect = spec.get("expect");
        if let Some(past) = expect.items().nth(limits::EXPECTATIONS) {
            let message = format!(
                "From here on, expectations are past the limit of {}, and are not checked.",
                limits::EXPECTATIONS
            );
            findings.add(Code::Limit, &past.site(), message);
        }
        let replicas = |field: &Field| Some(field.locate(usize::try_from(i32::try_from(field.int()?).ok()?).ok()?));
        Self {
            id: Some(root.owner.clone()),
            seed: spec.get("seed").int(),
            routing,
            allocation,
            scale: spec.get("replicas").entries().filter_map(|(name, field)| Some((name, replicas(&field)?))).collect(),
            expectations: expect
                .items()
                .take(limits::EXPECTATIONS)
                .filter_map(|field| Some(field.locate(Expectation::read(&field, findings)?)))
                .collect(),
            kubeblocks: kubeblocks::WhatIf::read(&spec.get("kubeblocks")),
            federation: federation::WhatIf::read(&spec.get("federation"), findings),
            allowed: spec.get("allow").items().filter_map(|name| allowed_code(&name, findings)).collect(),
        }
    }

    pub fn name(&self) -> &str {
        self.id.as_ref().map_or("", |id| &id.name)
    }

    /// The default is fixed, so that output repeats.
    pub fn seed(&self) -> i64 {
        self.seed.unwrap_or(1)
    }
}

fn amount(field: &Field, least: i64, limit: i64, findings: &mut Findings) -> Option<Located<usize>> {
    if field.number().is_some_and(|amount| amount > limit as f64) {
        let message =
            format!("{} is past its limit of {}. It is left out.", field.label(), words::number(limit as usize));
        findings.add(Code::Limit, &field.site(), message);
        return None;
    }
    Shape::Int(least, limit).check(field, findings);
    field.int().filter(|&amount| amount >= least).map(|amount| field.locate(amount as usize))
}

fn allowed_code(field: &Field, findings: &mut Findings) -> Option<Code> {
    Code::parse_allowed(field.text()?).map_err(|message| findings.add(Code::InvalidValue, &field.site(), message)).ok()
}
