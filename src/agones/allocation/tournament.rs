//! Keeps the best of many candidates while they change, so that a send costs a few comparisons instead of a sort.

/// The best candidate below a node of the tree, and how many candidates there are.
#[derive(Clone, Copy, Default)]
struct Bracket {
    best: u32,
    count: u32,
}

/// Whether one seat's candidate goes before another's.
pub type GoesBefore<'f> = &'f dyn Fn(usize, usize) -> bool;

/// A complete binary tree over numbered seats, each empty or holding a candidate.
pub struct Tournament {
    brackets: Vec<Bracket>,
}

impl Tournament {
    pub fn new(seats: usize, is_candidate: &dyn Fn(usize) -> bool, before: GoesBefore) -> Self {
        let width = seats.next_power_of_two();
        let mut tournament = Self { brackets: vec![Bracket::default(); 2 * width] };
        for seat in 0..seats {
            tournament.seat(seat, is_candidate(seat));
        }
        for node in (1..width).rev() {
            tournament.play(node, before);
        }
        tournament
    }

    fn leaf(&self, seat: usize) -> usize {
        self.brackets.len() / 2 + seat
    }

    fn play(&mut self, node: usize, before: GoesBefore) {
        let left = self.brackets[2 * node];
        let right = self.brackets[2 * node + 1];
        let left_wins = right.count == 0 || (left.count > 0 && !before(right.best as usize, left.best as usize));
        self.brackets[node] =
            Bracket { best: if left_wins { left.best } else { right.best }, count: left.count + right.count };
    }

    /// Fills or empties a seat. [`Self::replay`] must follow.
    pub fn seat(&mut self, seat: usize, is_candidate: bool) {
        let leaf = self.leaf(seat);
        self.brackets[leaf] = Bracket { best: seat as u32, count: is_candidate.into() };
    }

    /// Plays again every round that this seat has a part in.
    pub fn replay(&mut self, seat: usize, before: GoesBefore) {
        let mut node = self.leaf(seat);
        while node > 1 {
            node /= 2;
            self.play(node, before);
        }
    }

    pub fn count(&self) -> usize {
        self.brackets[1].count as usize
    }

    /// There must be a candidate.
    pub fn best(&self) -> usize {
        self.brackets[1].best as usize
    }

    /// The seat of the candidate with this rank by seat. It must be below [`Self::count`].
    pub fn nth(&self, mut rank: u32) -> usize {
        let mut node = 1;
        while node < self.leaf(0) {
            node *= 2;
            if rank >= self.brackets[node].count {
                rank -= self.brackets[node].count;
                node += 1;
            }
        }
        node - self.leaf(0)
    }
}
