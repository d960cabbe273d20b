//! Shares one second's requests out among the clusters, as if each walked the cluster iterator in turn.
//!
//! For as long as no cluster runs out, every request has the same odds. So they are drawn in batches, each too small to
//! empty a cluster before its end, and the odds are worked out anew when one is empty.

use rand::rngs::ChaCha8Rng;
use rand_distr::{Binomial, Distribution};
use rustc_hash::FxHashMap;

use super::model::{Limit, StepBudget};
use crate::agones::routing::Traffic;

/// Enough for every state of ten clusters.
const KEPT_ODDS: usize = 1024;

pub struct Dispatcher<'a> {
    traffic: &'a Traffic,
    work: &'a StepBudget,
    rng: ChaCha8Rng,
    /// The clusters that have room, and the odds that go with that.
    open: Vec<bool>,
    odds: Vec<f64>,
    known: FxHashMap<Vec<bool>, Vec<f64>>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(traffic: &'a Traffic, work: &'a StepBudget, rng: ChaCha8Rng) -> Self {
        let clusters = traffic.clusters.len();
        Self { traffic, work, rng, open: vec![false; clusters], odds: vec![0.0; clusters], known: FxHashMap::default() }
    }

    /// Takes what each cluster serves off its `room`.
    pub fn send(&mut self, mut requests: i64, room: &mut [i64]) -> Result<(), Limit> {
        while requests > 0 {
            self.update_odds(room)?;
            let reachable = room.iter().zip(&self.odds).filter(|&(_, &chance)| chance > 0.0);
            let Some(least) = reachable.map(|(&room, _)| room).min() else { break };
            let batch = requests.min(least);
            requests -= batch;
            self.work.spend(room.len() as u64 / 2)?;
            self.draw(batch, room);
        }
        Ok(())
    }

    fn update_odds(&mut self, room: &[i64]) -> Result<(), Limit> {
        let now_open = || room.iter().map(|&room| room > 0);
        if now_open().eq(self.open.iter().copied()) {
            return Ok(());
        }
        self.open.clear();
        self.open.extend(now_open());
        if !self.known.contains_key(&self.open) {
            self.work.spend(self.traffic.cost())?;
            if self.known.len() >= KEPT_ODDS {
                self.known.clear();
            }
            self.known.insert(self.open.clone(), self.traffic.odds(&self.open));
        }
        self.odds.clone_from(&self.known[&self.open]);
        Ok(())
    }

    /// One multinomial draw. What no cluster gets is unserved.
    fn draw(&mut self, mut requests: i64, room: &mut [i64]) {
        /// The odds are exact to about this, so a chance that is as close to 1 is a certainty.
        const NOISE: f64 = 1e-9;
        let mut chance_left = 1.0;
        for (room, &chance) in room.iter_mut().zip(&self.odds).filter(|&(_, &chance)| chance > 0.0) {
            let served = if chance + NOISE >= chance_left {
                requests
            } else {
                let binomial = Binomial::new(requests as u64, chance / chance_left);
                binomial.map_or(0, |binomial| binomial.sample(&mut self.rng) as i64)
            };
            *room -= served;
            requests -= served;
            chance_left -= chance;
        }
    }
}
