use std::path::PathBuf;

use super::conform::Judging;
use super::options::{Family, Name, Options, TableOptions, refuse_flags_foreign_to};
use super::outputs::{PageFile, vet};
use super::{Context, Ended, Failure};
use crate::engine::experts::final_bounds;
use crate::engine::trace::{Curve, Measure, Trace};
use crate::io::{Columns, Forecasts, Source};
use crate::oracle::{Allowance, Digits, Precision, audit_classifier, audit_forecaster};
use crate::report::conform::Conformance;
use crate::setting::experts::{Loss, Setup};

#[derive(clap::Args)]
#[command(
    mut_arg("tie", |arg| arg.help("Require this tie rule: mistake, plus or minus [default: any one]")),
    after_help = "\
Examples:
  regretcheck audit hedge log.csv --prediction forecast --loss square --eta 50
  regretcheck audit perceptron log.csv --prediction predicted --outcome label --intercept"
)]
pub(super) struct Args {
    /// What the program claims to be
    #[arg(ignore_case = true)]
    algorithm: Name,
    /// A CSV file with a row for each round, or - for standard input
    file: PathBuf,
    /// The column of the program's predictions; under linear loss, of its plays' mean losses
    #[arg(long, value_name = "COLUMN")]
    prediction: String,
    /// What the program computed in
    #[arg(long, default_value = "f64", ignore_case = true)]
    precision: Precision,
    #[command(flatten)]
    page: PageFile,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    table: TableOptions,
}

impl Args {
    fn columns(&self, has_outcome: bool) -> Columns {
        Columns { prediction: Some(self.prediction.clone()), ..self.table.columns(has_outcome) }
    }

    fn allowance(&self) -> Allowance {
        Allowance { precision: self.precision, fixed: self.judging.tolerance }
    }

    fn forecaster(&self, source: Source, context: &Context) -> Result<Conformance, Failure> {
        let Self { algorithm, options, .. } = self;
        let (forecaster, loss) = (options.forecaster(*algorithm)?, options.expert_loss(*algorithm));
        let table = Forecasts::open(source, &self.columns(loss != Loss::Linear))?;
        let mut setup = Setup::new(forecaster, table.experts().len(), loss);
        setup.range = self.table.range.clone();
        let (mut digits, mut rows) = (Digits::default(), table.rows()?);
        while let Some(row) = rows.next_row()? {
            digits.see(&row.prediction_text);
        }
        let mut report = audit_forecaster(&setup, &table, digits, self.allowance(), context)?;
        report.notes.extend_from_slice(table.notes());
        let report = Conformance::of_log(report, table.name().to_owned())
            .with_columns(Some(table.columns.clone()));
        self.page.write(context, || {
            let trace =
                Trace::of_game(&setup, &table, &final_bounds().collect::<Vec<_>>(), context)?;
            Ok(report.page(Some((&trace, table.experts()))))
        })?;
        Ok(report)
    }

    fn classifier(&self, source: Source, context: &Context) -> Result<Conformance, Failure> {
        let (case, data) = self.options.labelled(self.algorithm, source, &self.columns(true))?;
        let rounds = case.rounds.len();
        let is_wrong = |round: &usize| data.predictions[*round] != Some(case.rounds[*round].y);
        let logged = Some(Curve::counting(rounds, (0..rounds).filter(is_wrong)));
        let tie = self.options.linear.tie;
        let mut report = audit_classifier(case, &data.predictions, tie, self.allowance(), context)?;
        report.notes.extend(data.notes);
        let report =
            Conformance::of_log(report, data.source.name().to_owned()).with_columns(data.columns);
        self.page.write(context, || {
            let trace = Trace { logged, ..Trace::empty(Measure::Mistakes) };
            let trace = trace.with_mistake_bounds(rounds, &report.report.checks);
            Ok(report.page(Some((&trace, &[]))))
        })?;
        Ok(report)
    }
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    refuse_flags_foreign_to(args.algorithm, context)?;
    let inputs = [Some(args.file.clone()), args.options.linear.comparator.clone()];
    vet(&[&args.judging.junit, &args.page.report], &Vec::from_iter(inputs.into_iter().flatten()))?;
    let source = args.table.open(&args.file, context)?;
    let report = match args.algorithm.family() {
        Family::Experts => args.forecaster(source, context)?,
        Family::Linear => args.classifier(source, context)?,
        Family::Feedback => {
            let cause =
                "a column of predictions cannot hold a randomised learner's weights; use conform";
            return Err(Failure::usage(cause));
        }
    };
    args.judging.deliver(report, context)
}
