use super::prelude::*;

/// `worked-example`
pub struct WorkedExample;

/// Each round's three pieces of advice, the forecaster's prediction and the outcome.
const TABLE: [([i64; 3], i64, i64); 4] =
    [([1, 0, 1], 1, 1), ([1, 1, 0], 0, 1), ([1, 1, 1], 1, 0), ([1, 0, 0], 1, 1)];

impl Claim for WorkedExample {
    type Case = Game;

    fn statement(&self) -> Statement {
        Statement::new("worked-example", Origin::Printed)
            .cites(sources::BOOK)
            .source("A simple example")
            .given("Outcomes 1101, experts 1111, 0110 and 1010, forecaster 1011, zero-one loss")
            .claims("The experts make 1, 3 and 3 mistakes and the forecaster 2, so the regret is 1")
            .note("The rounds may come in any order.")
    }

    fn generate(&self, draw: &mut Draw) -> Game {
        let mut game = table();
        for t in 0..TABLE.len() {
            game.rounds.swap(t, draw.between(t..=TABLE.len() - 1));
        }
        game
    }

    fn landmarks(&self) -> Vec<Game> {
        vec![table()]
    }

    fn usual_cases(&self) -> usize {
        10
    }

    fn check<T: Real>(&self, case: &Game, judge: &mut Judge<T>) -> Result<(), Stop> {
        let table = table();
        let has_every_round = table.rounds.iter().all(|round| case.rounds.contains(round));
        let is_table = case.rounds.len() == TABLE.len() && has_every_round;
        Stop::unless(is_table && case.setup == table.setup, "it speaks of the slide's table")?;

        let mut ledger = Ledger::new(3);
        for round in &case.rounds {
            let bit = |value: &Option<Number>| value.as_ref().map_or(T::zero(), T::of);
            let advice: Vec<T> = round.x.iter().map(T::of).collect();
            let play = Play::predicting(bit(&round.prediction));
            ledger.record(&Losses::under(Loss::ZeroOne, &play, &advice, &bit(&round.y)));
        }
        for (mistakes, printed) in ledger.expert_losses().iter().zip([1, 3, 3]) {
            judge.check(equal("an expert's mistakes", mistakes.clone(), T::int(printed)).step())?;
        }
        judge.check(
            equal("the forecaster's mistakes", ledger.own_loss().clone(), T::int(2)).step(),
        )?;
        judge.check(equal("R = 1", ledger.regret(), T::int(judge.or_wrong(1, 2))))
    }
}

fn table() -> Game {
    let rounds = TABLE.map(|(advice, prediction, outcome)| Round {
        prediction: Some(prediction.into()),
        ..Round::advice(advice.map(Number::from).into(), outcome.into())
    });
    Game::new(Setup { loss: Some(Loss::ZeroOne), ..Setup::new("recorded", 3) }, rounds.into())
}
