//! The file of a `run`, and each learner as it is set up to play it.

use std::ops::ControlFlow;

use super::Args;
use super::draws::Signals;
use super::for_lines::require_for_lines;
use super::linear::mistake_bounds;
use crate::claim::game::{OnGames, Registered};
use crate::engine::Rounds;
use crate::engine::run::{Judged, OnData, Visit};
use crate::io::{RoundFile, Source};
use crate::job::options::Pins;
use crate::job::{Context, Failure};
use crate::learner::experts::{fixed_rate, with_rate_named};
use crate::learner::{Driver, Fault, Learner};
use crate::limits::PASSED_ROUNDS;
use crate::report::run::Played;
use crate::setting::experts::Range;
use crate::setting::{Round, Setting, Setup, Values};
use crate::theorems;

/// The rounds of a file, as often as `--passes` says.
pub(super) struct Table {
    pub(super) file: RoundFile,
    signals: Option<Signals>,
    passes: usize,
    length: usize,
}

/// A learner with its claims, and what the flags and the file have fixed for it.
pub(super) struct Entrant {
    pub(super) learner: Learner,
    pub(super) setup: Setup,
    /// The same, before a rate that needs hindsight was given its value.
    given: Setup,
    /// The parameters that the flags set.
    pub(super) set: Values,
    claims: Vec<OnGames>,
    chosen: Values,
    /// The bounds that were judged on the whole file beforehand.
    judged: Vec<Judged>,
}

pub(super) fn reads_signals(learner: &Learner) -> bool {
    learner.declaration().has_own_feedback && learner.name() == "partial-monitoring"
}

impl Rounds for Table {
    fn count(&self) -> Result<usize, Fault> {
        Ok(self.length)
    }

