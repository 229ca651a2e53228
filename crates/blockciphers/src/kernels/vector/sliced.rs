//! Bulk AES and BMC-AES without AES instructions, in the layout of Käsper and Schwabe, *Faster and
//! Timing-Attack Resistant AES-GCM* (2009).
//!
//! Eight blocks fill eight vectors, one for each bit of a byte, which leaves half of sixteen
//! registers for the S-box's wires. A state byte keeps a byte of its own in every vector:
//!
//! ```text
//!             row 0        row 1        row 2        row 3
//! vector b    c0 c1 c2 c3  c0 c1 c2 c3  c0 c1 c2 c3  c0 c1 c2 c3
//!             `- bit b of this state byte, from each of the eight blocks
//! ```
//!
//! ShiftRows is then one shuffle of each vector, and MixColumns rotates whole vectors. The first
//! round's shuffle also sorts the bytes into rows, and the last one's sorts them back.
//!
//! Every parallel mode is "XOR a mask into the cipher of an input", so one copy of the rounds serves
//! them all.

use super::four_rows::FourRows;
use super::{Counters, MAX_SHUFFLED_LEN, Rounds};
use crate::arch::{Block, Buffers, Isa, Kernel, Scratch, Vector};
use crate::bytes::After;
use crate::ciphers::{Layer, aes::AesShape};
use crate::kernels::bitsliced::planes::{Planes, double, transpose_bits};
use crate::kernels::bitsliced::substitute;
use crate::word::Word;
use core::hint::black_box;
use core::marker::PhantomData;

/// The round keys are sliced onto the stack.
const MOST_ROUNDS: usize = 38;

/// How many batches take turns in each round. A round is a chain some forty gates deep, and x86 cores
/// overlap one batch's with the next. The small ARM cores that need this kernel do not reorder so far.
const IN_FLIGHT: usize = if cfg!(target_arch = "x86_64") { 2 } else { 1 };

/// How many of `len` bytes to bitslice. The rest go to [`Blocks`](super::Blocks), which has no set-up but is slower.
///
/// Slicing the keys pays only from `first` vectors up. A partial batch costs as much as a whole one, so it pays only
/// from `further` vectors up. Both are lower on 32-bit ARM, where each of the other kernel's look-ups takes two
/// instructions.
#[inline(always)]
pub fn worth_slicing(len: usize, vector_len: usize, keys: &[u8]) -> usize {
    let (first, further) = match (cfg!(target_arch = "arm"), cfg!(target_arch = "aarch64")) {
        (true, _) => (6, 4),
        (_, true) => (15, 7),
        _ => (8, 7),
    };
    let partial = len & (8 * vector_len - 1);
    match (
        len >= first * vector_len && keys.len() <= 16 * (MOST_ROUNDS + 1),
        partial >= further * vector_len,
    ) {
        (false, _) => 0,
        (true, false) => len - partial,
        (true, true) => len,
    }
}

/// Where the inputs and masks come from.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Inputs {
    Ecb,
    /// The register is a counter whose last 32 bits wrap.
    Ctr,
    /// The register is the ciphertext block before the data.
    CbcDecrypt,
    CfbDecrypt,
    /// The register is the next tweak.
    Xts,
}

/// Any number of blocks, eight vectors at a time. It takes the same keys as [`Blocks`](super::Blocks).
#[repr(C)]
pub struct Sliced<'a, S, const DECRYPT: bool> {
    pub inputs: Inputs,
    pub register: &'a mut [u8; 16],
    pub shape: PhantomData<S>,
}

/// One block wide, whatever the vector, which keeps a long key's rounds to 5 KiB of stack.
#[derive(Clone, Copy)]
struct Round<V> {
    key: Planes<V>,
    shift_rows: V,
}

/// Exchanges the order by columns with the order by rows.
const TRANSPOSED: [u8; 16] = const_array![0; 16, |i| (i % 4 * 4 + i / 4) as u8];

/// ShiftRows, by whether it is the first round and whether it is the last.
const fn shuffles<const DECRYPT: bool>() -> [[[u8; 16]; 2]; 2] {
    const_array![[[0; 16]; 2]; 2, |first| const_array![[0; 16]; 2, |last| const_array![0; 16, |i| {
        let source = Layer::<AesShape, DECRYPT>::source(if last == 1 { i } else { TRANSPOSED[i] as usize });
        if first == 1 { source as u8 } else { TRANSPOSED[source] }
    }]]]
}

