//! The state of the Bluetooth link. It starts connected, and its other end answers at once to any
//! name.

use boardbench_robotc_syntax::types::Scalar::{Bool, Int};

use super::{Call, Function, Outcome, Property, function, procedure, set, variable};

/// `ioRsltCommChannelNotReady`.
pub(super) const NOT_READY: i32 = 0xE0;

// The bits of `nBluetoothState`.
const VISIBLE: i32 = 1;
const CONNECTED: i32 = 2;
const OFF: i32 = 4;

#[derive(Clone)]
pub(super) struct Link {
    is_on: bool,
    pub(super) is_connected: bool,
    is_visible: bool,
    is_raw: bool,
    name: Vec<u8>,
    default_pin: Vec<u8>,
    session_pin: Option<Vec<u8>>,
}

impl Default for Link {
    fn default() -> Self {
        Self {
            is_on: true,
            is_connected: true,
            is_visible: true,
            is_raw: false,
            name: b"NXT".into(),
            default_pin: b"1234".into(),
            session_pin: None,
        }
    }
}

pub(super) const PROPERTIES: &[Property] = &[
    variable("nBTCurrentStreamIndex", Int, |call| Ok(if link(call).is_connected { 0 } else { -1 })),
    variable("nBluetoothState", Int, |call| {
        let Link { is_on, is_connected, is_visible, .. } = *link(call);
        let bits = [(is_visible, VISIBLE), (is_connected, CONNECTED), (!is_on, OFF)];
        Ok(bits.into_iter().filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum())
    }),
    // ROBOTC's header has the first spelling.
    variable("bBTVisble bBTVisible", Bool, |call| Ok(link(call).is_visible.into())),
    variable("bBTRawMode", Bool, |call| Ok(link(call).is_raw.into())),
    // Every command is done by the time that it returns.
    variable("bBTBusy", Bool, |_| Ok(0)),
    variable("nBluetoothCmdStatus", Int, |_| Ok(0)),
];

pub(super) const FUNCTIONS: &[Function] = &[
    function("setBluetoothOn", "", Int, |call| match link(call).is_on {
        true => Ok(0),
        false => switch(call, true),
    }),
    function("setBluetoothOff", "", Int, |call| switch(call, false)),
    function("btConnect", "is", Int, |call| {
        let link = link(call);
        link.is_connected = link.is_on;
        status(call)
    }),
    function("btDisconnect btDisconnectAll", "?i", Int, disconnect),
    function("btRemoveDevice", "s", Int, disconnect),
    function("btFactoryReset", "", Int, |call| set(link(call), Link::default())),
    function("btSearch btStopSearch", "", Int, |_| Ok(0)),
    // A search finds nothing, so every entry of the contact list is empty.
    procedure("btGetMyContactsEntry", "iw", |call| call.clear(1)),
    function("cCmdBTCheckStatus", "i", Int, status),
    function("setBluetoothRawDataMode", "", Int, |call| set(&mut link(call).is_raw, true)),
    function("setBluetoothVisibility", "i", Int, |call| {
        let is_visible = call.flag(0);
        set(&mut link(call).is_visible, is_visible)
    }),
    function("setFriendlyName", "s", Int, |call| {
        let name = call.bytes_of_text(0)?;
        set(&mut link(call).name, name)
    }),
    procedure("getFriendlyName", "w", |call| {
        let name = link(call).name.clone();
        call.write_text(0, &name)
    }),
    procedure("setDefaultPIN", "s", |call| {
        let pin = call.bytes_of_text(0)?;
        set(&mut link(call).default_pin, pin)
    }),
    procedure("getDefaultPIN", "w", |call| {
        let pin = link(call).default_pin.clone();
        call.write_text(0, &pin)
    }),
    procedure("setSessionPIN", "s", |call| {
        let pin = call.bytes_of_text(0)?;
        set(&mut link(call).session_pin, Some(pin))
    }),
    procedure("getSessionPIN", "w", |call| {
        let link = link(call);
        let pin = link.session_pin.as_ref().unwrap_or(&link.default_pin).clone();
        call.write_text(0, &pin)
    }),
    procedure("resetSessionPIN", "", |call| set(&mut link(call).session_pin, None)),
];

fn link<'a>(call: &'a mut Call<'_>) -> &'a mut Link {
    &mut call.devices().link
}

fn status(call: &mut Call<'_>) -> Outcome {
    Ok(if link(call).is_connected { 0 } else { NOT_READY })
}

fn switch(call: &mut Call<'_>, is_on: bool) -> Outcome {
    let link = link(call);
    (link.is_on, link.is_connected, link.is_raw) = (is_on, is_on, false);
    Ok(0)
}

fn disconnect(call: &mut Call<'_>) -> Outcome {
    set(&mut link(call).is_connected, false)
}
