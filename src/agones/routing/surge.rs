//! A surge of requests through the real iterator, into clusters that run out.

use super::iterator::{Plan, Walk};
use super::report::{Fill, Surge};
use super::router::Router;
use crate::base::source::Located;
use crate::base::{Int, words};
use crate::diagnostic::{Code, Findings};

/// Points on the chart, besides those where a cluster runs out.
const POINTS: usize = 60;

pub fn rehearse(router: &Router, asked: &Located<usize>, mut draws: usize, findings: &mut Findings) -> Surge {
    let fill = |cluster: usize| Fill { capacity: router.conditions[cluster].capacity.map(Int), ..Fill::default() };
    let mut fills: Vec<Fill> = (0..router.conditions.len()).map(fill).collect();
    let can_serve = |cluster: usize, fills: &[Fill]| {
        router.conditions[cluster].availability > 0.0
            && fills[cluster].capacity.is_none_or(|capacity| (fills[cluster].served as i64) < capacity.0)
    };
    let mut plan = router.plan.clone();
    drop_hopeless(&mut plan, &|cluster| can_serve(cluster, &fills));
    let mut walk = Walk::new(&plan, router.seed());
    let mut surge = Surge::default();
    let stride = asked.value.div_ceil(POINTS);
    while surge.requests < asked.value && draws > 0 {
        surge.requests += 1;
        walk.restart();
        let mut server = None;
        while let Some(cluster) = walk.next(&plan) {
            draws = draws.saturating_sub(1 + walk.candidates.len() / 32);
            if can_serve(cluster, &fills) && walk.succeeds(router.conditions[cluster].availability) {
                server = Some(cluster);
                break;
            }
        }
        let mut is_event = false;
        if let Some(cluster) = server {
            fills[cluster].served += 1;
            fills[cluster].first_request.get_or_insert(surge.requests);
            if !can_serve(cluster, &fills) {
                (fills[cluster].full_at, is_event) = (Some(surge.requests), true);
                drop_hopeless(&mut plan, &|cluster| can_serve(cluster, &fills));
            }
        } else {
            surge.unserved += 1;
            surge.first_unserved.get_or_insert(surge.requests);
        }
        if is_event || surge.requests % stride == 0 || surge.requests == asked.value {
            surge.sent.push(surge.requests);
            for fill in &mut fills {
                fill.series.push(fill.served);
            }
        }
    }
    if surge.requests < asked.value {
        let message = format!(
            "The surge stops after {}: its failed tries are past the limit on draws.",
            words::count(surge.requests, "request")
        );
        findings.add(Code::Limit, &asked.site, message);
    }
    surge.clusters = fills.into_iter().enumerate().map(|(cluster, fill)| (router.name(cluster), fill)).collect();
    surge.summary = super::summary::of_surge(&surge);
    surge
}

/// Drawing a cluster that must fail changes nothing for the others, so those draws are saved, unless a sum wraps.
fn drop_hopeless(plan: &mut Plan, can_serve: &dyn Fn(usize) -> bool) {
    if plan.tiers.iter().all(|tier| !tier.wraps) {
        for tier in &mut plan.tiers {
            tier.drawable.retain(|&(cluster, _)| can_serve(cluster));
        }
        plan.tiers.retain(|tier| !tier.drawable.is_empty());
    }
}
