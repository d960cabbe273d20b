//! A workload's rules and placement as text, as tables and in a diff.

use rustc_hash::FxHashSet;

use super::impact::Impact;
use super::report::{DomainLoss, LossOf, PlacedNode, Placement, Rule, Scheduling, Update};
use super::summary;
use super::{loss_summary, overview, trouble};
use crate::answer::{Answer, Cell, FactValue, Facts, Harm, Headline, Observation, Outline, Row, Table, Titled, Topic};
use crate::base::{Ordered, words};
use crate::kube::{EXPORT, wording};
use crate::kubeblocks::{Merge, Setting};

/// Of more workloads than [`overview::MANY`], only this many of those in trouble are shown in full.
const DETAILED: usize = 5;

/// What to say beside a placement.
pub const ONE_OF_MANY: &str = "Among equally good nodes the scheduler draws one, so this is one possible placement.";

impl Titled for Scheduling {
    fn title(&self) -> String {
        format!("Pods of {} {}/{}", self.kind, self.namespace, self.full_name())
    }
}

pub(super) fn outline(section: &[Scheduling], outline: &mut Outline) {
    let (mut shown, free): (Vec<_>, Vec<_>) = section.iter().partition(|entry| entry.is_of_interest());
    let placed = shown.iter().filter(|entry| entry.placement.is_some()).count();
    let impact =
        section.iter().any(|entry| entry.is_changed || entry.predates_change).then(|| Impact::of(shown.clone()));
    if let Some(impact) = &impact {
        shown.clone_from(&impact.affected);
    } else if shown.len() > overview::MANY || placed > 1 {
        outline.answer("Workloads".to_owned(), overview::headline(&shown));
        outline.text(overview::nodes_to_add(&shown).and_then(summary::copies));
    }
    if shown.len() > overview::MANY {
        overview::sort(&mut shown, |entry| entry);
        outline.table(overview::table(&shown));
        shown.retain(|entry| overview::is_in_trouble(entry));
        shown.truncate(DETAILED);
    }
    let mut versions_told = FxHashSet::default();
    for entry in &shown {
        // Of several that are only placed, those that are fine need no tables.
        if placed > 1 && impact.is_none() && entry.kubeblocks.is_none() && !overview::is_in_trouble(entry) {
            outline.answer(entry.title(), entry.headline());
            continue;
        }
        let version = entry.kubeblocks.as_ref().map(Merge::version_summary);
        outline_one(entry, version.filter(|version| versions_told.insert(version.clone())), outline);
    }
    if placed == 0 && shown.iter().any(|entry| entry.gets_pods() && entry.kind != "Fleet") {
        outline.text(format!("To see where the pods land, add an export of the cluster: `{EXPORT}`."));
    }
    let has_choice = |placement: &Placement| placement.feasible.len() > 1;
    if shown.iter().filter_map(|entry| entry.placement.as_ref()).any(has_choice) {
        outline.text(ONE_OF_MANY.to_owned());
    }
    if let Some(impact) = impact {
        outline.text(impact.rest());
        outline.titled_table(Impact::TROUBLED_BEFORE, overview::table(&impact.troubled_before));
    }
    if !free.is_empty() {
        let names = words::and(free.iter().map(|entry| format!("{} {}", entry.kind, entry.name)));
        outline.heading("Pods without rules");
        outline.text(format!("The pods of {names} have no scheduling rules, and are not placed on any Nodes."));
    }
}

fn outline_one(entry: &Scheduling, version: Option<String>, outline: &mut Outline) {
    outline.answer(entry.title(), entry.headline());
    outline.text(entry.placement.as_ref().and_then(|placement| summary::copies(placement.nodes_to_add.as_ref()?)));
    for PendingReason { reason, event } in stops(entry) {
        outline.text(reason.to_owned());
        outline.text(event.map(|event| format!("Kubernetes says: {event}")));
    }
    outline.text(request(entry));
    outline.text(version);
    if let Some(merge) = &entry.kubeblocks {
        outline.table(settings(merge));
    }
    outline.table(rules(entry));
    if entry.kubeblocks.is_some() && !entry.yaml.is_empty() {
        outline.yaml(entry.yaml.clone());
    }
    if let Some(nodes) = &entry.placement {
        outline.table(placement(nodes));
        outline.text(update_note(entry));
        outline.table(losses(entry, nodes));
        outline.text(loss_note(entry));
    }
}

/// What an update does, unless it hangs: that is among the [`stops`].
pub fn update_note(entry: &Scheduling) -> Option<String> {
    let update = entry.update.as_ref().filter(|update| !update.hangs)?;
    let seen = Observation::new(true, &*update.summary).about(&[Topic::Update]);
    Some(Headline::new("whether an update completes", seen, &entry.unchecked).text)
}

