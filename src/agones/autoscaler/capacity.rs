//! The Counter and List policies, which keep a buffer of free capacity.

use super::buffer::total_with_free;
use super::decision::{Bound, Failure, Scaling, Sum};
use super::policy::{BufferSize, Sizing};
use super::status::{Deletable, FleetStatus};
use crate::agones::server::CounterOrList;

/// The Fleet while servers are added or taken away on paper. With 128 bits, no product of its numbers overflows.
struct Tally {
    replicas: i128,
    capacity: i128,
    free: i128,
}

struct Goal {
    buffer: i128,
    min: i128,
    max: i128,
}

pub fn scale(which: CounterOrList, key: &str, sizing: &Sizing, status: &impl FleetStatus) -> Result<Scaling, Failure> {
    let each = status.template(which, key).ok_or(Failure::KeyNotInTemplate)?;
    let usage = status.usage(which, key).ok_or(Failure::KeyNotInStatus)?;
    let used = usage.allocated_count;
    let buffer = match sizing.buffer.value {
        BufferSize::Number(size) => size,
        BufferSize::Percent(_) if used == 0 && each.capacity.0 >= sizing.min.value => {
            let sum = Sum::PercentOfNothing { allocated: status.allocated() };
            return Ok(Scaling { replicas: 1, bound: Some(Bound::Minimum), sum });
        }
        BufferSize::Percent(percent) => total_with_free(percent, used) - used,
        BufferSize::Unreadable => return Err(Failure::Unusable),
    };
    let live = status.live();
    let free = usage.capacity - usage.count;
    let goal = Goal { buffer: buffer.into(), min: sizing.min.value.into(), max: sizing.max.value.into() };
    let mut tally = Tally { replicas: live.into(), capacity: usage.capacity.into(), free: free.into() };
    let capacity = i128::from(each.capacity.0);

    let bound = if tally.capacity < goal.min {
        tally.replicas += steps(goal.min - tally.capacity, capacity).ok_or(Failure::NoRoom)?;
        Some(Bound::Minimum)
    } else if tally.capacity > goal.max && tally.free <= goal.buffer {
        tally.shrink_to_maximum(&goal, &status.deletable(which, key));
        Some(Bound::Maximum)
    } else if tally.free == goal.buffer {
        None
    } else if tally.free < goal.buffer {
        let wanted = steps(goal.buffer - tally.free, each.free().into()).ok_or(Failure::NoRoom)?;
        let allowed = (goal.max - tally.capacity) / capacity;
        tally.replicas += wanted.min(allowed);
        (wanted > allowed).then_some(Bound::Maximum)
    } else if tally.capacity == goal.min {
        Some(Bound::Minimum)
    } else {
        tally.shrink_to_buffer(&goal, &status.deletable(which, key))
    };
    let replicas = tally.replicas.clamp(0, i32::MAX.into()) as i64;
    Ok(Scaling { replicas, bound, sum: Sum::Capacity { live, capacity: usage.capacity, free, buffer } })
}

/// How many steps cover a distance, if they lead anywhere.
fn steps(distance: i128, step: i128) -> Option<i128> {
    (step > 0).then(|| (distance + step - 1) / step)
}

impl Tally {
    /// Agones takes servers away one by one. This takes all that are alike at once, up to the one that ends it.
    /// `distances` tells how far free room and capacity may fall before that.
    fn remove_until(&mut self, deletable: &[Deletable], distances: impl Fn(&Self) -> [Option<i128>; 2]) -> bool {
        for &Deletable { servers, each } in deletable {
            let each = each.unwrap_or_default();
            let [free, capacity] = [each.free(), each.capacity.0].map(i128::from);
            let ends = distances(self).into_iter().zip([free, capacity]);
            let end = ends.filter_map(|(distance, step)| steps(distance?, step)).min();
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

    fn shrink_to_maximum(&mut self, goal: &Goal, deletable: &[Deletable]) {
        self.remove_until(deletable, |tally| [None, Some(tally.capacity - goal.max)]);
        self.replicas = self.replicas.max(1);
    }

    fn shrink_to_buffer(&mut self, goal: &Goal, deletable: &[Deletable]) -> Option<Bound> {
        if !self.remove_until(deletable, |tally| [Some(tally.free - goal.buffer), Some(tally.capacity - goal.min)]) {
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
