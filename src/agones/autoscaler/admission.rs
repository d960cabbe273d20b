//! What Agones' own checks refuse in a FleetAutoscaler. They reach only the blocks in use, and none inside a Schedule.

use rustc_hash::FxHashSet;

use super::policy::{BufferSize, ScalingRule, block_of, entries_of};
use super::schema::AUTOSCALER;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::certificate::is_certificate;
use crate::manifest::Field;

/// A field, and what completes the sentence "It must …".
struct InvalidField<'a> {
    field: Field<'a>,
    demand: String,
}

pub fn check(root: &Field, findings: &mut Findings) {
    let errors = findings.errors();
    AUTOSCALER.check(root, findings);
    if findings.errors() > errors {
        return;
    }
    let mut ids = FxHashSet::default();
    for entry in entries_of(&root.get("spec").get("policy")) {
        let id = entry.get("id");
        if !ids.insert(id.str()) {
            findings.push(id.must("differ from every other entry's, and a missing one counts as `\"\"`"));
        }
        if let Some(InvalidField { field, demand }) = fault(&entry) {
            findings.push(field.must(&demand));
        }
        if entry.get("type").str() == "Schedule"
            && let Some(InvalidField { field, demand }) = fault(&entry.get("schedule").get("policy"))
        {
            let message =
                format!("{} should {demand}. Inside a Schedule, Agones runs it without checking.", field.label());
            findings.add(Code::UncheckedSchedule, &field.site(), message);
        }
    }
}

fn fault<'a>(policy: &Field<'a>) -> Option<InvalidField<'a>> {
    let block = block_of(policy);
    match (policy.get("type").text()?, ScalingRule::read(policy)) {
        (kind, ScalingRule::Missing) => {
            let demand = format!("come with a {} block", words::code(&kind.to_ascii_lowercase()));
            Some(InvalidField { field: policy.get("type"), demand })
        }
        ("Webhook", _) => webhook_fault(block),
        (_, rule) => sizing_fault(&block, &rule),
    }
}

fn sizing_fault<'a>(block: &Field<'a>, rule: &ScalingRule) -> Option<InvalidField<'a>> {
    let mut sizing = rule.sizing()?.clone();
    // Only where nothing is checked does text count as a percentage without its sign.
    if block.get("bufferSize").text().is_some_and(|text| !text.ends_with('%')) {
        sizing.buffer.value = BufferSize::Unreadable;
    }
    let (key, demand) = sizing.fault()?;
    Some(InvalidField { field: block.get(key), demand })
}

fn webhook_fault(webhook: Field) -> Option<InvalidField> {
    let bundle = webhook.get("caBundle");
    if webhook.get("url").is_set() == webhook.get("service").is_set() {
        Some(InvalidField { field: webhook, demand: "have exactly one of `url` and `service`".to_owned() })
    } else if !bundle.str().is_empty() && !is_certificate(bundle.str()) {
        Some(InvalidField { field: bundle, demand: "be a PEM certificate in base64".to_owned() })
    } else {
        None
    }
}
