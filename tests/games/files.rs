use regretcheck::io::Source;
use regretcheck::io::matrix::GameFile;

use crate::{matrix, number};

fn read(text: &str) -> Result<GameFile, String> {
    GameFile::read(Source::from_reader("game", text.as_bytes()).unwrap()).map_err(|e| e.to_string())
}

const HEAD: &str = "NFG 1 R \"A \\\"title\\\" {\" { \"Ann\" \"Bob\" }\n";

#[test]
fn both_forms_of_nfg_give_one_matrix() {
    for body in [
        "{ 2 3 }\n1 -1 2 -2 0 0 1/2 -0.5 1 -1 6 -6",
        "{ {\"a\" \"b\"} {\"\" \"\" \"\"} } \"remark\"\n{ {\"\" 1, -1} {\"x\" 2 -2} {\"\" .5,-1/2} {\"\" 6,-6} }\n1 2 0 3 1 4\n",
    ] {
        let game = read(&format!("{HEAD}{body}")).unwrap();
        assert_eq!((game.losses, game.holds_payoffs), (matrix("-1 0 -1; -2 -1/2 -6"), true));
        assert_eq!(game.columns, ["1", "2", "3"]);
    }
}

#[test]
fn a_flawed_nfg_names_its_cause() {
    for (body, cause) in [
        (
            "{ 1 2 }\n1 -1 2 -1",
            "not a constant-sum game: the payoffs add up to 0 at (\"1\", \"1\") and to 1",
        ),
        ("{ 1 2 }\n1 -1 2", "row 3: expected a payoff, found the end"),
        ("{ 1 1 }\n1 -1 2 -2", "expected the end of the file"),
        ("{ 1 1 }\n1 x", "row 3: \"x\""),
        ("{ 1 1 } { {\"\" 1 -1} } 2", "up to 1"),
        ("{ 1 1 } \"open", "never closed"),
        ("{ 0 1 }", "no strategy"),
        ("{ 1 }", "each of the 2 players"),
        ("{ 100000 100000 }", "limit"),
    ] {
        let message = read(&format!("{HEAD}{body}")).unwrap_err();
        assert!(message.contains(cause), "{body}: {message}");
    }
    assert!(
        read("NFG 1 R \"\" { \"a\" \"b\" \"c\" } { 1 1 1 } 0 0 0")
            .unwrap_err()
            .contains("this has 3")
    );
    assert!(read("EFG 2 R \"\"").unwrap_err().contains("game tree"));
}

#[test]
fn no_prefix_of_an_nfg_is_a_game() {
    let text = format!("{HEAD}{{ 1 2 }} \"é\" {{ {{ \"\" 1, -1 }} }} 1 0");
    assert!(read(&text).is_ok());
    text.char_indices().skip(6).for_each(|(end, _)| assert!(read(&text[..end]).is_err(), "{end}"));
}

#[test]
fn a_table_may_name_its_rows_and_columns() {
    for text in [
        "1,1/2\n-3,4\n",
        "left,right\n1,0.5\n-3,4\n",
        ",left,right\ntop,1,0.5\nbottom,-3,4\n",
        "top;1;0,5\n\nbottom;-3;4\n",
        "1 0.5\n-3 4",
        "day,left,right,Remarks\n2024-01-01,1,0.5,checked\n2024-01-02,-3,4,\n",
        "\"left\" \"right\"\n\"top\" 1 0.5\n\"bottom\" -3 4\n",
        ",0,1\n5,1,0.5\n2,-3,4\n",
        ",,,left,right\n,,top,1,0.5\n,,bottom,-3,4\n",
    ] {
        assert_eq!(read(text).unwrap().losses, matrix("1 1/2; -3 4"), "{text}");
    }
    assert_eq!(read("3\n1\n").unwrap().losses, matrix("3; 1"));
    assert_eq!(read("3,1").unwrap().losses, matrix("3 1"));
    assert!(read("1,2\n3,x\n5,6\n").unwrap_err().contains("row 2, column \"2\""));
    assert!(read(",a,b\nx,1,2\ny,3,4\nTotal,4,6\n").unwrap_err().contains("row 4"));
    assert!(read("a,b,Sum\n1,2,3\n3,4,7\n").unwrap_err().contains("summary"));
    assert!(read("0,1,2\n5,4,7\n").unwrap().notes[0].contains("not as a header"));
    assert!(read("1,2,3\n4,5\n6,7,8\n").unwrap_err().contains("row 2"));
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn gambits_games_have_their_known_values() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("REGRETCHECK_DATA").unwrap()).join("games");
    for (name, payoff) in [
        ("2x2const", "2/3"),
        ("csg1", "0"),
        ("csg2", "0"),
        ("csg3", "2"),
        ("csg4", "2"),
        ("e07", "44/5"),
        ("mixdom", "4"),
        ("mixdom2", "4"),
        ("oneill", "-1/5"),
        ("zero", "0"),
    ] {
        let game =
            GameFile::read(Source::open(&folder.join(format!("{name}.nfg"))).unwrap()).unwrap();
        let solution = game.losses.solve().unwrap();
        assert_eq!(-&solution.value, number(payoff), "{name}");
        assert!(solution.is_optimal_for(&game.losses), "{name}");
    }
}
