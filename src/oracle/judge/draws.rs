//! Tests a subject's own draws against its stated weights.
//!
//! For an event of stated probability q and a stake λ, exp(λ·1{event})/(1 − q + q·exp λ) has
//! conditional mean 1. Its running product is a martingale however the weights adapt, so by
//! Ville's inequality it ever passes 1/α with probability at most α.
//!
//! Each run is tested alone, since a subject may fairly seed its generator anew at every `start`.

use crate::limits::wire::FALSE_ALARM;

const STAKES: [f64; 12] = [-3.0, -1.0, -0.5, -0.2, -0.1, -0.05, 0.05, 0.1, 0.2, 0.5, 1.0, 3.0];
const EVENTS: [&str; 8] = [
    "the first action",
    "the last action",
    "the likeliest action",
    "the least likely action",
    "an action in the first half",
    "the previous action again",
    "the action after the previous one",
    "the action whose weight had just risen most",
];

#[derive(Clone, Copy, Default)]
struct Bets {
    log_wealth: [f64; STAKES.len()],
    happened: usize,
    expected: f64,
}

#[derive(Default)]
pub(super) struct Draws {
    bets: [Bets; EVENTS.len()],
    rounds: usize,
    previous: usize,
    previous_shares: Vec<f64>,
}

impl Draws {
    /// Adds a draw, and describes the bias once it is beyond chance.
    pub(super) fn observe(&mut self, weights: &[f64], action: usize) -> Option<String> {
        let size = weights.len();
        let total = weights.iter().sum::<f64>();
        let by_weight = |a: &usize, b: &usize| weights[*a].total_cmp(&weights[*b]);
        let only = |i: usize| i..i + 1;
        let shares: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let rises = shares.iter().zip(&self.previous_shares).map(|(now, before)| now - before);
        let risen =
            rises.enumerate().filter(|(_, rise)| *rise > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        let events = [
            only(0),
            only(size - 1),
            only((0..size).max_by(by_weight)?),
            only((0..size).min_by(by_weight)?),
            0..size / 2,
            only(self.previous),
            only((self.previous + 1) % size),
            risen.map_or(0..0, |(i, _)| only(i)),
        ];
        self.rounds += 1;
        self.previous = action;
        self.previous_shares = shares;
        let threshold = ((EVENTS.len() * STAKES.len()) as f64 / FALSE_ALARM).ln();
        let mut bias = None;
        for ((bets, event), name) in self.bets.iter_mut().zip(events).zip(EVENTS) {
            let happened = event.contains(&action);
            let chance = (weights[event].iter().sum::<f64>() / total).clamp(0.0, 1.0);
            bets.happened += usize::from(happened);
            bets.expected += chance;
            for (wealth, stake) in bets.log_wealth.iter_mut().zip(STAKES) {
                *wealth += if happened { stake } else { 0.0 } - (chance * stake.exp_m1()).ln_1p();
            }
            if bets.log_wealth.iter().any(|wealth| *wealth > threshold) {
                bias.get_or_insert(format!(
                    "in {} rounds it drew {name} {} times, where its own weights make that {:.1}; \
                     fair draws stray so far in fewer than one run in 10^{:.0}. \
                     Draw from exactly the weights that you send, and seed the generator once",
                    self.rounds,
                    bets.happened,
                    bets.expected,
                    -FALSE_ALARM.log10()
                ));
            }
        }
        bias
    }
}
