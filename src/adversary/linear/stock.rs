use crate::adversary::Draw;
use crate::learner::linear::{Reference, Scorer, Tuning};
use crate::num::{Field, Number, Rational};
use crate::setting::linear::{Algorithm, Comparator, Example, Label, Sequence, Setup, Vector};

/// Examples and a comparator that suits them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labelled {
    /// The number of features.
    pub size: usize,
    /// The examples.
    pub examples: Vec<Example>,
    /// The comparator.
    pub target: Vector,
}

impl Labelled {
    /// The case in which this classifier meets the examples once.
    pub fn for_classifier(self, algorithm: Algorithm) -> Sequence {
        Sequence::new(Setup::new(algorithm, self.size), self.examples)
            .against(Comparator::Weights(self.target))
    }
}

pub(super) fn label(draw: &mut Draw) -> Label {
    draw.pick(&[Label::Plus, Label::Minus])
}

fn unit_vector(index: usize, value: Number) -> Vector {
    Vector::rising([(index, value)])
}

/// Instances on a grid of `steps` in [−1, 1], to which the target gives a margin of at least 1.
///
/// The target has `relevant` weights, which are positive unless `signed`.
pub fn separable(
    draw: &mut Draw,
    (size, relevant): (usize, usize),
    rounds: usize,
    steps: i64,
    signed: bool,
) -> Labelled {
    let mut weight = |_| draw.integer(1..=3) * if signed { label(draw) as i64 } else { 1 };
    let target: Vec<i64> = (0..relevant.min(size).max(1)).map(&mut weight).collect();
    // Instances are in units of 1/steps, so the target times steps/gap has margin 1.
    let gap = draw.integer(1..=steps);
    let example = |_| {
        let mut x: Vec<i64> = (0..size).map(|_| draw.integer(-steps..=steps)).collect();
        let score = |x: &[i64]| x.iter().zip(&target).map(|(a, b)| a * b).sum::<i64>();
        if score(&x).abs() < gap {
            for (value, weight) in x.iter_mut().zip(&target) {
                *value = steps * weight.signum();
            }
        }
        let y = if score(&x) > 0 { Label::Plus } else { Label::Minus };
        Example { x: Vector::dense(x.iter().map(|value| Number::ratio(*value, steps))), y }
    };
    let examples = (0..rounds).map(example).collect();
    let target = Vector::dense(target.iter().map(|weight| Number::ratio(weight * steps, gap)));
    Labelled { size, examples, target }
}

/// The rows of a random rational reflection, with any labels. The Perceptron errs on each.
pub fn orthonormal(draw: &mut Draw, size: usize) -> Labelled {
    let axis: Vec<i64> = (0..size).map(|_| draw.integer(0..=3)).collect();
    let length = axis.iter().map(|value| value * value).sum::<i64>().max(1);
    let entry = |i: usize, j: usize| i64::from(i == j) * length - 2 * axis[i] * axis[j];
    let labels: Vec<Label> = (0..size).map(|_| label(draw)).collect();
    let row = |i| Vector::dense((0..size).map(|j| Number::ratio(entry(i, j), length)));
    let sum = |j| (0..size).map(|i| labels[i] as i64 * entry(i, j)).sum();
    Labelled {
        size,
        examples: labels.iter().enumerate().map(|(i, &y)| Example { x: row(i), y }).collect(),
        target: Vector::dense((0..size).map(|j| Number::ratio(sum(j), length))),
    }
}

/// The rows of Sylvester's Hadamard matrix of order 2^`doublings`, each with a random sign and
/// labelled by its first coordinate.
pub fn hadamard(draw: &mut Draw, doublings: u32) -> Labelled {
    let size = 1usize << doublings;
    let example = |row: usize| {
        let y = label(draw);
        let entry = |j: usize| if (row & j).count_ones().is_multiple_of(2) { y } else { -y };
        Example { x: Vector::dense((0..size).map(|j| entry(j).into())), y }
    };
    Labelled { size, examples: (0..size).map(example).collect(), target: unit_vector(0, 1.into()) }
}