impl<I: Rounds, S: FourRows, const DECRYPT: bool> Kernel<I> for Sliced<'_, S, DECRYPT> {
    #[inline(always)]
    fn run(mut self, isa: I, keys: &[u8], mut data: Buffers) {
        const { assert!(I::Vector::LEN <= MAX_SHUFFLED_LEN) };
        let [keys @ .., last_key] = keys.as_chunks::<16>().0 else { return };
        let mut rounds = Scratch::<_, { MOST_ROUNDS + 1 }>::new();
        for (index, key) in keys.iter().enumerate() {
            let (first, last) = (index == 0, index + 1 == keys.len());
            let key = isa.leave::<DECRYPT>(isa.broadcast(key)).block(0);
            let key = if first { key } else { key.shuffle(&TRANSPOSED) };
            let shuffle = &const { &shuffles::<DECRYPT>() }[usize::from(first)][usize::from(last)];
            rounds.push(Round {
                key: array![8, |bit| key.spread_bit(bit as u32)],
                shift_rows: isa.narrow().load(shuffle),
            });
        }
        // In decryption the last round key is the secret key itself. It is kept with the others, which are wiped,
        // because as a local the compiler would spill it to stack that is not.
        let last_key = isa.leave::<DECRYPT>(isa.broadcast(last_key)).block(0);
        rounds.push(Round { key: array![8, |_| last_key], shift_rows: last_key });
        let [rounds @ .., whitening] = rounds.as_slice() else { return };
        let (mut ends, mut padded, len) = (
            [[[isa.zero(); 8]; 2]; IN_FLIGHT],
            Scratch::<u8, { 8 * MAX_SHUFFLED_LEN }>::new(),
            I::Vector::LEN,
        );
        let mut batches = data.take_batches(8 * len);
        let mut partial = if data.is_empty() { None } else { Some(padded.zeroed(8 * len)) };
        if let Some(partial) = &mut partial {
            copy_blocks(isa, data.source(), partial);
        }
        while let Some(mut group) = (batches.take(IN_FLIGHT * 8 * len))
            .or_else(|| batches.take(8 * len))
            .or_else(|| Some(partial.take()?.into()))
        {
            let mut states = array![IN_FLIGHT, |_| array![8, |_| isa.zero()]];
            let states = states.before_mut(if group.len() > 8 * len { IN_FLIGHT } else { 1 });
            for (index, (state, ends)) in states.iter_mut().zip(&mut ends).enumerate() {
                // `black_box` keeps the inputs and masks in memory, since the rounds need every register.
                self.chain(
                    isa,
                    group.source().after(index * 8 * len).before(8 * len),
                    black_box(ends),
                );
                *state = transpose_bits(black_box(&*ends)[0]);
            }
            run_rounds::<_, S, DECRYPT>(isa, rounds, states);
            for (state, [_, masks]) in states.iter().zip(&ends) {
                let batch = group.take_up_to(8 * len).into_destination().before_mut(8 * len);
                let outputs = transpose_bits(*state);
                let last_key = isa.repeat(whitening.key[0]);
                each!(8, |i| (outputs[i] ^ last_key ^ masks[i]).store(batch.after_mut(i * len)));
            }
        }
        if !data.is_empty() {
            copy_blocks(isa, padded.as_mut_slice(), data.destination());
            // The padding advanced the mode's counter, tweak or chaining block too far. Its right value is the input
            // or mask that was made for the first block of padding.
            let is_mask = matches!(self.inputs, Inputs::CbcDecrypt | Inputs::Xts);
            let (vector, bytes) =
                (ends[0][usize::from(is_mask)][data.len() / len % 8], &mut [0; MAX_SHUFFLED_LEN]);
            vector.store(bytes);
            isa.narrow().load(bytes.after(data.len() % len)).store(self.register);
        }
    }
}

#[inline(always)]
fn copy_blocks<I: Isa>(isa: I, from: &[u8], to: &mut [u8]) {
    let (to, from) = (to.as_chunks_mut::<16>().0, from.as_chunks::<16>().0);
    for index in 0..to.len().min(from.len()) {
        isa.narrow().load(&from[index]).opaque().store(&mut to[index]);
    }
}

impl<S, const DECRYPT: bool> Sliced<'_, S, DECRYPT> {
    /// Writes a batch's inputs and masks. ECB leaves the masks as zeros.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn chain<I: Isa>(&mut self, isa: I, batch: &[u8], [inputs, masks]: &mut [[I::Vector; 8]; 2]) {
        let (narrow, len) = (isa.narrow(), I::Vector::LEN);
        match self.inputs {
            Inputs::Ctr if !DECRYPT => {
                let mut counters = Counters::<I>::new(isa, self.register);
                each!(8, |i| (inputs[i], masks[i]) =
                    (counters.take(), isa.load(batch.after(i * len))));
                counters.save(self.register);
            }
            Inputs::CbcDecrypt | Inputs::CfbDecrypt
                if const { cfg!(any(feature = "cbc", feature = "cfb")) } =>
            {
                let (blocks, before) = if DECRYPT { (inputs, masks) } else { (masks, inputs) };
                blocks[0] = isa.load(batch);
                before[0] = isa.shift_in(narrow.load(self.register), blocks[0]);
                each!(7, |i| {
                    let bytes = batch.after((i + 1) * len - 16);
                    (before[i + 1], blocks[i + 1]) = (isa.load(bytes), isa.load(bytes.after(16)));
                });
                narrow.load(batch.after(8 * len - 16)).store(self.register);
            }
            Inputs::Xts if const { cfg!(feature = "xts") } => {
                let mut tweak = narrow.load(self.register);
                each!(8, |i| {
                    masks[i] = join!(isa, |_| {
                        let next = next_tweak(tweak);
                        core::mem::replace(&mut tweak, next)
                    });
                    inputs[i] = isa.load(batch.after(i * len)) ^ masks[i];
                });
                tweak.store(self.register);
            }
            _ => *inputs = array![8, |i| isa.load(batch.after(i * len))],
        }
    }
}

