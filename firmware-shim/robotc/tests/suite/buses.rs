//! I2C, RS-485 and the Bluetooth link.

use boardbench_hal::nxt::I2cState;

use crate::mock::{Brick, P, compiled, printed, run, run_on};

#[test]
fn a_reply_is_read_in_parts_once_the_transfer_has_ended() {
    let program = compiled(&format!(
        "{P} task main() {{ const ubyte ask[] = {{2, 2, 0x42, 99}}; ubyte got[3] = {{9, 9, 9}};
          sendI2CMsg(S4, ask[0], 2); P(nI2CStatus[S4]); P(nI2CBytesReady[S4]);
          while (nI2CStatus[S4] == STAT_COMM_PENDING) {{}}
          P(nI2CBytesReady[S4]); readI2CReply(S4, &got[0], 1); wait1Msec(5);
          readI2CReply(S4, got[1], 2); P(got[0]); P(got[1]); P(got[2]); }}"
    ));
    let mut brick = Brick::default();
    let idle = I2cState::Done([].into());
    brick.bus = [idle, I2cState::Pending, I2cState::Done([200, 255].into())].into();
    let brick = run_on(&program, brick).brick;
    assert_eq!(brick.others, ["WriteI2c { port: S4, bytes: [2, 66], reply_length: 2 }"]);
    assert_eq!(brick.printed, "32 0 2 200 255 0 ");
}

#[test]
fn a_message_may_be_a_struct_given_by_its_first_field() {
    let source = "typedef struct { byte size, address, command; } Message;
        task main() { Message m = {2, 2, 0x41}; sendI2CMsg(S1, m.size, 0); sendI2CMsg(S1, m, 0); }";
    assert_eq!(
        run(source).brick.others,
        ["WriteI2c { port: S1, bytes: [2, 65], reply_length: 0 }"; 2]
    );
    let short = compiled("task main() { ubyte m[] = {5, 2}; sendI2CMsg(S1, m, 0); }");
    let error = run_on(&short, Brick::default()).end.unwrap().unwrap_err();
    assert_eq!(error.message, "6 bytes do not fit a variable of 2");
}

#[test]
fn the_rs_485_line_is_empty() {
    let main = "ubyte b[2]; P(nxtHS_Status == HS_DISABLE); nxtEnableHSPort(); P(SensorType[S4]); \
        nxtWriteRawHS(b[0], 2); P(nxtHS_Status == HS_RECEIVING); P(nxtReadRawHS(b[0], 2));";
    assert_eq!(printed("", main), "1 12 1 0");
}

#[test]
fn nothing_is_sent_while_the_link_is_down() {
    let run = run(&format!(
        "{P} task main() {{ ubyte b[] = {{7}}; btDisconnect(1); P(nBTCurrentStreamIndex);
          P(cCmdMessageWriteToBluetooth(b, 1, mailbox1) == ioRsltCommChannelNotReady);
          btConnect(1, \"other\"); P(nBluetoothState); cCmdMessageWriteToBluetooth(b, 1, mailbox19);
          string name; setFriendlyName(\"Robot\"); getFriendlyName(name); P(name == \"Robot\"); }}"
    ));
    assert_eq!(run.brick.printed, "-1 1 3 1 ");
    assert_eq!(run.brick.others, ["WriteMailbox(18, [7])"]);
}

#[test]
fn raw_bluetooth_data_goes_through_the_first_mailboxes() {
    let program = compiled(&format!(
        "{P} task main() {{ ubyte b[60]; setBluetoothRawDataMode(); P(bBTRawMode);
          repeat (3) {{ P(nxtReadRawBluetooth(b, 2)); P(b[0]); }} nxtWriteRawBluetooth(0, b, 60); }}"
    ));
    let mut brick = Brick::default();
    brick.inbox.push_back(vec![4, 5, 6]);
    let brick = run_on(&program, brick).brick;
    assert_eq!(brick.printed, "1 2 4 1 6 0 6 ");
    assert_eq!(brick.others[1..], ["WriteMailbox(10, [0, 0])"]);
}
