//! Injected faults, on both models.

use boardbench_hopper::{HopperFault, HopperSettings, SideView};

use crate::dropper::{Dropper, Outcome, STALL_TORQUE, STROKE, both_models};

fn assert_works(dropper: &mut Dropper) {
    for _ in 0..3 {
        let outcome = dropper.cycle();
        assert_eq!((outcome.released, outcome.stalled), (1, false));
    }
}

#[test]
fn an_arch_holds_every_ball_while_the_vane_turns() {
    for settings in both_models() {
        let mut dropper = Dropper::started(&settings, 1);
        dropper.hopper.set_fault(HopperFault::Arch, true);
        assert_eq!(dropper.cycle(), Outcome::default());
        dropper.refill();
        assert_eq!(dropper.cycle(), Outcome::default());
        dropper.hopper.set_fault(HopperFault::Arch, false);
        assert_eq!((dropper.wait(1.0).released, dropper.hopper.balls()), (0, 15));
        assert_works(&mut dropper);
    }
}

/// Waits, and returns the furthest that a ball has moved in 5 ms.
fn longest_move(dropper: &mut Dropper, seconds: f64) -> f64 {
    let mut longest = 0.0_f64;
    for _ in 0..(seconds / 0.005) as u32 {
        let before = dropper.hopper.bodies().balls;
        dropper.wait(0.0051);
        for (from, to) in before.iter().zip(dropper.hopper.bodies().balls) {
            longest = longest.max(libm::hypot(to[0] - from[0], to[1] - from[1]));
        }
    }
    longest
}

/// Checks that each ball over the bar touches it, or a ball that is lower than itself.
fn assert_rests_on_the_bar(balls: &[[f64; 2]], settings: &HopperSettings) {
    let ([left, top], diameter) = (SideView::of(settings).jam_bar[0], settings.ball_diameter.0);
    for &[x, y] in balls.iter().filter(|[x, _]| *x > left) {
        let gap = y - diameter / 2.0 - top;
        let is_on_a_ball =
            balls.iter().any(|&[u, v]| v < y && libm::hypot(x - u, y - v) < diameter + 0.3);
        assert!(gap.abs() < 0.3 || gap > 0.0 && is_on_a_ball, "{x}, {y} among {balls:?}");
    }
}

// The balls used to jump into rows, and hang there.
#[test]
fn an_arch_lifts_the_balls_on_a_bar_and_they_fall_when_it_goes() {
    let settings = HopperSettings::nominal();
    for seed in 1..=5 {
        let mut dropper = Dropper::started(&settings, seed);
        let before = dropper.hopper.bodies();
        dropper.hopper.set_fault(HopperFault::Arch, true);
        assert_eq!(dropper.hopper.bodies().balls, before.balls);
        assert!(longest_move(&mut dropper, 2.0) < 4.0);
        let jammed = dropper.hopper.bodies();
        assert!(jammed.jam_bar > 0.999 && jammed.balls.len() == 15);
        assert_rests_on_the_bar(&jammed.balls, &settings);

        dropper.hopper.set_fault(HopperFault::Arch, false);
        assert_eq!(dropper.hopper.bodies().balls, jammed.balls);
        assert!(longest_move(&mut dropper, 1.0) < 5.0);
        assert_works(&mut dropper);
    }
}

