//! Exact odds for weighted draws without replacement, at any width.
//!
//! Give each runner an exponential waiting time with its weight as the rate: the order of arrival then has the same
//! law as the draws. By time t a runner has arrived with chance 1 − e^(−w·t), so every question is an integral over t.
//! The trapezoid rule over ln t, with a step near 0.5/√n, is accurate to about 1e-12.

/// Below this, a term cannot show in a result. Dropping it also avoids subnormal numbers, which are very slow.
const NEGLIGIBLE: f64 = 1e-100;

fn flushed(value: f64) -> f64 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}

/// One runner at one instant.
#[derive(Clone, Copy)]
struct Chances {
    arrived: f64,
    running: f64,
    /// That it arrives during this step.
    arriving: f64,
}

pub struct Race {
    runners: usize,
    /// For each step, each runner's chances.
    steps: Vec<Chances>,
}

impl Race {
    /// There must be at least one weight, and all must be positive.
    pub fn new(weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let slowest = weights.iter().copied().fold(total, f64::min) / total;
        let step = (0.45 / (weights.len() as f64).sqrt()).min(0.25);
        // Less than 1e-14 of any runner's chance lies outside this range.
        let first = -7.5;
        let last = libm::log(36.0 / slowest) + 0.1;
        let mut steps = Vec::new();
        for index in 0..=((last - first) / step) as usize + 1 {
            // Early on nothing happens for decades of t, so there the steps in ln t grow exponentially.
            let point = first + index as f64 * step;
            let stretch = libm::exp(-4.0 - point);
            let time = libm::exp(point - stretch) / total;
            let width = step * (1.0 + stretch);
            steps.extend(weights.iter().map(|weight| {
                let running = flushed(libm::exp(-weight * time));
                Chances { arrived: 1.0 - running, running, arriving: weight * time * running * width }
            }));
        }
        Self { runners: weights.len(), steps }
    }

    /// For each runner, the chance that all who arrive before it fail.
    pub fn reach(&self, fails: &[f64]) -> Vec<f64> {
        let mut reach = vec![0.0; self.runners];
        // For each runner: the chance that it has not succeeded by now, and that it arrives now, while none before it
        // in the list has.
        let mut factors = vec![(0.0, 0.0); self.runners];
        for step in self.steps.chunks(self.runners) {
            let mut earlier = 1.0;
            for ((runner, fails), factor) in step.iter().zip(fails).zip(&mut factors) {
                let own = runner.running + runner.arrived * fails;
                *factor = (own, earlier * runner.arriving);
                earlier = flushed(earlier * own);
            }
            let mut later = 1.0;
            for runner in (0..self.runners).rev() {
                let (own, arrives_after_earlier) = factors[runner];
                reach[runner] += arrives_after_earlier * later;
                later = flushed(later * own);
            }
        }
        reach
    }

    /// For each runner, the chance of each place.
    pub fn places(&self) -> Vec<Vec<f64>> {
        let mut places = vec![vec![0.0; self.runners]; self.runners];
        let mut counts = vec![0.0; self.runners + 1];
        for step in self.steps.chunks(self.runners) {
            // counts[k] becomes the chance that exactly k runners have arrived.
            counts.fill(0.0);
            counts[0] = 1.0;
            for (done, runner) in step.iter().enumerate() {
                for k in (1..=done + 1).rev() {
                    counts[k] = flushed(counts[k] * runner.running + counts[k - 1] * runner.arrived);
                }
                counts[0] *= runner.running;
            }
            for (runner, places) in step.iter().zip(&mut places).filter(|(runner, _)| runner.arriving > 1e-18) {
                // Divide the runner's own factor out again, from the end at which errors shrink.
                let forwards = runner.arrived < 0.5;
                let (carry, scale) = if forwards {
                    (runner.arrived, 1.0 / runner.running)
                } else {
                    (runner.running, 1.0 / runner.arrived)
                };
                let mut others = 0.0;
                for index in 0..self.runners {
                    let place = if forwards { index } else { self.runners - 1 - index };
                    others = flushed((counts[place + usize::from(!forwards)] - carry * others) * scale);
                    places[place] += runner.arriving * others;
                }
            }
        }
        places
    }
}
