//! The forms of a Scenario's `expect` list.

use std::fmt;

use crate::base::{decimal, words};
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

const SHARE: Shape = Shape::Custom(|field, findings| {
    if share(field).is_none() {
        findings.push(field.must("be a share from 0 to 1, or a percentage such as `75%`"));
    }
});

const NAMESPACE: Prop = optional("namespace", &Shape::Text);
const REQUEST: Prop = optional("request", &Shape::Text);
const AT_LEAST: Prop = optional("atLeast", &SHARE);
const AT_MOST: Prop = optional("atMost", &SHARE);

const FORMS: Shape = Shape::Object(
    Keys::Closed,
    &[
        optional(
            "share",
            &Shape::Object(Keys::Closed, &[required("cluster", &Shape::Text), AT_LEAST, AT_MOST, REQUEST, NAMESPACE]),
        ),
        optional("unserved", &Shape::Object(Keys::Closed, &[AT_LEAST, AT_MOST, REQUEST, NAMESPACE])),
        optional("getsServer", &Shape::Object(Keys::Closed, &[REQUEST, NAMESPACE])),
        optional(
            "allReplicasFit",
            &Shape::Object(
                Keys::Closed,
                &[optional("name", &Shape::Text), optional("component", &Shape::Text), NAMESPACE],
            ),
        ),
    ],
);

#[derive(Clone, Debug)]
pub enum Subject {
    Share(String),
    Unserved,
    GetsServer,
    AllReplicasFit { component: Option<String> },
}

/// It must hold for every entry of the Report that its namespace and name admit, and there must be one.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub subject: Subject,
    namespace: Option<String>,
    name: Option<String>,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

fn share(field: &Field) -> Option<f64> {
    let percentage = || Some(decimal::parse(field.str().strip_suffix('%')?.trim())? / 100.0);
    field.number().or_else(percentage).filter(|share| (0.0..=1.0).contains(share))
}

impl Expectation {
    pub fn read(item: &Field, findings: &mut Findings) -> Option<Self> {
        let errors = findings.errors();
        FORMS.check(item, findings);
        let forms: Vec<_> = item.entries().collect();
        let ([(form, field)], true) = (&forms[..], findings.errors() == errors) else {
            if findings.errors() == errors {
                findings.push(item.must("have exactly one of `share`, `unserved`, `getsServer` and `allReplicasFit`"));
            }
            return None;
        };
        let text = |key| field.get(key).if_set(Field::string);
        let subject = match *form {
            "share" => Subject::Share(field.get("cluster").string()),
            "unserved" => Subject::Unserved,
            "getsServer" => Subject::GetsServer,
            _ => Subject::AllReplicasFit { component: text("component") },
        };
        let (at_least, at_most) = (share(&field.get("atLeast")), share(&field.get("atMost")));
        if matches!(subject, Subject::Share(_) | Subject::Unserved) && at_least.or(at_most).is_none() {
            findings.push(field.must("have `atLeast`, `atMost` or both"));
            return None;
        }
        Some(Self {
            subject,
            namespace: text("namespace"),
            name: text("request").or_else(|| text("name")),
            at_least,
            at_most,
        })
    }

    pub fn admits(&self, namespace: &str, name: &str) -> bool {
        self.namespace.as_ref().is_none_or(|wanted| wanted == namespace)
            && self.name.as_ref().is_none_or(|wanted| wanted == name)
    }

    /// Exact odds are exact to about 1e-12, so a bound that is met exactly must not fail on that.
    pub fn bounds_hold(&self, share: f64) -> bool {
        const SLACK: f64 = 1e-11;
        self.at_least.is_none_or(|least| share >= least - SLACK)
            && self.at_most.is_none_or(|most| share <= most + SLACK)
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = match (self.at_least.map(words::precise_percent), self.at_most.map(words::precise_percent)) {
            (Some(least), Some(most)) => format!("{least} to {most}"),
            (Some(least), None) => format!("at least {least}"),
            (None, most) => format!("at most {}", most.unwrap_or_default()),
        };
        let name = self.name.as_deref();
        let requests = name.map_or("requests".to_owned(), |name| format!("{name}'s requests"));
        match &self.subject {
            Subject::Share(cluster) => write!(f, "{} serves {range} of {requests}", words::name(cluster)),
            Subject::Unserved => write!(f, "{range} of {requests} go unserved"),
            Subject::GetsServer => write!(f, "{} gets a server", name.unwrap_or("every request")),
            Subject::AllReplicasFit { component } => match (component, name) {
                (None, None) => write!(f, "all replicas fit"),
                (component, name) => write!(
                    f,
                    "all replicas of {} fit",
                    name.into_iter().chain(component.as_deref()).collect::<Vec<_>>().join("/")
                ),
            },
        }
    }
}
