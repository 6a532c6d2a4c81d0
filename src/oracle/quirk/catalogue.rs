//! Each quirk's name, the algorithms that can have it, and the words for it.

use crate::oracle::{Algorithm, Blame, Family, Kernel, Start};
use crate::setting::experts::Loss;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::oracle) enum Quirk {
    /// The rate, or the exponent of the weights, times this factor.
    Scaled(f64),
    NeverLearns,
    Gains,
    /// Weights that have all become 0 are still divided by their sum, or are left alone.
    Vanishes {
        divides: bool,
    },
    Underflow,
    Unshifted,
    Floor(f64),

    UnnormalisedStart,
    Unnormalised,
    Linearised,
    OtherLoss,
    Base,
    ComplementBase,
    Prod,
    LastRoundOnly,
    OneRoundLate,
    FollowTheLeader,
    Average,
    ClippedRegrets,
    AbsoluteRegrets,

    NoImportance,
    OtherEstimate,
    ExploreOne {
        is_last: bool,
    },
    NoExploration,
    Swapped,
    NoOptimism,

    RestsOnTies,
    ZeroOneLabels,
    /// The intercept takes steps of this size, whether one was asked for or not.
    Intercept(f64),
    InterceptPerFeature,
    AlwaysUpdates,
    Margin,
    Sigmoid,
    UnitInstances,
    PlainPerceptron,
    LostSigns,
    Threshold,
}

use Quirk::*;

impl Quirk {
    /// The likelier of two that explain a run comes first.
    #[rustfmt::skip]
    pub(in crate::oracle) const ALL: &[Self] = &[
        UnnormalisedStart, Unnormalised, RestsOnTies, NeverLearns, Gains, Linearised, OtherLoss, Base,
        ComplementBase, Prod, LastRoundOnly, OneRoundLate, Average, ClippedRegrets, AbsoluteRegrets,
        NoImportance, OtherEstimate, ExploreOne { is_last: false }, ExploreOne { is_last: true },
        NoExploration, Swapped, NoOptimism, ZeroOneLabels, Intercept(1.0),
        Intercept(0.0), Intercept(0.01), InterceptPerFeature, AlwaysUpdates, Margin, Sigmoid,
        UnitInstances, PlainPerceptron, LostSigns, Threshold, Scaled(2.0), Scaled(0.5),
        FollowTheLeader, Vanishes { divides: false }, Vanishes { divides: true }, Underflow,
        Unshifted, Floor(1e-12), Floor(1e-6), Floor(1e-8), Floor(1e-9), Floor(1e-10), Floor(1e-15),
        Floor(1e-16), Floor(1e-30), Floor(1e-100), Floor(1e-300),
    ];

    pub(in crate::oracle) fn suits(self, start: &Start) -> bool {
        use Algorithm::*;
        let (algorithm, family) = (start.algorithm, start.algorithm.family());
        let has_exponentials =
            matches!(algorithm, Hedge | Greedy | Winnow) || family == Family::Bandit;
        let is_fixed = start.schedule.is_none();
        let is_curved = start.kernel.is_some_and(|kernel| kernel != Kernel::Linear);
        match self {
            NeverLearns => true,
            Scaled(_) => has_exponentials || start.p.is_some(),
            Gains => family != Family::Linear,
            Underflow | Floor(_) => has_exponentials && is_fixed,
            Unshifted => has_exponentials,
            Vanishes { .. } => algorithm == Hedge && is_fixed,
            UnnormalisedStart => matches!(algorithm, Hedge | Polynomial),
            Unnormalised => algorithm == Polynomial || algorithm == Hedge && is_fixed,
            Linearised => family == Family::Experts && start.shows_x(),
            OtherLoss => matches!(start.loss, Some(Loss::Absolute | Loss::Square)),
            Base | ComplementBase | Prod => algorithm == Hedge && is_fixed,
            LastRoundOnly | OneRoundLate | FollowTheLeader => family == Family::Experts,
            Average => algorithm == Greedy,
            ClippedRegrets | AbsoluteRegrets => algorithm == Polynomial,
            NoImportance | OtherEstimate => family == Family::Bandit,
            ExploreOne { .. } | NoExploration | Swapped => matches!(algorithm, Exp3Auer | Exp3P),
            NoOptimism => algorithm == Exp3P,
            Intercept(step) => algorithm == Perceptron && step != f64::from(start.intercept),
            InterceptPerFeature => algorithm == Perceptron,
            RestsOnTies | ZeroOneLabels | AlwaysUpdates | UnitInstances => family == Family::Linear,
            Margin | Sigmoid => matches!(algorithm, Perceptron | KernelPerceptron),
            PlainPerceptron => matches!(algorithm, PNorm | Winnow) || is_curved,
            LostSigns => algorithm == PNorm,
            Threshold => algorithm == Winnow,
        }
    }

    pub(in crate::oracle) fn blame(self) -> Blame {
        match self {
            Vanishes { .. } | Underflow | Unshifted | Floor(_) | Sigmoid => Blame::Numerics,
            _ => Blame::Formula,
        }
    }

