//! Which nodes could go, as a sentence and as a table.

use std::cmp::Reverse;

use crate::answer::{Cell, Row, Summary, Table};
use crate::base::{Int, Map, Ordered, words};
use crate::drain::report::{Drain, ScaleDown};
use crate::kube::resources::{CPU, MEMORY};
use crate::kube::wording;

fn scale_downs(section: &[Drain]) -> impl Iterator<Item = (&Drain, &ScaleDown)> + Clone {
    section.iter().filter_map(|drain| Some((drain, drain.scale_down.as_ref()?)))
}

/// The nodes that can go together.
pub fn removable(section: &[Drain]) -> Vec<String> {
    scale_downs(section).filter(|(_, own)| own.goes_with_others).map(|(drain, _)| drain.node.clone()).collect()
}

/// None unless it is worked out.
pub fn scale_down_summary(section: &[Drain]) -> Option<Summary> {
    let all = scale_downs(section);
    all.clone().next()?;
    let (together, alone) = (removable(section), all.clone().filter(|(_, own)| own.can_go).count());
    if together.is_empty() {
        return Some(Summary::from(match alone {
            0 => "An autoscaler could remove no node.".to_owned(),
            1 => "An autoscaler could remove one node.".to_owned(),
            _ => format!("An autoscaler could remove any one of {alone} nodes."),
        }));
    }
    let sum = |of: fn(&ScaleDown) -> &Map<Int>| {
        let of_one = |name| {
            let amounts = all.clone().filter(|(_, own)| own.goes_with_others).filter_map(|(_, own)| of(own).get(name));
            (name, amounts.map(|amount| amount.0).fold(0, i64::saturating_add))
        };
        wording::amounts([CPU, MEMORY].map(of_one).into_iter().filter(|&(_, amount)| amount > 0))
    };
    let frees = match (&*sum(|own| &own.allocatable), &*sum(|own| &own.requested)) {
        ("", _) => None,
        (freed, "") => Some(format!("That frees {freed}.")),
        (freed, requested) => Some(format!("That frees {freed}, of which pods request {requested} today.")),
    };
    let names = words::and(together.iter().map(|name| words::name(name)));
    Some(
        Summary::from(format!(
            "An autoscaler could remove {names}{}.",
            if together.len() > 1 { " together" } else { "" }
        ))
        .and(frees),
    )
}

/// Those that could go come first.
pub fn scale_down_table(section: &[Drain]) -> Table {
    let has_set = !removable(section).is_empty();
    let row = |(drain, own): (&Drain, &ScaleDown)| {
        let answer = match (own.can_go, own.goes_with_others) {
            (true, false) if has_set => Cell::check(true, "It can go, though not together with those above."),
            (true, _) => Cell::check(true, "It can go."),
            _ => Cell::prose(&format!("{}.", words::capitalised(&own.kept_by.join("; ")))),
        };
        Row::at(&drain.location, vec![Cell::text(&drain.node), answer])
    };
    let rows = scale_downs(section).ordered_by_key(|(_, own)| Reverse((own.goes_with_others, own.can_go))).map(row);
    Table::new(["Node", "What keeps it"], rows.collect())
}
