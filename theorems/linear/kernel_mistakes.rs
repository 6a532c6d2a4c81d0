use super::prelude::*;

/// `kernel-mistakes`
pub struct KernelMistakes;

impl Bound for KernelMistakes {
    const INEQUALITY: &'static str = "M ≤ D + κ‖f‖² + ‖f‖√(κD)";

    fn statement(&self) -> Statement {
        Statement::new("kernel-mistakes", Origin::Explicit)
            .cites(sources::SLIDES)
            .of_learner("kernel-perceptron")
            .source("Kernel Perceptron")
            .given("The kernel Perceptron, with K positive semidefinite and κ = max K(xₜ,xₜ). Any f = Σ αⱼK(zⱼ,·)")
            .claims("M − D ≤ κ‖f‖² + ‖f‖√(κD)")
            .note("It is perceptron-mistakes in the kernel's feature space, where X = √κ.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::kernel_perceptron(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let Measures { algorithm: Algorithm::Kernel(_), X: root_kappa, U: norm_f, D, .. } = run
        else {
            return Err(Stop::OtherLearner("it speaks of the kernel Perceptron"));
        };
        let a = root_kappa.clone() * norm_f;
        Ok(a.square() + a * D.sqrt() + D)
    }
}