/// Why some pod finds no node.
pub struct PendingReason<'a> {
    /// In our words.
    pub reason: &'a str,
    /// In those of the scheduler, or of the API server.
    pub event: Option<&'a str>,
}

/// For a Pending replica, for a displaced one, and for an update.
pub fn stops(entry: &Scheduling) -> Vec<PendingReason<'_>> {
    let Some(placement) = &entry.placement else { return Vec::new() };
    let is_hung = entry.started_update().is_some_and(|update| update.hangs);
    let pending = (placement.pending_reason.as_ref().filter(|_| !is_hung), &placement.event);
    let displaced = placement.after_loss.iter().map(|loss| (loss.reason.as_ref(), &loss.event));
    let is_news = |update: &&Update| update.hangs && (update.is_applied || placement.pending == 0);
    let update = entry.update.iter().filter(is_news).map(|update| (Some(&update.summary), &update.event));
    let all = [pending].into_iter().chain(displaced).chain(update);
    all.filter_map(|(reason, event)| Some(PendingReason { reason: reason?, event: event.as_deref() })).collect()
}

fn amounts(entry: &Scheduling) -> String {
    wording::amounts(entry.requests.iter().map(|(name, amount)| (name, amount.0)))
}

/// "Each pod requests 500m CPU."
pub fn request(entry: &Scheduling) -> Option<String> {
    let bound = if entry.kubeblocks.is_some() { "at least " } else { "" };
    let sidecar = if entry.kind == "Fleet" { ", with Agones' sidecar" } else { "" };
    (!entry.requests.is_empty()).then(|| format!("Each pod requests {bound}{}{sidecar}.", amounts(entry)))
}

pub(super) fn facts(entry: &Scheduling, facts: &mut Facts) {
    if entry.placement.is_none() {
        facts.add("replicas", FactValue::Text(words::number(entry.replicas)));
    }
    if !entry.requests.is_empty() {
        facts.add("each pod's request", FactValue::Text(amounts(entry).replace('`', "")));
    }
    if !entry.is_of_interest() {
        return;
    }
    let pods = if entry.is_rejected() {
        "not created"
    } else if entry.refused {
        "refused"
    } else {
        "accepted"
    };
    facts.rate("pods", FactValue::Text(pods.to_owned()), Harm::Loss, (!entry.gets_pods()).into());
    for rule in &entry.rules {
        facts.add(&rule.text, FactValue::Present(format!("rule from the {}", rule.origin.label())));
    }
    for template in &entry.template_rules {
        for rule in &template.rules {
            let origin = FactValue::Present(format!("rule from the {}", rule.origin.label()));
            facts.add(format!("template {}: {}", template.name, rule.text), origin);
        }
    }
    // Its placement is only what would follow once the Cluster is mended.
    if entry.is_rejected() {
        return;
    }
    if let Some(placement) = &entry.placement {
        placement_facts(entry, placement, facts);
    }
    if let Some(update) = &entry.update {
        let (value, harm) = match (update.hangs, update.is_applied) {
            (false, _) => ("completes", 0.0),
            (true, false) => ("can hang", 1.0),
            (true, true) => ("starts, and hangs", 2.0),
        };
        facts.rate("an update", FactValue::Text(value.to_owned()), Harm::Error, harm);
        if entry.replicas > 1 {
            let running = FactValue::Text(if update.has_downtime { "no replica" } else { "some replicas" }.to_owned());
            facts.rate("kept running by an update", running, Harm::Strain, update.has_downtime.into());
        }
    }
}

