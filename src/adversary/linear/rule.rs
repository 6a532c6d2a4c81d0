//! The rules by which a strategy picks its next instance.

use crate::adversary::Draw;

/// How one stretch of rounds is played. A rule gives y·x, and the strategy picks the label.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    /// Orthogonal to the weights: the light coordinates rise and the heavy ones fall.
    /// With `pushes` the first coordinate rises before any other.
    Boundary { pushes: bool },
    /// The unit vectors in turn.
    Units,
    /// The rows of Sylvester's Hadamard matrix in turn.
    Hadamard,
    /// Random corners of the cube whose first coordinate is 1.
    Corners(u64),
    /// Evenly spaced points on the first axis, which a Gaussian kernel sees as nearly orthogonal.
    Line,
    /// These rows in turn. The last value of a row fills the remaining coordinates.
    Block(Vec<Vec<f64>>),
}

impl Rule {
    /// How many values a round has, when it may use `width` coordinates.
    pub(crate) fn values(&self, width: usize) -> usize {
        if matches!(self, Self::Units | Self::Line) { 1 } else { width }
    }

    /// The values of round `t` by rising index. Only `Boundary` reads the weights.
    pub(super) fn row(&self, t: usize, width: usize, weights: &[f64]) -> Vec<(usize, f64)> {
        let sign = |is_plus: bool| if is_plus { 1.0 } else { -1.0 };
        let dense =
            |value: &mut dyn FnMut(usize) -> f64| (0..width).map(|i| (i, value(i))).collect();
        match self {
            Self::Boundary { pushes } => orthogonal(weights, *pushes),
            Self::Units => vec![(t % width, 1.0)],
            Self::Hadamard => dense(&mut |i| sign((t & i).count_ones().is_multiple_of(2))),
            Self::Corners(seed) => {
                let mut draw = Draw::seeded(*seed, "corners", t as u64);
                dense(&mut |i| sign(i == 0 || draw.one_in(2)))
            }
            Self::Line => vec![(0, (t + 1) as f64)],
            Self::Block(rows) => {
                let row = &rows[t % rows.len()];
                dense(&mut |i| row[i.min(row.len() - 1)])
            }
        }
    }
}

/// A point of the cube [−1, 1]^d that is orthogonal to the weights, with at most one value inside.
fn orthogonal(weights: &[f64], pushes: bool) -> Vec<(usize, f64)> {
    let side = |i: usize| if weights[i] < 0.0 { -1.0 } else { 1.0 };
    let mut row: Vec<_> = (0..weights.len()).map(|i| (i, -side(i))).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order[usize::from(pushes)..].sort_by(|a, b| weights[*a].abs().total_cmp(&weights[*b].abs()));
    // The score starts at its lowest, and each coordinate in turn uses up what is left to zero.
    let mut room: f64 = weights.iter().map(|weight| weight.abs()).sum();
    for i in order.into_iter().skip(usize::from(pushes && weights[0] < 0.0)) {
        let weight = weights[i].abs();
        let rise = if 2.0 * weight <= room { 2.0 } else { room / weight };
        row[i].1 += side(i) * rise;
        room = (room - rise * weight).max(0.0);
    }
    row
}
