//! No input may panic, and whatever is accepted must mean the same when it is written out again.

use regretcheck::claim::{Draw, Entry, Scope};
use regretcheck::io::matrix::GameFile;
use regretcheck::io::wire::{Reply, Request};
use regretcheck::io::{Columns, Dataset, Forecasts, Source};
use regretcheck::language::TheoremFile;
use regretcheck::num::{Expr, Field, Interval, Number, Precise};
use regretcheck::theorems;

fn source(name: &str, bytes: &[u8]) -> Source {
    Source::from_reader(name, bytes).expect("a temporary file")
}

pub fn number(bytes: &[u8]) {
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    let Ok(number) = text.parse::<Number>() else { return };
    assert!(Interval::of(&number).quantity().contains(&number), "{text}");
    if let Ok(again) = number.to_string().parse::<Number>() {
        assert_eq!(again, number, "{text}");
    }
    // The standard library is an independent reader of decimals.
    if let Ok(double) = text.parse::<f64>() {
        assert_eq!(number.to_f64(), double, "{text}");
    }
}

pub fn expression(text: &str) {
    let formula = match text.parse::<Expr>() {
        Ok(formula) => formula,
        Err(error) => return drop(error.to_string()),
    };
    assert!(formula.to_string().parse::<Expr>().is_ok(), "{text}");
    // A formula of vectors has no value here.
    let Ok(coarse) = formula.evaluate(&|name| Some(Interval::count(name.len() - 1))) else {
        return;
    };
    let fine = formula.evaluate(&|name| Some(Precise::count(name.len() - 1))).unwrap();
    assert!(coarse.quantity().overlaps(&fine.quantity()), "{text}: {coarse:?}, {fine:?}");
}

/// A file that is accepted can be played, and its witness holds all that its verdict rests on.
pub fn theorem(text: &str) {
    let file = match TheoremFile::parse("input.regret", text) {
        Ok(file) => file,
        Err(error) => return drop(error.to_string()),
    };
    for claim in file.registered().claims.iter().take(2).filter(|it| *it.sizes().start() < 20) {
        let trial = claim.generated(&mut Draw::from_bytes(text.as_bytes()));
        if trial.size() < 60 {
            let stored = theorems::read_witness(&trial.witness().to_string()).expect("a witness");
            let scope = Scope::default();
            assert_eq!(trial.decide(&scope).verdict, stored.decide(&scope).verdict, "{text}");
        }
    }
}

/// The quick count of rows, to which η is tuned, must agree with the full pass.
pub fn csv(bytes: &[u8]) {
    let Ok(table) = Forecasts::open(source("input.csv", bytes), &Columns::default()) else {
        return;
    };
    let Ok(mut rows) = table.rows() else { return };
    let mut count = 0;
    loop {
        match rows.next_row() {
            Ok(Some(row)) => assert_eq!(row.x.len(), table.experts().len()),
            Ok(None) => return assert_eq!(table.count_rows().unwrap_or(0), count),
            Err(_) => return,
        }
        count += 1;
    }
}

pub fn libsvm(bytes: &[u8]) {
    if let Ok(data) = Dataset::read(source("input.libsvm", bytes), &Columns::default(), None) {
        assert!(!data.examples.is_empty());
        assert!(
            data.examples.iter().all(|example| example.x.entries().all(|(at, _)| at < data.size))
        );
    }
}

/// Every game that is accepted has a solution that the independent checker confirms.
pub fn nfg(bytes: &[u8]) {
    if let Ok(game) = GameFile::read(source("input.nfg", bytes)) {
        game.losses.solve().expect("a small game is solved");
    }
}

pub fn witness(text: &str) {
    let Ok(trial) = theorems::read_witness(text) else { return };
    let written = trial.witness().to_string();
    assert_eq!(theorems::read_witness(&written).unwrap().witness().to_string(), written);
    if trial.size() < 200 {
        trial.decide(&Scope::default());
    }
}

/// Each line is read in both directions. NaN is not equal to itself, so the texts are compared.
pub fn wire(bytes: &[u8]) {
    for line in bytes.split(|byte| *byte == b'\n') {
        if let Ok(written) = Request::parse(line).map(|request| request.to_string()) {
            assert_eq!(Request::parse(written.as_bytes()).unwrap().to_string(), written);
        }
        if let Ok(written) = Reply::parse(line).map(|reply| reply.to_string()) {
            assert_eq!(Reply::parse(written.as_bytes()).unwrap().to_string(), written);
        }
    }
}
