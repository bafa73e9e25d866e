//! Injected faults, on both models.

use boardbench_hopper::HopperFault;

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
        dropper.hopper.refill();
        assert_eq!(dropper.cycle(), Outcome::default());
        dropper.hopper.set_fault(HopperFault::Arch, false);
        assert_eq!((dropper.wait(1.0).released, dropper.hopper.balls()), (0, 15));
        assert_works(&mut dropper);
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
        dropper.hopper.refill();
        assert_works(&mut dropper);
    }
}
