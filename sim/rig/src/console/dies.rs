//! The 128 LEDs, as bits of a word: 16 for each row, the red ones below the green.

pub(super) const COUNT: usize = 128;

/// A figure for each LED.
pub(super) type Each<T> = [T; COUNT];

/// The LEDs of these columns in these rows.
#[inline]
pub(super) fn at(rows: u8, red: u8, green: u8) -> u128 {
    let columns = u128::from(u16::from_le_bytes([red, green]));
    each(rows.into()).fold(0, |all, row| all | columns << (16 * row))
}

#[inline]
pub(super) fn each(dies: u128) -> impl Iterator<Item = usize> {
    let (mut low, mut high) = (dies as u64, (dies >> 64) as u64);
    std::iter::from_fn(move || {
        let (half, base) = if low != 0 { (&mut low, 0) } else { (&mut high, 64) };
        let index = (*half != 0).then(|| half.trailing_zeros() as usize)?;
        *half &= *half - 1;
        Some((base + index) % COUNT)
    })
}

/// 0 for red and 1 for green.
#[inline]
pub(super) fn colour(die: usize) -> usize {
    die >> 3 & 1
}

/// The LED of a colour in a dot, which counts by rows from the top left.
pub(super) fn of_dot(dot: usize, colour: usize) -> usize {
    dot / 8 * 16 + colour * 8 + dot % 8
}
