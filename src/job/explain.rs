use super::outputs::PageFile;
use super::selection::Named;
use super::{Context, Ended, Failure};
use crate::claim::Verdict;
use crate::report::explain::{Explanation, FileText, LearnerExplanation};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretcheck explain hoeffding-regret
  regretcheck explain adahedge --source > mine.regret")]
pub(super) struct Args {
    /// A claim or a learner as `list` names it, or a theorem file
    #[arg(value_name = "NAME")]
    id: String,
    /// Print its theorem file, ready to copy and change
    #[arg(long)]
    source: bool,
    #[command(flatten)]
    page: PageFile,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    let word = args.id.as_str();
    context.vet(&[&args.page.report], &[word.into()])?;
    // A lemma has no more to it than its file.
    let is_lemma =
        context.catalogue.lemma_file(word).is_some() && context.catalogue.find(word).is_err();
    if args.source || is_lemma {
        let report = file_text(word, context)?;
        args.page.write(context, || Ok(report.page()))?;
        return context.inform(report);
    }
    let own = context.own_learner(word)?;
    let unchecked =
        context.catalogue.unchecked.iter().find(|claim| claim.id.eq_ignore_ascii_case(word.trim()));
    let claim = match (unchecked, context.catalogue.find(word)) {
        _ if own.is_some() => None,
        (Some(statement), _) => {
            Some(Explanation::unchecked(*statement, context.catalogue.citation))
        }
        (None, found) => found.ok().map(|entry| explained(&Named::BuiltIn(entry), context)),
    };
    if let Some(report) = claim {
        args.page.write(context, || Ok(report.page()))?;
        return context.inform(report);
    }
    let claims = context.claims(word)?.iter().map(|claim| explained(claim, context)).collect();
    let learner = own.map_or_else(|| context.learner(word), Ok)?.learner.declaration().clone();
    let report = LearnerExplanation { learner, claims };
    args.page.write(context, || Ok(report.page()))?;
    context.inform(report)
}

fn explained(claim: &Named, context: &Context) -> Explanation {
    let statement = claim.entry().about();
    let tightest = claim.is_built_in().then(|| context.catalogue.tightest(statement.id));
    let mut report = Explanation::new(statement, tightest.flatten(), context.catalogue.citation);
    if claim.is_built_in() && statement.expected() == Verdict::Holds {
        report.standing = Some(context.catalogue.standing(statement.id));
    }
    report
}

fn file_text(word: &str, context: &Context) -> Result<FileText, Failure> {
    if let Some((name, text)) = context.catalogue.lemma_file(word) {
        return Ok(FileText { name: name.to_owned(), file: text.to_owned() });
    }
    if let Some(file) = context.file(word)? {
        return Ok(FileText { name: file.name().to_owned(), file: file.source().to_owned() });
    }
    if let [first, others @ ..] = context.catalogue.files_of_claim(word) {
        let mut text = first.source().to_owned();
        for other in others {
            text += &format!(
                "\n# For another learner: regretcheck explain {} --source\n",
                other.name()
            );
        }
        return Ok(FileText { name: first.name().to_owned(), file: text });
    }
    context.claims(word)?;
    Err(Failure::usage(format!("{word:.80} is written in Rust, and has no theorem file")))
}
