/// The stretches of rounds into which a curve is cut.
const STRETCHES: usize = 200;

/// A round and a value.
type Point = (usize, f64);

/// A value over the rounds, in fixed memory. Each stretch keeps its extremes, so no spike is lost.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    start: usize,
    stretch_length: usize,
    stretches: Vec<Stretch>,
    ends: Option<(Point, Point)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    extremes: Option<(Point, Point)>,
    /// Its first round whose value is not finite.
    hole: Option<usize>,
}

impl Curve {
    /// For the rounds from `start` to `end`, which must be pushed in order.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        let stretch_length = end.saturating_sub(start) / STRETCHES + 1;
        Self { start, stretch_length, stretches: vec![Stretch::default(); STRETCHES], ends: None }
    }

    pub(crate) fn point(round: usize, value: f64) -> Self {
        Self::of(round, [value].into_iter())
    }

    /// A value for each round from `start` on.
    pub(crate) fn of(start: usize, values: impl ExactSizeIterator<Item = f64>) -> Self {
        let mut curve = Self::new(start, start + values.len());
        for (value, round) in values.zip(start..) {
            curve.push(round, value);
        }
        curve
    }

    /// How many of the `events` have happened after each round. They are rounds, counted from 0.
    pub(crate) fn counting(rounds: usize, events: impl IntoIterator<Item = usize>) -> Self {
        let mut curve = Self::new(0, rounds);
        let mut count = 0.0;
        curve.push(0, count);
        for round in events {
            curve.push(round, count);
            count += 1.0;
            curve.push(round + 1, count);
        }
        curve.push(rounds, count);
        curve
    }

    pub(crate) fn push(&mut self, round: usize, value: f64) {
        let at = round.saturating_sub(self.start) / self.stretch_length;
        let stretch = &mut self.stretches[at.min(STRETCHES - 1)];
        let point = (round, value);
        if !value.is_finite() {
            stretch.hole.get_or_insert(round);
            return;
        }
        let (low, high) = stretch.extremes.get_or_insert((point, point));
        if value < low.1 {
            *low = point;
        } else if value > high.1 {
            *high = point;
        }
        self.ends.get_or_insert((point, point)).1 = point;
    }

    /// The finite values that were kept, in order.
    pub(crate) fn points(&self) -> Vec<Point> {
        let pairs = self.stretches.iter().filter_map(|stretch| stretch.extremes).chain(self.ends);
        let mut points: Vec<Point> = pairs.flat_map(|(a, b)| [a, b]).collect();
        points.sort_by_key(|point| point.0);
        points.dedup();
        points
    }

    /// Rounds whose value is not finite, at most one for each stretch.
    pub(crate) fn holes(&self) -> impl Iterator<Item = usize> {
        self.stretches.iter().filter_map(|stretch| stretch.hole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_ends_the_spikes_and_the_holes() {
        let value = |round| match round {
            123_457 => 9.0,
            123_458 => -9.0,
            777_777 => f64::NAN,
            _ => (round % 7) as f64 / 7.0,
        };
        let curve = Curve::of(1, (1..1_000_001).map(value));
        let points = curve.points();
        assert!(points.len() <= 2 * STRETCHES + 2);
        assert_eq!((points[0].0, points[points.len() - 1].0), (1, 1_000_000));
        assert!(points.contains(&(123_457, 9.0)) && points.contains(&(123_458, -9.0)));
        assert_eq!(curve.holes().collect::<Vec<_>>(), [777_777]);
    }

    #[test]
    fn a_short_count_is_kept_whole() {
        let steps = [(0, 0.0), (1, 1.0), (3, 1.0), (4, 2.0), (6, 2.0)];
        assert_eq!(Curve::counting(6, [0, 3]).points(), steps);
    }
}