/// Multiplies by x. Each word's top bit goes to the other's bottom byte, as 0x87 or as 1.
#[inline(always)]
fn next_tweak<V: Vector>(tweak: V) -> V {
    let carries = tweak.spread_bit(7).shift_right_64(56).swap_halves();
    tweak.shift_left_64(1)
        ^ (carries & tweak.broadcast(&const { (1_u128 << 64 | 0x87).to_le_bytes() }))
}

/// Everything but the last key.
#[inline(always)]
fn run_rounds<I: Isa, S: FourRows, const DECRYPT: bool>(
    isa: I,
    mut rounds: &[Round<Block<I>>],
    states: &mut [Planes<I::Vector>],
) {
    while let [round, later @ ..] = rounds {
        for planes in &mut *states {
            let shifted = array![8, |bit| {
                let key = isa.repeat(round.key[bit]);
                planes[bit].xor_in_order(key).permute(isa.repeat(round.shift_rows))
            }];
            let substituted = substitute::<_, DECRYPT>(shifted);
            *planes = if later.is_empty() {
                substituted
            } else {
                mix_columns::<_, S, DECRYPT>(substituted)
            };
        }
        rounds = later;
    }
}

/// A byte of BMC-AES becomes the sum of the other three in its column. AES adds twice the sum of
/// itself and the next. AES's inverse is its own matrix after the circulant (5, 0, 4, 0).
#[cfg_attr(not(unoptimised), inline(always))]
fn mix_columns<V: Vector, S: FourRows, const DECRYPT: bool>(mut planes: Planes<V>) -> Planes<V> {
    if const { DECRYPT && !S::IS_BINARY } {
        let opposites = array![8, |bit| planes[bit].xor_in_order(planes[bit].swap_halves())];
        let quadrupled = double(double(opposites));
        planes = array![8, |bit| planes[bit].xor_in_order(quadrupled[bit])];
    }
    // Two planes at a time: more would not fit the registers, and one alone is a chain.
    let [b0, b1, b2, b3, b4, b5, b6, b7] = planes;
    let ([p6, p7], [o6, o7]) = pairs_and_others([b6, b7]);
    let s7 = add_doubled::<_, S>(o7, &[p6]);
    let ([p0, p1], [o0, o1]) = pairs_and_others([b0, b1]);
    let (s0, s1) = (add_doubled::<_, S>(o0, &[p7]), add_doubled::<_, S>(o1, &[p0, p7]));
    let ([p2, p3], [o2, o3]) = pairs_and_others([b2, b3]);
    let (s2, s3) = (add_doubled::<_, S>(o2, &[p1]), add_doubled::<_, S>(o3, &[p2, p7]));
    let ([p4, p5], [o4, o5]) = pairs_and_others([b4, b5]);
    let (s4, s5) = (add_doubled::<_, S>(o4, &[p3, p7]), add_doubled::<_, S>(o5, &[p4]));
    [s0, s1, s2, s3, s4, s5, add_doubled::<_, S>(o6, &[p5]), s7]
}

/// The sum of each byte and the next in its column, and the sum of all but itself.
#[inline(always)]
fn pairs_and_others<V: Vector>(planes: [V; 2]) -> ([V; 2], [V; 2]) {
    let next = array![2, |i| planes[i].rotate_bytes::<4>()];
    let pairs = array![2, |i| planes[i].xor_in_order(next[i])];
    let opposite = array![2, |i| pairs[i].swap_halves()];
    (pairs, array![2, |i| next[i].xor_in_order(opposite[i])])
}

/// Adds the planes that doubling moves to this one.
#[inline(always)]
fn add_doubled<V: Vector, S: FourRows>(mut sum: V, terms: &[V]) -> V {
    each!(2, |i| if !S::IS_BINARY && i < terms.len() {
        sum = sum.xor_in_order(terms[i]);
    });
    sum
}
