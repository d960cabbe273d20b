//! ImageLocality: a node scores for the pod's images that it holds already.

use itertools::Itertools;

use super::budget::OverBudget;
use super::framework::Score;
use super::snapshot::Snapshot;
use crate::kube::pod::Pod;

/// The bytes at which the score starts, and for each container those at which it is full.
const LEAST: i64 = 23 << 20;
const MOST: i64 = 1000 << 20;

/// For each node.
pub struct CachedImages(Vec<u8>);

/// None where no node holds any.
pub fn score(pod: &Pod, snapshot: &Snapshot) -> Result<Option<CachedImages>, OverBudget> {
    let cached = pod.needs.images.iter().filter_map(|name| snapshot.images.get(name)).collect_vec();
    if cached.is_empty() {
        return Ok(None);
    }
    snapshot.budget.spend(snapshot.nodes.len(), cached.len())?;
    let mut sums = vec![0_i64; snapshot.nodes.len()];
    for image in cached {
        // An image that few nodes hold counts for less, so that it does not draw every pod to them.
        let share = image.nodes.len() as f64 / snapshot.nodes.len() as f64;
        for &node in &image.nodes {
            sums[node] = sums[node].saturating_add((image.bytes as f64 * share) as i64);
        }
    }
    let most = MOST * pod.needs.images.len() as i64;
    let score = |sum: i64| (100 * (sum.clamp(LEAST, most) - LEAST) / (most - LEAST)) as u8;
    Ok(Some(CachedImages(sums.into_iter().map(score).collect())))
}

impl Score<'_> for CachedImages {
    fn scores(&self, _: &Snapshot, feasible: &[usize]) -> Vec<u8> {
        feasible.iter().map(|&node| self.0[node]).collect()
    }
}
