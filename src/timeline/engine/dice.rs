//! The random draws of a timeline. A day has millions, so the generator is a quick one.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Binomial, Distribution};

/// Up to this many, drawing for each is quicker than setting up their distribution.
const DRAWN_SINGLY: i64 = 24;

#[derive(Clone)]
pub struct Dice(pub Xoshiro256PlusPlus);

impl Dice {
    /// Any difference in `keys` gives other draws.
    pub fn new(keys: [u64; 4]) -> Self {
        let mixed = |seed: u64, key: u64| Xoshiro256PlusPlus::seed_from_u64(seed ^ key).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(keys.into_iter().fold(0, mixed)))
    }

    /// How many of `count` meet a `chance`.
    #[inline]
    pub fn some_of(&mut self, count: i64, chance: f64) -> i64 {
        /// Shares are exact to about this, so a chance that is as close to 1 is a certainty.
        const NOISE: f64 = 1e-12;
        if chance + NOISE >= 1.0 { count } else { self.draw(count, chance) }
    }

    fn draw(&mut self, count: i64, chance: f64) -> i64 {
        if count <= DRAWN_SINGLY {
            return (0..count).map(|_| i64::from(self.0.random::<f64>() < chance)).sum();
        }
        Binomial::new(count as u64, chance).map_or(0, |binomial| binomial.sample(&mut self.0) as i64)
    }
}
