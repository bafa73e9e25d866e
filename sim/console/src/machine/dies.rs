//! The 128 LEDs, as bits of a word: 16 for each row, the red ones below the green.

pub(super) const COUNT: usize = 128;

/// A figure for each LED.
pub(super) type Each<T> = [T; COUNT];

/// The LEDs of these columns in these rows.
#[inline]
pub(super) fn at(rows: u8, red: u8, green: u8) -> u128 {
    let columns = u64::from(u16::from_le_bytes([red, green]));
    // Multiplying spreads four bits 16 apart.
    let half = |rows: u8| {
        (u64::from(rows).wrapping_mul(0x2000_4000_8001) & 0x0001_0001_0001_0001) * columns
    };
    u128::from(half(rows & 15)) | u128::from(half(rows >> 4)) << 64
}

/// The red and the green columns that have any of these LEDs.
#[inline]
pub(super) fn columns(dies: u128) -> [u8; 2] {
    let four = dies as u64 | (dies >> 64) as u64;
    let two = four | four >> 32;
    ((two | two >> 16) as u16).to_le_bytes()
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

/// The light of each dot's red and green LED.
pub(super) fn by_dot(light: impl Fn(usize) -> f32) -> [[f32; 2]; 64] {
    std::array::from_fn(|dot| [0, 1].map(|colour| light(of_dot(dot, colour))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_rows_gets_the_same_columns() {
        for rows in 1..=u8::MAX {
            let selected = (0..8).filter(|row| rows >> row & 1 == 1);
            let wanted = selected.flat_map(|row| [of_dot(8 * row, 0), of_dot(8 * row + 7, 1)]);
            assert!(each(at(rows, 1, 0x80)).eq(wanted), "{rows:08b}");
            assert_eq!(columns(at(rows, 1, 0x80)), [1, 0x80]);
        }
    }
}
