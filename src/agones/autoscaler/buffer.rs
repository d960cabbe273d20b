//! The Buffer policy.

use super::decision::{Bound, BufferSum, PolicyFailure, Scaling};
use super::policy::{BufferSize, Sizing};

/// The least total of which `used` leaves `percent` free.
pub fn total_with_free(percent: i64, used: i64) -> i64 {
    let total = (100 * used.max(0) as u128).div_ceil((100 - percent) as u128);
    total.try_into().unwrap_or(i64::MAX)
}

pub fn scale(sizing: &Sizing, allocated: i64) -> Result<Scaling, PolicyFailure> {
    let (wanted, sum) = match sizing.buffer.value {
        BufferSize::Number(size) => (allocated + size, BufferSum::Number { allocated, size }),
        BufferSize::Percent(percent) => {
            let wanted = total_with_free(percent, allocated);
            (wanted, BufferSum::Percent { allocated, percent, wanted })
        }
        BufferSize::Unreadable => return Err(PolicyFailure::Unusable),
    };
    let raised = wanted.max(sizing.min.value);
    let replicas = raised.min(sizing.max.value);
    let bound = if replicas < raised { Some(Bound::Maximum) } else { (raised > wanted).then_some(Bound::Minimum) };
    Ok(Scaling { replicas, bound, sum })
}
