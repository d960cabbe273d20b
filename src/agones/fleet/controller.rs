//! One sync of the Fleet controller: how large each of its sets is to be. It sees only numbers.

use std::fmt;

use super::update_strategy::{FleetRollingUpdate, UpdateStrategy};
use crate::base::words::{amount, integer};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SetStatus {
    /// Its `spec.replicas`.
    pub spec: i64,
    pub live: i64,
    pub ready: i64,
    pub allocated: i64,
    pub reserved: i64,
    pub shutdown: i64,
}

/// A set before and after the sync.
#[derive(Clone, Copy, Debug)]
pub struct Resize {
    pub before: SetStatus,
    pub spec: i64,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    // For the active set. An old one can be `Unsettled` too.
    OnlySet,
    /// What the old sets' servers leave of the Fleet's replicas.
    Rest {
        replicas: i64,
        held: i64,
    },
    Surge {
        surge: i64,
    },
    /// Old and new servers together may not pass the replicas and the surge.
    Ceiling {
        ceiling: i64,
        old: i64,
    },
    /// It does not have the servers that it last asked for.
    Unsettled,
    /// The API server refuses the write.
    Negative {
        room: i64,
    },
    /// An old set's second write fails, and the sync ends there.
    Conflict,

    // For an old set.
    AtZero,
    Recreated,
    Waits {
        waiting: i64,
        cut: i64,
    },
    NotReady,
    Cut {
        cut: i64,
    },
    OnlyAllocated,
    ShuttingDown,
    /// Another old set took the step.
    Spared,
    Deleted,
}

impl Resize {
    pub fn of(before: SetStatus) -> Self {
        Self { before, spec: before.spec, reason: Reason::Spared }
    }

    fn set(&mut self, spec: i64, reason: Reason) {
        self.spec = spec;
        self.reason = reason;
    }

    pub fn is_change(&self) -> bool {
        self.spec != self.before.spec || self.reason == Reason::Deleted
    }

    /// If not, an active set that does not exist yet is not made.
    pub fn is_written(&self) -> bool {
        !matches!(self.reason, Reason::Negative { .. } | Reason::Conflict)
    }
}

fn total(sets: &[Resize], of: impl Fn(&SetStatus) -> i64) -> i64 {
    sets.iter().map(|set| of(&set.before)).sum()
}

pub fn sync(strategy: &UpdateStrategy, replicas: i64, active: &mut Resize, old: &mut [Resize]) {
    let rest = |held: i64| ((replicas - held).max(0), Reason::Rest { replicas, held });
    let (spec, reason) = match &strategy.rolling {
        _ if old.is_empty() => (replicas, Reason::OnlySet),
        _ if total(old, |set| set.spec) == 0 => rest(total(old, |set| set.allocated + set.reserved)),
        None => {
            for set in &mut *old {
                set.set(0, Reason::Recreated);
            }
            rest(total(old, |set| set.allocated))
        }
        Some(rolling) => match scale_down(rolling, replicas, &active.before, old) {
            Ok(()) => scale_up(rolling, replicas, &active.before, old),
            Err(Conflict) => {
                active.reason = Reason::Conflict;
                return;
            }
        },
    };
    active.set(spec, reason);
    for set in old {
        if set.before.live + set.before.shutdown == 0 {
            set.reason = Reason::Deleted;
        } else if set.before.spec == 0 {
            set.reason = Reason::AtZero;
        }
    }
}

fn scale_up(rolling: &FleetRollingUpdate, replicas: i64, active: &SetStatus, old: &[Resize]) -> (i64, Reason) {
    let held = total(old, |set| set.allocated);
    let room = replicas - held;
    let surge = rolling.surge(replicas);
    let old_servers = total(old, |set| set.live);
    let allowed = replicas + surge - old_servers;
    if active.spec != active.live {
        (active.spec, Reason::Unsettled)
    } else if replicas > 0 && room < 0 {
        (active.spec, Reason::Negative { room })
    } else if active.spec >= room || room <= allowed.min(active.spec + surge) {
        (room.max(0), Reason::Rest { replicas, held })
    } else if active.spec + surge <= allowed {
        (active.spec + surge, Reason::Surge { surge })
    } else {
        (allowed.max(0), Reason::Ceiling { ceiling: replicas + surge, old: old_servers })
    }
}

