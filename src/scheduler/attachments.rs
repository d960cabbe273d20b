//! The volumes that are attached to each node. Pods that share a claim on one node share its attachment.

use rustc_hash::FxHashMap;

use super::claim_info::ClaimKey;

#[derive(Default)]
pub struct Attachments<'a> {
    /// By claim and then by node, the pods that use it.
    users: FxHashMap<ClaimKey, FxHashMap<usize, usize>>,
    /// By node and driver.
    volumes: FxHashMap<(usize, &'a str), usize>,
}

impl<'a> Attachments<'a> {
    pub fn has(&self, claim: ClaimKey, node: usize) -> bool {
        self.users.get(&claim).is_some_and(|nodes| nodes.contains_key(&node))
    }

    pub fn count(&self, driver: &'a str, node: usize) -> usize {
        self.volumes.get(&(node, driver)).copied().unwrap_or(0)
    }

    pub fn add(&mut self, claim: ClaimKey, driver: Option<&'a str>, node: usize) {
        let users = self.users.entry(claim).or_default().entry(node).or_default();
        *users += 1;
        if *users == 1 {
            self.shift(driver, node, 1);
        }
    }

    pub fn remove(&mut self, claim: ClaimKey, driver: Option<&'a str>, node: usize) {
        let nodes = self.users.entry(claim).or_default();
        match nodes.get_mut(&node) {
            Some(users @ 2..) => *users -= 1,
            _ => {
                nodes.remove(&node);
                self.shift(driver, node, -1);
            }
        }
    }

    /// A claim that takes a free volume has that volume's driver from then on, and no longer its class's.
    pub fn change_driver(&mut self, claim: ClaimKey, before: Option<&'a str>, after: Option<&'a str>) {
        if before != after {
            for node in Vec::from_iter(self.users.get(&claim).into_iter().flat_map(|nodes| nodes.keys().copied())) {
                self.shift(before, node, -1);
                self.shift(after, node, 1);
            }
        }
    }

    pub fn shift(&mut self, driver: Option<&'a str>, node: usize, by: isize) {
        if let Some(driver) = driver {
            let volumes = self.volumes.entry((node, driver)).or_default();
            *volumes = volumes.saturating_add_signed(by);
        }
    }
}
