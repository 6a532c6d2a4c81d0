use super::outputs::PageFile;
use super::selection::Part;
use super::{Context, Ended};
use crate::claim::Entry;
use crate::report::list::{ClaimList, LearnerList};
use crate::theorems::{self, Declared};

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
    let groups = args.part.groups();
    if !args.learners {
        let report = ClaimList::new(groups, args.part.has_every_setting());
        args.page.write(context, || Ok(report.page()))?;
        return context.report(report);
    }
    let is_of_slides =
        |claim: &&dyn Entry| theorems::slides().any(|it| it.about().id == claim.about().id);
    let is_listed = |known: &Declared| {
        groups.iter().any(|group| group.setting == Some(known.declaration.setting))
            && (!args.part.slides || known.claims.iter().any(is_of_slides))
    };
    let report = LearnerList::new(theorems::declared().filter(is_listed));
    args.page.write(context, || Ok(report.page()))?;
    context.report(report)
}
