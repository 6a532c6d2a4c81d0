use super::outputs::PageFile;
use super::selection::Part;
use super::{Context, Ended};
use crate::claim::Entry;
use crate::report::list::{ClaimList, LearnerList};
use crate::theorems::Declared;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretcheck list --setting convex
  regretcheck list --learners")]
pub(super) struct Args {
    /// List the learners with their parameters, in place of the claims
    #[arg(long)]
    learners: bool,
    #[command(flatten)]
    part: Part,
    #[command(flatten)]
    page: PageFile,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    context.vet(&[&args.page.report], &[])?;
    let groups = args.part.groups(context.catalogue);
    if !args.learners {
        let unchecked =
            if args.part.has_every_setting() { context.catalogue.unchecked } else { &[] };
        let lemmas = context.catalogue.lemmas_of(&groups);
        let report = ClaimList::new(groups, unchecked, &lemmas);
        args.page.write(context, || Ok(report.page()))?;
        return context.inform(report);
    }
    let is_of_slides =
        |claim: &&dyn Entry| context.catalogue.slides().any(|it| it.about().id == claim.about().id);
    let is_listed = |known: &Declared| {
        groups.iter().any(|group| group.setting == Some(known.declaration.setting))
            && (!args.part.slides || known.claims.iter().any(is_of_slides))
    };
    let learners = context.catalogue.declared().filter(is_listed);
    let report = LearnerList::new(learners, groups.clone());
    args.page.write(context, || Ok(report.page()))?;
    context.inform(report)
}