// A bar that simply vanished left an empty pocket or a wedged vane after two jams in three.
#[test]
fn the_hopper_feeds_again_after_an_arch() {
    let mut failures = Vec::new();
    for seed in 1..=24 {
        let mut dropper = Dropper::started(&HopperSettings::nominal(), seed);
        for _ in 0..seed % 12 {
            dropper.cycle();
        }
        dropper.hopper.set_fault(HopperFault::Arch, true);
        dropper.cycle();
        dropper.hopper.set_fault(HopperFault::Arch, false);
        let outcome = dropper.wait(1.0).then(dropper.cycle()).then(dropper.cycle());
        if (outcome.released, outcome.stalled) != (2, false) {
            failures.push((seed, outcome.released, outcome.stalled));
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn an_arch_at_any_point_of_a_stroke_lets_out_only_the_ball_under_the_lip() {
    let settings = HopperSettings::nominal();
    for (seed, angle) in (1..).zip((-14..=14).map(|step| 25.0 * f64::from(step))) {
        let mut dropper = Dropper::new(&settings, seed);
        dropper.cruise = if seed % 2 == 0 { 400.0 } else { 900.0 };
        let early = dropper.turn_to(angle).released;
        dropper.hopper.set_fault(HopperFault::Arch, true);
        let first = dropper.turn_to(STROKE).then(dropper.turn_to(0.0));
        let later = dropper.cycle().then(dropper.cycle());
        assert!(first.released <= u32::from(angle != 0.0) && !first.stalled, "{angle}: {first:?}");
        assert_eq!(later, Outcome::default(), "{angle}");
        let balls = dropper.hopper.bodies().balls;
        assert_eq!(balls.len() as u32 + early + first.released, 15);
        assert_rests_on_the_bar(&balls, &settings);
    }
}

#[test]
fn balls_that_are_added_during_an_arch_come_to_rest_on_the_bar() {
    for throat in [28.0, 70.0] {
        let mut settings = HopperSettings::nominal();
        (settings.throat.0, settings.first_load) = (throat, Some(3));
        let mut dropper = Dropper::new(&settings, 4);
        dropper.hopper.set_fault(HopperFault::Arch, true);
        dropper.wait(1.0);
        dropper.hopper.add_ball();
        assert!(longest_move(&mut dropper, 2.0) < 5.0);
        assert_rests_on_the_bar(&dropper.hopper.bodies().balls, &settings);
        assert_eq!(dropper.refill().then(dropper.cycle()), Outcome::default());
        assert_rests_on_the_bar(&dropper.hopper.bodies().balls, &settings);
    }
}

// A refill used to put a settled pile into the hopper in no time.
#[test]
fn a_refill_is_seen_to_fall() {
    let settings = HopperSettings::nominal();
    let mut dropper = Dropper::new(&settings, 5);
    dropper.hopper.empty();
    dropper.hopper.refill();
    assert_eq!((dropper.hopper.balls(), dropper.hopper.bodies().balls.len()), (15, 1));
    assert!((1.0..8.0).contains(&longest_move(&mut dropper, 2.0)));
    let balls = dropper.hopper.bodies().balls;
    assert_eq!(balls.len(), 15);
    assert!(balls.iter().all(|[_, y]| y + 7.0 < SideView::of(&settings).pile_height));
}

// The highest ball used to vanish from the pile.
#[test]
fn a_loose_ball_falls_out_from_the_bottom_even_during_an_arch() {
    for is_arched in [false, true] {
        let mut dropper = Dropper::new(&HopperSettings::nominal(), 6);
        dropper.hopper.set_fault(HopperFault::Arch, is_arched);
        dropper.wait(1.0);
        assert!(!dropper.hopper.shake_out());
        assert_eq!(dropper.wait(0.06).released, 0);
        assert!(dropper.hopper.bodies().balls.iter().any(|&[_, y]| y < 10.0));
        assert_eq!((dropper.wait(1.0).released, dropper.hopper.balls()), (1, 14));
    }
}

#[test]
fn a_stall_stops_the_motor_both_ways_without_ringing() {
    for settings in both_models() {
        let mut dropper = Dropper::new(&settings, 2);
        dropper.turn_to(100.0);
        dropper.hopper.set_fault(HopperFault::Stall, true);
        for side in [1.0, -1.0] {
            let outcome = dropper.turn_to(side * STROKE);
            assert_eq!((outcome.released, outcome.stalled), (0, true));
            assert!((dropper.angle - 100.0).abs() < 20.0, "at {}", dropper.angle);
            assert!((dropper.load - side * STALL_TORQUE).abs() < 0.001, "{}", dropper.load);
        }
        dropper.hopper.set_fault(HopperFault::Stall, false);
        assert_eq!(dropper.turn_to(0.0), Outcome::default());
        assert_works(&mut dropper);
    }
}

#[test]
fn a_double_gives_a_second_ball_if_there_is_one() {
    for settings in both_models() {
        let mut dropper = Dropper::started(&settings, 3);
        dropper.hopper.set_fault(HopperFault::Double, true);
        let given: Vec<_> = (0..9).map(|_| dropper.cycle().released).collect();
        assert_eq!(given, [2, 2, 2, 2, 2, 2, 2, 1, 0]);
        dropper.hopper.set_fault(HopperFault::Double, false);
        dropper.refill();
        assert_works(&mut dropper);
    }
}