fn placement_facts(entry: &Scheduling, placement: &Placement, facts: &mut Facts) {
    let of_all =
        |replicas: usize| FactValue::Text(format!("{} of {}", words::number(replicas), words::number(entry.replicas)));
    let in_this_run = placement.schedulable.saturating_sub(placement.waiting_after_renewal());
    // Which workload is short in the run that is shown depends on the order of the documents. The worst run does not.
    let luck = placement.luck.as_ref().filter(|_| placement.after_loss.is_none());
    let fitting = luck.map_or(in_this_run, |luck| luck.fewest.min(in_this_run));
    let short = placement.schedulable + placement.pending - fitting;
    let aspect = "replicas that fit";
    facts.rate(aspect, of_all(fitting), Harm::Loss, short as f64);
    if fitting > 0 {
        facts.rely_on(aspect);
    }
    // Beside running Pods, those are the nodes for whichever pod comes next, and say nothing of the workload.
    if placement.own_pods == 0 && placement.renewal.is_none() {
        let feasible = placement.feasible.len() + placement.more_feasible;
        let nodes = if placement.more_feasible > 0 {
            FactValue::Text(words::number(feasible))
        } else {
            FactValue::Set(placement.feasible.clone())
        };
        facts.rate("feasible nodes", nodes, Harm::Strain, -(feasible as f64));
    }
    if entry.goes_down() {
        facts.rate("Ready replicas", FactValue::Text("none".to_owned()), Harm::Outage, 1.0);
    }
    if placement.surplus > 0 {
        facts.rate("a scale-down", FactValue::Text("stalls".to_owned()), Harm::Error, 1.0);
    }
    if placement.stopped > 0 {
        let pods = FactValue::Text(words::number(placement.stopped));
        facts.rate("running Pods that go for good", pods, Harm::Loss, placement.stopped as f64);
    }
    if !placement.preempted.is_empty() {
        let pods = placement.preempted.len();
        facts.rate("pods that it evicts", FactValue::Text(words::number(pods)), Harm::Warning, pods as f64);
    }
    if placement.added_nodes > 0 {
        facts.add("nodes that a pool adds", FactValue::Text(words::number(placement.added_nodes)));
    }
    if placement.not_ready > 0 {
        facts.add("replicas that are not Ready", FactValue::Text(words::number(placement.not_ready)));
    }
    if let Some(maximum) = &placement.at_maximum {
        let fits = FactValue::Text(if maximum.limit.is_some() { "does not fit" } else { "fits" }.to_owned());
        facts.rate("its autoscaler's maximum", fits, Harm::Strain, maximum.limit.is_some().into());
    }
    if placement.after_loss.is_some() {
        let waiting = placement.waiting_after_loss() + placement.held_after_loss();
        facts.rate("replicas that wait after the loss", of_all(waiting), Harm::Loss, waiting as f64);
        if trouble::has_failed(entry, placement) {
            facts.rate("replicas that run through the loss", FactValue::Text("too few".to_owned()), Harm::Outage, 1.0);
        }
    }
    if let Some(copies) = &placement.nodes_to_add {
        let advice = if copies.iter().all(|copies| copies.count == 0) {
            "none would help".to_owned()
        } else {
            summary::more_nodes(copies)
        };
        facts.add("nodes to add", FactValue::Text(advice));
    }
    // Any edit moves these numbers for every other workload, so only what they come to is compared.
    if let Some(headroom) = &placement.headroom {
        // It is not rated, since a rule that keeps replicas apart takes that room on purpose.
        let has_room = if headroom.replicas == 0 { "no" } else { "yes" };
        facts.add("room for another replica", FactValue::Text(has_room.to_owned()));
    }
    survivor_facts(entry, placement, facts);
}

fn survivor_facts(entry: &Scheduling, placement: &Placement, facts: &mut Facts) {
    let may_vote = loss_summary::may_vote(entry);
    let mut rate = |aspect: String, left: usize, of: usize| {
        let (left, harm) = match left {
            0 => ("no replica", 2.0),
            // Without a vote, a further replica must never make it worse.
            1 if !may_vote => ("one replica", 1.0),
            _ if !may_vote => ("several replicas", 0.0),
            _ if left > of / 2 => ("a majority", 0.0),
            _ => ("half or fewer", 1.0),
        };
        facts.rate(aspect, FactValue::Text(left.to_owned()), Harm::Strain, harm);
    };
    for of in [LossOf::Zone, LossOf::Node] {
        let survivors = placement.survivors_of(of);
        if let Some(running) = survivors.map(|own| own.running).or((entry.replicas == 0).then_some(0)) {
            rate(format!("left by the worst loss of a {}", of.as_str()), running, entry.replicas);
        }
        if let Some(assured) = survivors.and_then(|own| own.assured) {
            let fewest = entry.min_replicas.unwrap_or(entry.replicas);
            rate(format!("sure to be left by the loss of a {}", of.as_str()), assured, fewest);
        }
    }
}

/// Its rules in plain words. Where instance templates have their own, each row says whose it is.
pub fn rules(entry: &Scheduling) -> Table {
    let row = |pods: Option<&str>, rule: &Rule| Row {
        location: rule.location.clone(),
        cells: pods
            .map(Cell::text)
            .into_iter()
            .chain([Cell::prose(&rule.text), Cell::text(rule.origin.label())])
            .collect(),
    };
    if entry.template_rules.is_empty() {
        return Table::new(["Rule", "From"], entry.rules.iter().map(|rule| row(None, rule)).collect());
    }
    let templates = entry.template_rules.iter().map(|own| (format!("template {}", own.name), &own.rules));
    let mut rows = Vec::new();
    for (pods, rules) in templates.chain(entry.has_plain_pods().then(|| ("the others".to_owned(), &entry.rules))) {
        rows.extend(rules.iter().map(|rule| row(Some(&pods), rule)));
        if rules.is_empty() {
            rows.push(Row::new([&*pods, "none", ""].map(Cell::text).into()));
        }
    }
    Table::new(["Pods", "Rule", "From"], rows)
}

