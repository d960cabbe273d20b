//! The Counter and List policies, which keep a buffer of free capacity.

use super::buffer::total_with_free;
use super::decision::{Bound, BufferSum, PolicyFailure, Scaling};
use super::policy::{BufferSize, Sizing};
use super::status::{Deletable, FleetStatus};
use crate::agones::server::CounterOrList;

/// The Fleet while servers are added or taken away on paper. With 128 bits, no product of its numbers overflows.
struct Projection {
    replicas: i128,
    capacity: i128,
    free: i128,
}

struct CapacityGoal {
    buffer: i128,
    min: i128,
    max: i128,
}

/// How far free room and capacity may fall before a scale-down ends.
struct Slack {
    /// None if free room does not end it.
    free: Option<i128>,
    capacity: i128,
}

pub fn scale(
    which: CounterOrList,
    key: &str,
    sizing: &Sizing,
    status: &impl FleetStatus,
) -> Result<Scaling, PolicyFailure> {
    let each = status.template(which, key).ok_or(PolicyFailure::KeyNotInTemplate)?;
    let usage = status.usage(which, key).ok_or(PolicyFailure::KeyNotInStatus)?;
    let used = usage.allocated_count;
    let buffer = match sizing.buffer.value {
        BufferSize::Number(size) => size,
        BufferSize::Percent(_) if used == 0 && each.capacity.0 >= sizing.min.value => {
            let sum = BufferSum::PercentOfNothing { allocated: status.allocated() };
            return Ok(Scaling { replicas: 1, bound: Some(Bound::Minimum), sum });
        }
        BufferSize::Percent(percent) => total_with_free(percent, used) - used,
        BufferSize::Unreadable => return Err(PolicyFailure::Unusable),
    };
    let live = status.live();
    let free = usage.capacity - usage.count;
    let goal = CapacityGoal { buffer: buffer.into(), min: sizing.min.value.into(), max: sizing.max.value.into() };
    let mut fleet = Projection { replicas: live.into(), capacity: usage.capacity.into(), free: free.into() };
    let capacity = i128::from(each.capacity.0);

    let bound = if fleet.capacity < goal.min {
        fleet.replicas += steps(goal.min - fleet.capacity, capacity).ok_or(PolicyFailure::NoRoom)?;
        Some(Bound::Minimum)
    } else if fleet.capacity > goal.max && fleet.free <= goal.buffer {
        fleet.shrink_to_maximum(&goal, &status.deletable(which, key));
        Some(Bound::Maximum)
    } else if fleet.free == goal.buffer {
        None
    } else if fleet.free < goal.buffer {
        let wanted = steps(goal.buffer - fleet.free, each.free().into()).ok_or(PolicyFailure::NoRoom)?;
        let allowed = (goal.max - fleet.capacity) / capacity;
        fleet.replicas += wanted.min(allowed);
        (wanted > allowed).then_some(Bound::Maximum)
    } else if fleet.capacity == goal.min {
        Some(Bound::Minimum)
    } else {
        fleet.shrink_to_buffer(&goal, &status.deletable(which, key))
    };
    let replicas = fleet.replicas.clamp(0, i32::MAX.into()) as i64;
    Ok(Scaling { replicas, bound, sum: BufferSum::Capacity { live, capacity: usage.capacity, free, buffer } })
}

/// How many steps cover a distance, if they lead anywhere.
fn steps(distance: i128, step: i128) -> Option<i128> {
    (step > 0).then(|| (distance + step - 1) / step)
}

impl Projection {
    /// Agones takes servers away one by one. This takes all that are alike at once, up to the one that ends it.
    /// Returns whether it came to that end, rather than running out of servers.
    fn remove_until(&mut self, deletable: &[Deletable], slack: impl Fn(&Self) -> Slack) -> bool {
        for &Deletable { servers, each } in deletable {
            let each = each.unwrap_or_default();
            let [free, capacity] = [each.free(), each.capacity.0].map(i128::from);
            let slack = slack(self);
            let ends = [slack.free.and_then(|distance| steps(distance, free)), steps(slack.capacity, capacity)];
            let end = ends.into_iter().flatten().min();
            let removed = end.map_or(servers.into(), |end| end.min(servers.into()));
            self.replicas -= removed;
            self.capacity -= removed * capacity;
            self.free -= removed * free;
            if Some(removed) == end {
                return true;
            }
        }
        false
    }

    fn shrink_to_maximum(&mut self, goal: &CapacityGoal, deletable: &[Deletable]) {
        self.remove_until(deletable, |fleet| Slack { free: None, capacity: fleet.capacity - goal.max });
        self.replicas = self.replicas.max(1);
    }

    fn shrink_to_buffer(&mut self, goal: &CapacityGoal, deletable: &[Deletable]) -> Option<Bound> {
        let slack = |fleet: &Self| Slack { free: Some(fleet.free - goal.buffer), capacity: fleet.capacity - goal.min };
        if !self.remove_until(deletable, slack) {
            self.replicas = self.replicas.max(1);
            return None;
        }
        if self.free < goal.buffer || self.capacity < goal.min {
            self.replicas += 1;
        }
        let is_limited = self.free > goal.buffer || (self.free == goal.buffer && self.capacity < goal.min);
        is_limited.then_some(Bound::Minimum)
    }
}
