//! How often things go wrong with no fault injected.

use boardbench_hopper::{HopperModel, HopperSettings};
use boardbench_units::{Length, Share};

use crate::{
    dropper::{Dropper, STALL_TORQUE, STROKE},
    tally::Tally,
};

fn nominal_with(change: impl FnOnce(&mut HopperSettings)) -> HopperSettings {
    let mut settings = HopperSettings::nominal();
    change(&mut settings);
    settings
}

/// Compares the physical counts with those that a long statistical run predicts, allowing three
/// standard deviations and one stroke.
fn assert_models_agree(mut settings: HopperSettings, physical: Tally) {
    settings.model = HopperModel::Statistical;
    let statistical = Tally::measure(&settings, 10_000, 1);
    let scale = f64::from(physical.strokes()) / f64::from(statistical.strokes());
    for (seen, drawn) in [(physical.jams(), statistical.jams()), (physical.more, statistical.more)]
    {
        let expected = f64::from(drawn) * scale;
        let error = 3.0 * (expected * (1.0 + scale)).sqrt() + 1.0;
        assert!((f64::from(seen) - expected).abs() <= error, "{physical:?}, {statistical:?}");
    }
}

#[test]
fn nominal_meets_its_limits_over_2000_strokes_and_the_models_agree() {
    let tally = Tally::measure(&HopperSettings::nominal(), 2000, 1);
    assert!(tally.jams() <= 4 && tally.more <= 40, "{tally:?}");
    // The tally counts a lasting jam once, but left alone it would spoil every later stroke.
    assert_eq!((tally.lasting, tally.stalls), (0, 0), "{tally:?}");
    assert_models_agree(HopperSettings::nominal(), tally);
}

#[test]
fn worn_jams_now_and_then_and_the_models_agree() {
    let tally = Tally::measure(&HopperSettings::worn(), 600, 1);
    assert!((3..=30).contains(&tally.jams()), "{tally:?}");
    assert_models_agree(HopperSettings::worn(), tally);
}

#[test]
fn more_friction_gives_more_jams() {
    // At the nominal limit of 0.2 %, four jams in 100 strokes have a chance under 0.01 %.
    let tally = Tally::measure(&nominal_with(|s| s.friction = 0.8), 100, 1);
    assert!(tally.jams() >= 4, "{tally:?}");
}

#[test]
fn a_narrower_throat_gives_more_jams() {
    let tally = Tally::measure(&nominal_with(|s| s.throat = Length(28.0)), 150, 1);
    assert!(tally.none >= 4, "{tally:?}");
}

#[test]
fn a_wide_gap_at_the_lip_gives_double_drops() {
    let tally = Tally::measure(&nominal_with(|s| s.lip_gap = Length(8.0)), 150, 1);
    assert!(tally.more >= 3, "{tally:?}");
}

#[test]
fn rough_balls_wedge_the_vane_and_stall_the_motor() {
    let settings = nominal_with(|s| s.friction = 1.2);
    let mut stalls = 0;
    for seed in 0..10 {
        let mut dropper = Dropper::new(&settings, seed);
        if dropper.turn_to(-STROKE).stalled {
            stalls += 1;
            let stuck_at = dropper.angle;
            assert!(dropper.turn_to(-STROKE).stalled);
            assert!((dropper.angle - stuck_at).abs() < 2.0, "{stuck_at} to {}", dropper.angle);
            assert!((dropper.load + STALL_TORQUE).abs() < 0.02, "{}", dropper.load);
            assert!(!dropper.turn_to(stuck_at + 60.0).stalled, "backing off frees it");
        }
    }
    assert!(stalls >= 3, "{stalls} stalls");
}

#[test]
fn the_statistical_model_follows_its_rates() {
    let mut settings = HopperSettings::ideal();
    (settings.jam_rate, settings.double_rate) = (Share(0.2), Share(0.1));
    let tally = Tally::measure(&settings, 5000, 1);
    // A last ball cannot double, so `more` falls a little short of 400.
    assert!((900..1100).contains(&tally.none) && (310..440).contains(&tally.more), "{tally:?}");
}
