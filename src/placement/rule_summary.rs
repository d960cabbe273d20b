//! The headline of a workload's rules, apart from where its pods land. It leads with the worst news.

use itertools::Itertools;

use super::report::{Rule, Scheduling};
use super::summary::{REFUSED, rejection};
use crate::answer::{Headline, Observation, Summary, Topic};
use crate::base::words;
use crate::kube::Origin;
use crate::kubeblocks::Merge;

/// Which rules the pods of `entry` get.
pub fn rules_headline(entry: &Scheduling) -> Headline {
    let merge = entry.kubeblocks.as_ref();
    let news = [
        merge.and_then(|merge| Some(rejection(entry, merge.rejected.as_ref()?))),
        entry.refused.then(|| REFUSED.into()),
        widening(entry),
        merge.and_then(|merge| lost_settings(entry, merge)),
    ];
    let is_fine = news.iter().all(Option::is_none);
    let seen = Observation::new(is_fine, if is_fine { rules(entry) } else { Summary::of(news) });
    let question = format!("which rules the pods of {} get", entry.full_name());
    Headline::new(&question, seen.either_way().about(&[Topic::Rules]), &entry.unchecked)
}

fn widening(entry: &Scheduling) -> Option<Summary> {
    let (added, own): (Vec<_>, Vec<_>) = entry.node_terms.iter().partition(|term| term.origin == Origin::DataPlane);
    (!added.is_empty() && !own.is_empty()).then(|| {
        Summary::from("The data plane's node rule opens more nodes, not fewer.")
            .and(["A node has to meet only one of the two rules.".to_owned()])
    })
}

fn lost_settings(entry: &Scheduling, merge: &Merge) -> Option<Summary> {
    let lost = merge.settings.iter().filter(|setting| setting.unused.is_some());
    let names = lost.map(|setting| {
        format!("the {}'s `{}`", setting.origin.label(), setting.field.split('.').next().unwrap_or_default())
    });
    let (names, name) = (words::or(names.unique()), entry.full_name());
    let claim = format!("{name} does not get all of its settings");
    (!names.is_empty()).then(|| {
        Summary::shortest_of(format!("{name} does not get {names}."), &claim, format!("It does not get {names}."))
    })
}

fn rules(entry: &Scheduling) -> Summary {
    let full_name = entry.full_name();
    let name = words::name(&full_name);
    let templates = match &entry.template_rules[..] {
        [] => return rules_of(&format!("Each pod of {name}"), &entry.rules),
        [only] => rules_of(&format!("In {name}, each pod of the template {}", words::code(&only.name)), &only.rules),
        several => {
            format!("In {name}, the pods of {} have rules of their own.", words::count(several.len(), "template"))
                .into()
        }
    };
    Summary::of([Some(templates), entry.has_plain_pods().then(|| rules_of("Each other pod", &entry.rules))])
}

/// `pod` starts the sentence.
fn rules_of(pod: &str, rules: &[Rule]) -> Summary {
    let required = rules.iter().filter(|rule| rule.hard).collect_vec();
    let all = words::count(rules.len(), "rule");
    let (count, named) = match (&required[..], rules) {
        (_, []) => return format!("{pod} has no scheduling rules, so replicas may share a node.").into(),
        ([], [only]) => ("one rule, and it is not required".to_owned(), only),
        ([], _) => return format!("{pod} has {all}, none of them required, so replicas may share a node.").into(),
        ([only], [_]) => ("one rule, and it is required".to_owned(), *only),
        ([only], _) => (format!("{all}, and one is required"), *only),
        _ if required.len() == rules.len() => return format!("{pod} has {all}, all of them required.").into(),
        _ => return format!("{pod} has {all}, {} of them required.", words::number(required.len())).into(),
    };
    let claim = format!("{pod} has {count}");
    Summary::shortest_of(format!("{claim}: {}.", named.text), &claim, format!("That is: {}.", named.text))
}
