use std::cell::Cell;

use boardbench_games::gomoku::{
    AnyEngine, Board, Budget, Engine, EngineKind, Renju, Rule, Search, Slot, Stone, Vcf, Verdict,
    shortest_vcf,
};

use crate::{
    games::{middle_game, play_out},
    vcf::{LONG_VCF, position},
};

const QUICK: Budget = Budget::nodes(300);

fn searching() -> impl Iterator<Item = EngineKind> {
    EngineKind::ALL.iter().copied().filter(|kind| kind.searches())
}

fn has_vcf(board: &Board, side: Stone) -> bool {
    shortest_vcf(board, side, &mut [Slot::default(); 1024], Budget::UNLIMITED) != Vcf::None
}

#[test]
fn every_engine_plays_legal_games_on_every_size_under_every_rule() {
    for &kind in EngineKind::ALL {
        // One engine for all the games, since any may be asked about any position at any time.
        let mut engine = AnyEngine::new(kind, 1);
        for (size, &rule) in (5..=20).zip(Rule::ALL.iter().cycle()) {
            let (board, side) = middle_game(size, rule, usize::from(size % 4), 1).unwrap();
            play_out(board, side, |board, side| {
                let choice = engine.choose_within(board, side, QUICK).unwrap();
                assert!(choice.work > 0, "{kind:?}");
                choice.cell
            });
        }
    }
}

#[test]
fn no_engine_plays_a_foul_even_to_block_a_four() {
    for white in ["", "d12 e11 f10 g9"] {
        let board = position(Rule::Renju, "f8 g8 h6 h7 c13", white);
        for (&kind, seed) in EngineKind::ALL.iter().cycle().zip(0..35) {
            let cell = AnyEngine::human(kind, seed)
                .choose_within(&board, Stone::Black, QUICK)
                .unwrap()
                .cell;
            assert!(board.is_legal(cell, Stone::Black), "{kind:?} played {cell}");
        }
    }
}

#[test]
fn under_the_standard_rule_a_point_that_makes_six_is_no_win() {
    let board = position(Rule::Standard, "a1 b1 c1 e1 f1 d8", "e8 f8 g8 h8");
    for kind in [EngineKind::Greedy].into_iter().chain(searching()) {
        let cell = AnyEngine::new(kind, 1).choose(&board, Stone::Black).unwrap().cell;
        assert_eq!(cell.to_string(), "i8", "{kind:?}");
    }
}

#[test]
fn a_search_keeps_to_its_budget_and_uses_a_larger_one() {
    let positions =
        (0..40).filter_map(|seed| middle_game(15, Rule::Renju, 6 + seed % 20, seed as u64));
    let positions: Vec<_> = positions.collect();
    for kind in searching() {
        let most_work = |units| {
            let work = |(board, side): &(Board, Stone)| {
                AnyEngine::new(kind, 1)
                    .choose_within(board, *side, Budget::work(units))
                    .unwrap()
                    .work
            };
            positions.iter().map(work).max().unwrap()
        };
        for units in [2_000, 20_000] {
            assert!(
                (units / 2..=units).contains(&most_work(units)),
                "{kind:?}: {}",
                most_work(units)
            );
        }
    }
}

#[test]
fn only_engines_that_search_use_a_budget_even_when_borrowed() {
    fn work(mut engine: impl Engine, (board, side): &(Board, Stone), units: u32) -> u32 {
        engine.choose_within(board, *side, Budget::work(units)).unwrap().work
    }
    let games: Vec<_> = (0..20).filter_map(|seed| middle_game(15, Rule::Renju, 12, seed)).collect();
    for &kind in EngineKind::ALL {
        let uses_budget = games.iter().any(|game| {
            let [least, more] =
                [0, 5_000].map(|units| work(&mut AnyEngine::new(kind, 1), game, units));
            least != more
        });
        assert_eq!(uses_budget, kind.searches(), "{kind}");
    }
}

#[test]
fn an_interrupt_stops_a_search_that_has_no_other_limit() {
    let (board, side) = middle_game(15, Rule::Freestyle, 4, 1).unwrap();
    let calls = Cell::new(0);
    let interrupt = || calls.replace(calls.get() + 1) == 20;
    let choice = Search::brick()
        .choose_within(&board, side, Budget::UNLIMITED.or_until(&interrupt))
        .unwrap();
    assert_eq!(calls.get(), 21);
    assert!((35_000..50_000).contains(&choice.work), "{}", choice.work);
}