    fn each(&self, visit: Visit<'_>) -> Result<(), Fault> {
        let mut flow = ControlFlow::Continue(());
        for _ in 0..self.passes {
            let mut signals = self.signals.as_ref().map(|it| it.table.rows()).transpose()?;
            self.file.each(&mut |round| {
                flow = match signals.as_mut().map(|rows| rows.next_row()).transpose()?.flatten() {
                    Some(row) => visit(&Round { signals: row.x.clone(), ..round.clone() })?,
                    None => visit(round)?,
                };
                Ok(flow)
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Table {
    /// Opens the file as the first learner reads it, and sets up every one.
    pub(super) fn open(
        targets: Vec<Registered>,
        args: &Args,
        context: &Context,
    ) -> Result<(Self, Vec<Entrant>), Failure> {
        let first = targets[0].learner.clone();
        let linear = &args.options.linear;
        let mut pins = args.options.pins_of_each(&targets, context)?;
        // Several learners are compared under one loss.
        let loss = args.options.loss.unwrap_or(first.loss_on_data());
        for (Pins { setup, .. }, Registered { learner, .. }) in pins.iter_mut().zip(&targets) {
            let usual = learner.setup(2);
            setup.loss = usual.loss.map(|_| loss);
            setup.range = args.table.range.clone();
            setup.domain =
                setup.domain.take().or(usual.domain).filter(|_| first.setting() == Setting::Convex);
            setup.gradient = setup.gradient || usual.gradient;
            setup.sleeping = setup.sleeping || usual.sleeping;
        }
        let source = args.table.open(args.file(), context)?;
        let columns = args.table.columns(true);
        let open = || {
            RoundFile::open(
                source,
                first.setting(),
                &pins[0].setup,
                &columns,
                linear.positive.as_deref(),
            )
        };
        let file = context.busy("reading", open)?;
        let passes = linear.passes.unwrap_or(1);
        let length = file.count()?.saturating_mul(passes);
        if passes == 0 || (passes > 1 && length > PASSED_ROUNDS) {
            return Err(Failure::usage(format!(
                "--passes must give from 1 pass to {PASSED_ROUNDS} rounds"
            )));
        }
        let is_comparison = targets.len() > 1;
        // Beside other learners, which may take such losses, they only miss a hypothesis.
        let is_required = !is_comparison && targets[0].claims.iter().any(OnGames::has_contests);
        let signals = args.simulation.open((&file, length), is_required, &args.table, context)?;
        let table = Self { file, signals, passes, length };
        let entrants = targets
            .into_iter()
            .zip(pins)
            .map(|(target, pins)| table.entrant(target, pins, is_comparison, args, context));
        let entrants = entrants.collect::<Result<_, _>>()?;
        Ok((table, entrants))
    }

    fn entrant(
        &self,
        target: Registered,
        pins: Pins,
        is_comparison: bool,
        args: &Args,
        context: &Context,
    ) -> Result<Entrant, Failure> {
        let Registered { learner, mut claims } = target;
        let Pins { mut setup, mut chosen } = pins;
        let size = self.file.size();
        if ![0, size].contains(&setup.size) {
            let given = setup.size;
            return Err(Failure::usage(format!(
                "--set gives {given} entries, but the file has {size} columns to weigh"
            )));
        }
        setup.size = size;
        let set = setup.parameters.clone();
        setup = learner.with_defaults(&setup);
        if learner.file().is_none() {
            setup = with_rate_named(setup);
        }
        let given = setup.clone();
        let signals = self.signals.as_ref().filter(|_| reads_signals(&learner));
        setup.monitored = signals.map(|signals| signals.monitored.clone());
        let mut judged = Vec::new();
        if let RoundFile::Labelled(data) = &self.file
            && is_comparison
            && theorems::learner(learner.name())
                .is_ok_and(|known| std::ptr::eq(known.learner.declaration(), learner.declaration()))
        {
            // A file that is too wide to be played is refused before any search.
            learner.complete(&setup, self.length)?;
            judged = mistake_bounds(&mut setup, data, args, context)?;
        }
        Driver::<f64>::new(&learner, &setup, self.length)?;
        if claims.is_empty() && learner.file().is_some() {
            let player = (&learner, &setup);
            require_for_lines(&self.game(player, args, context), player)?;
        }
        if setup.gradient && setup.expert_loss().has_advice() {
            let trick = theorems::find("gradient-trick")?.on_games();
            let is_new =
                |trick: &&OnGames| claims.iter().all(|it| it.words().id != trick.words().id);
            let trick = trick.filter(is_new).filter(|_| !setup.sleeping).cloned();
            claims.extend(trick.map(|trick| trick.of(learner.clone())));
        }
        if let Some(bound) = &args.bound {
            claims.push(OnGames::conjecture(learner.clone(), bound)?);
        }
        if let (Some(path), RoundFile::Labelled(data)) =
            (&args.options.linear.comparator, &self.file)
        {
            chosen.insert("u".to_owned(), data.dense_comparator(&Source::open(path)?, &setup)?);
        }
        Ok(Entrant { learner, setup, given, set, claims, chosen, judged })
    }

    /// The learner on this file, with no claim yet.
    pub(super) fn game<'a>(
        &'a self,
        (learner, setup): (&'a Learner, &'a Setup),
        args: &Args,
        context: &'a Context,
    ) -> OnData<'a> {
        let mut data = OnData::new(Some(learner), setup, (self, self.length), context);
        data.seed = args.seed;
        data.runs = args.simulation.runs;
        data
    }

    /// Plays one learner, and judges its claims.
    pub(super) fn play<'a>(
        &'a self,
        entrant: &'a Entrant,
        args: &Args,
        context: &'a Context,
    ) -> Result<(OnData<'a>, Played), Failure> {
        let Entrant { learner, setup, given, claims, chosen, judged, .. } = entrant;
        let mut data = self.game((learner, setup), args, context);
        let of_draws = data.claim_worst(claims, chosen)?;
        let run = data.run()?;
        let played = Played {
            setup: given.clone(),
            figures: run.figures,
            eta: fixed_rate(setup, self.length).filter(|_| learner.file().is_none()),
            seed: (learner.setting() == Setting::Bandit).then_some(args.seed),
            runs: of_draws.iter().filter_map(|judged| judged.runs).max(),
            checks: [judged.clone(), run.checks, of_draws].concat(),
            bits: run.bits,
        };
        Ok((data, played))
    }

    /// How the file was read, and which columns leave the range if a run has found that some do.
    pub(super) fn notes(&self, run: &Played) -> Result<Vec<String>, Failure> {
        let mut notes = self.file.notes().to_vec();
        let is_missed =
            run.checks.is_empty() || run.checks.iter().any(|it| it.check.sides.is_none());
        if let (RoundFile::Table(table), false, true) =
            (&self.file, run.figures.is_in_range, is_missed)
        {
            notes.extend(
                table.range_advice(run.setup.range.as_ref().unwrap_or(&Range::UNIT).ends())?,
            );
        }
        Ok(notes)
    }
}
