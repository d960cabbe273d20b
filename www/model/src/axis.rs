//! Round numbers for axes and sliders.

/// An axis from 0, which ends on its last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    step: f64,
    steps: u32,
}

impl Axis {
    /// With at most `steps` steps, each 1, 2 or 5 times a power of ten, and none below `finest`.
    pub fn up_to(most: f64, steps: u32, finest: f64) -> Self {
        let rough = (most / f64::from(steps)).max(finest);
        let power = 10_f64.powi(rough.log10().floor() as i32);
        let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        Self { step, steps: ((most / step).ceil() as u32).max(1) }
    }

    pub fn end(self) -> f64 {
        self.step * f64::from(self.steps)
    }

    pub fn ticks(self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(move |step| self.step * f64::from(step))
    }
}

const ROUND_SECONDS: [u32; 17] =
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];

/// The shortest round length of time of which `duration` holds at most `parts`.
pub fn time_step(duration: u32, parts: u32) -> u32 {
    ROUND_SECONDS.into_iter().find(|step| step * parts >= duration).unwrap_or(2 * 86_400)
}

/// Where a slider ends that now stands at `value`: at a round number with room to spare.
pub fn reach(value: i64, least: i64) -> i64 {
    (Axis::up_to(value as f64 * 2.0, 1, 1.0).end() as i64).max(least)
}

#[test]
fn axes_end_on_round_numbers() {
    let ticks = |most, steps| Axis::up_to(most, steps, 1.0).ticks().collect::<Vec<_>>();
    assert_eq!(ticks(740.0, 4), [0.0, 200.0, 400.0, 600.0, 800.0]);
    assert_eq!(ticks(0.0, 4), [0.0, 1.0]);
    assert_eq!([1800, 86_400, 604_800].map(|duration| time_step(duration, 6)), [300, 21_600, 172_800]);
    assert_eq!([0, 40, 60].map(|value| reach(value, 20)), [20, 100, 200]);
}
