use super::judge_solution;
use super::prelude::*;
use crate::claim::{self, Scope, Verdict};

#[test]
fn a_wrong_solution_is_caught() {
    let verdict = |change: fn(&mut Solution)| {
        let mut solution = pennies(2).solve().unwrap();
        change(&mut solution);
        let mut judge = Judge::<Rational>::new(&Scope::default(), claim::Patience::LastRung);
        let end = judge_solution(&pennies(2), &solution, &mut judge);
        judge.finish(end).verdict
    };
    assert_eq!(verdict(|_| {}), Verdict::Holds);
    assert_eq!(verdict(|wrong| wrong.value = Number::ratio(1, 3)), Verdict::Violated);
    assert_eq!(verdict(|wrong| wrong.row = vec![Number::ONE, Number::ZERO]), Verdict::Violated);
    assert_eq!(verdict(|wrong| wrong.column[0] = Number::ONE), Verdict::Violated);
}
