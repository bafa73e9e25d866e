//! Turns, priorities and time.

use std::time::Duration;

use boardbench_hal::nxt::SensorPort;
use boardbench_robotc::{Timing, Watch};

use crate::mock::{Brick, Run, compiled, printed, run, run_on};

const COUNTERS: &str = "long a, b; task A() { while (true) a++; } task B { while (true) b++; }";

#[test]
fn busy_tasks_of_one_priority_share_the_time() {
    let run =
        run(&format!("{COUNTERS} task main() {{ StartTask(A); startTask(B); wait1Msec(1000); }}"));
    // Two opcodes a count, at 10 µs each.
    assert!((49_900..50_400).contains(&(run.int("a") + run.int("b"))));
    assert!((run.int("a") - run.int("b")).abs() <= 167);
}

#[test]
fn a_higher_priority_takes_all_the_time_and_wakes_on_time() {
    let main = "nSchedulePriority = kHighPriority; StartTask(A); StartTask(B, 8); sleep(100); \
                P(nPgmTime); P(a); StopTask(B); long stopped = b; sleep(10); P(a > 0); P(b - stopped);";
    assert_eq!(printed(COUNTERS, main), "100 0 1 0");
}

#[test]
fn hogging_shuts_others_out_except_while_waiting() {
    let main = "hogCPU(); StartTask(A, 200); while (time1[T1] < 50); P(a); wait1Msec(5); P(a > 0); \
                setTaskPriority(A, 7); releaseCPU(); a = 0; EndTimeSlice(); P(a > 0);";
    assert_eq!(printed(COUNTERS, main), "0 1 1");
}

#[test]
fn starting_a_running_task_restarts_it_and_any_task_can_end_the_program() {
    let tasks = "task t(); task t() { P(1); sleep(10); P(2); StopAllTasks(); P(3); }";
    assert_eq!(printed(tasks, "StartTask(t); sleep(5); StartTask(t); while (true);"), "1 1 2");
}

#[test]
fn tasks_in_one_function_have_their_own_locals_and_semaphores_order_them() {
    let tasks = "TSemaphore s; void say(int n) { sleep(3); P(n); } \
                 task t() { SemaphoreLock(s); P(bDoesTaskOwnSemaphore(s)); say(7); } task u() { say(5); }";
    let main = "SemaphoreInitialize(s); SemaphoreLock(s); StartTask(t); StartTask(u); sleep(1); say(6); \
                SemaphoreUnlock(s); sleep(20);";
    assert_eq!(printed(tasks, main), "5 6 1 7");
}

#[test]
fn the_slice_decides_whether_a_busy_task_sees_a_short_pulse() {
    let program = compiled(&format!(
        "{COUNTERS} bool seen; task main() {{ StartTask(A); StartTask(B); \
         while (time1[T1] < 20) if (SensorValue[S1]) seen = true; }}"
    ));
    for (slice, seen) in [(333, 0), (30, 1)] {
        let (mut brick, mut timing) = (Brick::default(), Timing::default());
        (brick.sensor, timing.slice) = (|_, now_ms| (5..8).contains(&now_ms).into(), slice);
        assert_eq!(Run::new(&program, brick, &timing, &Watch::default()).int("seen"), seen);
    }
}

#[test]
fn a_sensor_is_read_once_in_each_millisecond_that_the_program_reads_it() {
    let run =
        run("task main() { repeat (40) if (SensorValue[S2]); sleep(5); int a = SensorRaw[S2]; }");
    assert_eq!(run.brick.sensor_reads, [0, 1, 6].map(|at| (at, SensorPort::S2)));
}

#[test]
fn main_waits_for_its_sensors_but_not_for_ever() {
    let program = compiled("#pragma config(Sensor, S2, eye, sensorCOLORFULL)\ntask main() {}");
    let late: fn(SensorPort, u64) -> i16 = |_, now_ms| if now_ms < 170 { -1 } else { 1 };
    for (sensor, started) in [(late, 170), (|_, _| -1, 400)] {
        let mut brick = Brick::default();
        brick.sensor = sensor;
        let brick = run_on(&program, brick).brick;
        assert_eq!(
            (brick.now_ms, &*brick.others[0]),
            (started, "SetSensor(S2, Colour(Full), Raw)")
        );
    }
}

#[test]
fn a_probe_gives_times_and_places_after_the_run_is_dropped() {
    let program = compiled(
        "void nap(int n) { sleep(100); if (n) nap(n - 1); }\n\
         task main() { nap(2);\n  sleep(30000); }",
    );
    let run = run_on(&program, Brick::default());
    let [nap, main] = &run.probe.function_times()[..] else { panic!() };
    assert_eq!((nap.calls, nap.total.as_millis(), nap.own), (3, 300, Duration::from_micros(130)));
    assert_eq!(main.total, Duration::from_millis(run.brick.now_ms));
    let [(task, location)] = &run.probe.tasks()[..] else { panic!() };
    assert_eq!((&**task, location.to_string()), ("main", "test.c:3:3".into()));
}

#[test]
fn a_task_that_often_interrupts_starves_none_of_those_below_it() {
    let run = run("long mine, theirs;
        task urgent() { while (true) wait1Msec(2); }
        task busy() { while (true) theirs++; }
        task main() {
            StartTask(busy);
            StartTask(urgent, kHighPriority);
            while (nPgmTime < 1000) mine++;
        }");
    assert!(run.int("mine") > 5000 && run.int("theirs") > 5000);
}