/// Random corners of the cube [−1, 1]^size, labelled by their first coordinate.
pub fn sparse_target(draw: &mut Draw, size: usize, rounds: usize) -> Labelled {
    let example = |_| {
        let y = label(draw);
        let x = (0..size).map(|index| if index == 0 { y } else { label(draw) }.into());
        Example { x: Vector::dense(x), y }
    };
    Labelled {
        size,
        examples: (0..rounds).map(example).collect(),
        target: unit_vector(0, 1.into()),
    }
}

/// Each unit vector once, with a random label.
pub fn dense_target(draw: &mut Draw, size: usize) -> Labelled {
    let example = |index| Example { x: unit_vector(index, Number::ONE), y: label(draw) };
    let examples: Vec<Example> = (0..size).map(example).collect();
    Labelled { size, target: Vector::dense(examples.iter().map(|e| e.y.into())), examples }
}

/// Two features, and each instance orthogonal to the classifier's weights up to a rounding that
/// makes it a mistake. They head back across the diagonal, and in the last `pushes` rounds they
/// favour the first feature, which is the target. A quarter as many easy rounds follow, so that
/// a tight bound is not vacuous. With a kernel there are no examples.
pub fn along_the_boundary(algorithm: &Algorithm, rounds: usize, pushes: usize) -> Labelled {
    const STEPS: i64 = 1_000_000;
    let mut examples = Vec::new();
    let ones = Vector::dense([Number::ONE, Number::ONE]);
    if let Ok(tuning) = Tuning::online(&Setup::new(algorithm.clone(), 2), rounds)
        && !matches!(algorithm, Algorithm::Kernel(_))
    {
        let mut classifier = Reference::<f64>::new(&tuning);
        while examples.len() < rounds
            && let Ok(&[first, second]) = classifier.terms(&ones).as_deref()
        {
            let top = first.abs().max(second.abs());
            let is_pushing = rounds - examples.len() <= pushes || first < second;
            let turn = if is_pushing { STEPS as f64 / top } else { -STEPS as f64 / top };
            let against = |value: f64, weight: f64| match top {
                0.0 => Number::ONE,
                _ if weight < 0.0 => Number::ratio((value.ceil() as i64).min(STEPS), STEPS),
                _ => Number::ratio((value.floor() as i64).max(-STEPS), STEPS),
            };
            let x = Vector::dense([against(second * turn, first), against(-first * turn, second)]);
            classifier.update(&x, Label::Plus);
            examples.push(Example { x, y: Label::Plus });
        }
        examples.resize(rounds + rounds / 4, Example { x: ones, y: Label::Plus });
    }
    Labelled { size: 2, examples, target: unit_vector(0, Number::ONE) }
}

/// Instances of small whole numbers, each exactly orthogonal to the Perceptron's weights.
pub(super) fn orthogonal_to_weights(draw: &mut Draw, size: usize, rounds: usize) -> Labelled {
    let mut sums = vec![0i64; size];
    let example = |_| {
        let i = draw.between(0..=size - 1);
        let j = draw.between(0..=size - 1);
        let y = label(draw);
        let mut x = vec![0; size];
        let divisor = num_integer::gcd(sums[i], sums[j]);
        if divisor == 0 {
            x[i] = 1;
            x[j] = 1;
        } else if i != j && sums[i].abs().max(sums[j].abs()) < 1_000 {
            (x[i], x[j]) = (sums[j] / divisor, -sums[i] / divisor);
        }
        for (sum, value) in sums.iter_mut().zip(&x) {
            *sum += y as i64 * value;
        }
        Example { x: Vector::dense(x.into_iter().map(Number::from)), y }
    };
    let examples: Vec<Example> = (0..rounds).map(example).collect();
    let scale = Rational::count(examples.len().max(1));
    let target = Vector::dense(sums.iter().map(|sum| (Rational::int(*sum) / &scale).into()));
    Labelled { size, examples, target }
}
