use regretcheck::io::{Columns, Dataset, Source};
use regretcheck::setting::linear::*;
use regretcheck::setting::{Setup, Value};

use super::examples;

fn source(text: &str) -> Source {
    Source::from_reader("data", text.as_bytes()).unwrap()
}

fn read(text: &str, positive: Option<&str>) -> Result<Dataset, String> {
    Dataset::read(source(text), &Columns::default(), positive).map_err(|error| error.to_string())
}

#[test]
fn every_spelling_gives_the_same_examples() {
    let expected = examples(&["0.5 0 2 +", "0 -1 0 -", "0 0 0 +"]);
    for text in [
        "+1 1:0.5 3:2\n-1 2:-1\n+1\n",
        "1 0:.5 2:2e0\n0 1:-1\n1.0 1:0",
        "# a comment\n\n2 qid:1 3:2 1:1/2 # out of order\r\n1\tqid:1\t2:-1 \r\n2 qid:2\r\n",
        "\u{feff}yes 1:0.5 3:2\nNo 2:-1\nYES\n",
        "a,b,c,y\n0.5,0,2,1\n0,-1,0,-1\n0,0,0,1\n",
        "Spam report\n\nY;date;a;b;c\nspam;2024-01-01 12:30;0,5;0;2\nham;2024-01-02 12:30;0;-1;0\nspam;2024-01-03 12:30;0;0;0\n",
        "```csv\na,b,c,y\n0.5,0,2,1\n0,-1,0,-1\n0,0,0,1\n```\n",
        "0.5,0,2,True\n0,-1,0,False\n0,0,0,True\n",
        "0.5 0 2 4\n0 -1 0 2\n0 0 0 4\n",
    ] {
        let data = read(text, None).unwrap_or_else(|error| panic!("{error}: {text}"));
        assert_eq!((data.size, &data.examples), (3, &expected), "{text}");
    }
}

#[test]
fn one_label_is_set_against_the_rest() {
    let labels = |text, positive| -> Vec<i8> {
        read(text, positive).unwrap().examples.iter().map(|example| example.y as i8).collect()
    };
    assert_eq!(labels("0 1:1\n1 1:1\n2 1:1\n", Some("0.0")), [1, -1, -1]);
    assert_eq!(labels("x,y\n1,cat\n2,Dog\n3,eel\n", Some("dog")), [-1, 1, -1]);
    assert_eq!((labels("-1 1:1\n", None), labels("0 1:1\n", None)), (vec![-1], vec![-1]));
    assert_eq!(labels("1 1:1\n", None), [1]);
}

#[test]
fn a_guessed_label_is_named_in_a_note() {
    let notes = |text| read(text, None).unwrap().notes;
    assert!(notes("a,Class\n1,0\n2,1\n").is_empty());
    assert!(
        notes("a,class,checked\n1,0,1\n2,1,1\n")[0].contains("\"checked\" is taken as the label")
    );
    assert!(notes("a,y\n1,B\n2,M\n")[0].contains("\"M\" is taken as +1"));
}

#[test]
fn a_flaw_is_named_with_its_row() {
    for (flawed, cause) in [
        ("0 1:", "\"1:\""),
        ("0 1:abc", "\"1:abc\""),
        ("0 1:nan", "\"1:nan\""),
        ("0 1:0,5", "\"1:0,5\""),
        ("0 1:1e999999999", "\"1:1e999999999\""),
        ("0 7", "not an index:value pair"),
        ("0 -1:1", "not a whole number"),
        ("0 2:1 2:1", "index 2 occurs twice"),
        ("0 99999999999999999999999:1", "limit"),
        ("1:1 2:1", "is no label"),
        ("0,1 2:1", "is no label"),
        ("nan 2:1", "is no label"),
        ("2 1:1", "The labels are \"0\", \"1\", \"2\"; --positive"),
    ] {
        let message = read(&format!("1 1:1\n0 2:1\n{flawed}\n1 1:1\n"), None).unwrap_err();
        assert!(message.starts_with("data, row 3: ") && message.contains(cause), "{message}");
    }
    let message = read("a,y\n1,yes\n2,\n3,no\n", None).unwrap_err();
    assert_eq!(message, "data, row 3, column \"y\": an empty cell is no label");
    assert!(read("1 1:1\n", Some("2")).unwrap_err().contains("has no label \"2\""));
}

#[test]
fn logged_predictions_are_labels_or_signs() {
    let logged = |rows: &str| {
        let columns = Columns { prediction: Some("p".to_owned()), ..Columns::default() };
        Dataset::read(source(&format!("x,p,y\n{rows}")), &columns, None)
            .map(|data| data.predictions)
    };
    let (plus, minus) = (Some(Label::Plus), Some(Label::Minus));
    assert_eq!(logged("1,0,1\n1,1,0\n").unwrap(), [minus, plus]);
    assert_eq!(logged("1,0,1\n1,-1,0\n").unwrap(), [None, minus]);
    assert_eq!(logged("1,no,yes\n1,no,no\n").unwrap(), [minus, minus]);
    assert_eq!(logged("1,1,1\n1,0.7,0\n").unwrap_err().row(), Some(3));
}

#[test]
fn a_comparator_is_a_list_or_pairs() {
    let (data, setup) = (read("1 1:1 3:1\n", None).unwrap(), Setup::new("perceptron", 3));
    let perceptron = &regretcheck::theorems::learner("perceptron").unwrap().learner;
    let comparator =
        |text| data.comparator(&source(text), perceptron, &setup).map_err(|e| e.to_string());
    for text in [
        "0.5 0 -2",
        "u\n1/2\n0\n-2\n",
        "a,b,c\r\n0.5,0,-2",
        "0,5;0;-2",
        "[0.5, 0, \"-2\"]",
        "3:-2 1:0.5 # sparse",
    ] {
        assert_eq!(comparator(text), Ok(Value::from("[0.5, 0, -2]")), "{text}");
    }
    for (text, cause) in [
        ("1 2", "needs 3"),
        ("", "needs 3"),
        ("1 2 3 4", "more than 3"),
        ("4:1", "outside 1 to 3"),
        ("1\n2\nx", "row 3"),
        ("1:1 1:2", "twice"),
    ] {
        assert!(comparator(text).unwrap_err().contains(cause), "{text}");
    }
}
