//! AES's field, S-box and key schedule, as the bytewise experiments need them.

pub const SBOX_CONSTANT: u8 = 0x63;

pub const fn double(x: u8) -> u8 {
    (x << 1) ^ (0x1b * (x >> 7))
}

pub const fn multiply(mut coefficient: u8, mut x: u8) -> u8 {
    let mut product = 0;
    while coefficient != 0 {
        product ^= x * (coefficient & 1);
        (coefficient, x) = (coefficient >> 1, double(x));
    }
    product
}

/// Logarithms and antilogarithms to the base 3.
pub static LOGARITHMS: ([u8; 256], [u8; 256]) = logarithms();

const fn logarithms() -> ([u8; 256], [u8; 256]) {
    let (mut log, mut antilog) = ([0; 256], [1; 256]);
    let mut exponent = 1;
    while exponent < 255 {
        antilog[exponent] = antilog[exponent - 1] ^ double(antilog[exponent - 1]);
        log[antilog[exponent] as usize] = exponent as u8;
        exponent += 1;
    }
    (log, antilog)
}

pub struct Sboxes {
    pub forward: [u8; 256],
    pub inverse: [u8; 256],
}

pub static SBOXES: Sboxes = Sboxes::build(SBOX_CONSTANT);

impl Sboxes {
    /// Inverts through logarithms, as programs that build their S-box at run time usually do.
    pub const fn build(constant: u8) -> Self {
        let (log, antilog) = logarithms();
        let mut sboxes = Self { forward: [0; 256], inverse: [0; 256] };
        let mut x = 0;
        while x < 256 {
            let y = if x == 0 { 0 } else { antilog[255 - log[x] as usize] };
            let image = y
                ^ y.rotate_left(1)
                ^ y.rotate_left(2)
                ^ y.rotate_left(3)
                ^ y.rotate_left(4)
                ^ constant;
            (sboxes.forward[x], sboxes.inverse[image as usize]) = (image, x as u8);
            x += 1;
        }
        sboxes
    }
}

/// What word `index` of the schedule adds to the word one key length before it.
#[inline]
pub fn schedule_term(previous: &[u8], index: usize, key_words: usize) -> [u8; 8] {
    let rows = previous.len();
    let rotated = index.is_multiple_of(key_words);
    let substituted = rotated || (rows == 4 && key_words > 6 && index % key_words == 4);
    let mut term = [0; 8];
    for row in 0..rows {
        let byte = previous[(row + usize::from(rotated)) % rows];
        term[row] = if substituted { SBOXES.forward[usize::from(byte)] } else { byte };
    }
    if rotated {
        let (log, antilog) = &LOGARITHMS;
        term[0] ^= antilog[usize::from(log[2]) * (index / key_words - 1) % 255];
    }
    term
}

/// Fills `schedule`, which may be shorter than the key.
#[inline]
pub fn expand_key(key: &[u8], rows: usize, schedule: &mut [u8]) {
    let copied = key.len().min(schedule.len());
    schedule[..copied].copy_from_slice(&key[..copied]);
    for start in (key.len()..schedule.len()).step_by(rows) {
        let term = schedule_term(&schedule[start - rows..start], start / rows, key.len() / rows);
        for row in 0..rows {
            schedule[start + row] = schedule[start + row - key.len()] ^ term[row];
        }
    }
}
