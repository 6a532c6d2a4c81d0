use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::hunt::seconds;
use super::outputs::{PageFile, save};
use super::target::is_theorem_file;
use super::{Context, Ended, Failure};
use crate::engine::prove::prove;
use crate::limits::language::FILE_BYTES;
use crate::proof::Lemma;
use crate::report::prove::ProofReport;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretcheck prove 'ln(1+x) >= x - x^2' --for 'x in [-1/2, inf)'
  regretcheck prove 'x*y <= 1/4' --for 'x in [0,1]' --for 'y in [0,1]' --assume 'x + y <= 1'
  regretcheck prove mine.regret --out proof.json
  regretcheck prove hoeffding-lemma")]
pub(super) struct Args {
    /// An inequality, a file with `setting lemma`, or a lemma of the catalogue
    #[arg(value_name = "INEQUALITY|FILE|ID", allow_hyphen_values = true)]
    lemma: String,
    /// A variable of the inequality and its range, once for each of up to four
    #[arg(long = "for", value_name = "NAME in SET")]
    ranges: Vec<String>,
    /// A hypothesis of the inequality
    #[arg(long, value_name = "COND", allow_hyphen_values = true)]
    assume: Vec<String>,
    /// How long to try
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "30")]
    seconds: Duration,
    /// Write the certificate, or else the counterexample, to this file
    #[arg(long, value_name = "CERTIFICATE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    page: PageFile,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    context.vet(&[&args.out, &args.page.report], &[args.lemma.clone().into()])?;
    let lemma = read(args, context)?;
    // After Ctrl-C the report still says what is left to show.
    context.catch_interrupts();
    let (checks, certificate) = prove(&lemma, args.seconds, context);
    let mut report = ProofReport::new(checks);
    let stored = certificate.map(|proof| proof.to_string());
    match (&args.out, stored.or_else(|| report.witness.as_ref().map(ToString::to_string))) {
        (Some(path), Some(text)) => {
            save(path, &(text + "\n"))?;
            report.out = Some(path.to_string_lossy().into_owned());
        }
        _ => context.no_effect(&["out"], "there is neither a proof nor a counterexample"),
    }
    args.page.write(context, || Ok(report.page()))?;
    context.report(report)
}

fn read(args: &Args, context: &Context) -> Result<Lemma, Failure> {
    let word = args.lemma.as_str();
    let path = Path::new(&args.lemma);
    let has_ranges = !(args.ranges.is_empty() && args.assume.is_empty());
    if word.contains(['<', '=', '>', '≤', '≥', '≠']) && !path.is_file() {
        return Lemma::typed(word, &args.ranges, &args.assume).map_err(Failure::usage);
    }
    if has_ranges {
        return Err(Failure::usage(
            "--for and --assume go with a typed inequality such as 'ln(x) <= x - 1'; \
             a file states its own ranges",
        ));
    }
    if let Some(lemma) = context.catalogue.lemma(word) {
        return Ok(lemma.clone());
    }
    if !(is_theorem_file(word) || word == "-" || path.is_file()) {
        let ids: Vec<_> = context.catalogue.lemmas().iter().flat_map(Lemma::ids).collect();
        return Err(Failure::usage(format!(
            "{word:?} is no inequality and no file. The lemmas of the catalogue are {}",
            ids.join(", ")
        )));
    }
    let source = context.open(path)?;
    let mut bytes = Vec::new();
    // A few bytes past the limit are enough for the parser to refuse the file.
    let read = source.reader().take(FILE_BYTES as u64 + 4).read_to_end(&mut bytes);
    read.map_err(|cause| source.error(cause))?;
    Lemma::parse(source.name(), &String::from_utf8_lossy(&bytes)).map_err(Failure::usage)
}
