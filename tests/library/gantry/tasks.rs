//! The hint `single_task` against the same firmware without it.

use std::{
    cell::Cell,
    future::poll_fn,
    pin::pin,
    task::{Poll, Waker},
    time::Duration,
};

use boardbench_hal::nxt::{Error, MotorPort};
use boardbench_harness::Scenario;
use embassy_futures::join::join;

/// One task polls a motor, and halfway wakes another without any call to the brick.
fn digest(is_single: bool) -> String {
    let scenario =
        Scenario::parse("rig = 'gantry'\ngame.rule = 'none'\nexpect.printed = 'woken'").unwrap();
    let scenario = scenario.with_gantry_firmware(move |nxt, _| async move {
        let (is_signalled, waker) = (Cell::new(false), Cell::new(Waker::noop().clone()));
        let listener = async {
            poll_fn(|context| {
                waker.set(context.waker().clone());
                if is_signalled.get() { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
            nxt.print("woken").await
        };
        let poller = pin!(async {
            for poll in 0..1000 {
                nxt.read_motor(MotorPort::A).await?;
                if poll == 500 {
                    is_signalled.set(true);
                    waker.replace(Waker::noop().clone()).wake();
                }
            }
            nxt.sleep(Duration::from_millis(5)).await
        });
        let poller = async { if is_single { nxt.single_task(poller).await } else { poller.await } };
        let (listened, polled): (_, Result<(), Error>) = join(listener, poller).await;
        listened.and(polled)
    });
    let run = scenario.run(1);
    assert!(run.passed);
    run.digest
}

#[test]
fn a_task_that_a_single_task_wakes_runs_on_time() {
    assert_eq!(digest(true), digest(false));
}
