//! The figures are worked out from LEGO's source, for a free motor at 8 V.

use boardbench_hal::nxt::MotorPort::{A, B};

use super::{StockRegulation::*, StockState::*, *};
use crate::nxt::BareBrick;

fn brick() -> BareBrick {
    let mut brick = BareBrick::default();
    brick.brick_mut().battery_voltage = 8.0;
    brick
}

fn order(power: i8, regulation: StockRegulation, limit: u32) -> StockOrder {
    StockOrder { state: Running, power, brakes: true, regulation, limit }
}

/// Gives motor A an order, and then its count after so many milliseconds.
fn after(brick: &mut BareBrick, order: StockOrder, passes: u32) -> i32 {
    brick.brick_mut().order_stock(A, order);
    (0..passes).for_each(|_| brick.pass());
    brick.brick_mut().stock(A).tacho()
}

#[test]
fn a_regulated_start_gives_no_drive_for_100_ms_and_then_the_known_duty() {
    for (power, duty) in [(30, 63), (90, 100)] {
        let mut brick = brick();
        assert_eq!(after(&mut brick, order(power, Speed, 0), 100), 0);
        brick.pass();
        assert_eq!(brick.brick_mut().stock(A).duty, duty);
    }
}

#[test]
fn a_unit_of_regulated_power_is_a_count_every_101_ms() {
    let mut brick = brick();
    let settled = after(&mut brick, order(40, Speed, 0), 3000);
    let moved = after(&mut brick, order(40, Speed, 0), 20 * PERIOD) - settled;
    assert!(moved.abs_diff(800) <= 3, "{moved}");
}

#[test]
fn a_limit_ends_in_coasting_which_comes_off_the_next_move() {
    let mut brick = brick();
    let first = after(&mut brick, order(40, None, 350), 3000);
    assert!(first.abs_diff(350 + 140) <= 15, "{first}");
    assert_eq!(brick.brick_mut().stock(A).order.state, Idle);
    after(&mut brick, order(40, None, 100), 2);
    assert_eq!(brick.brick_mut().stock(A).order.state, Idle, "it is past 450 already");
}

#[test]
fn a_regulated_stop_pulls_back_to_where_the_order_came() {
    let mut brick = brick();
    let at = after(&mut brick, order(30, Speed, 0), 3000);
    let past = after(&mut brick, order(0, Speed, 0), 100) - at;
    (0..3000).for_each(|_| brick.pass());
    assert!((10..=16).contains(&past), "{past}");
    assert!(brick.brick_mut().stock(A).tacho().abs_diff(at) <= 1);
}

#[test]
fn idle_floats_whatever_the_brake_bit_says() {
    let rolled = |state| {
        let mut brick = brick();
        let at = after(&mut brick, order(90, None, 0), 1000);
        after(&mut brick, StockOrder { state, ..order(0, None, 0) }, 3000) - at
    };
    let [braked, idle] = [Running, Idle].map(rolled);
    // A brake leaves the battery out of the circuit, so of 7.46 ohm only 6.26 count.
    assert!((f64::from(braked) - 43.0 * 6.26 / 7.46).abs() < 2.0 && idle > 578, "{braked} {idle}");
}

#[test]
fn ramps_reach_their_power_at_the_limit() {
    let mut brick = brick();
    brick.brick_mut().order_stock(A, StockOrder { state: RampUp, ..order(70, None, 300) });
    while brick.brick_mut().stock(A).tacho() < 150 {
        brick.pass();
    }
    assert!(brick.brick_mut().stock(A).duty.abs_diff(40) <= 1);
    after(&mut brick, order(70, None, 0), 500);
    let start = brick.brick_mut().stock(A).tacho();
    let end = after(&mut brick, StockOrder { state: RampDown, ..order(0, None, 400) }, 4000);
    assert!((400..440).contains(&(end - start)), "{}", end - start);
}

#[test]
fn two_motors_keep_in_step_or_turn_and_stop_together() {
    let counts = |turn, limit| {
        let mut brick = brick();
        brick.brick_mut().order_stock(B, order(50, Sync(turn), limit));
        after(&mut brick, order(50, Sync(turn), limit), 4000);
        brick.angles()
    };
    let [a, b, _] = counts(0, 500);
    assert!(a.abs_diff(b) <= 3 && (500..800).contains(&a), "{a} {b}");
    let [a, b, _] = counts(100, 0);
    assert!(a < -1000 && b > 1000, "{a} {b}");
}
