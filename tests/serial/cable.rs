//! A cable that can damage what goes through it.

use std::{sync::atomic::Ordering::Relaxed, thread};

use crate::{Peer, TICK};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Damage {
    None,
    /// It arrives a byte at a time.
    Split,
    /// It arrives twice, in one piece.
    Doubled,
    /// The byte at this place is changed.
    Flipped(usize),
    /// Far too many bytes come before it.
    Flooded,
    Lost,
    /// The cable is pulled.
    Cut,
}

/// `damage` is given each piece, and whether it is on its way to `far`.
pub(crate) fn to<T: Send + 'static>(
    far: &Peer<T>,
    mut damage: impl FnMut(&[u8], bool) -> Damage + Send + 'static,
) -> Peer<()> {
    let far = far.open();
    Peer::start(move |near, stop| {
        let mut ends = [near, far];
        for from in [0, 1].into_iter().cycle().take_while(|_| !stop.load(Relaxed)) {
            let Ok(mut bytes) = ends[from].receive(TICK / 10) else { return };
            if bytes.is_empty() {
                continue;
            }
            let mut piece = usize::MAX;
            match damage(&bytes, from == 0) {
                Damage::None => {}
                Damage::Split => piece = 1,
                Damage::Doubled => bytes = bytes.repeat(2),
                Damage::Flipped(at) => {
                    if let Some(byte) = bytes.get_mut(at) {
                        *byte ^= 0x14;
                    }
                }
                Damage::Flooded => bytes = [vec![0xEE; 2000], bytes].concat(),
                Damage::Lost => bytes.clear(),
                Damage::Cut => return,
            }
            for chunk in bytes.chunks(piece) {
                ends[1 - from].send(chunk).ok();
                thread::sleep(if piece == 1 { TICK / 10 } else { Default::default() });
            }
        }
    })
}

/// Applies the list to the pieces that go one way: its first entry to piece number `first`, and each
/// later entry `apart` pieces after that.
pub(crate) fn damaging(
    is_outward: bool,
    first: usize,
    apart: usize,
    damages: Vec<Damage>,
) -> impl FnMut(&[u8], bool) -> Damage + Send {
    let mut count = 0_usize;
    move |_, way| {
        count += usize::from(way == is_outward);
        let since =
            count.checked_sub(first).filter(|since| way == is_outward && since % apart == 0);
        since.and_then(|since| damages.get(since / apart).copied()).unwrap_or(Damage::None)
    }
}
