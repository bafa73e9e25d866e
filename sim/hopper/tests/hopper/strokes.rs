//! What strokes of every kind give, on both models.

use boardbench_hopper::HopperSettings;
use boardbench_units::{Angle, Length, Mass};

use crate::dropper::{Dropper, Outcome, STROKE, both_models};

#[test]
fn the_start_up_stroke_releases_nothing() {
    for settings in both_models() {
        for seed in 0..40 {
            let mut dropper = Dropper::new(&settings, seed);
            assert_eq!(dropper.start_up(), Outcome::default(), "seed {seed}");
            assert_eq!(dropper.hopper.balls(), 15);
        }
    }
}

#[test]
fn every_ball_leaves_by_count_300_down_to_the_last() {
    for settings in both_models() {
        let mut dropper = Dropper::started(&settings, 1);
        for left in (0..15).rev() {
            let outcome = dropper.cycle();
            assert_eq!((outcome.released, dropper.hopper.balls()), (1, left));
            let count = outcome.released_at.unwrap() + STROKE;
            assert!((270.0..300.0).contains(&count), "left at count {count}");
        }
        assert_eq!(dropper.cycle(), Outcome::default());
    }
}

#[test]
fn emptying_and_refilling_release_nothing() {
    for settings in both_models() {
        let mut dropper = Dropper::started(&settings, 2);
        dropper.hopper.empty();
        assert_eq!((dropper.cycle().released, dropper.hopper.balls()), (0, 0));
        dropper.hopper.refill();
        assert_eq!((dropper.wait(3.0).released, dropper.hopper.balls()), (0, 15));
        assert_eq!(dropper.cycle().released, 1);
    }
}

#[test]
fn the_start_up_stroke_can_be_skipped_and_the_speed_changed() {
    for settings in both_models() {
        for cruise in [150.0, 400.0, 900.0] {
            let mut dropper = Dropper::new(&settings, 3);
            dropper.cruise = cruise;
            for _ in 0..5 {
                assert_eq!(dropper.cycle().released, 1, "at {cruise} deg/s");
            }
        }
    }
}

#[test]
fn turning_one_way_feeds_forward_and_not_backward() {
    for settings in both_models() {
        assert_eq!(Dropper::new(&settings, 4).turn_to(-8.0 * STROKE), Outcome::default());
    }
    let fed = |settings, seed| Dropper::new(&settings, seed).turn_to(8.0 * STROKE).released;
    assert_eq!(fed(HopperSettings::ideal(), 4), 8);
    // With no stroke back to stir the pile, some pockets go by empty.
    let physical: u32 = (0..6).map(|seed| fed(HopperSettings::nominal(), seed)).sum();
    assert!((24..=48).contains(&physical), "{physical} balls from 48 pockets");
}

#[test]
fn a_vane_spun_backward_at_full_speed_throws_no_ball_out() {
    let mut settings = HopperSettings::nominal();
    settings.counts_per_stroke = 90;
    for seed in 0..4 {
        let mut dropper = Dropper::new(&settings, seed);
        dropper.cruise = 900.0;
        assert_eq!(dropper.turn_to(-2000.0).released, 0, "seed {seed}");
    }
}

#[test]
fn short_strokes_and_shaking_release_nothing() {
    for settings in both_models() {
        let mut dropper = Dropper::new(&settings, 5);
        for target in [150.0, 0.0, 60.0, -60.0, 60.0, -60.0, 0.0] {
            assert_eq!(dropper.turn_to(target), Outcome::default(), "to {target}");
        }
        assert_eq!(dropper.cycle().released, 1);
    }
}

#[test]
fn the_motor_feels_the_weight_of_the_pile() {
    let work_to_turn_back = |mass| {
        let mut settings = HopperSettings::nominal();
        settings.ball_mass = Mass(mass);
        let mut dropper = Dropper::new(&settings, 6);
        dropper.turn_to(-STROKE / 2.0);
        dropper.work
    };
    let (light, heavy) = (work_to_turn_back(1.5), work_to_turn_back(15.0));
    // Lifting one 1.5 g ball by 5 mm takes 0.07 mJ.
    assert!((7e-5..1e-2).contains(&light), "{light} J");
    assert!(heavy > 5.0 * light, "{heavy} J against {light} J");
}

#[test]
fn a_seed_repeats_on_any_thread_and_another_seed_differs() {
    let run = |seed| {
        let mut dropper = Dropper::started(&HopperSettings::worn(), seed);
        let outcomes: Vec<_> = (0..6).map(|_| dropper.cycle()).collect();
        (outcomes, dropper.angle.to_bits(), dropper.work.to_bits())
    };
    assert_eq!(run(7), std::thread::spawn(move || run(7)).join().unwrap());
    assert_ne!(run(7), run(8));
}

#[test]
fn extreme_settings_neither_panic_nor_lose_balls() {
    // Each bit picks one end of one setting's range; the odd multiplier scatters the corners.
    for corner in (0..16_u32).map(|n| n.wrapping_mul(2_654_435_761) >> 8).chain([u32::MAX]) {
        let end = |bit: u32, low: f64, high: f64| if corner >> bit & 1 == 0 { low } else { high };
        for mut settings in both_models() {
            settings.capacity = end(0, 1.0, 100.0) as u8;
            settings.ball_diameter = Length(end(1, 8.0, 25.0));
            settings.ball_mass = Mass(end(2, 0.1, 70.0));
            settings.friction = end(3, 0.0, 2.0);
            settings.wall_friction = end(4, 0.0, 2.0);
            settings.restitution = end(5, 0.0, 0.9);
            settings.throat = Length(end(6, 15.0, 120.0));
            settings.funnel_slope = Angle(end(7, 35.0, 85.0));
            settings.vane_radius = Length(end(8, 8.0, 35.0));
            settings.lip_gap = Length(end(9, 0.0, 15.0));
            settings.counts_per_stroke = end(10, 45.0, 3600.0) as u16;
            settings.gear_play = Angle(end(11, 0.0, 20.0));

            let mut dropper = Dropper::new(&settings, corner.into());
            let released = dropper.start_up().then(dropper.cycle()).released as usize;
            assert_eq!(
                released + dropper.hopper.balls(),
                usize::from(settings.capacity),
                "{settings:?}"
            );
            assert!(dropper.angle.abs() < 2.0 * STROKE, "{settings:?}");
        }
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    let mut settings = HopperSettings::nominal();
    settings.friction = f64::NAN;
    assert_eq!(settings.check().unwrap_err().key, "friction");
    settings.capacity = 0;
    assert_eq!(settings.check().unwrap_err().key, "capacity");
}
