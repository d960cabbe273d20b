//! A Fleet's next sync in words.

use super::report::Deletion;
use super::rollouts::changed_fields;
use crate::agones::autoscaler::PolicyAnswer;
use crate::agones::fleet::controller::Resize;
use crate::agones::fleet::{Family, GameServerSet, Scale};
use crate::answer::Summary;
use crate::base::words;

pub fn of(family: &Family, sets: &[GameServerSet], deletions: &[Deletion], postponed: usize, scale: &Scale) -> Summary {
    let size = Some(size(family, scale));
    let deleted = deleted(family, deletions, postponed);
    // Named deletions are the news. "That deletes" needs the size before it.
    let news = if family.is_counted { [deleted, size] } else { [size, deleted] };
    Summary::of([rollout(family, sets)].into_iter().chain(news)).and(spared(family))
}

fn size(family: &Family, scale: &Scale) -> Summary {
    let name = &family.fleet.id.name;
    let replicas = words::count(family.replicas, "replica");
    let is_what_if = scale.of(&family.fleet.id).is_some();
    let Some(scaler) = &family.scaler else {
        return format!("{name} has {replicas}{}, and no autoscaler.", if is_what_if { " by a what-if" } else { "" })
            .into();
    };
    let reason = scaler.decision.describe(scaler.autoscaler);
    match scaler.decision.answer {
        PolicyAnswer::Scales(_) if is_what_if => Summary::from(format!("A what-if sets {name} to {replicas}."))
            .and([format!("Its autoscaler would overwrite that: {reason}.")]),
        PolicyAnswer::Scales(_) => Summary::because(&format!("The autoscaler asks for {replicas}"), &reason),
        PolicyAnswer::Unknown => format!("{name} stays at {replicas}.").into(),
        PolicyAnswer::Fails(_) => Summary::because(&format!("The autoscaler leaves {name} at {replicas}"), &reason),
    }
}

fn rollout(family: &Family, sets: &[GameServerSet]) -> Option<Summary> {
    let old = |size: fn(&Resize) -> i64| family.old.iter().map(size).sum::<i64>();
    let steps = format!(
        "old build {}, and the new one {}",
        words::change(old(|set| set.before.spec), old(|set| set.spec)),
        words::change(family.active.before.spec, family.active.spec)
    );
    if let Some(replaced) = family.replaced_set(sets) {
        let fields = changed_fields(&replaced.template.changes_to(&family.fleet.template));
        Some(Summary::from(format!("A rollout starts, because of {fields}.")).and([format!("The {steps}.")]))
    } else if family.is_rolling() {
        Some(Summary::from("A rollout is under way.").and([format!("The {steps}.")]))
    } else {
        let left = old(|set| set.before.live);
        (left > 0).then(|| format!("The rollout waits for {} to end.", words::amount(left, "old server")).into())
    }
}

fn deleted(family: &Family, deletions: &[Deletion], postponed: usize) -> Option<Summary> {
    if !family.is_counted {
        let surplus = |(_, set): (_, &Resize)| {
            (set.before.live - set.spec.max(set.before.allocated + set.before.reserved)).max(0)
        };
        let surplus: i64 = family.resizes().into_iter().map(surplus).sum();
        return (surplus > 0).then(|| format!("That deletes {}.", words::amount(surplus, "free server")).into());
    }
    let first = deletions.first()?;
    let later = (postponed > 0).then(|| format!("Later syncs delete {} more.", words::number(postponed)));
    let now = match deletions.len() {
        count @ 5.. => format!("This sync deletes {}, starting with {}.", words::count(count, "server"), first.name),
        _ => format!("This sync deletes {}.", words::and(deletions.iter().map(|deletion| &deletion.name))),
    };
    Some(Summary::from(now).and(later))
}

fn spared(family: &Family) -> Option<String> {
    let allocated = family.total(|set| set.allocated);
    let servers = words::amount(allocated, "Allocated server");
    (allocated > family.replicas as i64).then(|| format!("It keeps its {servers} until the matches end."))
}

pub fn basis(family: &Family, sets: &[GameServerSet]) -> String {
    let has_status = family.resizes().iter().any(|(at, _)| at.is_some_and(|at| sets[at].group.reported.is_some()));
    match (family.is_counted, has_status) {
        (true, _) => "Counted from the pasted GameServers.",
        (false, true) => "Taken from the pasted `status`.",
        (false, false) => "With no GameServers or `status` pasted, the Fleet is taken to be idle.",
    }
    .to_owned()
}
