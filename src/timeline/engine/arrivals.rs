//! How many requests arrive in each second.

use rand::rngs::ChaCha8Rng;
use rand_distr::{Distribution, Poisson};

use crate::timeline::load::Point;

pub struct Arrivals<'a> {
    /// Those that have yet to begin.
    points: &'a [Point],
    per_minute: i64,
    /// Sixtieths of a request that are left over from earlier seconds.
    carried: i64,
    /// None for evenly spaced requests.
    rng: Option<ChaCha8Rng>,
    poisson: Option<Poisson<f64>>,
}

impl<'a> Arrivals<'a> {
    pub fn new(points: &'a [Point], rng: Option<ChaCha8Rng>) -> Self {
        Self { points, per_minute: 0, carried: 0, rng, poisson: None }
    }

    /// Those of the second that ends at `now`. It must be asked for every second in turn.
    pub fn next(&mut self, now: u32) -> i64 {
        while let Some((point, later)) = self.points.split_first().filter(|(point, _)| point.at < now) {
            self.points = later;
            self.per_minute = point.per_minute;
            self.poisson = Poisson::new(point.per_minute as f64 / 60.0).ok();
        }
        if let Some(rng) = &mut self.rng {
            return self.poisson.map_or(0, |poisson| poisson.sample(rng) as i64);
        }
        self.carried += self.per_minute;
        let requests = self.carried / 60;
        self.carried %= 60;
        requests
    }
}
