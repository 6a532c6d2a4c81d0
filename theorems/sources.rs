//! The publications that the claims of the slides cite.

/// The slides themselves.
pub const SLIDES: &str = "Cesa-Bianchi (2005), On-Line Learning, lecture slides";

pub(super) const BOOK: &str = "Cesa-Bianchi and Lugosi (2006), Prediction, Learning, and Games";
pub(super) const POTENTIALS: &str = "Cesa-Bianchi and Lugosi (2003), Potential-based algorithms in \
    on-line prediction and game theory";
pub(super) const LABEL_EFFICIENT: &str = "Cesa-Bianchi, Lugosi and Stoltz (2005), Minimizing \
    regret with label efficient prediction";
pub(super) const PARTIAL_MONITORING: &str = "Piccolboni and Schindelhauer (2001), Discrete \
    prediction games with arbitrary feedback and loss; Cesa-Bianchi, Lugosi and Stoltz (2006), \
    Regret minimization under partial monitoring";
pub(super) const P_NORM: &str = "Grove, Littlestone and Schuurmans (2001), General convergence \
    results for linear discriminant updates; Gentile (2003), The robustness of the p-norm algorithms";
pub(super) const FREEDMAN: &str = "Freedman (1975), On tail probabilities for martingales";
pub(super) const RISK: &str = "Cesa-Bianchi, Conconi and Gentile (2004), On the generalization \
    ability of on-line learning algorithms; Cesa-Bianchi and Gentile (2005), Improved risk tail \
    bounds for on-line algorithms";
