//! The bytewise versions that the papers compare: as plain as they describe, and slowed no further.

use super::{Calls, Inputs, key_setups, plain_calls};
use crate::analysis::field::{self, LOGARITHMS, SBOXES, Sboxes};
use crate::record::case::Op;
use blockciphers::{Aes128, AnyCipher, Backend, Ecb, Mode};
use std::array::from_fn;
use std::hint::black_box;

/// Multiplies by shifting and adding, in a general routine.
pub const COMPUTED: &str = "plain-computed";
/// Multiplies through log and antilog tables.
pub const LOG_TABLES: &str = "plain-log-tables";
/// Multiplies through a table of products for each coefficient.
pub const PRODUCT_TABLES: &str = "plain-product-tables";
/// Multiplies by chains of `xtime`.
pub const XTIME: &str = "plain-xtime";
/// BMC-AES's XORs, in the same frame.
pub const BINARY: &str = "plain-binary";
/// [`XTIME`], building its S-boxes on every call.
pub const RUN_TIME_SBOX: &str = "plain-run-time-sbox";
/// [`XTIME`], building its S-boxes for every block.
pub const SBOX_EACH_BLOCK: &str = "plain-sbox-each-block";
/// [`XTIME`], with a segment's blocks going through each round together.
pub const IN_FLIGHT: &str = "plain-in-flight";
/// [`IN_FLIGHT`] on every core.
pub const THREADS: &str = "plain-threads";
/// The library's default backend on every core.
pub const AUTO_THREADS: &str = "blockciphers-threads";

/// The library, with a key and a buffer made for each call, as in a run of a program.
pub const WHOLE_RUN: &str = "blockciphers-whole-run";

const BLOCKS_IN_FLIGHT: usize = 8;

type Block = [u8; 16];
type Column = [u8; 4];

pub(super) fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (cipher, op) = (inputs.case.cipher, inputs.case.op);
    let calls = match inputs.case.implementation {
        WHOLE_RUN => return whole_run(inputs),
        _ if cipher.block_len() != 16 || cipher.rounds() > 16 || op == Op::Mac => return None,
        COMPUTED => {
            bytewise(inputs, by_matrix(computed_product, MIX), by_matrix(computed_product, UNMIX))
        }
        LOG_TABLES => {
            bytewise(inputs, by_matrix(logarithm_product, MIX), by_matrix(logarithm_product, UNMIX))
        }
        PRODUCT_TABLES => {
            bytewise(inputs, by_matrix(stored_product, MIX), by_matrix(stored_product, UNMIX))
        }
        XTIME | RUN_TIME_SBOX | SBOX_EACH_BLOCK | IN_FLIGHT | THREADS => {
            bytewise(inputs, xtime_mix, xtime_unmix)
        }
        BINARY => bytewise(inputs, binary_mix, binary_mix),
        AUTO_THREADS => return library_on_threads(inputs),
        _ => return None,
    };
    Some(("bytewise".into(), calls))
}

const MIX: Column = [2, 3, 1, 1];
const UNMIX: Column = [0x0e, 0x0b, 0x0d, 0x09];

/// Out of line, as a general routine is. Inlined with constants, it would turn into `xtime`.
#[inline(never)]
fn computed_product(coefficient: u8, byte: u8) -> u8 {
    field::multiply(coefficient, byte)
}

fn stored_product(coefficient: u8, byte: u8) -> u8 {
    static PRODUCTS: [[u8; 256]; 15] = {
        let (mut products, mut index) = ([[0; 256]; 15], 0);
        while index < 15 * 256 {
            products[index / 256][index % 256] = field::multiply((index / 256) as u8, index as u8);
            index += 1;
        }
        products
    };
    PRODUCTS[usize::from(coefficient)][usize::from(byte)]
}

fn logarithm_product(coefficient: u8, byte: u8) -> u8 {
    let (log, antilog) = &LOGARITHMS;
    if byte == 0 {
        return 0;
    }
    antilog
        [(usize::from(log[usize::from(coefficient)]) + usize::from(log[usize::from(byte)])) % 255]
}

fn by_matrix(
    multiply: impl Fn(u8, u8) -> u8 + Copy,
    first_row: Column,
) -> impl Fn(Column) -> Column + Copy {
    let term =
        move |coefficient, byte| if coefficient == 1 { byte } else { multiply(coefficient, byte) };
    move |column| {
        from_fn(|row| (0..4).fold(0, |sum, i| sum ^ term(first_row[i], column[(row + i) % 4])))
    }
}

fn xtime_mix(a: Column) -> Column {
    let total = a[0] ^ a[1] ^ a[2] ^ a[3];
    from_fn(|i| a[i] ^ total ^ field::double(a[i] ^ a[(i + 1) % 4]))
}

fn xtime_unmix(a: Column) -> Column {
    use field::double;
    let total = a[0] ^ a[1] ^ a[2] ^ a[3];
    let eightfold = double(double(double(total)));
    from_fn(|i| {
        a[i] ^ total
            ^ eightfold
            ^ double(a[i] ^ a[(i + 1) % 4])
            ^ double(double(a[i] ^ a[(i + 2) % 4]))
    })
}

fn binary_mix(a: Column) -> Column {
    let total = a[0] ^ a[1] ^ a[2] ^ a[3];
    a.map(|byte| byte ^ total)
}

fn add(block: &mut Block, other: &Block) {
    *block = xor(*block, *other);
}

fn xor<const N: usize>(a: [u8; N], b: [u8; N]) -> [u8; N] {
    from_fn(|i| a[i] ^ b[i])
}

