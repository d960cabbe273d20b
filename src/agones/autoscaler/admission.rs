//! What Agones' own checks refuse in a FleetAutoscaler. They reach only the blocks in use, and none inside a Schedule.

use rustc_hash::FxHashSet;

use super::policy::{BufferSize, Rule, block_of, entries_of};
use super::schema::AUTOSCALER;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::certificate::is_certificate;
use crate::manifest::Field;

/// A field, and what completes the sentence "It must …".
struct Fault<'a> {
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
        if let Some(Fault { field, demand }) = fault(&entry) {
            findings.push(field.must(&demand));
        }
        if entry.get("type").str() == "Schedule"
            && let Some(Fault { field, demand }) = fault(&entry.get("schedule").get("policy"))
        {
            let message =
                format!("{} should {demand}. Inside a Schedule, Agones runs it without checking.", field.label());
            findings.add(Code::UncheckedSchedule, &field.site(), message);
        }
    }
}

fn fault<'a>(policy: &Field<'a>) -> Option<Fault<'a>> {
    let block = block_of(policy);
    match (policy.get("type").text()?, Rule::read(policy)) {
        (kind, Rule::Missing) => {
            let demand = format!("come with a {} block", words::code(&kind.to_ascii_lowercase()));
            Some(Fault { field: policy.get("type"), demand })
        }
        ("Webhook", _) => webhook_fault(block),
        (_, rule) => sizing_fault(&block, &rule),
    }
}

fn sizing_fault<'a>(block: &Field<'a>, rule: &Rule) -> Option<Fault<'a>> {
    let sizing = rule.sizing()?;
    let [min_key, max_key] = sizing.keys();
    let [min, max] = [sizing.min.value, sizing.max.value];
    let has_sign = block.get("bufferSize").str().ends_with('%');
    let (key, demand) = match sizing.buffer.value {
        _ if min > max => (min_key, format!("not be above `{max_key}`")),
        BufferSize::Number(..1) => ("bufferSize", "be at least 1".to_owned()),
        BufferSize::Number(size) if size > max => ("bufferSize", format!("not be above `{max_key}`")),
        BufferSize::Number(size) if size > min && min > 0 => (min_key, "be 0, or at least `bufferSize`".to_owned()),
        BufferSize::Number(_) => return None,
        BufferSize::Percent(1..) if has_sign && min > 0 => return None,
        BufferSize::Percent(1..) if has_sign => (min_key, "be at least 1 when `bufferSize` is a percentage".to_owned()),
        _ => ("bufferSize", "be a number without quotes, or a whole percentage from `1%` to `99%`".to_owned()),
    };
    Some(Fault { field: block.get(key), demand })
}

fn webhook_fault(webhook: Field) -> Option<Fault> {
    let bundle = webhook.get("caBundle");
    if webhook.get("url").is_set() == webhook.get("service").is_set() {
        Some(Fault { field: webhook, demand: "have exactly one of `url` and `service`".to_owned() })
    } else if !bundle.str().is_empty() && !is_certificate(bundle.str()) {
        Some(Fault { field: bundle, demand: "be a PEM certificate in base64".to_owned() })
    } else {
        None
    }
}
