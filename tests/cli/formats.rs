//! Files that earlier releases wrote. They are never edited.

use crate::regretcheck;

#[test]
fn a_witness_of_format_1_replays() {
    let report = regretcheck("replay tests/fixtures/format-1/witness.json --json", "").json();
    let check = &report["checks"][0];
    assert_eq!(check["verdict"], "holds");
    // The regret is 1/2 after the first round, and then falls to 1/(1 + e^−½) − 1/2.
    assert_eq!((&check["round"], &check["lhs"]["lo"]), (&1.into(), &"0.5".into()));
}
