//! The `ports` command.

use std::path::Path;

use serialport::SerialPortType;

use crate::{
    commands::Status,
    error::{Error, Result},
    print::{self, note},
};

pub(crate) const EXAMPLES: &str = "\
Examples:
  boardbench ports    # a line for each, which starts with the name that --port takes";

pub(crate) fn run() -> Result<Status> {
    // Some containers lack this folder, and serialport then panics.
    let ports = if cfg!(target_os = "linux") && !Path::new("/sys/class/tty").is_dir() {
        Vec::new()
    } else {
        serialport::available_ports().map_err(Error::ListPorts)?
    };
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
    let mut lines: Vec<_> = described.collect();
    lines.sort();
    if lines.is_empty() {
        note!("no serial port was found; an NXT has one once it is paired");
    }
    print::to_stdout(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end())))?;
    Ok(Status::Success)
}
