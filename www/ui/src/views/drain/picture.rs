//! The nodes in their order with their pods, and what each budget allows.

use allocsim::Report;
use allocsim::drain::{DrainOutcome, DrainPlan};
use allocsim::workbench::features::drain::{
    Allowance, DrainControl, DrainPicture, DrainStage, NodeCard, NodeTurn, PodChip, PodFate, Pods,
};
use allocsim::workbench::{Edit, Titled, words};
use allocsim_model::Palette;
use yew::prelude::*;

use crate::views::placement::{look, usage};
use crate::widgets::marks::{length, rect};
use crate::widgets::{Button, OnUse};

pub struct DrainPainter<'a> {
    pub report: &'a Report,
    pub plan: DrainPlan,
    pub palette: &'a Palette,
    /// Gets a step.
    pub go: &'a Callback<usize>,
}

/// How a node looks: its class, its word, and its sign on a tile.
struct NodeLook(Option<&'static str>, &'static str, &'static str);

impl DrainPainter<'_> {
    pub fn paint(&self, picture: &DrainPicture) -> Html {
        let has_sidebar = !picture.budgets.is_empty() && picture.tiles.is_empty();
        let hint = if self.plan.is_upgrade() { "Click a node to see its turn." } else { "Click a node to drain it." };
        html! {
            <div class={classes!("drains", has_sidebar.then_some("with-budgets"))}>
                <div class="drained-nodes">
                    if !picture.tiles.is_empty() {
                        <div class="squares">{for picture.tiles.iter().map(|node| self.tile(node))}</div>
                    }
                    if !picture.cards.is_empty() {
                        <div class="hosts">{for picture.cards.iter().map(|card| self.card(card))}</div>
                    }
                    if !picture.pending.listed.is_empty() {
                        <div class="pending"><h3>{"Pending"}</h3>{self.pods(&picture.pending)}</div>
                    }
                    <p class="note">
                        if !picture.tiles.is_empty() {
                            {"Each square is a node: ✓ drains, … leaves pods waiting, × is blocked. "}
                        }
                        if picture.more_tiles > 0 {
                            {format!("Not drawn: {}. ", words::count(picture.more_tiles, "node"))}
                        }
                        {hint}
                    </p>
                </div>
                if !picture.budgets.is_empty() {
                    <div class="allowances">
                        {for picture.budgets.iter().map(allowance)}
                        if picture.more_budgets > 0 {
                            <p class="note">{format!("and {}", words::count(picture.more_budgets, "more budget"))}</p>
                        }
                    </div>
                }
            </div>
        }
    }

    fn look(&self, node: &NodeTurn) -> NodeLook {
        let outcome = node.turn.and_then(|turn| self.report.drains.get(turn)).map(|drain| drain.outcome);
        let is_alone = self.plan == DrainPlan::Alone;
        match (node.stage, outcome) {
            (DrainStage::Deleted, _) => NodeLook(Some("deleted"), "deleted", "✓"),
            (DrainStage::Added, _) => NodeLook(Some("added"), "new", ""),
            (DrainStage::Draining, _) => NodeLook(Some("draining"), "draining", "•"),
            (DrainStage::Over, Some(DrainOutcome::Blocked)) => NodeLook(Some("blocked"), "blocked", "×"),
            (DrainStage::Over, Some(DrainOutcome::LeavesWaiting)) => NodeLook(Some("waits"), "pods wait", "…"),
            (DrainStage::Over, _) => NodeLook(Some("drained"), if is_alone { "drains" } else { "drained" }, "✓"),
            (DrainStage::Untouched, _) => NodeLook(None, "", ""),
        }
    }

    /// What a click on the node does, and that in words.
    fn click(&self, node: &NodeTurn) -> Option<(OnUse, String)> {
        let name = node.name.clone();
        let is_drained = !(self.plan == DrainPlan::Drain && node.turn.is_some());
        Some(match node.step.filter(|_| self.plan.is_upgrade()) {
            Some(step) => (OnUse::Call(self.go.reform(move |()| step)), format!("Show the turn of {name}")),
            None if node.stage == DrainStage::Added && self.plan.is_upgrade() => return None,
            None => {
                let label = format!("{} {name}", if is_drained { "Drain" } else { "Do not drain" });
                (OnUse::Edit(Edit::Drain(DrainControl::Node { name, is_drained })), label)
            }
        })
    }

    fn tile(&self, node: &NodeTurn) -> Html {
        let NodeLook(class, word, sign) = self.look(node);
        html! {
            if let Some((does, label)) = self.click(node) {
                <Button class={classes!("square", class)} {does}
                    label={if word.is_empty() { label } else { format!("{label} ({word})") }}>{sign}</Button>
            }
        }
    }

    fn card(&self, NodeCard { node, zone, usage: used, pods }: &NodeCard) -> Html {
        let NodeLook(class, word, _) = self.look(node);
        let turn = node
            .turn
            .filter(|_| self.plan != DrainPlan::Alone)
            .map(|turn| html! { <span class="turn">{turn + 1}</span> });
        html! {
            <div key={node.name.as_str()} class={classes!("host", class)}>
                <div class="host-name">
                    {turn}
                    if let Some((does, label)) = self.click(node) {
                        <Button {label} {does}>{&node.name}</Button>
                    } else {
                        <span class="name">{&node.name}</span>
                    }
                    <span class="state">{word}</span>
                </div>
                if let Some(zone) = zone {
                    <p class="note where">{zone}</p>
                }
                {usage(&used[..used.len().min(2)])}
                {self.pods(pods)}
            </div>
        }
    }

    fn pods(&self, Pods { listed, more }: &Pods) -> Html {
        let chip = |PodChip { label, entry, fate }: &PodChip| {
            let title =
                entry.and_then(|entry| self.report.scheduling.get(entry)).map(Titled::title).unwrap_or_default();
            let class = match fate {
                PodFate::Held => Some("held"),
                PodFate::Leaves => Some("gone"),
                PodFate::Arrives => Some("in-step"),
                PodFate::NotReady | PodFate::Pending => Some("unwell"),
                PodFate::Stays => None,
            };
            html! {
                <span class={classes!("pod", class, look(self.palette, &title))}>
                    {label}{fate.as_str().map(|fate| html! { <small>{" "}{fate}</small> })}
                </span>
            }
        };
        html! {
            <div class="pills">
                {for listed.iter().map(chip)}
                if *more > 0 {
                    <span class="note">{format!("+{}", words::number(*more))}</span>
                }
            </div>
        }
    }
}

/// A bar of its Ready pods, with a line at those that it wants.
fn allowance(&Allowance { ref name, ref threshold, healthy, wanted, expected, allowed }: &Allowance) -> Html {
    let share = |pods: usize| pods as f64 / expected.max(1) as f64;
    let line = length(share(wanted));
    html! {
        <div class={classes!("allowance", (allowed == 0).then_some("none"))}>
            <div class="host-name">
                <span class="name">{name}</span>
                <span class="state">{format!("allows {}", words::number(allowed))}</span>
            </div>
            <svg class="bar" aria-hidden="true">
                {rect("needed", 0.0, share(healthy.min(wanted)))}
                {rect("spare", share(wanted), share(allowed))}
                <line x1={line.clone()} x2={line} y1="0" y2="100%" />
            </svg>
            <p class="note">
                {format!("{} Ready, {} wanted", words::number(healthy), words::number(wanted))}<br /><code>{threshold}</code>
            </p>
        </div>
    }
}