struct Conflict;

/// Agones takes the old sets in no fixed order.
fn scale_down(
    rolling: &FleetRollingUpdate,
    replicas: i64,
    active: &SetStatus,
    old: &mut [Resize],
) -> Result<(), Conflict> {
    let ready = active.ready + total(old, |set| set.ready);
    let cut = rolling.step(replicas, ready).max(ready - replicas);
    let waiting = active.spec - active.ready - active.allocated - active.reserved - active.shutdown;
    if cut <= waiting {
        for set in old {
            set.reason = Reason::Waits { waiting, cut };
        }
        return Ok(());
    }
    remove_not_ready(old, cut - waiting);
    remove_ready(old, cut)
}

fn remove_not_ready(old: &mut [Resize], mut budget: i64) {
    for set in old {
        let SetStatus { spec, ready, allocated, reserved, .. } = set.before;
        let taken = (spec - ready - allocated - reserved).min(budget);
        if taken > 0 {
            set.set(spec - taken, Reason::NotReady);
            budget -= taken;
        }
    }
}

fn remove_ready(old: &mut [Resize], mut budget: i64) -> Result<(), Conflict> {
    for set in old.iter_mut().filter(|set| set.spec > 0) {
        if budget <= 0 {
            break;
        }
        let SetStatus { live, allocated, shutdown, .. } = set.before;
        // A set that has just given up servers keeps the reason for that.
        let has_shrunk = set.is_change();
        if set.spec != live {
            if !has_shrunk {
                set.reason = Reason::Unsettled;
            }
            break;
        }
        if shutdown > 0 {
            if !has_shrunk {
                set.reason = Reason::ShuttingDown;
            }
            continue;
        }
        if has_shrunk {
            return Err(Conflict);
        }
        let cut = set.spec.min(budget);
        budget -= cut;
        if live == allocated {
            set.set(0, Reason::OnlyAllocated);
        } else {
            set.set(set.spec - cut, Reason::Cut { cut });
        }
    }
    Ok(())
}

/// As a clause about the set.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            Self::OnlySet => "it gets all the Fleet's replicas".to_owned(),
            Self::Rest { replicas, held } => {
                format!("{} less {} in use on the old build", amount(replicas, "replica"), integer(held))
            }
            Self::Surge { surge } => format!("maxSurge adds {}", integer(surge)),
            Self::Ceiling { ceiling, old } => {
                format!("maxSurge allows {} in all, and {} are old", amount(ceiling, "server"), integer(old))
            }
            Self::Unsettled => "it waits until it has as many servers as replicas".to_owned(),
            Self::Negative { room } => format!("its size comes to {}, which is refused", integer(room)),
            Self::Conflict => "two writes to an old set conflict, which ends this sync".to_owned(),
            Self::AtZero => "it only waits for its last servers to end".to_owned(),
            Self::Recreated => "Recreate takes every old set to 0".to_owned(),
            Self::Waits { waiting, cut } => {
                format!(
                    "it waits, with {} not yet Ready where maxUnavailable allows {}",
                    amount(waiting, "new server"),
                    integer(cut)
                )
            }
            Self::NotReady => "servers that are not Ready go first".to_owned(),
            Self::Cut { cut } => format!("this step of the rollout takes {}", integer(cut)),
            Self::OnlyAllocated => "all its servers are Allocated, so it goes to 0 at once".to_owned(),
            Self::ShuttingDown => "it waits for a server that is shutting down".to_owned(),
            Self::Spared => "this step of the rollout does not reach it".to_owned(),
            Self::Deleted => "it is empty, and is deleted".to_owned(),
        })
    }
}