    /// Its id, and the words that follow the algorithm's name.
    pub(in crate::oracle) fn describe(self, start: &Start) -> (&'static str, String) {
        let (id, words) = match self {
            Scaled(factor) => return ("rescaled", rescaled(factor, start)),
            Floor(floor) => {
                let words = "which lets a bad expert come back too soon; keep log-weights instead";
                return ("floor", format!("with a floor of {floor:e} on its weights, {words}"));
            }
            Intercept(0.0) => ("no-intercept", "without the intercept that was asked for"),
            Intercept(1.0) => ("intercept", "with an intercept; test it with --intercept"),
            Intercept(step) => {
                return ("slow-intercept", format!("with an intercept that takes steps of {step}"));
            }
            NeverLearns => ("never-learns", "with no update at all"),
            Gains => ("gains", "with losses taken for gains"),
            Vanishes { .. } => (
                "common-loss",
                "with weights that all underflow to 0 on a large common loss, though only differences \
                 matter; subtract the smallest loss before exp",
            ),
            Underflow => (
                "underflow",
                "with weights that are multiplied round by round, so that they underflow for good; \
                 keep log-weights or total losses, and subtract the best before exp",
            ),
            Unshifted => (
                "unshifted",
                "with weights that are never rescaled, so that they overflow or vanish together; \
                 subtract the largest exponent before exp",
            ),
            UnnormalisedStart => (
                "unnormalised-start",
                "with weights that start unnormalised, at 1 each; start them at 1/N",
            ),
            Unnormalised => {
                ("unnormalised", "with weights that do not add up to 1; divide by their sum")
            }
            Linearised => (
                "linearised",
                "on linearised losses (the gradient trick), which is another algorithm",
            ),
            OtherLoss if start.loss == Some(Loss::Square) => ("other-loss", "under absolute loss"),
            OtherLoss => ("other-loss", "under square loss"),
            Base => ("base", "with η used as a base β, in weights β^L"),
            ComplementBase => ("complement-base", "with weights (1 − η)^L"),
            Prod => ("prod", "with the factor 1 − ηℓ in place of exp(−ηℓ)"),
            LastRoundOnly => {
                ("last-round-only", "with the last round's losses in place of the totals")
            }
            OneRoundLate => ("one-round-late", "with every update applied one round late"),
            FollowTheLeader => ("follow-the-leader", "with all weight on the leader"),
            Average => ("average", "predicting the weighted average in place of the greedy choice"),
            ClippedRegrets => {
                ("clipped-regrets", "with negative regrets reset to 0, as in regret matching+")
            }
            AbsoluteRegrets => ("absolute-regrets", "with |R| in place of max(R, 0)"),
            NoImportance => (
                "no-importance-weighting",
                "with no importance weighting; divide by the drawn action's probability",
            ),
            OtherEstimate if start.algorithm == Algorithm::Exp3 => {
                ("other-estimate", "estimating gains 1 − ℓ in place of losses")
            }
            OtherEstimate => ("other-estimate", "estimating losses in place of gains 1 − ℓ"),
            ExploreOne { .. } => {
                ("explores-one-action", "with exploration added to one action only")
            }
            NoExploration => ("no-exploration", "with no uniform exploration"),
            Swapped => ("swapped", "with η and γ swapped"),
            NoOptimism => ("no-optimism", "without the β in its estimates"),
            RestsOnTies => {
                ("rests-on-ties", "with < for ≤, so that it never updates on a score of 0")
            }
            ZeroOneLabels => {
                ("zero-one-labels", "with labels 0 and 1 in an update that needs −1 and 1")
            }
            InterceptPerFeature => {
                ("intercept-per-feature", "with an intercept that is updated once per feature")
            }
            AlwaysUpdates => ("always-updates", "updating in every round, not only on mistakes"),
            Margin => ("margin", "updating whenever y times the score is below 1"),
            Sigmoid => (
                "sigmoid",
                "with the score passed through a sigmoid, which rounds a tiny score to a tie",
            ),
            UnitInstances => ("unit-instances", "on instances that are scaled to length 1"),
            PlainPerceptron => ("plain-perceptron", "with the plain Perceptron's weights"),
            LostSigns => ("lost-signs", "with weights |R|^(p−1) that lack the sign of R"),
            Threshold => {
                ("threshold", "in Littlestone's form, which compares the score with a threshold")
            }
        };
        (id, words.to_owned())
    }
}

fn rescaled(factor: f64, start: &Start) -> String {
    // Enough digits to show a factor that is very near 1.
    let digits = (3.0 - (factor - 1.0).abs().log10()).clamp(4.0, 15.0) as usize;
    let shown = |value: f64| format!("{value:.digits$e}").parse().unwrap_or(value);
    let eta =
        if start.algorithm == Algorithm::Exp3Auer { Some(start.for_bandit().0) } else { start.eta };
    match (start.p, eta) {
        (Some(p), _) => {
            format!(
                "with p = {} in a run that asks for {}",
                shown(1.0 + factor * (p - 1.0)),
                shown(p)
            )
        }
        (_, Some(eta)) => {
            format!(
                "with η times {} (such as {} where it should be {})",
                shown(factor),
                shown(factor * eta),
                shown(eta)
            )
        }
        _ => format!("with η times {}", shown(factor)),
    }
}
