//! The headline of a workload's rules, apart from where its pods land. It leads with the worst news.

use itertools::Itertools;

use super::report::{Rule, Scheduling};
use super::summary::REFUSED;
use crate::answer::{Headline, Observation, Topic};
use crate::base::words;
use crate::kube::Origin;
use crate::kubeblocks::Merge;

/// At most two sentences.
pub fn rules_headline(entry: &Scheduling) -> Headline {
    let merge = entry.kubeblocks.as_ref();
    let news = [
        merge.and_then(|merge| merge.rejected.clone()),
        entry.refused.then(|| REFUSED.to_owned()),
        widening(entry),
        merge.and_then(|merge| lost_settings(entry, merge)),
    ];
    let news = news.into_iter().flatten().take(2).join(" ");
    let seen = Observation::new(news.is_empty(), if news.is_empty() { rules(entry) } else { news });
    let question = format!("which rules the pods of {} get", entry.full_name());
    Headline::new(&question, seen.either_way().about(&[Topic::Rules]), &entry.unchecked)
}

fn widening(entry: &Scheduling) -> Option<String> {
    let (added, own): (Vec<_>, Vec<_>) = entry.node_terms.iter().partition(|term| term.origin == Origin::DataPlane);
    (!added.is_empty() && !own.is_empty()).then(|| {
        "The data plane's node rule opens more nodes, not fewer: a node has to meet only one of the two.".to_owned()
    })
}

fn lost_settings(entry: &Scheduling, merge: &Merge) -> Option<String> {
    let lost = merge.settings.iter().filter(|setting| setting.unused.is_some());
    let names = lost.map(|setting| {
        format!("the {}'s `{}`", setting.origin.label(), setting.field.split('.').next().unwrap_or_default())
    });
    let names = words::or(names.unique());
    (!names.is_empty()).then(|| format!("{} does not get {names}.", entry.full_name()))
}

fn rules(entry: &Scheduling) -> String {
    let full_name = entry.full_name();
    let name = words::name(&full_name);
    let templates = match &entry.template_rules[..] {
        [] => return format!("Each pod of {name} has {}.", in_short(&entry.rules)),
        [only] => {
            format!("In {name}, each pod of the template {} has {}.", words::code(&only.name), in_short(&only.rules))
        }
        several => {
            format!("In {name}, the pods of {} have rules of their own.", words::count(several.len(), "template"))
        }
    };
    let others = entry.has_plain_pods().then(|| format!(" Each other pod has {}.", in_short(&entry.rules)));
    templates + &others.unwrap_or_default()
}

/// It completes "Each pod has …".
fn in_short(rules: &[Rule]) -> String {
    let required = rules.iter().filter(|rule| rule.hard).collect_vec();
    let all = words::count(rules.len(), "rule");
    match (&required[..], rules) {
        (_, []) => "no scheduling rules, so replicas may share a node".to_owned(),
        ([], [only]) => format!("one rule, and it is not required: {}", only.text),
        ([], _) => format!("{all}, and none is required, so replicas may share a node"),
        ([only], [_]) => format!("one rule, and it is required: {}", only.text),
        ([only], _) => format!("{all}, and one is required: {}", only.text),
        ([first, others @ ..], rules) => {
            let which = if required.len() == rules.len() { "all".to_owned() } else { words::number(required.len()) };
            format!("{all}, {which} of them required: {}, and {} more", first.text, others.len())
        }
    }
}
