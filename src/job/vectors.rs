use std::path::PathBuf;

use rayon::prelude::*;

use super::outputs::{save, unwritable};
use super::{Context, Ended, Failure};
use crate::oracle::{Algorithm, SCHEMA, Vectors};
use crate::report::conform::Exported;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder for ALGORITHM.json and schema.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    std::fs::create_dir_all(&args.out).map_err(|cause| unwritable(&args.out, cause))?;
    let all: Result<Vec<_>, _> = Algorithm::ALL.par_iter().map(|&one| Vectors::of(one)).collect();
    let mut exported = Exported::new(&args.out);
    context.catch_interrupts();
    for (algorithm, vectors) in Algorithm::ALL.iter().zip(all?) {
        let name = format!("{algorithm}.json");
        save(
            &args.out.join(&name),
            &(serde_json::to_string(&vectors).map_err(Failure::usage)? + "\n"),
        )?;
        exported.add(name, vectors.count());
    }
    save(&args.out.join("schema.json"), SCHEMA)?;
    context.report(exported)
}
