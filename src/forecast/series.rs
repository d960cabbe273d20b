//! One column's values over time, joined by straight lines.

#[derive(Debug, Default)]
pub struct Series {
    /// Seconds since 1970, in their order, each with its value.
    pub(super) points: Vec<(f64, f32)>,
    /// Whether some time has no zone, and is taken to be UTC.
    pub assumes_utc: bool,
    /// Long stretches of its table in which it has no value.
    pub gaps: Vec<[f64; 2]>,
}

impl Series {
    /// Its first second and its last. None without any value.
    pub fn span(&self) -> Option<[f64; 2]> {
        Some([self.points.first()?.0, self.points.last()?.0])
    }

    /// The mean time from one value to the next.
    pub fn spacing(&self) -> f64 {
        self.span().map_or(0.0, |[first, last]| (last - first) / (self.points.len() - 1).max(1) as f64)
    }

    /// The first time at which it is highest, and that value.
    pub fn peak(&self) -> Option<(f64, f64)> {
        let highest = self.points.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        highest.map(|&(time, value)| (time, value.into()))
    }

    /// Before its first time and after its last, it keeps those values.
    pub fn at(&self, time: f64) -> f64 {
        let later = self.points.partition_point(|point| point.0 <= time);
        match (later.checked_sub(1).map(|at| self.points[at]), self.points.get(later).copied()) {
            (Some((from, first)), Some((to, second))) => {
                f64::from(first) + f64::from(second - first) * (time - from) / (to - from)
            }
            (Some((_, value)), None) | (None, Some((_, value))) => value.into(),
            (None, None) => 0.0,
        }
    }

    /// Its highest value around each of `count` times, which go evenly from the first of `span` to the last.
    pub fn highest(&self, [first, last]: [f64; 2], count: usize) -> Vec<f32> {
        let step = (last - first) / (count - 1) as f64;
        let mut highest: Vec<f32> = (0..count).map(|at| self.at(first + step * at as f64) as f32).collect();
        for &(time, value) in &self.points {
            let near = &mut highest[(((time - first) / step).round() as usize).min(count - 1)];
            *near = near.max(value);
        }
        highest
    }

    /// Its mean from one time to a later one.
    pub fn mean(&self, from: f64, to: f64) -> f64 {
        let within = self.points[self.points.partition_point(|point| point.0 <= from)..].iter();
        let corners = within.take_while(|point| point.0 < to).map(|&(time, value)| (time, f64::from(value)));
        let (mut last, mut area) = ((from, self.at(from)), 0.0);
        for corner in corners.chain([(to, self.at(to))]) {
            area += (corner.0 - last.0) * (corner.1 + last.1) / 2.0;
            last = corner;
        }
        area / (to - from)
    }
}