/// Each KubeBlocks setting, and whether it is used.
pub fn settings(merge: &Merge) -> Table {
    let row = |setting: &Setting| {
        let used = Cell::check(setting.unused.is_none(), setting.unused.as_deref().unwrap_or("used"));
        Row::at(
            &setting.location,
            vec![Cell::text(&setting.field), Cell::text(setting.origin.label()), Cell::text(&setting.value), used],
        )
    };
    Table::new(["Setting", "Layer", "Value", "Effect"], merge.settings.iter().map(row).collect())
}

/// Each node, and the replicas that it gets.
fn placement(placement: &Placement) -> Table {
    let row = |node: &PlacedNode| {
        let feasible = Cell::text(if node.feasible { "may go here" } else { "ruled out" });
        let zone = node.zone.as_deref().unwrap_or_default();
        Row::new(vec![
            Cell::text(&node.name),
            Cell::text(zone),
            feasible,
            Cell::number(words::number(node.replicas.len())),
        ])
    };
    let is_long = placement.nodes.len() > Outline::ROWS;
    let nodes = placement.nodes.iter().ordered_by_key(|node| is_long && node.replicas.is_empty());
    let which = if placement.own_pods > 0 { "Next replica" } else { "First replica" };
    let table = Table::new(["Node", "Zone", which, "Replicas"], nodes.map(row).collect());
    Table { total: table.total + placement.more_nodes, ..table }
}

/// Zones, and then nodes. Those whose loss comes to the same share a row.
pub fn losses(entry: &Scheduling, placement: &Placement) -> Table {
    let may_vote = loss_summary::may_vote(entry);
    let outcome = |loss: &DomainLoss| (loss.of, loss.running, loss.moved, loss.limit.clone(), loss.made_room.clause());
    let row = |alike: &[DomainLoss]| {
        let loss = &alike[0];
        let mut cells = vec![Cell::text(lost_names(alike)), Cell::number(words::number(loss.running))];
        if may_vote {
            cells.push(Cell::check(loss.keeps_majority, if loss.keeps_majority { "kept" } else { "lost" }));
        }
        let waits = match &loss.limit {
            Some(limit) => format!("{}: {limit}", words::number(loss.waiting)),
            None => "0".to_owned(),
        };
        let moves = match loss.made_room.clause() {
            how if how.is_empty() => Cell::number(words::number(loss.moved)),
            how => Cell::text(words::number(loss.moved) + &how),
        };
        cells.extend([moves, Cell::prose(&waits)]);
        Row::new(cells)
    };
    let rows = placement.losses.as_deref().unwrap_or_default().chunk_by(|a, b| outcome(a) == outcome(b)).map(row);
    let first = if placement.after_loss.is_some() { "If this is lost too" } else { "If this is lost" };
    let columns = [first, "Keep running"].into_iter().chain(may_vote.then_some("Majority")).chain(["Move", "Wait"]);
    Table::new(columns, rows.collect())
}

/// "zone a, b or c", or of many "any of 12 nodes, such as a".
fn lost_names(alike: &[DomainLoss]) -> String {
    let [first, others @ ..] = alike else { return String::new() };
    let fit_in_a_cell = alike.len() <= 4 && alike.iter().all(|loss| loss.name.len() <= 20);
    if others.is_empty() || fit_in_a_cell {
        words::or([first.of.named(&first.name)].into_iter().chain(others.iter().map(|other| other.name.clone())))
    } else {
        format!("any of {}, such as {}", words::count(alike.len(), first.of.as_str()), first.name)
    }
}

/// What a real cluster does differently when it loses nodes.
pub fn loss_note(entry: &Scheduling) -> Option<String> {
    let placement = entry.placement.as_ref()?;
    let losses = placement.losses.as_deref().unwrap_or_default();
    if losses.is_empty() && placement.after_loss.as_ref().is_none_or(|loss| loss.displaced == 0) {
        return None;
    }
    let by_kind = match entry.kind.as_str() {
        "StatefulSet" | "Cluster" | "InstanceSet" => Some("A replica moves only once its old pod is force-deleted."),
        "Fleet" => Some("A server that moves is a new one: its match has ended."),
        _ => None,
    };
    let mut notes = Vec::from_iter(by_kind);
    if entry.tolerations.iter().any(|own| own.key.is_empty() && own.effect.is_empty()) {
        notes.push("It tolerates every taint, so a replica can land on a lost node.");
    }
    if losses.iter().any(|loss| loss.may_be_preempted) {
        notes.push("Displaced pods of a higher priority can evict its replicas elsewhere.");
    }
    (!notes.is_empty()).then(|| notes.join(" "))
}
