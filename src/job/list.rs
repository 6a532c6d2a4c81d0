use super::outputs::PageFile;
use super::selection::Part;
use super::{Context, Ended};
use crate::report::list::{ClaimList, LearnerList};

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
        let is_whole = args.part.has_every_setting() && !args.part.slides;
        let further = Vec::from_iter(context.catalogue.further_lemmas().take_while(|_| is_whole));
        let report = ClaimList::new(groups, unchecked, &further, context.catalogue);
        args.page.write(context, || Ok(report.page()))?;
        return context.inform(report);
    }
    let is_of_slides = |id: &&str| context.catalogue.slides().any(|it| it.about().id == *id);
    let mut learners = Vec::new();
    for known in context.catalogue.learners() {
        let claims: Vec<_> = context.catalogue.about(known).map(|it| it.about().id).collect();
        if groups.iter().any(|group| group.setting == Some(known.learner.setting()))
            && (!args.part.slides || claims.iter().any(is_of_slides))
        {
            learners.push((known.learner.declaration(), claims));
        }
    }
    let report = LearnerList::new(learners, groups.clone());
    args.page.write(context, || Ok(report.page()))?;
    context.inform(report)
}
