//! Game files as programs and people write them, well and badly, and the positions in them.

use std::{io, path::Path};

use boardbench_arena::{GameError, Position, SavedGame, parse_cells};
use boardbench_games::{
    Cell,
    gomoku::{Foul, Rule, Stone, Verdict},
};

const PSQ: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,15\n1,15,2\n";
const SGF: &str = "(;FF[4]GM[4]SZ[15]\n;B[hh]\n;W[ig]\n;B[aa])";
const REC: &str = "one.exe\n2two.exe\n7,7,0\n8,8,15\n0,14,2\n";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<SavedGame, GameError> {
    SavedGame::read(bytes.as_ref(), Path::new(name), 1, None)
}

fn cells(text: &str) -> Vec<Cell> {
    parse_cells(text).unwrap()
}

#[track_caller]
fn moves(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Cell> {
    read(name, bytes).unwrap().plain_moves().unwrap()
}

fn position(sgf: &str, rule: Rule) -> Result<Position, GameError> {
    Position::of(&read("a.sgf", sgf)?, rule, None)
}

fn played(moves: &str, rule: Rule, until: Option<usize>) -> Result<Position, GameError> {
    Position::of(&SavedGame::from_moves(None, &cells(moves))?, rule, until)
}

fn judge(black: &str, white: &str, rule: Rule) -> Result<Option<Verdict>, GameError> {
    let game = SavedGame::from_stones(None, &cells(black), &cells(white))?;
    Ok(Position::of(&game, rule, None)?.verdict)
}

#[test]
fn the_three_formats_give_the_same_game_however_they_are_saved() {
    for (name, text) in [("a.psq", PSQ), ("a.SGF", SGF), ("a.REC", REC)] {
        let utf_16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        for bytes in [
            text.into(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', " \n\n\t").replace(',', " , ").into_bytes(),
            text.to_uppercase().into_bytes(),
            text.to_lowercase().into_bytes(),
            format!("\u{feff}{}", text.trim_end()).into_bytes(),
            format!("{text}\nsaved by hand\n\u{1a}").into_bytes(),
            utf_16.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        ] {
            assert_eq!(moves(name, &bytes), cells("h8 i9 a15"), "{name}: {bytes:?}");
        }
    }
    assert_eq!([moves("a.txt", PSQ), moves("a.psq", SGF)], [(); 2].map(|()| cells("h8i9a15")));
    assert_eq!(read("a.rec", REC).unwrap().size, 20);
}

#[test]
fn a_trailer_is_no_move_and_may_name_the_rule() {
    for (trailer, rule) in [
        (&b"-1\n"[..], None),
        (b"5inrow.exe\n2010\n15\n", None),
        (b"Ji\xf8\xed\n\xce\xe5\xd7\xd3\n0\n", None),
        (b"a.zip\nb.zip\n-1\n2,Freestyle1\n", Some(Rule::Freestyle)),
        (b"a.zip\nb.zip\n-1\n1,Standard\n", Some(Rule::Standard)),
        (b"0,Renju\n", Some(Rule::Renju)),
        (b"a.zip\nb.zip\n-1\n1,Caro\n", None),
    ] {
        let game = read("a.psq", [PSQ.as_bytes(), trailer].concat()).unwrap();
        assert_eq!((game.plain_moves().unwrap().len(), game.rule), (3, rule), "{trailer:?}");
    }
    assert_eq!(moves("a.psq", "Piskvorky 20x20, 0:0, 0\n20,20\n1,1,\n"), cells("t20 a1"));
}

#[test]
fn sgf_is_read_along_its_first_variations() {
    let study = b"From: a friend (really)\n(;GM[1]CA[UTF-8]PB[\xce\xe5\xd7\xd3]C[(;B[aa\\]) \\\\];;
        Black[hh]LB[aa:1][bb:2](;W[ii](;B[jj];)(;B[kk]))(;W[gg];B[ff]))";
    assert_eq!(moves("a.sgf", study), cells("h8 i7 j6"));
}

#[test]
fn sgf_counts_rows_from_the_top() {
    let five = "(;GM[4]SZ[15];B[ca];W[hh];B[da];W[hi];B[ea];W[jj];B[fa];W[kh];B[ga])";
    assert_eq!(moves("a.sgf", five), cells("c15 h8 d15 h7 e15 j6 f15 k8 g15"));
    assert_eq!(moves("a.sgf", "(;B[aa];W[ai]SZ[9])"), cells("a9 a1"));
    let set_up = position("(;SZ[9]AB[ab:ba])", Rule::Freestyle).unwrap().board;
    assert_eq!(set_up.stones().map(|(cell, _)| cell).collect::<Vec<_>>(), cells("a8 a9 b8 b9"));
}

#[test]
fn a_property_may_start_with_a_digit() {
    let server = "(;GM[4]FF[4]SZ[15]5A[ff][ij];B[hh];W[hi]5A[aa];B[gg])";
    assert_eq!(moves("a.sgf", server), cells("h8 h7 g9"));
}

/// Each name ends in a byte that is `\` or `]` in ASCII, apart from the last two.
const ENCODED_NAMES: [(&str, &[u8], &str); 6] = [
    ("Shift_JIS", b"\x89\xc2\x94\\", "可能"),
    ("sjis", b"\x83]", "ゾ"),
    ("Big5", b"\xa6\xa8\xa5\\", "成功"),
    ("gb2312", b"\xd5\\", "誠"),
    ("ISO-8859-1", b"Ren\xe9", "René"),
    ("UTF-8", b"Ren\xc3\xa9", "René"),
];

fn encoded_game(label: &str, name: &[u8]) -> Vec<u8> {
    let rest = format!("]\r\nCA[{label}];B[hh]C[");
    [b"(;PB[", name, rest.as_bytes(), name, b"];W[ih];B[ii]C[ok];W[jj])"].concat()
}

#[test]
fn each_sgf_game_is_decoded_as_its_ca_says() {
    let games = ENCODED_NAMES.map(|(label, bytes, _)| encoded_game(label, bytes));
    for (index, (label, _, name)) in ENCODED_NAMES.into_iter().enumerate() {
        for (file, number) in [(games[index].clone(), 1), (games.concat(), index + 1)] {
            let game = SavedGame::read(&*file, Path::new("a.sgf"), number, None).unwrap();
            assert_eq!(game.plain_moves().unwrap(), cells("h8 i8 i7 j6"), "{label}");
            assert_eq!(game.players[0].as_deref(), Some(name));
        }
    }
}

#[test]
fn a_ca_that_cannot_be_right_is_refused_if_it_matters() {
    let black = |file: Vec<u8>| match read("a.sgf", file) {
        Ok(game) => game.players[0].clone().unwrap(),
        Err(error) => error.to_string(),
    };
    assert_eq!(black(encoded_game("Martian", b"Ann")), "Ann");
    assert_eq!(black(encoded_game("UTF-16", "René".as_bytes())), "René");
    assert_eq!(black([b"\xef\xbb\xbf", &*encoded_game("Big5", "功".as_bytes())].concat()), "功");
    assert!(black(encoded_game("Martian", b"\xa5\\")).starts_with("CA[Martian] names no known"));
    assert!(black(encoded_game("Big5", b"\xff")).contains("not in the encoding of its CA[Big5]"));
    // This is 表 in Shift JIS. Its second byte used to escape the `]`, and hide the next move.
    assert!(black(b"(;GM[4]PB[\x95\\];B[hh];W[ii])".to_vec()).contains("a move could be lost"));
}

#[test]
fn nesting_needs_no_stack() {
    let deep = format!("(;B[hh]{};W[ii]{})", "(;".repeat(500_000), ")".repeat(500_000));
    assert_eq!(moves("a.sgf", deep), cells("h8 i7"));
}

#[test]
fn tt_is_a_pass_but_on_the_largest_board() {
    let second = |size| position(&format!("(;SZ[{size}];B[];W[tt])"), Rule::Renju).unwrap().moves;
    assert_eq!((second(19), second(20)), (vec![None, None], vec![None, Cell::new(20, 1)]));
}

#[test]
fn ru_is_a_name_or_the_protocols_number() {
    let rule = |text| read("a.sgf", format!("(;RU[{text}])")).unwrap().rule.map(Rule::name);
    assert_eq!(
        ["0", "1", "4", "Renju", "RIF", "standard", "Free-style", "Japanese", "8"].map(rule),
        ["freestyle", "standard", "renju", "renju", "renju", "standard", "freestyle", "", ""]
            .map(|name| Some(name).filter(|name| !name.is_empty()))
    );
}

#[test]
fn each_game_of_a_collection_has_its_own_size_and_moves() {
    let game = |number| {
        SavedGame::read(&b"(;SZ[9];B[aa])\n(;SZ[20];B[tt])"[..], Path::new("a"), number, None)
    };
    let second = game(2).unwrap();
    assert_eq!((second.games_in_file, second.size), (2, 20));
    assert_eq!(second.plain_moves().unwrap(), cells("t1"));
    assert!(game(0).is_err() && game(3).unwrap_err().to_string().contains("it has 2"));
}

#[test]
fn setup_stones_are_judged_together_and_tell_whose_move_it_is() {
    let set_up =
        |rest| position(&format!("(;AB[aa:fa][hh]AE[ca]AW[bb]{rest})"), Rule::Renju).unwrap();
    let plain = set_up("");
    assert_eq!((plain.verdict, plain.to_move), (None, Stone::White));
    assert_eq!(plain.forbidden(), [(cells("c15")[0], Foul::Overline)]);
    assert_eq!(set_up("PL[B]").to_move, Stone::Black);
    assert_eq!(set_up(";W[cc]").to_move, Stone::Black);
    assert_eq!(set_up(";W[cc];W[dd]").warnings, ["move 2 is White's, in Black's turn"]);
}

#[test]
fn damage_is_an_error_that_names_its_line_and_never_a_shorter_game() {
    let psq = |from: &str, to| ("a.psq", PSQ.replacen(from, to, 1));
    let sgf = |from: &str, to| ("a.sgf", SGF.replace("ig", "ii").replacen(from, to, 1));
    for ((name, text), wanted) in [
        (psq("9,9,15", "oops"), "line 3: `oops` is not a move (x,y,time), but line 4 is one"),
        (psq("9,9,15", "9,9,15 10,10,3"), "line 3: "),
        (psq("1,15,2", "1,l5,2\none\ntwo\n-1"), "line 4: `1,l5,2` is not a move"),
        (psq("1,15,2", "1;15;2"), "line 4: "),
        (psq("1,15,2", "1,"), "line 4: "),
        (psq("1,15,2", "1"), "line 4: "),
        (psq("9,9", "0,9"), "line 3: 0,9 is off the 15x15 board"),
        (psq("9,9", "16,9"), "line 3: 16,9 is off"),
        (psq("15x15", "15x20"), "line 1: the board must be square"),
        (psq("15x15", "30x30"), "size 5 to 20, and not `30`"),
        (psq("Piskvorky", ""), "it is no game file"),
        (("a.rec", REC.replace("7,7,0", "7,x,0")), "line 3: "),
        (("a.rec", "just\nsome\nwords".to_owned()), "it has no moves"),
        (("a.sgf", " \n".to_owned()), "it is empty"),
        (("a.sgf", "words".to_owned()), "it has no game"),
        (sgf("W[ii]", "W ii]"), "line 3: expected `[` after `W`"),
        (sgf("W[ii]", "W[ii"), "line 3: [ii ;B[aa] is no point"),
        (sgf("W[ii]", "[ii]"), "line 3: expected a property"),
        (sgf("W[ii]", "W[ii][jj]"), "line 3: W[jj] is a second point"),
        (sgf("W[ii]", "W[ii])"), "line 4: expected `(;` to start a game"),
        (sgf(";W[ii]", "(;W[ii])"), "line 4: expected `(` or `)` after a variation"),
        (sgf("[ii]", "[pp]"), "line 3: [pp] is off the 15x15 board"),
        (sgf("])", "]"), "line 4: the file ends before"),
        (sgf("])", ""), "line 4: `B[` has no `]`"),
        (sgf("W[ii]", "2W[ii]"), "line 3: expected a property"),
        (sgf("W[ii]", "2[ii]"), "line 3: expected a property"),
        (sgf("SZ[15]", "SZ[4]"), "size 5 to 20, and not `4`"),
        (sgf("GM[4]", "GM[2]"), "line 1: GM[2] is another game"),
    ] {
        let error = read(name, &text).expect_err(&text).to_string();
        assert!(error.contains(wanted), "{text}: {error}");
    }
}

#[test]
fn no_cut_or_changed_byte_makes_it_panic() {
    for (name, text) in [("a.psq", PSQ), ("a.sgf", SGF), ("a.rec", REC)] {
        let mut errors = 0;
        for at in 0..text.len() {
            let changed = b"()[];\\,-9\n\xff"
                .map(|byte| [&text.as_bytes()[..at], &[byte], &text.as_bytes()[at + 1..]].concat());
            for bytes in changed.iter().map(Vec::as_slice).chain([&text.as_bytes()[..at]]) {
                let judged =
                    read(name, bytes).and_then(|game| Position::of(&game, Rule::Renju, None));
                errors += usize::from(judged.is_err());
            }
        }
        assert!(errors > text.len(), "{name}");
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    let endless = SavedGame::read(io::repeat(b' '), Path::new("a.sgf"), 1, None);
    assert!(endless.unwrap_err().to_string().contains("64 MiB"));
    let passes = read("a.sgf", format!("({})", ";B[];W[]".repeat(5_001)));
    assert!(passes.unwrap_err().to_string().contains("at most 10000"));
}

#[test]
fn compact_notation_takes_either_case_and_any_separators() {
    assert_eq!(cells("h8i10G7"), cells(" H8, i10\ng7,"));
    assert_eq!(cells("h8i10").len(), 2);
    for text in ["h", "8", "h8ii9", "h8-i9", "h0", "é5", "h8i"] {
        assert!(parse_cells(text).is_err(), "{text}");
    }
}

#[test]
fn play_stops_at_the_first_five_or_foul_of_the_rule() {
    let six = "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1 k9";
    let ends = Rule::ALL.iter().map(|&rule| played(six, rule, None).unwrap());
    assert_eq!(
        ends.map(|end| (end.verdict, end.moves.len(), end.warnings.len())).collect::<Vec<_>>(),
        [
            (Some(Verdict::Five(Stone::Black)), 11, 1),
            (None, 12, 0),
            (Some(Verdict::Foul(Foul::Overline)), 11, 1)
        ]
    );
    let before = played(six, Rule::Renju, Some(10)).unwrap();
    assert_eq!((before.verdict, before.to_move), (None, Stone::Black));
    let error = |moves, until| played(moves, Rule::Renju, until).unwrap_err().to_string();
    assert_eq!(error(six, Some(13)), "there is no move 13: it has 12");
    assert_eq!(error("h8 i9 h8", None), "move 3 is on h8, which was taken by move 1");
}

#[test]
fn a_position_has_a_winner_only_if_the_order_of_its_stones_does_not_matter() {
    let (five, six, black) = ("a3b3c3d3e3", "a1b1c1d1e1f1", Some(Verdict::Five(Stone::Black)));
    assert_eq!(judge(six, "", Rule::Freestyle).unwrap(), black);
    assert_eq!(judge(six, "", Rule::Standard).unwrap(), None);
    assert_eq!(judge(six, "", Rule::Renju).unwrap(), Some(Verdict::Foul(Foul::Overline)));
    assert_eq!(judge(five, six, Rule::Standard).unwrap(), black);
    assert_eq!(judge(&format!("{six} a2a3a4a5"), "", Rule::Renju).unwrap(), black);
    for (black, white) in [(five, six), (&format!("{five} {six}"), "")] {
        assert!(judge(black, white, Rule::Renju).unwrap_err().to_string().contains("came first"));
    }
    for (black, white) in [("h8", "h8"), ("h8 h8", ""), ("p1", "")] {
        assert!(judge(black, white, Rule::Renju).is_err(), "{black}");
    }
}
