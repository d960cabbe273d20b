//! How many requests arrive in each second.

use rand_distr::{Distribution, Poisson};

use super::dice::Dice;
use crate::timeline::load::Load;

#[derive(Clone)]
pub struct ArrivalClock {
    /// The first point that has yet to begin.
    next_point: usize,
    per_minute: f64,
    /// Sixtieths of a request that are left over from earlier seconds.
    carried: f64,
    poisson: Option<Poisson<f64>>,
    pub dice: Dice,
}

impl ArrivalClock {
    pub fn new(dice: Dice) -> Self {
        Self { next_point: 0, per_minute: 0.0, carried: 0.0, poisson: None, dice }
    }

    /// Those of the second that ends at `now`. It must be asked for every second in turn.
    pub fn next(&mut self, load: &Load, now: u32, is_random: bool) -> i64 {
        /// Ten tenths must make a whole.
        const ROUNDING: f64 = 1e-7;
        while let Some(point) = load.points().get(self.next_point).filter(|point| point.at < now) {
            self.next_point += 1;
            self.per_minute = point.per_minute;
            self.poisson = Poisson::new(point.per_minute / 60.0).ok();
        }
        if is_random {
            return self.poisson.as_ref().map_or(0, |poisson| poisson.sample(&mut self.dice.0) as i64);
        }
        self.carried += self.per_minute;
        let requests = ((self.carried + ROUNDING) / 60.0) as i64;
        self.carried -= requests as f64 * 60.0;
        requests
    }
}
