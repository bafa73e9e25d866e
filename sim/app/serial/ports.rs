//! The `ports` command.

use std::io;

use serialport::SerialPortType;

use crate::{
    Status,
    print::{self, note},
};

pub(crate) const EXAMPLES: &str = "\
Examples:
  boardbench ports    # a line for each, which starts with the name that --port takes";

pub(crate) fn run() -> io::Result<Status> {
    let ports = serialport::available_ports()
        .map_err(|error| io::Error::other(format!("cannot list the serial ports: {error}")))?;
    let described = ports.into_iter().map(|port| match port.port_type {
        SerialPortType::BluetoothPort => format!("{}  Bluetooth", port.port_name),
        SerialPortType::UsbPort(usb) => {
            format!(
                "{}  USB {:04x}:{:04x} {}",
                port.port_name,
                usb.vid,
                usb.pid,
                usb.product.unwrap_or_default()
            )
        }
        _ => port.port_name,
    });
    let mut lines = Vec::from_iter(described);
    lines.sort();
    if lines.is_empty() {
        note!("no serial port was found; an NXT has one once it is paired");
    }
    print::to_stdout(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end())))?;
    Ok(Status::AllHeld)
}
