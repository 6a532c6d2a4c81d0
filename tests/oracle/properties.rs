//! The exported generators find a fault and shrink it, and pass a correct learner.

use regretcheck::oracle::{Case, Report, check_case};

use crate::zoo;

/// The report on an animal, unless the case is for another algorithm.
fn report(name: &str, case: &Case) -> Option<Report> {
    let animal =
        zoo::faulty().into_iter().chain(zoo::correct()).find(|animal| animal.name == name).unwrap();
    (animal.plan.algorithm == case.start().algorithm)
        .then(|| check_case(case, animal.make).unwrap())
}

fn passes(name: &str, case: &Case) -> bool {
    report(name, case).is_none_or(|report| report.findings.is_empty())
}

/// Whether a wrong play would have been noticed, and none was made.
fn conforms(name: &str, case: &Case) -> bool {
    report(name, case).is_some_and(|report| report.conforms)
}

fn rounds(case: &Case) -> usize {
    case.witness().get("rounds").unwrap().as_array().unwrap().len()
}

#[cfg(feature = "proptest")]
#[test]
fn proptest_shrinks_to_two_rounds() {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::{TestError, TestRunner};
    use regretcheck::oracle::{Algorithm, cases};

    let run = |name: &str| {
        TestRunner::deterministic()
            .run(&cases(Algorithm::Hedge), |case| {
                proptest::prop_assert!(passes(name, &case));
                Ok(())
            })
            .err()
    };
    assert!(run("hedge f32 LogWeights").is_none());
    let mut runner = TestRunner::deterministic();
    let sample = (0..40).map(|_| cases(Algorithm::Hedge).new_tree(&mut runner).unwrap().current());
    let decided = sample.filter(|case| conforms("hedge f32 LogWeights", case)).count();
    assert!(decided >= 30, "only {decided} of 40 cases were decided");

    let Some(TestError::Fail(_, case)) = run("hedge f64 HalfRate") else { panic!("not found") };
    assert_eq!((rounds(&case), case.start().size), (2, 2));
}

#[cfg(feature = "quickcheck")]
#[test]
fn quickcheck_shrinks_to_two_rounds() {
    use quickcheck::{Arbitrary, Gen};

    let mut source = Gen::from_size_and_seed(10, 1);
    let cases: Vec<Case> = (0..200).map(|_| Case::arbitrary(&mut source)).collect();
    assert!(cases.iter().all(|case| passes("hedge f64 Totals", case)));
    // The cases are shared among all the algorithms.
    let decided = cases.iter().filter(|case| conforms("hedge f64 Totals", case)).count();
    assert!(decided >= 8, "only {decided} cases were decided");

    let fails = |case: &Case| !passes("hedge f64 HalfRate", case);
    let smallest =
        std::iter::successors(cases.into_iter().find(fails), |case| case.shrink().find(fails));
    assert_eq!(rounds(&smallest.last().unwrap()), 2);
}