#[test]
fn renju_plays_a_saved_line_without_searching_again() {
    let (mut renju, mut works) = (Renju::new(), Vec::new());
    let board = position(Rule::Freestyle, LONG_VCF[0], LONG_VCF[1]);
    let verdict = play_out(board, Stone::Black, |board, side| {
        if side == Stone::White {
            return Search::brick().choose(board, side).unwrap().cell;
        }
        let choice = renju.choose(board, side).unwrap();
        works.push(choice.work);
        choice.cell
    });
    assert_eq!(verdict, Verdict::Five(Stone::Black));
    // The only work left is to add the two new stones to the position.
    assert!(works.len() > 3 && works[1..].iter().all(|&work| work == works[1]), "{works:?}");
}

#[test]
fn renju_drops_its_saved_line_in_a_different_position() {
    let mut renju = Renju::new();
    let mut board = position(Rule::Freestyle, LONG_VCF[0], LONG_VCF[1]);
    let first = renju.choose(&board, Stone::Black).unwrap().cell;
    assert_eq!(renju.choose(&board, Stone::Black).unwrap().cell, first);
    board = position(Rule::Freestyle, "a1 h8 d12", "k3 l3 m3");
    let block = renju.choose(&board, Stone::Black).unwrap().cell.to_string();
    assert!(["j3", "n3"].contains(&block.as_str()), "{block}");
}

#[test]
fn renju_and_search_win_by_threes_where_fours_do_not() {
    let board = position(Rule::Renju, "a1 o1 a15 o15", "f8 g8 j10 j11");
    assert!(!has_vcf(&board, Stone::White));
    for kind in [EngineKind::Renju, EngineKind::Search] {
        let mut engines = [AnyEngine::new(EngineKind::Search, 1), AnyEngine::new(kind, 1)];
        let verdict = play_out(board.clone(), Stone::White, |board, side| {
            assert!(board.stones().count() < 25, "{kind:?} did not force the win");
            engines[side as usize].choose(board, side).unwrap().cell
        });
        assert_eq!(verdict.winner(), Some(Stone::White));
    }
}

#[test]
fn renju_and_search_stop_a_run_of_fours_before_it_starts() {
    for kind in [EngineKind::Renju, EngineKind::Search] {
        let mut board = position(Rule::Freestyle, LONG_VCF[0], LONG_VCF[1]);
        board
            .play(AnyEngine::new(kind, 1).choose(&board, Stone::White).unwrap().cell, Stone::White);
        assert!(!has_vcf(&board, Stone::Black), "{kind:?}");
    }
}

#[test]
fn search_fits_a_brick_and_works_with_any_memory() {
    assert!(size_of::<AnyEngine>() <= 32_000, "{}", size_of::<AnyEngine>());
    let board = position(Rule::Freestyle, LONG_VCF[0], LONG_VCF[1]);
    for slots in [0, 1, 7, 100_000] {
        let cell =
            Search::new(vec![Slot::default(); slots]).choose(&board, Stone::Black).unwrap().cell;
        assert_eq!(cell.to_string(), "e2");
    }
}

#[test]
fn search_proves_the_same_wins_with_less_work_in_more_memory() {
    const LIMIT: u32 = 300_000;
    let (mut small, mut large) = (0, 0);
    for (board, side) in (0..60).filter_map(|seed| middle_game(15, Rule::Freestyle, 16, seed)) {
        let works = [8, 1 << 16].map(|slots| {
            let mut search = Search::new(vec![Slot::default(); slots]);
            search.choose_within(&board, side, Budget::work(LIMIT)).unwrap().work
        });
        if works.iter().any(|&work| work < LIMIT * 9 / 10) {
            (small, large) = (small + works[0], large + works[1]);
        }
    }
    assert!(large < small * 4 / 5, "{large} against {small}");
}

/// The budget is two seconds at the default `work_time`.
#[test]
fn search_on_a_brick_never_loses_moving_first_on_the_gantrys_board() {
    for (kind, seed) in [EngineKind::Classic, EngineKind::Casual]
        .into_iter()
        .flat_map(|kind| (1..=200).map(move |seed| (kind, seed)))
    {
        let (mut robot, mut human) = (Search::brick(), AnyEngine::human(kind, seed));
        let verdict = play_out(Board::new(10).unwrap(), Stone::Black, |board, side| {
            if side == Stone::White {
                return human.choose(board, side).unwrap().cell;
            }
            let choice = robot.choose_within(board, side, Budget::work(666)).unwrap();
            assert!(choice.work <= 666);
            choice.cell
        });
        assert_ne!(verdict.winner(), Some(Stone::White), "{kind:?}, seed {seed}");
    }
}