/// SubBytes and ShiftRows, where row `r` moves `step * r` columns, and then `finish` on each column
/// and its key. A pass over the state for each step would hide the mixing behind memory stalls.
#[inline(always)]
fn round(
    blocks: &mut [Block],
    key: &Block,
    (sbox, step): (&[u8; 256], usize),
    finish: impl Fn(Column, Column) -> Column,
) {
    for block in blocks {
        let before = *block;
        for start in [0, 4, 8, 12] {
            let column =
                from_fn(|row| sbox[usize::from(before[(start + row + 4 * step * row) % 16])]);
            let finished = finish(column, from_fn(|row| key[start + row]));
            (0..4).for_each(|row| block[start + row] = finished[row]);
        }
    }
}

fn encrypt(blocks: &mut [Block], keys: &[Block], sboxes: &Sboxes, mix: impl Fn(Column) -> Column) {
    let [first, inner @ .., last] = keys else { return };
    blocks.iter_mut().for_each(|block| add(block, first));
    for key in inner {
        round(blocks, key, (&sboxes.forward, 1), |column, key| xor(mix(column), key));
    }
    round(blocks, last, (&sboxes.forward, 1), xor);
}

fn decrypt(
    blocks: &mut [Block],
    keys: &[Block],
    sboxes: &Sboxes,
    unmix: impl Fn(Column) -> Column,
) {
    let [first, inner @ .., last] = keys else { return };
    blocks.iter_mut().for_each(|block| add(block, last));
    for key in inner.iter().rev() {
        round(blocks, key, (&sboxes.inverse, 3), |column, key| unmix(xor(column, key)));
    }
    round(blocks, first, (&sboxes.inverse, 3), xor);
}

fn bytewise(
    Inputs { case, key, iv, .. }: &Inputs,
    mix: impl Fn(Column) -> Column + Copy + Sync + 'static,
    unmix: impl Fn(Column) -> Column + Copy + Sync + 'static,
) -> Calls {
    let case = *case;
    let expand = move |key: &[u8]| {
        let mut keys = [[0; 16]; 17];
        field::expand_key(key, 4, keys[..=case.cipher.rounds()].as_flattened_mut());
        keys
    };
    if case.op == Op::KeySetup {
        return key_setups(key, expand);
    }
    let (keys, iv) = (
        expand(key)[..=case.cipher.rounds()].to_vec(),
        Block::try_from(&iv[..]).unwrap_or_default(),
    );
    let apply = move |blocks: &mut [Block], sboxes: &Sboxes| match case.op {
        Op::Encrypt => encrypt(blocks, &keys, sboxes, mix),
        _ => decrypt(blocks, &keys, sboxes, unmix),
    };
    plain_calls(move |data| {
        let in_flight = |data: &mut [u8]| {
            data.as_chunks_mut()
                .0
                .chunks_mut(BLOCKS_IN_FLIGHT)
                .for_each(|blocks| apply(blocks, &SBOXES));
        };
        let built;
        let sboxes = match case.implementation {
            IN_FLIGHT => return in_flight(data),
            THREADS => return on_every_core(data, in_flight),
            SBOX_EACH_BLOCK => {
                let build = || Sboxes::build(black_box(field::SBOX_CONSTANT));
                return data
                    .as_chunks_mut()
                    .0
                    .chunks_mut(1)
                    .for_each(|block| apply(block, &build()));
            }
            RUN_TIME_SBOX => {
                built = Sboxes::build(black_box(field::SBOX_CONSTANT));
                &built
            }
            _ => &SBOXES,
        };
        let mut previous = iv;
        for block in data.as_chunks_mut().0 {
            let (input, chained) = (*block, case.mode == Mode::Cbc);
            if chained && case.op == Op::Encrypt {
                add(block, &previous);
            }
            apply(std::slice::from_mut(block), sboxes);
            if chained && case.op == Op::Decrypt {
                add(block, &previous);
            }
            previous = if case.op == Op::Encrypt { *block } else { input };
        }
    })
}

fn whole_run(Inputs { case, key, .. }: &Inputs) -> Option<(String, Calls)> {
    let (key, cipher, backend, op) = (key.clone(), case.cipher, case.backend, case.op);
    let name = AnyCipher::new(cipher, &key, backend).ok()?.backend().to_string();
    let run = move |data: &mut [u8]| {
        let mut buffer = black_box(data.to_vec());
        let ecb = Ecb::new(AnyCipher::new(cipher, &key, backend)?);
        (if op == Op::Encrypt { ecb.encrypt(&mut buffer) } else { ecb.decrypt(&mut buffer) })
            .map(|()| data.copy_from_slice(&buffer))
    };
    Some((name, super::calls(move |data, _| run(data.copied()).is_ok())))
}

fn library_on_threads(Inputs { case, key, .. }: &Inputs) -> Option<(String, Calls)> {
    let (cipher, op) =
        (Aes128::with_backend(key[..].try_into().ok()?, Backend::Auto).ok()?, case.op);
    let (backend, ecb) = (cipher.backend().to_string(), Ecb::new(cipher));
    let apply = move |segment: &mut [u8]| {
        (if op == Op::Encrypt { ecb.encrypt(segment) } else { ecb.decrypt(segment) })
            .expect("whole blocks");
    };
    Some((backend, plain_calls(move |data| on_every_core(data, &apply))))
}

fn on_every_core(data: &mut [u8], work: impl Fn(&mut [u8]) + Sync) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut segments = data.chunks_mut(data.len().div_ceil(cores).next_multiple_of(16).max(16));
    std::thread::scope(|scope| {
        let own = segments.next();
        segments.for_each(|segment| drop(scope.spawn(|| work(segment))));
        own.map(&work);
    });
}
