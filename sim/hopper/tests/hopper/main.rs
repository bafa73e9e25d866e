//! Both models, turned by a stand-in for the robot.

mod dropper;
mod faults;
mod rates;
mod strokes;
mod tally;
