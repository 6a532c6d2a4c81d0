//! The runs that a theorist would try first.

use super::Runs;
use super::moves::{scale_instances, scale_parameter};
use crate::adversary::linear::{Phase, Rule, Shape, Strategy, Target};
use crate::num::Real;
use crate::setting::linear::{Algorithm, Eta, KernelKind, Setup, Tie};

impl Runs<'_> {
    /// Orthogonal instances and walks along the boundary, for each kind of classifier. Short first.
    pub(super) fn classic_plans(&self) -> Vec<Strategy> {
        let sizes = |usual: &[usize]| self.limits.size.map_or(usual.to_vec(), |size| vec![size]);
        let mut plans = Vec::new();
        for setup in self.plainest_setups() {
            let plan = |size, phases, shape| {
                self.confined(Strategy::new(
                    Setup { size, ..setup.clone() },
                    phases,
                    Target::new(shape),
                ))
            };
            for size in sizes(&[1, 2, 4, 16, 64, 256, 1024, 4096]) {
                for rule in [Rule::Units, Rule::Hadamard, Rule::Line] {
                    let phases = vec![Phase::new(rule, size, size)];
                    plans.extend(self.at_telling_scales(plan(size, phases, Shape::Dual)));
                }
            }
            for (size, length) in [4, 40, 400, 2_500, usize::MAX]
                .into_iter()
                .flat_map(|length| sizes(&[2, 16, 256]).into_iter().map(move |size| (size, length)))
            {
                // Unused features keep a long walk cheap in a pinned high dimension.
                let narrow = self.limits.size.and(Some(2)).filter(|_| size > 2);
                for width in narrow.into_iter().chain([size]) {
                    let longest = self.longest(&setup, width);
                    if length == 2_500 && longest <= length
                        || length > longest && width > 16 && narrow.is_none()
                    {
                        continue;
                    }
                    let length = length.min(longest);
                    let walk =
                        |pushes, length| Phase::new(Rule::Boundary { pushes }, length, width);
                    let finish = walk(true, 3 * length.isqrt());
                    for phases in [vec![walk(true, length)], vec![walk(false, length), finish]] {
                        plans.extend(self.at_telling_scales(plan(size, phases, Shape::First(1))));
                    }
                }
            }
        }
        // A short comparator shows the terms of a bound that are linear in U.
        let shortened = plans.iter().filter(|plan| plan.length() <= 4).map(|plan| Strategy {
            target: Target { margin: 0.01, ..plan.target.clone() },
            ..plan.clone()
        });
        plans.extend(shortened.collect::<Vec<_>>());
        plans.sort_by_key(|plan| plan.length() * plan.phases[0].rule.values(plan.phases[0].width));
        plans
    }

    /// One setup of each classifier, with as few options as the claim and the user allow.
    fn plainest_setups(&self) -> Vec<Setup> {
        let mut setups = self.setups.clone();
        setups.sort_by_key(|setup| {
            (setup.algorithm.name(), setup.signed, setup.algorithm.looks_ahead())
        });
        setups.dedup_by_key(|setup| setup.algorithm.name());
        setups
            .into_iter()
            .map(|setup| Setup { tie: Tie::Mistake, intercept: false, ..setup })
            .collect()
    }

    /// The plan, and the same with the η or the size of instances at which its bound is tight.
    fn at_telling_scales(&self, plan: Strategy) -> Vec<Strategy> {
        let mut other = plan.clone();
        match (&plan.setup.algorithm, plan.first_tuning().and_then(|t| t.parameter::<f64>())) {
            (Algorithm::Winnow(Eta::Formula(formula)), Some(eta)) if !formula.uses("X") => {
                let entropy = Real::ln(&(plan.setup.dimension().max(2) as f64));
                let factor = (2.0 * entropy / plan.length() as f64).sqrt() / eta;
                match self.pins.eta {
                    Some(_) => scale_instances(&mut other, factor),
                    None => scale_parameter(&mut other, factor),
                }
            }
            // Long instances drown an intercept, and are nearly orthogonal under a kernel.
            (Algorithm::Kernel(KernelKind::Gaussian(_) | KernelKind::Polynomial(_)), _) => {
                other.scale = 100.0;
            }
            _ if plan.setup.intercept => other.scale = 1000.0,
            _ => return vec![plan],
        }
        vec![plan, other]
    }
}
